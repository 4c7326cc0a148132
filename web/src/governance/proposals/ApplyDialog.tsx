import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { useAction } from "../../daemon/actions";
import type { Target } from "../../daemon/connection";
import { useData } from "../../daemon/queries";
import { paths } from "../../paths";
import { AgentFields } from "../../shell/AgentFields";
import { Checkbox, Dialog, Field, textOf } from "../../ui/Dialog";
import { Callout } from "../../ui/Status";
import { Obstacles, type Proposal } from "./proposal";

export function ApplyDialog({
  proposal: opened,
  target,
  onClose,
}: {
  proposal: Proposal;
  target: Target;
  onClose: () => void;
}): ReactNode {
  const proposal = useData("proposal.show", { proposal: opened.proposal }, target).data ?? opened;
  const [force, setForce] = useState(false);
  const [, navigate] = useLocation();
  const action = useAction();

  async function run(form: FormData): Promise<void> {
    const texts = Object.fromEntries(["agent", "approve", "prompt"].map((name) => [name, textOf(form, name)]));
    const args = { ...texts, proposal: proposal.proposal, force };
    const reply = await action.run("apply.start", args, { ...target, inline: true });
    if (!reply) return;
    onClose();
    navigate(paths.session(reply.data.session));
  }

  // The session that this dialog starts is itself an obstacle to another.
  const blocked = force || (!proposal.can_apply && !action.pending);
  return (
    <Dialog
      title={`Apply ${proposal.proposal}`}
      onClose={onClose}
      action={action}
      submit={{ label: "Apply", run, disabled: blocked && !force }}
    >
      <p className="muted">
        An agent works through its tasks. It can write only in {proposal.project}, and read the other projects.
      </p>
      <AgentFields who="the agent" />
      <Field label="Further instructions">
        <textarea name="prompt" rows={3} placeholder="None" />
      </Field>
      {blocked && (
        <>
          {proposal.state === "applied" && (
            <Callout tone="warning">All its tasks are done, so it is ready to archive.</Callout>
          )}
          <Obstacles lead="It cannot be applied yet" obstacles={proposal.obstacles} />
          <Checkbox label="Apply it regardless" checked={force} onChange={(event) => setForce(event.target.checked)} />
        </>
      )}
    </Dialog>
  );
}
