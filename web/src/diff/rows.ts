// A diff of many files as the rows of one list.
import type { ReviewedFile } from "../daemon/operations";
import { counted } from "../ui/words";
import { type Hunk, piecesOf } from "./lines";

export type Row = { file: number; key: string } & (
  { type: "header" } | { type: "gap" | "remark"; text: string } | { type: "lines"; hunk: Hunk }
);

const LINES_IN_A_ROW = 30;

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

/** `starts` has the row of each file's header. */
export function rowsOf(files: ReviewedFile[], folded: ReadonlySet<string>): { rows: Row[]; starts: number[] } {
  const rows: Row[] = [];
  const starts = files.map((shown, file) => {
    const start = rows.length;
    const place = (): { file: number; key: string } => ({ file, key: `${rows.length - start} ${shown.label}` });
    rows.push({ ...place(), type: "header" });
    if (folded.has(shown.label)) return start;
    for (const hunk of shown.hunks) {
      if (Math.max(hunk.old_start, hunk.new_start) > 1)
        rows.push({ ...place(), type: "gap", text: hunk.heading ?? "" });
      for (const piece of piecesOf(hunk, LINES_IN_A_ROW)) rows.push({ ...place(), type: "lines", hunk: piece });
    }
    const text = remarkOn(shown);
    if (text) rows.push({ ...place(), type: "remark", text });
    return start;
  });
  return { rows, starts };
}
