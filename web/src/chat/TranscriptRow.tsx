import { AlarmClock, Brain, History, ListChecks, MessageCircleQuestion } from "lucide-react";
import { memo, type ReactNode } from "react";
import { IconButton } from "../ui/Button";
import { openDialog } from "../ui/Dialogs";
import { Markdown } from "../ui/Markdown";
import { Message } from "../ui/Message";
import { Badge, Callout, type Tone } from "../ui/Status";
import { sentence } from "../ui/words";
import { ChangedFiles } from "./ChangedFiles";
import { Checklist } from "./Checklist";
import { Fold, useUnfolded } from "./Fold";
import { Images } from "./Images";
import { RewindDialog } from "./RewindDialog";
import type { QuestionRow, Row } from "./rows";
import { useSession } from "./session";
import { ToolCallRow } from "./ToolCallRow";
import { usageText } from "./Usage";

const PROMPT_LINES = 12;
const PROMPT_CHARACTERS = 1500;
const END_TONES: Record<string, Tone> = { failed: "danger", cut_off: "warning" };

interface RowProps<Shown = Row> {
  row: Shown;
  /** A rewind has left it behind. */
  rewound: boolean;
  rewinds: boolean;
}

function Prompt({ row, rewound, rewinds }: RowProps<Extract<Row, { type: "prompt" | "steer" }>>): ReactNode {
  const { type, seq, text, time, images } = row;
  const session = useSession().id;
  const [unfolded, toggle] = useUnfolded(seq);
  const start = text.slice(0, PROMPT_CHARACTERS).split("\n", PROMPT_LINES).join("\n");
  return (
    <article className="chat-prompt" aria-label="Prompt sent">
      <div className="chat-prompt-side row">
        {type === "steer" && <Badge title="It went into the running turn">Steered</Badge>}
        {rewound && <Badge title="The agent no longer knows of this turn">Rewound</Badge>}
        {type === "prompt" && !rewound && (
          <IconButton
            label="Rewind to here and edit"
            icon={History}
            disabled={!rewinds}
            onClick={() => openDialog(RewindDialog, { session, seq })}
          />
        )}
      </div>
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
      <Images images={images} />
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

function Divider({ icon, text }: { icon: ReactNode; text: string }): ReactNode {
  return (
    <p className="chat-divider row muted small">
      {icon}
      {text}
    </p>
  );
}

function Question({ text, answer }: QuestionRow): ReactNode {
  return (
    <div className="chat-question" role="group" aria-label="Question">
      <p className="row muted">
        <MessageCircleQuestion />
        <span className="lines">{text}</span>
        {answer?.outcome === "rejected" && <Badge>Declined</Badge>}
        {answer?.outcome === "cancelled" && <Badge>Not answered</Badge>}
      </p>
      {answer?.text && <p className="chat-reply lines">{answer.text}</p>}
    </div>
  );
}

function Content({ row, ...standing }: RowProps): ReactNode {
  switch (row.type) {
    case "prompt":
      return row.resumed ? <Divider icon={<AlarmClock />} text={row.text} /> : <Prompt row={row} {...standing} />;
    case "steer":
      return <Prompt row={row} {...standing} />;
    case "rewind":
      return <Divider icon={<History />} text={row.text} />;
    case "question":
      return <Question {...row} />;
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
          {row.usage && <p className="chat-spent muted small">{usageText(row.usage)}</p>}
        </div>
      );
  }
}

export const TranscriptRow = memo(function TranscriptRow(props: RowProps): ReactNode {
  return (
    <div className="chat-row chat-column" data-type={props.row.type} data-rewound={props.rewound}>
      <Content {...props} />
    </div>
  );
});
