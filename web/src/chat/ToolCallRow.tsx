import {
  Brain,
  FileText,
  FolderInput,
  Globe,
  type LucideIcon,
  Pencil,
  Search,
  SquareTerminal,
  Trash2,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import type { ToolCall } from "../daemon/operations";
import { Edits } from "../diff/TextDiff";
import { Spinner } from "../ui/Button";
import { Badge } from "../ui/Status";
import { Fold } from "./Fold";
import { isFinished, type ToolRow } from "./rows";

const ICONS = new Map<string, LucideIcon>([
  ["read", FileText],
  ["edit", Pencil],
  ["delete", Trash2],
  ["move", FolderInput],
  ["search", Search],
  ["execute", SquareTerminal],
  ["think", Brain],
  ["fetch", Globe],
  ["network", Globe],
]);

/** Some agents wrap a command's output in a Markdown code fence. */
const unfenced = (output: string): string => /^```.*\n([^]*)\n```$/.exec(output.trim())?.[1] ?? output.trimEnd();

function Standing({ tool, permission, option, abandoned }: ToolRow): ReactNode {
  if (permission === "rejected") return <Badge tone="warning">Rejected</Badge>;
  if (abandoned || permission === "cancelled") return <Badge>Not finished</Badge>;
  if (tool.status === "failed") return <Badge tone="danger">Failed</Badge>;
  if (permission === "waiting") return <Badge tone="warning">Waiting for you</Badge>;
  if (!isFinished(tool)) return <Spinner />;
  return option && <Badge title="Your answer">{option}</Badge>;
}

function Details({ input, output, diffs }: ToolCall): ReactNode {
  return (
    <>
      {diffs.length === 0 && input && (
        <pre className="chat-output" tabIndex={0}>
          {input}
        </pre>
      )}
      <Edits edits={diffs} />
      {output && (
        <pre className="chat-output muted" tabIndex={0}>
          {unfenced(output)}
        </pre>
      )}
    </>
  );
}

export function ToolCallRow({ row }: { row: ToolRow }): ReactNode {
  const { title, kind, input, output, diffs } = row.tool;
  const Icon = ICONS.get(kind) ?? Wrench;
  const summary = (
    <>
      <Icon />
      <span className={kind === "execute" ? "clip mono" : "clip"}>{title || kind}</span>
      {/* The title of an MCP call is only the tool's name, which does not say what was touched. */}
      {kind === "other" && input && <span className="clip mono chat-arguments">{input.slice(0, 200)}</span>}
      <Standing {...row} />
    </>
  );
  return (
    <>
    <Fold seq={row.seq} summary={summary}>
      {(input || output || diffs.length > 0) && <Details {...row.tool} />}
    </Fold>
{row.reason && <p className="chat-reply lines">{row.reason}</p>}
</>
  );
}
