import "./lines.css";
import { diffWordsWithSpace } from "diff";
import { MessageSquarePlus } from "lucide-react";
import { Children, Fragment, isValidElement, memo, type ReactNode } from "react";
import { highlight } from "../ui/highlight";
import { onNewSide, onOldSide, type ShownLine, withVisibleLineEnds } from "./lines";

interface Token {
  text: string;
  className?: string;
}

const MOST_WORD_EDITS = 40;

/** Lines are highlighted together, since a comment or a string may span several. */
function highlightEach(lines: ShownLine[], language: string): Token[][] {
  const shown: Token[][] = [[]];
  const add = (node: ReactNode, className?: string): void => {
    if (isValidElement<{ className?: string; children: ReactNode }>(node)) {
      return Children.forEach(node.props.children, (child) => add(child, node.props.className ?? className));
    }
    if (typeof node !== "string") return;
    for (const [index, text] of node.split("\n").entries()) {
      if (index > 0) shown.push([]);
      shown.at(-1)!.push({ text, className });
    }
  };
  add(highlight(lines.map((line) => line.text).join("\n"), language));
  return shown;
}

/** Where its changed words begin and end, in turn. None if little is left of its partner. */
function changedWords({ kind, text, partner }: ShownLine): number[] {
  if (partner === undefined) return [];
  const other = partner.replace(/\r$/, "");
  const [before, after] = kind === "added" ? [other, text] : [text, other];
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MOST_WORD_EDITS }) ?? [];
  const edges: number[] = [];
  let at = 0;
  let kept = 0;
  for (const { value, added, removed } of parts) {
    if (kind === "added" ? removed : added) continue;
    if (added || removed) edges.push(at, at + value.length);
    else kept += value.trim().length;
    at += value.length;
  }
  return kept * 3 >= Math.max(before.trim().length, after.trim().length) ? edges : [];
}

function marked(tokens: Token[], edges: number[]): ReactNode[] {
  const nodes: ReactNode[] = [];
  let at = 0;
  let passed = 0;
  for (const { text, className } of tokens) {
    for (let rest = text; rest !== ""; ) {
      while ((edges[passed] ?? Infinity) <= at) passed++;
      const piece = rest.slice(0, (edges[passed] ?? Infinity) - at);
      const Tag = passed % 2 === 1 ? "mark" : "span";
      nodes.push(
        Tag === "span" && !className ? (
          piece
        ) : (
          <Tag key={at} className={className}>
            {piece}
          </Tag>
        ),
      );
      at += piece.length;
      rest = rest.slice(piece.length);
    }
  }
  return nodes;
}

export const HunkLines = memo(function HunkLines({
  lines: given,
  language,
  numbered,
  sideBySide,
  onComment,
}: {
  lines: ShownLine[];
  language: string;
  numbered?: boolean;
  /** The lines are in the order that `paired` gives for that. */
  sideBySide?: boolean;
  onComment?: (line: ShownLine) => void;
}): ReactNode {
  const lines = withVisibleLineEnds(given);
  const oldSide = lines.some((line) => line.kind === "removed") ? highlightEach(lines.filter(onOldSide), language) : [];
  const newSide = highlightEach(lines.filter(onNewSide), language);
  let oldAt = 0;
  let newAt = 0;
  const tokens = lines.map((line) => {
    const old = onOldSide(line) ? oldSide[oldAt++] : undefined;
    return (onNewSide(line) ? newSide[newAt++] : old) ?? [];
  });

  function draw(index: number, sides: ("old_line" | "new_line")[]): ReactNode {
    const line = lines[index]!;
    const number = line.new_line ?? line.old_line;
    return (
      <Fragment key={index}>
        <div className="diff-line" data-kind={line.kind}>
          {sides.map((side) => (
            <span key={side} data-number={line[side] ?? ""} />
          ))}
          <code>
            {onComment && (sides.includes("new_line") || line.kind === "removed") && (
              <button
                type="button"
                className="diff-add-comment"
                aria-label={`Comment on ${line.kind === "removed" ? "removed " : ""}line ${number}`}
                onClick={() => onComment(given[index]!)}
              >
                <MessageSquarePlus />
              </button>
            )}
            {marked(tokens[index]!, changedWords(line))}
          </code>
        </div>
        {line.no_newline && (
          <div className="diff-line" data-kind="remark">
            {sides.map((side) => (
              <span key={side} data-number="" />
            ))}
            <code>No newline at end of file</code>
          </div>
        )}
      </Fragment>
    );
  }

  if (!sideBySide) return lines.map((_, index) => draw(index, numbered ? ["old_line", "new_line"] : []));
  return lines.map((line, index) => {
    const isPair = line.partner !== undefined;
    if (isPair && line.kind === "added") return null;
    return (
      <div key={index} className="diff-pair">
        <div>{onOldSide(line) && draw(index, ["old_line"])}</div>
        <div>{(isPair || onNewSide(line)) && draw(isPair ? index + 1 : index, ["new_line"])}</div>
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
