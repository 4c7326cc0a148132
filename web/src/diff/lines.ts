import type { NumberedHunk, NumberedLine } from "../daemon/operations";

export const onOldSide = (line: NumberedLine): boolean => line.kind !== "added";
export const onNewSide = (line: NumberedLine): boolean => line.kind !== "removed";

/** The function or section that it lies in. */
export const headingOf = (hunk: NumberedHunk): string => hunk.header.replace(/^@@.*?@@/, "").trim();

/** Carriage returns are marked where only some lines have one, since that may be all that changed. */
export function withVisibleLineEnds(lines: NumberedLine[]): NumberedLine[] {
  const alike = lines.every(({ text, no_newline }) => text.endsWith("\r") || no_newline);
  const shown = (text: string): string => (alike ? text.replace(/\r$/, "") : text).replaceAll("\r", "␍");
  return lines.map((line) => ({ ...line, text: shown(line.text) }));
}
