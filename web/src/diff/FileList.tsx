import { Check } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { Virtuoso, type VirtuosoHandle } from "react-virtuoso";
import type { ReviewedFile } from "../daemon/operations";
import { FileName } from "./FileName";
import { LineCounts } from "./HunkLines";

const ENTRY_HEIGHT = 28;

type Entry = { root: string; count: number } | { file: ReviewedFile; index: number };

function entriesOf(files: ReviewedFile[]): Entry[] {
  const entries: Entry[] = [];
  let heading: { root: string; count: number } | undefined;
  for (const [index, file] of files.entries()) {
    if (heading?.root !== file.root) entries.push((heading = { root: file.root, count: 0 }));
    heading.count++;
    entries.push({ file, index });
  }
  return entries;
}

/** The files of a diff, by root. */
export function FileList({
  files,
  current,
  choose,
}: {
  files: ReviewedFile[];
  current: number;
  choose: (index: number) => void;
}): ReactNode {
  const list = useRef<VirtuosoHandle>(null);
  const entries = useMemo(() => entriesOf(files), [files]);
  const currentEntry = current && entries.findIndex((entry) => "index" in entry && entry.index === current);
  useEffect(() => list.current?.scrollIntoView({ index: currentEntry }), [currentEntry]);
  return (
    <Virtuoso
      ref={list}
      className="grow"
      role="navigation"
      aria-label="Changed files"
      data={entries}
      fixedItemHeight={ENTRY_HEIGHT}
      itemContent={(_, entry) =>
        "root" in entry ? (
          <h2 className="diff-entry row">
            <span className="clip">{entry.root}</span>
            <span className="muted small">{entry.count.toLocaleString("en")}</span>
          </h2>
        ) : (
          <button
            type="button"
            className="diff-entry row"
            aria-current={entry.index === current || undefined}
            tabIndex={-1}
            onClick={() => choose(entry.index)}
          >
            <FileName path={entry.file.path} status={entry.file.status} />
            {entry.file.seen ? (
              <Check role="img" aria-label="seen" />
            ) : (
              <LineCounts added={entry.file.added} removed={entry.file.removed} />
            )}
          </button>
        )
      }
    />
  );
}
