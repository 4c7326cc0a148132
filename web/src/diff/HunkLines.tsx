import "./lines.css";
import { Children, isValidElement, memo, type ReactNode } from "react";
import { highlight } from "../ui/highlight";
import { type Hunk, onNewSide, onOldSide, withVisibleLineEnds } from "./lines";

const KINDS: Record<string, string> = { "+": "added", "-": "removed", "\\": "remark" };

/** Lines are highlighted together, since a comment or a string may span several. */
function highlightEach(lines: string[], language: string): ReactNode[][] {
  const shown: ReactNode[][] = [[]];
  const add = (node: ReactNode, className?: string): void => {
    if (isValidElement<{ className?: string; children: ReactNode }>(node)) {
      return Children.forEach(node.props.children, (child) => add(child, node.props.className ?? className));
    }
    if (typeof node !== "string") return;
    for (const [index, text] of node.split("\n").entries()) {
      if (index > 0) shown.push([]);
      const line = shown.at(-1)!;
      line.push(
        className ? (
          <span key={line.length} className={className}>
            {text}
          </span>
        ) : (
          text
        ),
      );
    }
  };
  add(highlight(lines.map((line) => line.slice(1)).join("\n"), language));
  return shown;
}

export const HunkLines = memo(function HunkLines({
  hunk,
  language,
  numbered,
}: {
  hunk: Hunk;
  language: string;
  numbered?: boolean;
}): ReactNode {
  const lines = withVisibleLineEnds(hunk.lines);
  const oldSide = lines.some((line) => line[0] === "-") ? highlightEach(lines.filter(onOldSide), language) : [];
  const newSide = highlightEach(lines.filter(onNewSide), language);
  let oldAt = 0;
  let newAt = 0;
  return lines.map((line, index) => {
    const oldIndex = onOldSide(line) ? oldAt++ : undefined;
    const newIndex = onNewSide(line) ? newAt++ : undefined;
    const text =
      newIndex !== undefined ? newSide[newIndex] : oldIndex !== undefined ? oldSide[oldIndex] : line.slice(2);
    return (
      <div key={index} className="diff-line" data-kind={KINDS[line.charAt(0)]}>
        {numbered && <span data-number={oldIndex === undefined ? "" : hunk.old_start + oldIndex} />}
        {numbered && <span data-number={newIndex === undefined ? "" : hunk.new_start + newIndex} />}
        <code>{text}</code>
      </div>
    );
  });
});

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="diff-counts">
      {added > 0 && <span data-tone="accent">+{added.toLocaleString("en")}</span>}
      {removed > 0 && <span data-tone="danger">−{removed.toLocaleString("en")}</span>}
    </span>
  );
}
