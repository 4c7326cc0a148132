import "./checklist.css";
import { ChevronRight, Circle, CircleCheck, CircleDot, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { PlanEntry } from "../daemon/operations";
import { Verbatim } from "../ui/Message";

function Mark({ status }: { status: string }): ReactNode {
  if (status === "completed") return <CircleCheck role="img" aria-label="Done" />;
  if (status === "in_progress") return <CircleDot role="img" aria-label="In progress" />;
  return <Circle role="img" aria-label="To do" />;
}

interface ChecklistProps {
  icon: LucideIcon;
  title: string;
  entries: PlanEntry[];
  open?: boolean;
  children?: ReactNode;
}

/** A plan or a proposal's tasks. Folded, it shows the step at hand. */
export function Checklist({ icon: Icon, title, entries, open, children }: ChecklistProps): ReactNode {
  const done = entries.filter(({ status }) => status === "completed").length;
  return (
    <details className="chat-checklist panel" aria-label={title} open={open}>
      <summary className="row">
        <Icon />
        <strong className="clip">{title}</strong>
        <span className="grow clip muted">
          <span className="chat-step">{entries.find(({ status }) => status === "in_progress")?.text}</span>
        </span>
        <span className="muted small">{`${done} of ${entries.length} done`}</span>
        <ChevronRight className="chat-chevron" />
      </summary>
      <ol className="chat-steps" tabIndex={entries.length > 8 ? 0 : undefined}>
        {entries.map(({ text, status }, index) => (
          <li key={index} className="row" data-status={status}>
            <Mark status={status} />
            <span className="lines">
              <Verbatim text={text} />
            </span>
          </li>
        ))}
      </ol>
      {children}
    </details>
  );
}
