import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { useAction } from "../../daemon/actions";
import type { Task } from "../../daemon/operations";
import { useData } from "../../daemon/queries";
import { useWorkspace } from "../../daemon/workspace";
import { paths } from "../../paths";
import { ChangedMeanwhile, Checkbox, Dialog, Field } from "../../ui/Dialog";

/** Edits `task`, or adds one. Only what was touched is sent, so an agent's change to the rest meanwhile stays. */
export function TaskDialog({ task, onClose }: { task?: Task; onClose: () => void }): ReactNode {
  const { projects } = useWorkspace();
  const [, navigate] = useLocation();
  const action = useAction();
  const stored = useData("task.show", { id: task?.id ?? "" }, { enabled: Boolean(task) }).data ?? task;
  const [title, setTitle] = useState<string>();
  const [description, setDescription] = useState<string>();
  const [targetsTouched, setTargetsTouched] = useState(false);

  async function run(form: FormData): Promise<void> {
    const project = targetsTouched ? form.getAll("project").map(String) : undefined;
    const fields = { title, description, project };
    const reply = await (task
      ? action.run("task.update", { ...fields, id: task.id, no_projects: project?.length === 0 }, { inline: true })
      : action.run("task.create", { ...fields, title: title ?? "" }, { inline: true }));
    if (!reply) return;
    onClose();
    if (!task) navigate(paths.task(reply.data.id));
  }

  return (
    <Dialog
      title={task ? "Edit task" : "New task"}
      onClose={onClose}
      action={action}
      submit={{ label: task ? "Save" : "Add", run }}
    >
      <Field label="Title">
        <input
          required
          autoComplete="off"
          defaultValue={task?.title}
          onChange={({ target }) => setTitle(target.value)}
        />
      </Field>
      <Field label="Description">
        <textarea
          rows={7}
          placeholder="What is wanted, in Markdown"
          defaultValue={task?.description}
          onChange={({ target }) => setDescription(target.value)}
        />
      </Field>
      <ChangedMeanwhile text={stored?.description} />
      <div className="field stack" role="group" aria-label="Target projects" onChange={() => setTargetsTouched(true)}>
        <span>Target projects</span>
        <div className="row catalog-wrap">
          {projects.map(({ id, name }) => (
            <Checkbox key={id} name="project" value={id} label={name} defaultChecked={task?.project_ids.includes(id)} />
          ))}
        </div>
      </div>
    </Dialog>
  );
}
