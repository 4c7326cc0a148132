// The files of a diff beside their lines. Both lists draw only what is in view.
import { ChevronsDownUp, ChevronsUpDown, Columns2 } from "lucide-react";
import { type ReactNode, use, useEffect, useMemo, useRef, useState } from "react";
import { Virtuoso, type VirtuosoHandle } from "react-virtuoso";
import { useLocation } from "wouter";
import type { ReviewedFile } from "../daemon/operations";
import { paths, useAddressQuery, withQuery } from "../paths";
import { IconButton } from "../ui/Button";
import { counted } from "../ui/words";
import { DiffRow } from "./DiffRow";
import { FileHeader } from "./FileHeader";
import { FileList } from "./FileList";
import { LineCounts } from "./HunkLines";
import { useKeys } from "../ui/keys";
import { rowsOf } from "./rows";
import { type CommentDraft, WorkContext } from "./work";

/** Under whose scope a file is opened. */
export interface Place {
  session?: string;
  direction?: string;
}

// The room lets the last file come to the top like any other.
const COMPONENTS = { Footer: (): ReactNode => <div className="diff-room" /> };

const LAYOUT_KEY = "banyan.diff-layout";

function fileAtTop(scroller: HTMLElement): number | undefined {
  const { top } = scroller.getBoundingClientRect();
  const rows = [...scroller.querySelectorAll<HTMLElement>("[data-file]")];
  const row = rows.find((candidate) => candidate.getBoundingClientRect().bottom > top + 2);
  return row && row.getBoundingClientRect().top <= top + 2 ? Number(row.dataset.file) : undefined;
}

interface DiffPanesProps {
  files: ReviewedFile[];
  place: Place;
  showWhole?: (file: ReviewedFile) => Promise<void>;
}

