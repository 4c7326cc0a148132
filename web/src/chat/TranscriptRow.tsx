import { Brain, ListChecks } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Markdown } from "../ui/Markdown";
import { Callout, Message, type Tone } from "../ui/Status";
import { sentence } from "../ui/words";
import { ChangedFiles } from "./ChangedFiles";
import { Checklist } from "./Checklist";
import { Fold, useUnfolded } from "./Fold";
import type { Row } from "./rows";
import { ToolCallRow } from "./ToolCallRow";

const PROMPT_LINES = 12;
const PROMPT_CHARACTERS = 1500;
const END_TONES: Record<string, Tone> = { failed: "danger", cut_off: "warning" };

function Prompt({ seq, text, time }: { seq: number; text: string; time: number }): ReactNode {
  const [unfolded, toggle] = useUnfolded(seq);
  const start = text.slice(0, PROMPT_CHARACTERS).split("\n", PROMPT_LINES).join("\n");
  return (
    <article className="chat-prompt" aria-label="Prompt sent">
      <p
        className="lines"
        onPointerEnter={({ currentTarget }) => (currentTarget.title = new Date(time).toLocaleString())}
      >
        {unfolded || start === text ? text : `${start}…`}
      </p>
      {start !== text && (
        <button type="button" className="muted small" aria-expanded={unfolded} onClick={toggle}>
          {unfolded ? "Show less" : "Show all"}
        </button>
      )}
    </article>
  );
}

function Remark({ text, hint, tone }: { text: string; hint?: string; tone?: Tone }): ReactNode {
  return (
    <Callout tone={tone ?? (text.startsWith("warning: ") ? "warning" : "neutral")}>
      <Message text={`${sentence(text.replace(/^warning: /, ""))}\n${hint ?? ""}`} />
    </Callout>
  );
}

function Content({ row }: { row: Row }): ReactNode {
  switch (row.type) {
    case "prompt":
      return <Prompt {...row} />;
    case "text":
      return <Markdown text={row.text} />;
    case "thought":
      return (
        <Fold
          seq={row.seq}
          summary={
            <>
              <Brain />
              Thought
            </>
          }
        >
          <div className="muted">
            <Markdown text={row.text} />
          </div>
        </Fold>
      );
    case "tool":
      return <ToolCallRow row={row} />;
    case "plan":
      return row.plan.length > 0 && <Checklist icon={ListChecks} title="Plan" entries={row.plan} open />;
    case "notice":
      return <Remark text={row.text} hint={row.hint} />;
    case "turn_end":
      return (
        <div className="stack">
          {row.text && <Remark text={row.text} hint={row.hint} tone={END_TONES[row.outcome]} />}
          {row.changes && <ChangedFiles changes={row.changes} />}
          {row.changes?.notices.map((text) => (
            <Remark key={text} text={text} />
          ))}
        </div>
      );
  }
}

export const TranscriptRow = memo(function TranscriptRow({ row }: { row: Row }): ReactNode {
  return (
    <div className="chat-row chat-column" data-type={row.type}>
      <Content row={row} />
    </div>
  );
});
