// A diff of many files as the rows of one list.
import type { NumberedLine, ReviewedFile } from "../daemon/operations";
import { counted } from "../ui/words";
import { headingOf } from "./lines";

export type Row = { file: number; key: string } & (
  { type: "header" } | { type: "gap" | "remark"; text: string } | { type: "lines"; lines: NumberedLine[] }
);

// So that no row takes long to draw.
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
      const [first] = hunk.lines;
      if (Math.max(first?.old_line ?? 0, first?.new_line ?? 0) > 1)
        rows.push({ ...place(), type: "gap", text: headingOf(hunk) });
      for (let at = 0; at < hunk.lines.length; at += LINES_IN_A_ROW)
        rows.push({ ...place(), type: "lines", lines: hunk.lines.slice(at, at + LINES_IN_A_ROW) });
    }
    const text = remarkOn(shown);
    if (text) rows.push({ ...place(), type: "remark", text });
    return start;
  });
  return { rows, starts };
}
