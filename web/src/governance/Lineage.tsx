import {
  File,
  GitBranch,
  GitCommitHorizontal,
  GitPullRequestArrow,
  ListChecks,
  ListTodo,
  type LucideIcon,
  MessageSquare,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { inDirection, sessionTitle, useDirections, useSessions } from "../daemon/listings";
import type { ShownLink } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { paths } from "../paths";
import { Callout, Failure } from "../ui/Status";
import { Section } from "../ui/View";

export interface Step {
  icon: LucideIcon;
  kind: string;
  text: string;
  note?: string;
  href?: string;
}

export function stepOf({ kind, id, title, project }: ShownLink, direction?: string): Step & { id: string } {
  if (kind === "task") return { id, icon: ListTodo, kind: "Task", text: title, href: paths.task(id) };
  if (kind === "plan") return { id, icon: ListChecks, kind: "Plan", text: title, href: paths.plan(id) };
  const label = `${project}/${id}`;
  return {
    id: label,
    icon: GitPullRequestArrow,
    kind: "Proposal",
    text: label,
    href: paths.proposal(label, direction),
  };
}

export function StepRow({ icon: Icon, kind, text, note, href }: Step): ReactNode {
  const content = (
    <>
      <Icon className="catalog-icon" />
      <span className="catalog-kind muted">{kind}</span>
      <span className="grow clip" title={text}>
        {text}
      </span>
      <span className="muted small">{note}</span>
    </>
  );
  return href ? <Link href={href}>{content}</Link> : <div>{content}</div>;
}

/** What came of a task or a proposal. Files and commits are those of one copy of the projects, at first `within`'s. */
export function Lineage({ id, within = "" }: { id: string; within?: string }): ReactNode {
  const [direction, setDirection] = useState(within);
  const { data: trace, error } = useData(
    "lineage",
    { id },
    { ...inDirection(direction), keepPrevious: true },
  );
  const named = useSessions({ id: trace?.sessions }, { enabled: Boolean(trace?.sessions.length), keepPrevious: true });
  const sessions = named.data?.sessions;
  const open = useDirections().data?.directions.map(({ name }) => name) ?? [];
  if (!trace && !error) return null;

  const { links = [], directions = [], commits = [], files = [] } = trace ?? {};
  const steps: Step[] = [
    ...links.map((link) => stepOf(link, direction)).filter((step) => step.id !== id),
    ...directions.map((name) => ({
      icon: GitBranch,
      kind: "Direction",
      text: name,
      href: open.includes(name) ? paths.direction(name) : undefined,
    })),
    ...(trace?.sessions ?? []).map((sessionId) => {
      const session = sessions?.find((each) => each.id === sessionId);
      const text = session ? sessionTitle(session) : sessionId;
      return {
        icon: MessageSquare,
        kind: "Session",
        text,
        note: session?.state,
        href: session && paths.session(sessionId),
      };
    }),
    ...commits.map((commit) => ({
      icon: GitCommitHorizontal,
      kind: "Commit",
      text: commit.subject,
      note: `${commit.project} ${commit.id.slice(0, 7)}`,
    })),
    ...files.map(({ path, state }) => ({
      icon: File,
      kind: "File",
      text: path,
      note: state,
      href: paths.file({ path, direction }),
    })),
  ];
  const copies = [...new Set([direction, ...directions.filter((name) => open.includes(name))])].filter(Boolean);
  const choice = copies.length > 0 && (
    <select
      className="header-control"
      aria-label="Trace files in"
      value={direction}
      onChange={(event) => setDirection(event.target.value)}
    >
      <option value="">Files on the mainline</option>
      {copies.map((name) => (
        <option key={name} value={name}>
          Files in {name}
        </option>
      ))}
    </select>
  );
  return (
    <Section title="Lineage" actions={choice}>
      <Failure error={error} />
      {trace?.partial && (
        <Callout tone="warning">
          Some files are left out: they are outside the workspace, unreadable or too many.
        </Callout>
      )}
      {steps.length > 0 && (
        <div className="panel rows catalog-links">
          {steps.map((step, index) => (
            <StepRow key={index} {...step} />
          ))}
        </div>
      )}
      {steps.length === 0 && !error && <p className="muted">No work on it is recorded yet.</p>}
    </Section>
  );
}
