import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { useAction } from "../../daemon/actions";
import { call, type Target } from "../../daemon/connection";
import type { ShownArchive } from "../../daemon/operations";
import { useTarget } from "../../daemon/workspace";
import { TextDiff } from "../../diff/TextDiff";
import { Checkbox, Dialog } from "../../ui/Dialog";
import { askPerson } from "../../ui/Questions";
import { Badge, Callout, Failure, Loading, type Tone, Warning } from "../../ui/Status";
import { toast } from "../../ui/Toasts";
import { Obstacles } from "./proposal";

const OPERATION_TONES: Record<string, Tone> = { added: "accent", modified: "info", removed: "danger" };

function Preview({ plan: { project, destination, specs, warnings } }: { plan: ShownArchive }): ReactNode {
  return (
    <div className="proposal-preview stack" tabIndex={0} role="group" aria-label="Preview">
      <p className="muted lines">
        Its folder moves to <code>{`${project}:${destination}`}</code>. {specs.length === 0 && "No spec changes. "}
        Nothing is committed.
      </p>
      {warnings.map((warning) => (
        <Warning key={warning} text={warning} />
      ))}
      {specs.map(({ path, action, before, after, requirements }) => (
        <div key={path} className="stack">
          <ul className="stack">
            {requirements.map(({ operation, name }, index) => (
              <li key={index} className="row">
                <Badge tone={OPERATION_TONES[operation]}>{operation}</Badge>
                <span className="lines">{name}</span>
              </li>
            ))}
          </ul>
          {action !== "updated" && <p className="muted">The spec is {action}.</p>}
          <TextDiff path={`${project}:${path}`} oldText={before} newText={after} />
        </div>
      ))}
    </div>
  );
}

export function ArchiveDialog({
  proposal,
  target,
  onClose,
}: {
  proposal: string;
  target: Target;
  onClose: () => void;
}): ReactNode {
  const options = useTarget(target);
  const action = useAction();
  const [plan, setPlan] = useState<ShownArchive>();
  const [refusal, setRefusal] = useState<Error>();
  const [outdated, setOutdated] = useState(false);
  const [force, setForce] = useState(false);

  // Not a live query: the operation counts as a change, and what is agreed to must hold still.
  const preview = async (): Promise<ShownArchive> =>
    (await call("proposal.archive", { proposal, preview: true }, options)).data;
  const load = useEffectEvent(() => void preview().then(setPlan, setRefusal));
  useEffect(() => load(), []);

  /** The daemon carries out exactly what it asks about, so the answer is yes only if that is what is shown. */
  async function agree(): Promise<string> {
    const present = await preview().catch(setRefusal);
    if (JSON.stringify(present) === JSON.stringify(plan)) return "y";
    setPlan(present ?? undefined);
    setOutdated(true);
    setForce(false);
    return "n";
  }

  async function run(): Promise<void> {
    const notices: string[] = [];
    let questions = 0;
    // The first question is whether to archive. A later one is about a checkpoint that failed.
    const onAsk = (question: string): Promise<string> => {
      const printed = notices.splice(0);
      return ++questions === 1 ? agree() : askPerson(question, printed);
    };
    const onNotice = (text: string): number => notices.push(text);
    if (!(await action.run("proposal.archive", { proposal, force }, { ...target, inline: true, onAsk, onNotice })))
      return;
    onClose();
    toast([`Archived ${proposal}.`, ...notices].join("\n"));
  }

  return (
    <Dialog
      wide
      title={`Archive ${proposal}`}
      onClose={onClose}
      action={action}
      submit={{ label: "Archive", run, disabled: !plan || !(plan.can_archive || force) }}
    >
      {outdated && (
        <Callout tone="warning">
          The proposal or a spec changed meanwhile, so nothing was archived. Read the preview again.
        </Callout>
      )}
      {plan && <Preview plan={plan} />}
      {!plan && !refusal && <Loading />}
      <Failure error={refusal} />
      {plan && !plan.can_archive && (
        <>
          <Obstacles lead="It is not ready" obstacles={plan.obstacles} />
          <Checkbox
            label="Archive it regardless"
            checked={force}
            onChange={(event) => setForce(event.target.checked)}
          />
        </>
      )}
    </Dialog>
  );
}
