// What a session's view says of it above the transcript, and what can be done with it.
import { CircleStop, GitBranch, GitFork, History, ListTodo, Pencil, SquareTerminal, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import { MAINLINE, useDirections } from "../daemon/listings";
import type { ChatState } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { paths } from "../paths";
import { Button, LinkButton } from "../ui/Button";
import { openDialog } from "../ui/Dialogs";
import { Menu } from "../ui/Menu";
import { confirm } from "../ui/Questions";
import { Message } from "../ui/Message";
import { Badge, Callout } from "../ui/Status";
import { sentence } from "../ui/words";
import { clearDraft } from "./draft";
import { keep } from "./kept";
import { RenameDialog } from "./RenameDialog";
import { ScopePopover } from "./ScopePopover";
import { useSession } from "./session";
import { SessionLineage } from "./SessionLineage";
import type { Fork } from "./useFork";

export function SessionBadges({ state }: { state: ChatState }): ReactNode {
  const { kind, role, direction, forked_from, sandboxed } = useSession();
  const part = role ?? (kind === "chat" || kind === "new" ? undefined : kind);
  return (
    <>
      {direction && (
        <Link className="badge" data-tone="info" href={state.direction_removed ? paths.removed : paths.direction(direction)}>
          <GitBranch />
          {state.direction_removed ? `${direction}, removed` : direction}
        </Link>
      )}
      {part && <Badge>{part}</Badge>}
      {forked_from && (
        <Link className="badge" data-tone="neutral" href={paths.session(forked_from)}>
          <GitFork />
          fork of {forked_from}
        </Link>
      )}
      {!sandboxed && <Badge tone="warning">no sandbox</Badge>}
      {!state.checkpoints && <Badge tone="warning">no checkpoints</Badge>}
    </>
  );
}

/** The output of a terminal or a dev server is on its direction's Run tab. */
function RunLink(): ReactNode {
  const { kind, direction } = useSession();
  const name = direction ?? MAINLINE;
  const terminals = useData("terminal.list", { name }, { enabled: kind === "run" }).data?.terminals ?? [];
  return (
    (kind === "dev" || (kind === "run" && terminals.length > 0)) && (
      <LinkButton icon={SquareTerminal} href={paths.direction(name, "run")}>
        {kind === "dev" ? "Logs" : "Terminals"}
      </LinkButton>
    )
  );
}

export function SessionActions({ state, fork }: { state: ChatState; fork?: Fork }): ReactNode {
  const session = useSession();
  const { id, role } = session;
  const { run } = useAction();
  const [, navigate] = useLocation();

  async function stop(): Promise<void> {
    if (role === "orchestrator" && !(await confirm("Stop the orchestrator?", "Its members stop too.", "Stop"))) return;
    await run("session.stop", { id }, { announce: true });
  }

  async function remove(): Promise<void> {
    if (!(await confirm("Delete this session?", "Its transcript is deleted. Its changes to files stay.", "Delete")))
      return;
    navigate(paths.newChat());
    if (!(await run("session.delete", { id }, { announce: true }))) return navigate(paths.session(id));
    clearDraft(id);
    keep(`choices.${id}`, {});
  }

  return (
    <>
      {!state.direction_removed && <RunLink />}
      <ScopePopover />
      <Menu
        label="Session actions"
        items={[
          { label: "Rename", icon: Pencil, run: () => openDialog(RenameDialog, { session }) },
          {
            label: "Task, plans and commits",
            icon: ListTodo,
            run: () => openDialog(SessionLineage, { id, within: state.direction_removed ? "" : (session.direction ?? "") }),
          },
          fork && { label: "Fork", icon: GitFork, run: () => fork.run() },
          !state.checkpoints && {
            label: "Enable checkpoints",
            icon: History,
            run: () => run("checkpoint.enable", {}, { session: id, announce: true }),
          },
          { label: "Stop", icon: CircleStop, run: stop },
          { label: "Delete", icon: Trash2, danger: true, run: remove },
        ]}
      />
    </>
  );
}

function RemovedWarning({ fork }: { fork?: Fork }): ReactNode {
  const { direction } = useSession();
  const places = [MAINLINE, ...(useDirections().data?.directions.map(({ name }) => name) ?? [])];
  const menu = fork && (
    <Menu
      label="Fork to"
      trigger={
        <Button icon={GitFork} busy={fork.pending}>
          Fork to…
        </Button>
      }
      items={places.map((place) => ({ label: place, run: () => fork.run({ place }) }))}
    />
  );
  return (
    <div className="chat-column chat-banner">
      <Callout tone="warning" actions={menu}>
        <strong>Its direction {direction} was removed.</strong>
        {"\nWork that was not merged can be reopened from "}
        <Link className="link" href={paths.removed}>
          Removed directions
        </Link>
        .
      </Callout>
    </div>
  );
}

export function ScopeWarning({ state, fork }: { state: ChatState; fork?: Fork }): ReactNode {
  const { stale, differences } = useSession();
  if (state.direction_removed) return <RemovedWarning fork={fork} />;
  if (!stale && differences.length === 0) return null;
  const button = fork && (
    <Button
      icon={GitFork}
      busy={fork.pending}
      title="Go on in a copy of this session, under today's workspace"
      onClick={() => void fork.run()}
    >
      Fork
    </Button>
  );
  return (
    <div className="chat-column chat-banner">
      <Callout tone={stale ? "danger" : "warning"} actions={button}>
        <strong>
          {stale ? `${sentence(stale.cause)}.` : "The workspace has changed, and this session keeps its scope."}
        </strong>
        {"\n"}
        <Message text={stale ? stale.remedy : differences.join("\n")} />
      </Callout>
    </div>
  );
}
