// A direction's orchestrator, ledgers and members.
import { Circle, CircleCheck, CircleDashed, CirclePause, CircleX, type LucideIcon, Users } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { LedgerEntry, ShownDirection, ShownMember, ShownOrchestrator, ShownStep } from "../daemon/operations";
import { InboxCard } from "../inbox/InboxCard";
import { paths } from "../paths";
import { Markdown } from "../ui/Markdown";
import { Verbatim } from "../ui/Message";
import { Badge, Empty, Loaded, Warning } from "../ui/Status";
import { Section, Time } from "../ui/View";
import { DirectionView, OrchestratorButton } from "./DirectionView";
import { STATE_TONES, useShownDirection } from "./shown";

const STEP_ICONS: Record<string, LucideIcon> = {
  started: CircleDashed,
  blocked: CirclePause,
  done: CircleCheck,
  failed: CircleX,
};

const State = ({ state }: { state: string }): ReactNode => <Badge tone={STATE_TONES[state]}>{state}</Badge>;

/** Its first line, which unfolds to all of it. */
function Words({ label, text }: { label: string; text: string }): ReactNode {
  return (
    text && (
      <details className="team-words">
        <summary className="clip muted">
          {label}
          <span>: {text.trim().split("\n")[0]}</span>
        </summary>
        <Markdown text={text} />
      </details>
    )
  );
}

function OrchestratorRow({ orchestrator }: { orchestrator: ShownOrchestrator }): ReactNode {
  const { session, agent, approve, state, needs_user, last_words } = orchestrator;
  return (
    <li aria-label="orchestrator">
      <div className="row">
        <Link className="team-role" href={paths.session(session)}>
          orchestrator
        </Link>
        <span className="grow clip muted small">{`${agent} · approves ${approve === "ask" ? "nothing by itself" : approve}`}</span>
        <State state={state} />
      </div>
      <Warning text={needs_user} />
      <Words label="Last said" text={last_words} />
    </li>
  );
}

function MemberRow({ member }: { member: ShownMember }): ReactNode {
  const { session, role, depth, agent, writes, task, state, waits_for_user, result, started_at } = member;
  return (
    <li aria-label={role} style={{ paddingLeft: 12 + 18 * depth }}>
      <div className="row">
        <Link className="team-role" href={paths.session(session)}>
          {role}
        </Link>
        <span className="grow clip muted small">{`${agent} · ${writes ? `writes ${writes}` : "read-only"}`}</span>
        <Time value={started_at} />
        <State state={waits_for_user ? "waiting" : state} />
      </div>
      <Words label="Task" text={task} />
      <Words label="Result" text={result} />
    </li>
  );
}

function StepRow({ step }: { step: ShownStep }): ReactNode {
  const { id, title, state, member, after, awaits, blockers, result } = step;
  const Icon = STEP_ICONS[state] ?? Circle;
  return (
    <li className="team-step" aria-label={title} data-tone={STATE_TONES[state] ?? "neutral"}>
      <div className="row">
        <Icon />
        <span className="lines">{title}</span>
        <code className="muted">{id}</code>
        <span className="grow" />
        {after.length > 0 && (
          <span className="muted small">
            {awaits.length > 0 ? `waits for ${awaits.join(", ")}` : `after ${after.join(", ")}`}
          </span>
        )}
        {member?.session && (
          <Link className="link small" href={paths.session(member.session)}>
            {member.role}
          </Link>
        )}
        {member && !member.session && <span className="muted small">{member.role}, not started</span>}
        <State state={state} />
      </div>
      {blockers.map((blocker) => (
        <p key={blocker} className="muted lines">
          Blocked: {blocker}
        </p>
      ))}
      {result && <p className="muted lines">{result}</p>}
    </li>
  );
}

function Entries({ title, entries }: { title: string; entries: LedgerEntry[] }): ReactNode {
  return (
    entries.length > 0 && (
      <Section title={title}>
        <ul className="team-entries">
          {entries.map(({ id, text }) => (
            <li key={id}>
              <code className="muted">{id}</code>
              <span className="lines">
                <Verbatim text={text} />
              </span>
            </li>
          ))}
        </ul>
      </Section>
    )
  );
}

function TeamPanels({ direction }: { direction: ShownDirection }): ReactNode {
  const { goal, orchestrator, members, waiting, ledgers } = direction;
  const { steps, criteria, facts, assumptions } = ledgers;
  if (!orchestrator && [steps, criteria, facts, assumptions].every((list) => list.length === 0)) {
    return (
      <Empty
        icon={Users}
        title="No team yet"
        text="An orchestrator plans the work, keeps the ledgers, and starts members that each do a part."
      >
        <OrchestratorButton direction={direction} />
      </Empty>
    );
  }
  const done = steps.filter(({ state }) => state === "done").length;
  return (
    <>
      {goal && (
        <Section title="Goal">
          <Markdown text={goal} />
        </Section>
      )}
      {waiting.map((item) => (
        <InboxCard key={item.id} item={item} />
      ))}
      {steps.length > 0 && (
        <Section title="Steps" actions={<span className="muted small">{`${done} of ${steps.length} done`}</span>}>
          <ol className="direction-list panel">
            {steps.map((step) => (
              <StepRow key={step.id} step={step} />
            ))}
          </ol>
        </Section>
      )}
      {orchestrator && (
        <Section title="Members">
          <ul className="direction-list panel">
            <OrchestratorRow orchestrator={orchestrator} />
            {members.map((member) => (
              <MemberRow key={member.session} member={member} />
            ))}
          </ul>
        </Section>
      )}
      <Entries title="Acceptance criteria" entries={criteria} />
      <Entries title="Facts" entries={facts} />
      <Entries title="Assumptions" entries={assumptions} />
    </>
  );
}

export function Team(): ReactNode {
  return (
    <DirectionView>
      <Loaded query={useShownDirection()}>{(direction) => <TeamPanels direction={direction} />}</Loaded>
    </DirectionView>
  );
}
