import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import type { ListedRemoval } from "../daemon/operations";
import { useWorkspace } from "../daemon/workspace";
import { paths } from "../paths";
import { offersOption } from "../ui/controls";
import { Checkbox, Dialog, Field, textOf } from "../ui/Dialog";
import { actionsOf } from "../ui/Status";
import { AgentFields } from "./AgentFields";

interface NewDirectionProps {
  /** The id of the task that it starts from, which is its goal unless one is typed. */
  task?: string;
  /** Whose kept work it goes on with. */
  reopen?: ListedRemoval;
  onClose: () => void;
}

export function NewDirection({ task, reopen, onClose }: NewDirectionProps): ReactNode {
  const { projects } = useWorkspace();
  const [hasGoal, setHasGoal] = useState(false);
  const [starts, setStarts] = useState(true);
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const [, navigate] = useLocation();
  const action = useAction();
  const copied = projects.map(({ name }) => name).filter((name) => !leftOut.includes(name));
  const [offersNoSetup, setOffersNoSetup] = useState(false);
  if (!offersNoSetup && action.error && offersOption(actionsOf(action.error), "no_setup")) setOffersNoSetup(true);

  async function run(form: FormData): Promise<void> {
    const texts = ["name", "goal", "branch", "from", "agent", "approve"].map((field) => [field, textOf(form, field)]);
    const only = leftOut.length > 0 ? copied : undefined;
    const flags = ["no_start", "take_changes", "no_setup"].map((field) => [field, form.has(field)]);
    const args = { ...Object.fromEntries([...texts, ...flags]), task, only, reopen: reopen?.id };
    const reply = await action.run("direction.new", args, { inline: true });
    if (!reply) return;
    onClose();
    navigate(paths.direction(reply.data.name));
  }

  return (
    <Dialog
      title={reopen ? `Reopen ${reopen.name}` : "New direction"}
      onClose={onClose}
      action={action}
      submit={{ label: "Open", run, disabled: copied.length === 0 }}
    >
      {reopen && <p className="muted">A new direction gets its commits and its uncommitted files.</p>}
      <div className="fields">
        <Field label="Name">
          <input name="name" defaultValue={reopen?.name} required autoComplete="off" />
        </Field>
        <Field label="Branch">
          <input name="branch" placeholder="Named after it" autoComplete="off" />
        </Field>
        {!reopen && (
          <Field label="Start from">
            <input name="from" placeholder="The mainline" title="Such as origin/main, which is fetched" autoComplete="off" />
          </Field>
        )}
      </div>
      {!reopen && <Checkbox name="take_changes" label="Move the mainline's uncommitted changes into it" />}
      {offersNoSetup && <Checkbox name="no_setup" label="Skip the setup commands" />}
      <div className="field stack" role="group" aria-label="Projects to work in">
        <span>Projects to work in</span>
        <div className="row new-direction-projects">
          {projects.map(({ name }) => (
            <Checkbox
              key={name}
              label={name}
              checked={copied.includes(name)}
              onChange={({ target }) =>
                setLeftOut(target.checked ? leftOut.filter((other) => other !== name) : [...leftOut, name])
              }
            />
          ))}
        </div>
      </div>
      <Field
        label="Goal"
        help={
          task
            ? "Leave it empty to take the task as the goal."
            : "With a goal, an orchestrator starts on it in the background."
        }
      >
        <textarea name="goal" rows={3} onChange={(event) => setHasGoal(event.target.value.trim() !== "")} />
      </Field>
      {(hasGoal || task) && (
        <>
          <Checkbox name="no_start" label="Only record the goal" onChange={({ target }) => setStarts(!target.checked)} />
          {starts && <AgentFields who="the team" />}
        </>
      )}
    </Dialog>
  );
}
