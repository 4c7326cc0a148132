import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import { MAINLINE } from "../daemon/listings";
import type { RemovalReport } from "../daemon/operations";
import { useWorkspace } from "../daemon/workspace";
import { paths } from "../paths";
import { offersOption } from "../ui/controls";
import { Checkbox, Dialog } from "../ui/Dialog";
import { actionsOf, Callout, Loading } from "../ui/Status";
import { toast } from "../ui/Toasts";
import { counted } from "../ui/words";
import { useTrial } from "./useTrial";

const keptOf = ({ worktrees }: RemovalReport): string[] =>
  worktrees.flatMap(({ name, recovery_refs, kept_files, kept_in }) => [
    ...recovery_refs.map((ref) => `Work of ${name}, as ${ref}`),
    ...(kept_in
      ? [
          `${kept_files.length > 0 ? counted(kept_files.length, "ignored file") : "The files"} of ${name}, in ${kept_in}`,
        ]
      : []),
  ]);

export function RemoveDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const action = useAction();
  const [, navigate] = useLocation();
  const workspace = useWorkspace();
  const [trial] = useTrial(action, "direction.remove", { name });
  const [force, setForce] = useState(false);
  const removal = trial?.data;
  // Work may have come since the trial.
  const refused = action.error && offersOption(actionsOf(action.error), "force");
  const kept = removal ? keptOf(removal) : [];

  async function remove(): Promise<void> {
    const reply = await action.run("direction.remove", { name, force }, { inline: true });
    if (!reply) return;
    const link = { label: "See what was kept", href: paths.workspace(workspace.id, paths.removed) };
    if (keptOf(reply.data).length === 0) toast(reply.text);
    else toast(`Removed ${name}.`, "neutral", link);
    navigate(paths.direction(MAINLINE));
  }

  return (
    <Dialog
      title={`Remove ${name}`}
      onClose={onClose}
      action={action}
      submit={{
        label: "Remove",
        danger: true,
        disabled: !removal || (removal.obstacles.length > 0 && !force),
        run: remove,
      }}
    >
      <p>This deletes its worktrees and the branches that Banyan made for it. Your own branches stay.</p>
      {!removal && action.pending && <Loading />}
      {removal && removal.obstacles.length > 0 && <Callout tone="warning">{removal.obstacles.join("\n")}</Callout>}
      {removal && removal.not_kept.length > 0 && (
        <Callout>{`These can be rebuilt, and are not kept: ${removal.not_kept.join(", ")}`}</Callout>
      )}
      {kept.length > 0 && <Callout>{`These are kept:\n${kept.join("\n")}`}</Callout>}
      {(refused || force || (removal && removal.obstacles.length > 0)) && (
        <Checkbox label="Remove it regardless" checked={force} onChange={({ target }) => setForce(target.checked)} />
      )}
    </Dialog>
  );
}
