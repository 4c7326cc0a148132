// A diff of many files as the rows of one list.
import type { NumberedHunk, ReviewedFile, ShownComment } from "../daemon/operations";
import { counted } from "../ui/words";
import { headingOf, paired, type ShownLine } from "./lines";
import { type CommentDraft, extrasKey, type FileExtras, type WorkReview } from "./work";

type Content =
  | { type: "header" | "draft" }
  /** Before a hunk, which is counted from 1, or after the last. `first` and `last` are the lines that it hides. */
  | { type: "gap"; text: string; hunk?: number; first: number; last?: number }
  | { type: "remark"; text: string; isCut: boolean }
  | { type: "lines"; lines: ShownLine[] }
  | { type: "comment"; comment: ShownComment; placed: boolean };

export type Row = { file: number; key: string } & Content;

export interface RowChoices {
  folded: (file: ReviewedFile) => boolean;
  sideBySide: boolean;
  work?: Pick<WorkReview, "comments" | "extras"> & { draft?: Omit<CommentDraft, "text"> };
}

// So that no row takes long to draw.
const LINES_IN_A_ROW = 30;
const USUAL_CONTEXT = 3;

const OMISSIONS: Record<string, string> = {
  binary: "A binary file.",
  directory: "A folder.",
  "too large": "Too large to show.",
};

function remarkOn({ omitted, lines_left_out, hunks, status }: ReviewedFile): string | undefined {
  if (omitted) return OMISSIONS[omitted] ?? `Not shown: one side is ${omitted}, so no checkpoint holds it.`;
  if (lines_left_out) return `Cut off: ${counted(lines_left_out, "more line is", "more lines are")} not shown.`;
  if (hunks.length > 0) return undefined;
  return status === "added" || status === "deleted" ? "An empty file." : "Its content is the same.";
}

/** Its first line on the new side and the one after its last, and how far the old side's numbers are ahead at each. */
function spanOf({ header }: NumberedHunk): { start: number; end: number; shiftBefore: number; shiftAfter: number } {
  const [, oldStart, oldCount = 1, start, count = 1] = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(header) ?? [];
  const shiftBefore = Number(oldStart) - Number(start);
  const shiftAfter = shiftBefore + Number(oldCount) - Number(count);
  return { start: Number(start), end: Number(start) + Number(count), shiftBefore, shiftAfter };
}

/** The unchanged lines that have been fetched, from one number on in one direction. */
function contextFrom(extras: FileExtras | undefined, from: number, step: number, end: number, shift: number): ShownLine[] {
  const lines: ShownLine[] = [];
  for (let at = from; at !== end && extras?.context.has(at); at += step)
    lines.push({ kind: "same", text: extras.context.get(at)!, new_line: at, old_line: at + shift, anchor: at });
  return step > 0 ? lines : lines.reverse();
}

function contentsOf(given: ReviewedFile, { sideBySide, work }: RowChoices): Content[] {
  const extras = work?.extras.get(extrasKey(given));
  const file = extras?.whole ?? given;
  const contents: Content[] = [];
  const draft = work?.draft?.path === file.label ? work.draft : undefined;
  const waiting = new Set([...(work?.comments.filter(({ path, id }) => path === file.label && id !== draft?.id) ?? []), draft]);
  waiting.delete(undefined);
  const place = (note: ShownComment | typeof draft, placed: boolean): void => {
    waiting.delete(note);
    contents.push(note === draft ? { type: "draft" } : { type: "comment", comment: note as ShownComment, placed });
  };

  function addLines(lines: ShownLine[]): void {
    let row: ShownLine[] = [];
    let due: (ShownComment | typeof draft)[] = [];
    for (const [index, line] of lines.entries()) {
      row.push(line);
      for (const note of waiting) {
        const isRemoved = line.kind === "removed";
        if (note!.line === line.anchor && note!.on_removed === isRemoved && (!isRemoved || note!.quote === line.text))
          due.push(note);
      }
      const isHalf = sideBySide && line.kind === "removed" && line.partner !== undefined;
      if (isHalf || (due.length === 0 && row.length < LINES_IN_A_ROW && index < lines.length - 1)) continue;
      contents.push({ type: "lines", lines: row });
      for (const note of due) place(note, true);
      [row, due] = [[], []];
    }
  }

  let next = 1;
  let shift = 0;
  for (const [index, hunk] of file.hunks.entries()) {
    const { start, end, shiftBefore, shiftAfter } = spanOf(hunk);
    const below = contextFrom(extras, next, 1, start, shiftBefore);
    const first = next + below.length;
    const above = first < start ? contextFrom(extras, start - 1, -1, first - 1, shiftBefore) : [];
    addLines(below);
    const canRevert = file.digest !== undefined && file.hunks.length > 1;
    if (start > 1 || canRevert)
      contents.push({ type: "gap", text: headingOf(hunk), hunk: index + 1, first, last: start - 1 - above.length });
    addLines([...above, ...paired(hunk.lines, sideBySide, Math.max(start, 1))]);
    [next, shift] = [end, shiftAfter];
  }
  const ending = file.hunks.at(-1)?.lines.slice(-USUAL_CONTEXT) ?? [];
  if (work && !file.lines_left_out && ending.filter(({ kind }) => kind === "same").length === USUAL_CONTEXT) {
    const below = contextFrom(extras, next, 1, Infinity, shift);
    addLines(below);
    if (next + below.length <= (extras?.lastLine ?? Infinity))
      contents.push({ type: "gap", text: "", first: next + below.length });
  }
  const text = remarkOn(file);
  if (text) contents.push({ type: "remark", text, isCut: Boolean(file.lines_left_out) && !extras?.whole });
  for (const note of waiting) place(note, false);
  return contents;
}

/** `starts` has the row of each file's header. */
export function rowsOf(files: ReviewedFile[], choices: RowChoices): { rows: Row[]; starts: number[] } {
  const rows: Row[] = [];
  const starts = files.map((shown, file) => {
    const start = rows.length;
    const contents: Content[] = [{ type: "header" }, ...(choices.folded(shown) ? [] : contentsOf(shown, choices))];
    for (const [index, content] of contents.entries())
      rows.push({ ...content, file, key: content.type === "draft" ? "draft" : `${index} ${shown.label}` });
    return start;
  });
  return { rows, starts };
}
