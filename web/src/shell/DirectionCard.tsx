import { GitBranch, GitCommitHorizontal, MessageSquare, Plus, Plug, Terminal, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { MAINLINE, sessionTitle, useSessions } from "../daemon/listings";
import type { Attention, ListedSession, ProjectStanding, ShownCard, ShownMainline } from "../daemon/operations";
import { PullBadge } from "../direction/PullBadge";
import { AttentionBadge, AttentionDot } from "../inbox/AttentionBadge";
import { paths } from "../paths";
import { Spinner } from "../ui/Button";
import { Badge } from "../ui/Status";
import { counted, timeAgo } from "../ui/words";
import { SideLink } from "./SideLink";

const SESSIONS_SHOWN = 4;
const MORE_SESSIONS = 50;

function Count({ sign, count = 0, meaning }: { sign: string; count?: number; meaning: string }): ReactNode {
  const label = `${count} ${meaning}`;
  return (
    count > 0 && (
      <span className="card-count" role="img" aria-label={label} title={label}>
        {sign}
        {count}
      </span>
    )
  );
}

function ProjectLine({ project }: { project: ProjectStanding }): ReactNode {
  const { name, branch, kind, uncommitted, ahead, behind, conflicts = [], warning, problem } = project;
  const troubles = [
    problem,
    warning,
    ...conflicts.map((other) => `conflicts with ${other.with} in ${counted(other.files.length, "file")}`),
  ];
  return (
    <li className="card-project">
      <span className="clip">{name}</span>
      <div className="row">
        <span className="grow clip muted" title={branch}>
          {branch === "" ? "detached" : (branch ?? kind ?? (!problem && "no git"))}
        </span>
        <Count sign="±" count={uncommitted?.length} meaning="uncommitted" />
        <Count sign="↑" count={ahead} meaning="ahead" />
        <Count sign="↓" count={behind} meaning="behind" />
      </div>
      {troubles.filter(Boolean).map((text) => (
        <p key={text} className="card-trouble" data-tone={text === warning ? "warning" : "danger"}>
          <TriangleAlert />
          <span className="lines">{text}</span>
        </p>
      ))}
    </li>
  );
}

function SessionLink({ session }: { session: ListedSession }): ReactNode {
  const Icon = session.kind === "run" ? Terminal : session.kind === "mcp" ? Plug : MessageSquare;
  const title = session.role ? `${session.role}: ${sessionTitle(session)}` : sessionTitle(session);
  const href = session.kind === "dev" ? paths.direction(session.direction ?? MAINLINE, "run") : paths.session(session.id);
  const attention = session.attention === "idle" && session.state === "running" ? "working" : session.attention;
  return (
    <SideLink href={href} title={title}>
      {attention === "idle" ? <Icon /> : <AttentionDot attention={attention} />}
      <span className="grow clip">{title}</span>
      {session.state === "stale" && <Badge tone="warning">stale</Badge>}
    </SideLink>
  );
}

function DirectionState({ direction }: { direction: ShownCard }): ReactNode {
  const { state, activity, merged, pull_requests: pulls } = direction;
  const doing = state === "ready" ? activity && `being ${activity}` : state;
  if (!doing && pulls) return <PullBadge state={pulls.state} title={`Its pull requests, ${timeAgo(pulls.seen_at)}`} />;
  if (!doing) return merged && <Badge tone="accent">merged</Badge>;
  return (
    <Badge tone="info">
      <Spinner />
      {doing}
    </Badge>
  );
}

export function DirectionCard({
  place,
  attention,
  running,
}: {
  place: ShownMainline | ShownCard;
  attention?: Attention;
  /** In the whole workspace. They are shown however old they are. */
  running: ListedSession[];
}): ReactNode {
  const [limit, setLimit] = useState(SESSIONS_SHOWN);
  const { sessions = [], total = 0 } = useSessions({ limit }, { direction: place.name, keepPrevious: true }).data ?? {};
  const direction = "state" in place ? place : undefined;
  const ready = !direction || direction.state === "ready";
  const older = running.filter(
    (session) => (session.direction ?? MAINLINE) === place.name && !sessions.some(({ id }) => id === session.id),
  );
  const shown = [...sessions, ...older];
  return (
    <section className="card" aria-label={`Direction ${place.name}`}>
      <header className="row">
        <SideLink href={paths.direction(place.name)}>
          {direction ? <GitBranch /> : <GitCommitHorizontal />}
          <strong className="grow clip">{place.name}</strong>
          <AttentionBadge attention={attention} />
          {direction && <DirectionState direction={direction} />}
        </SideLink>
        {ready && (
          <Link
            href={paths.newChat({ direction: direction?.name })}
            className="button quiet icon"
            aria-label={`New chat in ${place.name}`}
            title="New chat here"
          >
            <Plus />
          </Link>
        )}
      </header>
      <ul className="card-projects">
        {ready ? (
          place.projects.map((project) => <ProjectLine key={project.name} project={project} />)
        ) : (
          <li className="muted lines">{direction.progress}</li>
        )}
      </ul>
      {shown.map((session) => (
        <SessionLink key={session.id} session={session} />
      ))}
      {shown.length < total && (
        <button type="button" className="side-link muted small" onClick={() => setLimit(limit + MORE_SESSIONS)}>
          Show {Math.min(total - shown.length, MORE_SESSIONS)} more
        </button>
      )}
      {limit > SESSIONS_SHOWN && (
        <button type="button" className="side-link muted small" onClick={() => setLimit(SESSIONS_SHOWN)}>
          Show fewer
        </button>
      )}
    </section>
  );
}
