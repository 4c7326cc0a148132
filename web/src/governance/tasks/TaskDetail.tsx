import { GitBranch, ListX, MessageSquare, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../../daemon/actions";
import type { Task } from "../../daemon/operations";
import { paths } from "../../paths";
import { NewDirection } from "../../shell/NewDirection";
import { Button, IconButton, LinkButton } from "../../ui/Button";
import { openDialog } from "../../ui/Dialogs";
import { Markdown } from "../../ui/Markdown";
import { Menu } from "../../ui/Menu";
import { confirm } from "../../ui/Questions";
import { Badge, Empty } from "../../ui/Status";
import { Time } from "../../ui/View";
import { useAddress } from "../address";
import { DetailHeader } from "../Catalog";
import { useKeys } from "../../ui/keys";
import { Lineage } from "../Lineage";
import { StateIcon, STATES, TASK_STATES } from "../states";
import { TaskDialog } from "./TaskDialog";

export function TaskDetail({ task }: { task: Task | undefined }): ReactNode {
  const { run } = useAction();
  const { change } = useAddress();
  const edit = (): void => task && openDialog(TaskDialog, { task });
  useKeys({ e: edit });
  if (!task) return <Empty icon={ListX} title="There is no such task" text="It may have been deleted." />;
  const { id, title, state } = task;

  async function remove(): Promise<void> {
    if (!(await confirm("Delete this task?", `${title}\nIts sessions and directions stay.`, "Delete"))) return;
    if (await run("task.delete", { id })) change({ id: "" });
  }

  const facts = (
    <>
      <code className="muted">{id}</code>
      {task.projects.map((name) => (
        <Badge key={name}>{name}</Badge>
      ))}
      <Time value={task.created_at} />
    </>
  );
  return (
    <>
      <DetailHeader title={title} facts={facts}>
        <Menu
          label="State"
          trigger={
            <Button aria-label={`State: ${STATES[state].label}`}>
              <StateIcon state={state} />
              {STATES[state].label}
            </Button>
          }
          items={TASK_STATES.map((next) => ({ ...STATES[next], run: () => run("task.update", { id, state: next }) }))}
        />
        {state !== "done" && state !== "cancelled" && (
          <>
            <LinkButton icon={MessageSquare} href={paths.newChat({ task: id })}>
              Start a chat
            </LinkButton>
            <Button icon={GitBranch} onClick={() => openDialog(NewDirection, { task: id })}>
              Start a direction
            </Button>
          </>
        )}
        <span className="grow" />
        <IconButton label="Edit" icon={Pencil} aria-keyshortcuts="e" onClick={edit} />
        <IconButton label="Delete" icon={Trash2} onClick={() => void remove()} />
      </DetailHeader>
      {task.description && <Markdown text={task.description} />}
      <Lineage id={id} />
    </>
  );
}
