import "./lines.css";
import { Children, Fragment, isValidElement, memo, type ReactNode } from "react";
import type { NumberedLine } from "../daemon/operations";
import { highlight } from "../ui/highlight";
import { onNewSide, onOldSide, withVisibleLineEnds } from "./lines";

/** Lines are highlighted together, since a comment or a string may span several. */
function highlightEach(lines: NumberedLine[], language: string): ReactNode[][] {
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
  add(highlight(lines.map((line) => line.text).join("\n"), language));
  return shown;
}

export const HunkLines = memo(function HunkLines({
  lines: given,
  language,
  numbered,
}: {
  lines: NumberedLine[];
  language: string;
  numbered?: boolean;
}): ReactNode {
  const lines = withVisibleLineEnds(given);
  const oldSide = lines.some((line) => line.kind === "removed") ? highlightEach(lines.filter(onOldSide), language) : [];
  const newSide = highlightEach(lines.filter(onNewSide), language);
  let oldAt = 0;
  let newAt = 0;
  return lines.map((line, index) => {
    const oldText = onOldSide(line) ? oldSide[oldAt++] : undefined;
    return (
      <Fragment key={index}>
        <div className="diff-line" data-kind={line.kind}>
          {numbered && <span data-number={line.old_line ?? ""} />}
          {numbered && <span data-number={line.new_line ?? ""} />}
          <code>{onNewSide(line) ? newSide[newAt++] : oldText}</code>
        </div>
        {line.no_newline && (
          <div className="diff-line" data-kind="remark">
            {numbered && <span data-number="" />}
            {numbered && <span data-number="" />}
            <code>No newline at end of file</code>
          </div>
        )}
      </Fragment>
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
