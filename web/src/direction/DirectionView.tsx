// The frame that all views of a direction share.
import "./direction.css";
import { ArrowUpFromLine, FolderOpen, MessageSquare, Pencil, Play, Square, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import { MAINLINE } from "../daemon/listings";
import type { ShownDirection } from "../daemon/operations";
import { paths } from "../paths";
import { Button, LinkButton } from "../ui/Button";
import { openDialog } from "../ui/Dialogs";
import { Menu } from "../ui/Menu";
import { confirm } from "../ui/Questions";
import { Badge } from "../ui/Status";
import { Tabs, View } from "../ui/View";
import { GoalDialog } from "./GoalDialog";
import { PushDialog } from "./PushDialog";
import { RemoveDialog } from "./RemoveDialog";
import { useDirectionName, useShownDirection } from "./shown";

export function OrchestratorButton({ direction }: { direction: ShownDirection }): ReactNode {
  const { run, pending } = useAction();
  const [, navigate] = useLocation();
  if (direction.orchestrator) {
    return (
      <LinkButton icon={MessageSquare} href={paths.session(direction.orchestrator.session)}>
        Orchestrator
      </LinkButton>
    );
  }
  async function start(): Promise<void> {
    if (direction.goal && direction.name !== MAINLINE) return openDialog(GoalDialog, { direction, starts: true });
    // Its one question is which agent to install, which is not a yes or a no.
    const args = { orchestrator: direction.name, scope_shown: true };
    const reply = await run("chat.open", args, { onAsk: () => Promise.resolve(null) });
    if (reply) navigate(paths.session(reply.data.session));
  }
  return (
    <Button icon={MessageSquare} busy={pending} onClick={() => void start()}>
      Start orchestrator
    </Button>
  );
}

function DirectionActions({ direction }: { direction: ShownDirection }): ReactNode {
  const { name, orchestrator, members, running = [] } = direction;
  const { run, pending } = useAction();
  const [dialog, setDialog] = useState<"push" | "remove">();
  const close = (): void => setDialog(undefined);
  const halted = orchestrator?.state === "stopped" || Boolean(orchestrator?.needs_user);
  const atWork =
    orchestrator?.state === "working" || running.length > 0 || members.some(({ state }) => state === "working");

  async function stop(): Promise<void> {
    const details = "Its agents and commands end. The files stay as they are, and you can resume it.";
    if (await confirm(`Stop ${name}?`, details, "Stop")) await run("direction.stop", { name }, { onNotice: () => {} });
  }

  return (
    <>
      {halted && (
        <Button icon={Play} busy={pending} onClick={() => void run("direction.resume", { name })}>
          Resume
        </Button>
      )}
      {!halted && (atWork || orchestrator?.state === "waiting") && (
        <Button icon={Square} busy={pending} onClick={() => void stop()}>
          Stop
        </Button>
      )}
      <OrchestratorButton direction={direction} />
      <Menu
        label="More actions"
        items={[
          { label: "Edit the goal…", icon: Pencil, run: () => openDialog(GoalDialog, { direction }) },
          { label: "Open in your editor", icon: FolderOpen, run: () => run("direction.open", { name }) },
          ...(name === MAINLINE
            ? []
            : [
                { label: "Push…", icon: ArrowUpFromLine, run: () => setDialog("push") },
                { label: "Stop…", icon: Square, run: stop },
                { label: "Remove…", icon: Trash2, danger: true, run: () => setDialog("remove") },
              ]),
        ]}
      />
      {dialog === "push" && <PushDialog name={name} onClose={close} />}
      {dialog === "remove" && <RemoveDialog name={name} onClose={close} />}
    </>
  );
}

export function DirectionView({ fill, children }: { fill?: boolean; children: ReactNode }): ReactNode {
  const name = useDirectionName();
  const direction = useShownDirection().data;
  const tabs = [
    { title: "Overview", href: paths.direction(name) },
    { title: "Changes", href: paths.direction(name, "changes") },
    { title: "Run", href: paths.direction(name, "run") },
    { title: "Checkpoints", href: paths.direction(name, "checkpoints") },
    { title: "Team", href: paths.direction(name, "team") },
    ...(name === MAINLINE
      ? []
      : [
          { title: "Merge", href: paths.direction(name, "merge") },
          { title: "Pull requests", href: paths.direction(name, "pulls") },
        ]),
  ];
  return (
    <View
      key={name}
      fill={fill}
      title={name}
      beside={
        <>
          <Tabs label="Views of the direction" tabs={tabs} />
          {direction?.activity && <Badge tone="info">being {direction.activity}</Badge>}
        </>
      }
      actions={direction && <DirectionActions direction={direction} />}
    >
      {children}
    </View>
  );
}
