import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { useAction } from "../../daemon/actions";
import { inDirection } from "../../daemon/listings";
import type { ShownEntry } from "../../daemon/operations";
import { useData } from "../../daemon/queries";
import { useWorkspace } from "../../daemon/workspace";
import { paths } from "../../paths";
import { ChangedMeanwhile, Dialog, Field, textOf } from "../../ui/Dialog";

/** Edits `entry`, or adds one. Evidence that was not touched stays as recorded, and so does a suspect mark. */
export function EntryDialog({
  entry,
  direction,
  onClose,
}: {
  entry?: ShownEntry;
  direction?: string;
  onClose: () => void;
}): ReactNode {
  const { projects } = useWorkspace();
  const [, navigate] = useLocation();
  const action = useAction();
  const stored = useData("knowledge.show", { id: entry?.id ?? "" }, { enabled: Boolean(entry) }).data ?? entry;
  const [text, setText] = useState<string>();
  const [references, setReferences] = useState<string>();

  async function run(form: FormData): Promise<void> {
    const evidence = references?.split("\n").flatMap((line) => line.trim() || []);
    const options = { ...inDirection(direction), inline: true };
    const reply = await (entry
      ? action.run("knowledge.update", { id: entry.id, text, evidence, no_evidence: evidence?.length === 0 }, options)
      : action.run("knowledge.add", { text: text ?? "", evidence, root: textOf(form, "root") }, options));
    if (!reply) return;
    onClose();
    if (!entry) navigate(paths.knowledgeEntry(reply.data.id, direction));
  }

  const help = entry
    ? "A place that you add is recorded as it is now. One that you leave stays as it was recorded."
    : "Banyan records these lines, and marks the entry suspect when they change.";
  return (
    <Dialog
      title={entry ? "Edit entry" : "New entry"}
      onClose={onClose}
      action={action}
      submit={{ label: entry ? "Save" : "Add", run }}
    >
      <Field label="Fact">
        <textarea required rows={5} defaultValue={entry?.text} onChange={({ target }) => setText(target.value)} />
      </Field>
      <ChangedMeanwhile text={stored?.text} />
      <Field label="Evidence, one place a line" help={help}>
        <textarea
          className="mono"
          rows={3}
          spellCheck={false}
          placeholder={`${projects[0]?.name}:src/main.ts:12-18`}
          defaultValue={entry?.evidence.flatMap(({ label }) => label ?? []).join("\n")}
          onChange={({ target }) => setReferences(target.value)}
        />
      </Field>
      {!entry && (
        <Field label="Kept for">
          <select name="root">
            <option value="">This workspace</option>
            {projects.map(({ name }) => (
              <option key={name} value={name}>
                {name}, in any workspace
              </option>
            ))}
          </select>
        </Field>
      )}
    </Dialog>
  );
}
