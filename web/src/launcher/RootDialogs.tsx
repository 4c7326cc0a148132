// The forms that add, rename and relocate a workspace's roots.
import { type ReactNode, useState } from "react";
import { type Action, useAction } from "../daemon/actions";
import { useWorkspace } from "../daemon/workspace";
import { Checkbox, Dialog, Field, textOf } from "../ui/Dialog";
import { FolderPicker } from "./FolderPicker";

interface Closable {
  onClose: () => void;
}

interface FolderFormProps extends Closable {
  title: string;
  label: string;
  /** Gives nothing if the call failed. */
  send: (action: Action, dir: string, form: FormData) => Promise<unknown>;
  children?: ReactNode;
}

function FolderForm({ title, label, send, onClose, children }: FolderFormProps): ReactNode {
  const [dir, setDir] = useState<string>();
  const action = useAction();

  async function run(form: FormData): Promise<void> {
    if (dir && (await send(action, dir, form))) onClose();
  }

  return (
    <Dialog title={title} onClose={onClose} action={action} submit={{ label, run, disabled: !dir }}>
      <FolderPicker onChoose={setDir} />
      <p className="lines">{dir ? <code>{dir}</code> : <span className="muted">No folder is chosen yet.</span>}</p>
      {children}
    </Dialog>
  );
}

function NameField(): ReactNode {
  return (
    <Field label="Name">
      <input name="name" placeholder="The folder's name" autoComplete="off" />
    </Field>
  );
}

export function AddProject({ onClose }: Closable): ReactNode {
  const send: FolderFormProps["send"] = (action, dir, form) =>
    action.run("project.add", { dir, name: textOf(form, "name"), read_only: form.has("read_only") }, { inline: true });
  return (
    <FolderForm title="Add a project" label="Add" send={send} onClose={onClose}>
      <NameField />
      <Checkbox name="read_only" label="Read-only" />
    </FolderForm>
  );
}

export function AddContextRoot({ parent = "", onClose }: Closable & { parent?: string }): ReactNode {
  const { projects, context_roots } = useWorkspace();
  const send: FolderFormProps["send"] = (action, dir, form) => {
    const role = textOf(form, "role") === "tooling" ? "tooling" : "dependency";
    const given = { name: textOf(form, "name"), parent: textOf(form, "parent"), writable: form.has("writable") };
    return action.run("context.add", { dir, role, ...given }, { inline: true });
  };
  return (
    <FolderForm title="Add a context root" label="Add" send={send} onClose={onClose}>
      <div className="fields">
        <NameField />
        <Field label="Role">
          <select name="role">
            <option>dependency</option>
            <option>tooling</option>
          </select>
        </Field>
        <Field label="Beneath">
          <select name="parent" defaultValue={parent}>
            <option value="">No root</option>
            {[...projects, ...context_roots].map(({ id, name }) => (
              <option key={id}>{name}</option>
            ))}
          </select>
        </Field>
      </div>
      <Checkbox name="writable" label="Writable" />
    </FolderForm>
  );
}

export function RelocateProject({ name, onClose }: Closable & { name: string }): ReactNode {
  return (
    <FolderForm
      title={`Where is ${name} now?`}
      label="Relocate"
      send={(action, dir) => action.run("project.relocate", { name, dir }, { inline: true })}
      onClose={onClose}
    />
  );
}

export function Rename({ kind, name, onClose }: Closable & { kind: "project" | "workspace"; name: string }): ReactNode {
  const action = useAction();

  async function run(form: FormData): Promise<void> {
    if (await action.run(`${kind}.rename`, { old: name, new: textOf(form, "name") }, { inline: true })) onClose();
  }

  return (
    <Dialog title={`Rename the ${kind}`} onClose={onClose} action={action} submit={{ label: "Rename", run }}>
      <Field label="Name">
        <input name="name" defaultValue={name} required autoComplete="off" onFocus={(event) => event.target.select()} />
      </Field>
    </Dialog>
  );
}
