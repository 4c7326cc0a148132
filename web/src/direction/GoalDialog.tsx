import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import type { ShownDirection } from "../daemon/operations";
import { paths } from "../paths";
import { AgentFields } from "../shell/AgentFields";
import { Dialog, Field, textOf } from "../ui/Dialog";

/** Edits a direction's goal. With `starts`, its orchestrator then begins on it. */
export function GoalDialog({
  direction: { name, goal },
  starts,
  onClose,
}: {
  direction: ShownDirection;
  starts?: boolean;
  onClose: () => void;
}): ReactNode {
  const action = useAction();
  const [, navigate] = useLocation();

  async function run(form: FormData): Promise<void> {
    if (!(await action.run("direction.goal", { name, goal: textOf(form, "goal") ?? "" }, { inline: true }))) return;
    if (!starts) return onClose();
    const chosen = Object.fromEntries(["agent", "approve"].map((field) => [field, textOf(form, field)]));
    const started = (await action.run("direction.start", { name, ...chosen }, { inline: true }))?.data.orchestrator;
    if (!started) return;
    onClose();
    navigate(paths.session(started.session));
  }

  return (
    <Dialog
      title={starts ? "Start the orchestrator" : "Edit the goal"}
      onClose={onClose}
      action={action}
      submit={{ label: starts ? "Start" : "Save", run }}
    >
      <Field label="Goal">
        <textarea name="goal" rows={5} required defaultValue={goal ?? ""} />
      </Field>
      {starts && <AgentFields who="the team" />}
    </Dialog>
  );
}
