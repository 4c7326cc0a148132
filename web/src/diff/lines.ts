/** Each line begins with its sign, as in a patch. */
export interface Hunk {
  old_start: number;
  new_start: number;
  /** The function or section that it lies in. */
  heading?: string;
  lines: string[];
}

export const onOldSide = (line: string): boolean => line[0] === " " || line[0] === "-";
export const onNewSide = (line: string): boolean => line[0] === " " || line[0] === "+";

/** A hunk in pieces of at most `size` lines, so that no piece takes long to draw. */
export function piecesOf(hunk: Hunk, size: number): Hunk[] {
  const pieces: Hunk[] = [];
  let { old_start, new_start } = hunk;
  for (let start = 0; start < hunk.lines.length; start += size) {
    const lines = hunk.lines.slice(start, start + size);
    pieces.push({ old_start, new_start, lines });
    old_start += lines.filter(onOldSide).length;
    new_start += lines.filter(onNewSide).length;
  }
  return pieces;
}

/** Carriage returns are marked where only some lines have one, since that may be all that changed. */
export function withVisibleLineEnds(lines: string[]): string[] {
  const alike = lines.every((line, index) => line.endsWith("\r") || line[0] === "\\" || lines[index + 1]?.[0] === "\\");
  return lines.map((line) => (alike ? line.replace(/\r$/, "") : line).replaceAll("\r", "␍"));
}
