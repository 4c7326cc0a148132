import { GitBranch, Plus, RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { SessionRows } from "../chat/SessionRows";
import { usageText } from "../chat/Usage";
import { MAINLINE, useDirections } from "../daemon/listings";
import type { ProjectStanding, ShownDirection } from "../daemon/operations";
import { InboxCard } from "../inbox/InboxCard";
import { paths } from "../paths";
import { Button, LinkButton } from "../ui/Button";
import { Markdown } from "../ui/Markdown";
import { offersOption } from "../ui/controls";
import { CopyPath } from "../ui/CopyPath";
import { useHintActions } from "../ui/Message";
import { Badge, Callout, Failure, Loaded } from "../ui/Status";
import { Section } from "../ui/View";
import { DirectionView } from "./DirectionView";
import { MergeRun, useMergeRun } from "./MergeRun";
import { PathList } from "./PathList";
import { SyncAgain } from "./SyncAgain";
import { useShownDirection } from "./shown";

function ProjectState({ project, direction }: { project: ProjectStanding; direction: string }): ReactNode {
  const { name, path, kind, branch, uncommitted, ahead, behind, merged, conflicts = [], warning, problem } = project;
  return (
    <li aria-label={name}>
      <div className="row">
        <h3>{name}</h3>
        {branch !== undefined && (
          <span className="direction-branch row muted">
            <GitBranch />
            <span className="clip">{branch || "detached"}</span>
          </span>
        )}
        <span className="grow" />
        {kind && kind !== "copied" && <Badge>{kind}</Badge>}
        {!kind && !problem && branch === undefined && <Badge>no git</Badge>}
        {merged && <Badge tone="accent">merged</Badge>}
        {Boolean(ahead) && <Badge tone="info">{ahead} ahead</Badge>}
        {Boolean(behind) && <Badge>{behind} behind</Badge>}
        {uncommitted?.length === 0 && <Badge>clean</Badge>}
        {uncommitted && uncommitted.length > 0 && (
          <Link className="row" href={paths.direction(direction, "changes")}>
            <Badge tone="warning">{uncommitted.length} uncommitted</Badge>
          </Link>
        )}
      </div>
      <div className="row">
        <code className="direction-path muted clip" title={path}>
          <bdi>{path}</bdi>
        </code>
        {path && <CopyPath path={path} />}
      </div>
      {problem && <Callout tone="danger">{problem}</Callout>}
      {warning && <Callout tone="warning">{`${name} ${warning}`}</Callout>}
      {conflicts.map((conflict) => (
        <Callout key={conflict.with} tone="warning">
          Conflicts with{" "}
          <Link className="link" href={paths.direction(conflict.with)}>
            {conflict.with}
          </Link>{" "}
          in <PathList paths={conflict.files} />
        </Callout>
      ))}
    </li>
  );
}

function Sync({ name, children }: { name: string; children: ReactNode }): ReactNode {
  const { latest, running, error, begin } = useMergeRun(name);
  const [asked, setAsked] = useState(false);
  const hookRefused = offersOption(useHintActions(latest?.error?.hint, "direction.sync"), "no_verify");
  const button = (
    <Button
      icon={RefreshCw}
      title="Bring the mainline into this direction"
      disabled={running}
      onClick={() => void begin("direction.sync").then(() => setAsked(true))}
    >
      Sync
    </Button>
  );
  return (
    <>
      <Section title="Projects" actions={button}>
        {children}
      </Section>
      <Failure error={error} />
      {latest && (asked || latest.state === "running") && <MergeRun name={name} run={latest} />}
      {asked && !running && hookRefused && (
        <SyncAgain sync={(args) => void begin("direction.sync", args)} />
      )}
    </>
  );
}

function Sessions({ name }: { name: string }): ReactNode {
  const usage = useDirections().data?.activity[name]?.usage;
  const spent = usage && usageText(usage);
  const newChat = (
    <LinkButton icon={Plus} href={paths.newChat({ direction: name === MAINLINE ? undefined : name })}>
      New chat
    </LinkButton>
  );
  return (
    <Section title="Sessions" actions={newChat}>
      <SessionRows direction={name} empty={<p className="muted">Nothing has run here yet.</p>} />
      {spent && <p className="muted small">Its chats have used {spent}.</p>}
    </Section>
  );
}

const SIZE: Intl.NumberFormatOptions = { style: "unit", maximumSignificantDigits: 2 };

const sizeText = (bytes: number): string =>
  bytes >= 1e9
    ? (bytes / 1e9).toLocaleString("en", { ...SIZE, unit: "gigabyte" })
    : (bytes / 1e6).toLocaleString("en", { ...SIZE, unit: "megabyte" });

function Spare(): ReactNode {
  const { state, bytes, problem } = useDirections().data?.spare ?? {};
  if (problem) return <p className="muted">No spare could be made for the next direction: {problem}</p>;
  if (state === "making") return <p className="muted">A spare is being made for the next direction.</p>;
  if (bytes === undefined) return null;
  return <p className="muted">A spare of {sizeText(bytes)} is ready for the next direction.</p>;
}

function Overview({ direction }: { direction: ShownDirection }): ReactNode {
  const { name, goal, state = "ready", progress, merged, waiting, projects } = direction;
  const states = (
    <ul className="direction-list panel">
      {projects.map((project) => (
        <ProjectState key={project.name} project={project} direction={name} />
      ))}
    </ul>
  );
  return (
    <>
      {state !== "ready" && <Callout tone="info">{`${name} is ${state}${progress ? `: ${progress}` : "."}`}</Callout>}
      {merged && (
        <Callout tone="accent" actions={<LinkButton href={paths.direction(name, "merge")}>Clean up</LinkButton>}>
          The mainline has all of this work.
        </Callout>
      )}
      {goal && (
        <Section title="Goal">
          <Markdown text={goal} />
        </Section>
      )}
      {waiting.length > 0 && (
        <Section title="Waiting for you">
          {waiting.map((item) => (
            <InboxCard key={item.id} item={item} />
          ))}
        </Section>
      )}
      {name === MAINLINE || state !== "ready" ? (
        <Section title="Projects">
          {states}
          {name === MAINLINE && <Spare />}
        </Section>
      ) : (
        <Sync name={name}>{states}</Sync>
      )}
      <Sessions name={name} />
    </>
  );
}

export function DirectionOverview(): ReactNode {
  return (
    <DirectionView>
      <Loaded query={useShownDirection()}>{(direction) => <Overview direction={direction} />}</Loaded>
    </DirectionView>
  );
}
