import { structuredPatch } from "diff";
import { type ReactNode, useMemo, useState } from "react";
import type { NumberedLine, NumberedLineKind, ShownEdit } from "../daemon/operations";
import { languageOf } from "../ui/highlight";
import { Callout } from "../ui/Status";
import { counted } from "../ui/words";
import { HunkLines, LineCounts } from "./HunkLines";
import { paired } from "./lines";

const KINDS: Record<string, NumberedLineKind> = { "+": "added", "-": "removed" };
const FIRST_LINES = 24;
// Comparing takes the square of this. Texts that differ more are shown as one replacing the other.
const MOST_EDITS = 1000;

// A tool call quotes part of a file, so a missing line end means nothing.
const ended = (text: string): string => (text === "" || text.endsWith("\n") ? text : `${text}\n`);

/** The lines of each hunk. */
function compare(oldText: string, newText: string): NumberedLine[][] {
  const signed = (sign: string, text: string): string[] =>
    text
      .split("\n")
      .slice(0, -1)
      .map((line) => sign + line);
  const patch = structuredPatch("", "", oldText, newText, "", "", { context: 2, maxEditLength: MOST_EDITS });
  const hunks = patch?.hunks ?? [{ lines: [...signed("-", oldText), ...signed("+", newText)] }];
  return hunks.map(({ lines }) => lines.map((line) => ({ kind: KINDS[line.charAt(0)] ?? "same", text: line.slice(1) })));
}

function firstLines(hunks: NumberedLine[][]): NumberedLine[][] {
  let room = FIRST_LINES;
  return hunks.flatMap((hunk) => {
    const lines = hunk.slice(0, room);
    room -= lines.length;
    return lines.length > 0 ? [lines] : [];
  });
}

/** An edit of a tool call. It has no line numbers, since the texts may be any part of the file. */
export function TextDiff({ path, oldText, newText }: { path: string; oldText: string; newText: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  const hunks = useMemo(() => compare(ended(oldText), ended(newText)), [oldText, newText]);
  const shown = useMemo(() => (whole ? hunks : firstLines(hunks)), [hunks, whole]);
  const lines = hunks.flat();
  const count = (kind: NumberedLineKind): number => lines.filter((line) => line.kind === kind).length;
  return (
    <div className="text-diff" role="group" aria-label={`Changes to ${path}`}>
      <div className="row">
        <span className="clip mono" title={path}>
          {path}
        </span>
        <LineCounts added={count("added")} removed={count("removed")} />
      </div>
      {shown.map((hunk, index) => (
        <div key={index} className="text-diff-hunk">
          <HunkLines lines={paired(hunk)} language={languageOf(path)} />
        </div>
      ))}
      {lines.length > FIRST_LINES && (
        <button type="button" className="muted small" onClick={() => setWhole(!whole)}>
          {whole ? "Show less" : `Show ${counted(lines.length - FIRST_LINES, "more line")}`}
        </button>
      )}
    </div>
  );
}

export function Edits({ edits }: { edits: ShownEdit[] }): ReactNode {
  return edits.map(({ path, old_text, new_text, too_large }, index) =>
    too_large ? (
      <Callout key={index} tone="warning">{`The edit of ${path} is too large to show.`}</Callout>
    ) : (
      <TextDiff key={index} path={path} oldText={old_text} newText={new_text} />
    ),
  );
}
