import type { NumberedHunk, NumberedLine } from "../daemon/operations";

export const onOldSide = (line: NumberedLine): boolean => line.kind !== "added";
export const onNewSide = (line: NumberedLine): boolean => line.kind !== "removed";

/** The function or section that it lies in. */
export const headingOf = (hunk: NumberedHunk): string => hunk.header.replace(/^@@.*?@@/, "").trim();

/** Carriage returns are marked where only some lines have one, since that may be all that changed. */
export function withVisibleLineEnds<Line extends NumberedLine>(lines: Line[]): Line[] {
  const alike = lines.every(({ text, no_newline }) => text.endsWith("\r") || no_newline);
  const shown = (text: string): string => (alike ? text.replace(/\r$/, "") : text).replaceAll("\r", "␍");
  return lines.map((line) => ({ ...line, text: shown(line.text) }));
}

export interface ShownLine extends NumberedLine {
  /** The text of the line that it replaces, or that replaces it. */
  partner?: string;
  /** Its number on the new side; for a removed one, that of the next line there. */
  anchor?: number;
}

/** Gives the lines of each change their partners, in order. With `sideBySide`, those also follow each other. */
export function paired(lines: NumberedLine[], sideBySide = false, firstNewLine = 1): ShownLine[] {
  const shown: ShownLine[] = [];
  let next = firstNewLine;
  for (let at = 0; at < lines.length; ) {
    const take = (kind: NumberedLine["kind"]): ShownLine[] => {
      const taken: ShownLine[] = [];
      for (; lines[at]?.kind === kind; at++) taken.push({ ...lines[at]!, anchor: kind === "removed" ? next : next++ });
      return taken;
    };
    const [same, removed, added] = [take("same"), take("removed"), take("added")];
    const pairs = removed.slice(0, added.length).flatMap((line, index) => {
      line.partner = added[index]!.text;
      added[index]!.partner = line.text;
      return [line, added[index]!];
    });
    const alone = [...removed, ...added].filter(({ partner }) => partner === undefined);
    for (const line of [...same, ...(sideBySide ? [...pairs, ...alone] : [...removed, ...added])]) shown.push(line);
  }
  return shown;
}