export function DiffPanes({ files: all, place, showWhole }: DiffPanesProps): ReactNode {
  const [, navigate] = useLocation();
  const query = useAddressQuery();
  const [filter, setFilter] = useState("");
  const work = use(WorkContext);
  // A file that has been seen is folded, unless the user says otherwise.
  const [folds, setFolds] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [sideBySide, setSideBySide] = useState(() => localStorage.getItem(LAYOUT_KEY) === "side by side");
  const [currentLabel, setCurrentLabel] = useState(query.get("file"));
  const [jump, setJump] = useState<{ index: number }>();
  const [scrolled, setScrolled] = useState(false);
  const list = useRef<VirtuosoHandle>(null);
  const scroller = useRef<HTMLElement>(null);
  // A jump passes other files while the rows are measured, so the choice holds until the user scrolls.
  const chosen = useRef(true);
  const filterField = useRef<HTMLInputElement>(null);

  const files = useMemo(
    () => all.filter(({ label }) => label.toLowerCase().includes(filter.trim().toLowerCase())),
    [all, filter],
  );
  const foldKey = ({ label, seen = false }: ReviewedFile): string => `${seen} ${label}`;
  const isFolded = (file: ReviewedFile): boolean => folds.get(foldKey(file)) ?? file.seen ?? false;
  const { comments, extras } = work ?? {};
  // Without its text, so that typing lays nothing out anew.
  const draftPlace = JSON.stringify(work?.draft ? { ...work.draft, text: "" } : null);
  const { rows, starts } = useMemo(() => {
    const draft = (JSON.parse(draftPlace) as CommentDraft | null) ?? undefined;
    const folded = ({ label, seen = false }: ReviewedFile): boolean => folds.get(`${seen} ${label}`) ?? seen;
    return rowsOf(files, { folded, sideBySide, work: comments && extras && { comments, extras, draft } });
  }, [files, folds, sideBySide, comments, extras, draftPlace]);
  const current = Math.max(
    files.findIndex(({ label }) => label === currentLabel),
    0,
  );
  const [firstRow] = useState(starts[current]);
  const allFolded = files.every(isFolded);
  const sum = (count: "added" | "removed"): number => files.reduce((total, file) => total + file[count], 0);
  const hrefOf = (file?: ReviewedFile): string | undefined =>
    file && file.status !== "deleted" && !file.omitted ? paths.file({ path: file.label, ...place }) : undefined;

  useEffect(() => jump && list.current?.scrollToIndex(jump), [jump]);
  useEffect(() => scroller.current?.focus({ preventScroll: true }), []);

  function choose(index: number): void {
    const file = files[index];
    if (!file) return;
    chosen.current = true;
    setCurrentLabel(file.label);
    setJump({ index: starts[index]! });
    navigate(withQuery(`~${location.pathname}`, { file: file.label }), { replace: true });
    scroller.current?.focus({ preventScroll: true });
  }

  function follow(): void {
    if (!scroller.current) return;
    const file = files[fileAtTop(scroller.current) ?? -1];
    if (file && !chosen.current) setCurrentLabel(file.label);
    setScrolled(scroller.current.scrollTop > 0);
  }

  const release = (): void => void (chosen.current = false);

  function toggle(index: number): void {
    const file = files[index];
    if (!file) return;
    setFolds(new Map(folds).set(foldKey(file), !isFolded(file)));
    if (index === current) setJump({ index: starts[index]! });
  }

  function toggleAll(): void {
    setFolds(new Map(files.map((file) => [foldKey(file), !allFolded])));
    setJump({ index: rowsOf(files, { folded: () => !allFolded, sideBySide, work }).starts[current] ?? 0 });
  }

  function toggleLayout(): void {
    localStorage.setItem(LAYOUT_KEY, sideBySide ? "unified" : "side by side");
    setSideBySide(!sideBySide);
  }

  useKeys({
    j: () => choose(current + 1),
    k: () => choose(current - 1),
    x: () => toggle(current),
    X: toggleAll,
    s: toggleLayout,
    v: () => {
      const file = files[current];
      if (file?.digest) void work?.tick(file, !file.seen);
    },
    f: () => filterField.current?.select(),
    o: () => {
      const href = hrefOf(files[current]);
      if (href) navigate(href);
    },
  });

  const header = (index: number): ReactNode => {
    const file = files[index];
    return (
      file && <FileHeader file={file} folded={isFolded(file)} toggle={() => toggle(index)} href={hrefOf(file)} />
    );
  };

  return (
    <div className="diff-panes">
      <div className="diff-files">
        <div className="row">
          <input
            ref={filterField}
            className="grow"
            type="search"
            aria-label="Filter files"
            placeholder="Filter files"
            value={filter}
            onChange={(event) => {
              setFilter(event.target.value);
              setCurrentLabel(null);
              setJump({ index: 0 });
            }}
            onKeyDown={(event) => event.key === "Enter" && choose(0)}
          />
          <IconButton
            label={allFolded ? "Unfold all" : "Fold all"}
            icon={allFolded ? ChevronsUpDown : ChevronsDownUp}
            onClick={toggleAll}
          />
          <IconButton label="Side by side" icon={Columns2} aria-pressed={sideBySide} onClick={toggleLayout} />
        </div>
        <p className="row muted small" role="status">
          <span className="grow">
            {files.length < all.length && `${files.length.toLocaleString("en")} of `}
            {counted(all.length, "file")}
          </span>
          <LineCounts added={sum("added")} removed={sum("removed")} />
        </p>
        <FileList files={files} current={current} choose={choose} />
        <p className="diff-keys muted small">
          <kbd>j</kbd> <kbd>k</kbd> move <kbd>x</kbd> fold <kbd>o</kbd> open <kbd>f</kbd> filter
        </p>
      </div>
      <div className="diff-lines">
        <Virtuoso
          ref={list}
          scrollerRef={(element) => void (scroller.current = element as HTMLElement | null)}
          role="region"
          aria-label="Changes"
          data={rows}
          components={COMPONENTS}
          computeItemKey={(_, row) => row.key}
          initialTopMostItemIndex={firstRow ?? 0}
          defaultItemHeight={80}
          increaseViewportBy={400}
          isScrolling={(moving) => moving || follow()}
          onScroll={follow}
          onWheel={release}
          onPointerDown={release}
          onKeyDown={({ key }) => /^(Arrow|Page|Home|End| )/.test(key) && release()}
          itemContent={(_, row) => (
            <div data-file={row.file}>
              {row.type === "header" ? (
                header(row.file)
              ) : (
                <DiffRow row={row} file={files[row.file]!} sideBySide={sideBySide} showWhole={showWhole} />
              )}
            </div>
          )}
        />
        <div className="diff-pinned">{scrolled && header(current)}</div>
      </div>
    </div>
  );
}
