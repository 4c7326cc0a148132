import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { useAction } from "../../daemon/actions";
import { inDirection } from "../../daemon/listings";
import { useData } from "../../daemon/queries";
import { useWorkspace } from "../../daemon/workspace";
import { paths } from "../../paths";
import { Checkbox, Dialog, Field, textOf } from "../../ui/Dialog";

/** `earlier` is what it may wait for: other projects of the set, and existing proposals. */
function OwnerFields({
  project,
  earlier,
}: {
  project: string;
  earlier: { value: string; label: string }[];
}): ReactNode {
  return (
    <div className="proposal-owner panel stack" role="group" aria-label={`The proposal of ${project}`}>
      <h3>{project}</h3>
      <div className="proposal-fields">
        <Field label="Id">
          <input
            name={`id:${project}`}
            required
            pattern="[a-z0-9]+(-[a-z0-9]+)*"
            title="Lower-case words joined by hyphens"
            placeholder="add-field"
            autoComplete="off"
          />
        </Field>
        <Field label="The contract change">
          <input name={`change:${project}`} autoComplete="off" />
        </Field>
      </div>
      {earlier.length > 0 && (
        <div className="field stack" role="group" aria-label="Comes after">
          <span>Comes after</span>
          <div className="row catalog-wrap">
            {earlier.map(({ value, label }) => (
              <Checkbox key={value} name="needs" value={`${project}=${value}`} label={label} />
            ))}
          </div>
        </div>
      )}
    </div>
  );
}

export function ProposalDialog({ direction, onClose }: { direction?: string; onClose: () => void }): ReactNode {
  const target = inDirection(direction);
  const projects = useWorkspace().projects.filter(({ access, missing }) => access === "read-write" && !missing);
  const names = projects.map(({ name }) => name);
  const existing = useData("proposal.list", { all: false }, target).data?.proposals ?? [];
  const [owners, setOwners] = useState(names.length === 1 ? names : []);
  const [, navigate] = useLocation();
  const action = useAction();

  async function run(form: FormData): Promise<void> {
    const proposals = owners.map(
      (name) => `${name}/${textOf(form, `id:${name}`)}: ${textOf(form, `change:${name}`) ?? ""}`,
    );
    const reply = await action.run(
      "proposal.create",
      { proposals, needs: form.getAll("needs") as string[] },
      { ...target, inline: true },
    );
    if (!reply) return;
    onClose();
    navigate(paths.proposal(reply.data.proposals[0]!.proposal, direction));
  }

  const choose = (project: string, chosen: boolean): void =>
    setOwners(names.filter((name) => (name === project ? chosen : owners.includes(name))));
  return (
    <Dialog
      wide
      title={direction ? `New proposal in ${direction}` : "New proposal"}
      onClose={onClose}
      action={action}
      submit={{ label: "Create", run, disabled: owners.length === 0 }}
    >
      <div className="field stack" role="group" aria-label="Owners">
        <span>Whose contract changes?</span>
        <div className="row catalog-wrap">
          {names.map((name) => (
            <Checkbox
              key={name}
              label={name}
              checked={owners.includes(name)}
              onChange={(event) => choose(name, event.target.checked)}
            />
          ))}
        </div>
        <span className="muted small">Each project gets a proposal of its own. Creating one also confirms it.</span>
      </div>
      {owners.map((project) => (
        <OwnerFields
          key={project}
          project={project}
          earlier={[
            ...owners
              .filter((other) => other !== project)
              .map((other) => ({ value: other, label: `the new one of ${other}` })),
            ...existing.map(({ proposal }) => ({ value: proposal, label: proposal })),
          ]}
        />
      ))}
    </Dialog>
  );
}
