import { GitMerge, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "../daemon/actions";
import { useAgents } from "../daemon/listings";
import type { MergeReport } from "../daemon/operations";
import { useReply } from "../daemon/queries";
import { paths } from "../paths";
import { Button, LinkButton } from "../ui/Button";
import { Checkbox, Field, textOf } from "../ui/Dialog";
import { Callout, Failure, Loaded, Loading, Warning } from "../ui/Status";
import { Section } from "../ui/View";
import { DirectionView } from "./DirectionView";
import { type MergeChoices, MergeRun, useMergeRun } from "./MergeRun";
import { RemoveDialog } from "./RemoveDialog";
import { Repositories } from "./Repositories";
import { useDirectionName } from "./shown";

function MediatorField({ chosen }: { chosen?: string }): ReactNode {
  const agents = useAgents().data?.agents.filter(({ available }) => available);
  if (agents?.length === 0) return <Callout tone="warning">No agent is installed to resolve the conflicts.</Callout>;
  return (
    <Field label="Mediator" help="It resolves the conflicts in the direction. If it fails, nothing changes.">
      <select name="agent" defaultValue={chosen}>
        <option value="">The usual agent</option>
        {agents?.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </Field>
  );
}

interface Merging {
  /** Those of the last attempt, which a hook may have refused. */
  chosen: MergeChoices;
  merge: (args: MergeChoices) => void;
}

function MergeForm({ report, chosen, merge }: Merging & { report: MergeReport }): ReactNode {
  return (
    <form
      className="merge-form stack"
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        merge({
          message: textOf(form, "message"),
          agent: textOf(form, "agent"),
          squash: form.has("squash"),
          no_verify: !form.has("verify"),
        });
      }}
    >
      <Field label="Commit message">
        <input name="message" defaultValue={chosen.message} placeholder="Optional, for the commits that Banyan makes" />
      </Field>
      {report.outcome === "conflicts" && <MediatorField chosen={chosen.agent} />}
      <div className="row">
        <Checkbox name="squash" label="One commit in each repository" defaultChecked={chosen.squash} />
        <Checkbox name="verify" label="Run the hooks and verify commands" defaultChecked={!chosen.no_verify} />
        <span className="grow" />
        <Button type="submit" look="primary" icon={GitMerge} disabled={report.outcome === "refused"}>
          {report.outcome === "conflicts" ? "Resolve and merge" : "Merge"}
        </Button>
      </div>
    </form>
  );
}

function Preview({ name, cleanUp, ...merging }: Merging & { name: string; cleanUp: () => void }): ReactNode {
  const preview = useReply("merge.preview", { name });
  // What was true before a merge must not show after it.
  if (!preview.isFetchedAfterMount) return <Loading />;
  return (
    <Loaded query={preview}>
      {({ data: report, notices }) =>
        report.outcome === "unchanged" ? (
          <Callout
            tone="accent"
            actions={
              <Button icon={Trash2} onClick={cleanUp}>
                Remove direction
              </Button>
            }
          >
            {[`The mainline has all the work of ${name}.`, ...notices].join("\n")}
          </Callout>
        ) : (
          <Section
            title="Preview"
            actions={<LinkButton href={paths.direction(name, "changes")}>Review changes</LinkButton>}
          >
            <p className="muted">All repositories are merged, or none.</p>
            <Repositories report={report} />
            <Warning text={notices.join("\n")} />
            <MergeForm report={report} {...merging} />
          </Section>
        )
      }
    </Loaded>
  );
}

function MergePanels({ name }: { name: string }): ReactNode {
  const { latest, running, interrupted, error, begin } = useMergeRun(name);
  const abandoning = useAction();
  const [removing, setRemoving] = useState(false);
  const [chosen, setChosen] = useState<MergeChoices>({});
  function merge(args: MergeChoices): void {
    setChosen(args);
    void begin("direction.merge", args);
  }
  const abandon = (
    <Button
      look="danger"
      busy={abandoning.pending}
      onClick={() => void abandoning.run("direction.merge", { name, abandon: true })}
    >
      Abandon…
    </Button>
  );
  return (
    <>
      <Failure error={error} />
      {interrupted && (
        <Callout tone="danger" actions={abandon}>
          A merge was interrupted, and can be neither finished nor taken back yet.
        </Callout>
      )}
      {latest && <MergeRun name={name} run={latest} />}
      {running && latest?.state !== "running" && <Loading />}
      {!running && <Preview name={name} chosen={chosen} merge={merge} cleanUp={() => setRemoving(true)} />}
      {removing && <RemoveDialog name={name} onClose={() => setRemoving(false)} />}
    </>
  );
}

export function Merge(): ReactNode {
  const name = useDirectionName();
  return (
    <DirectionView>
      <MergePanels name={name} />
    </DirectionView>
  );
}
