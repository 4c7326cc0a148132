import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import { paths } from "../paths";
import { IconButton } from "../ui/Button";
import { Dialog, Field, textOf } from "../ui/Dialog";
import { Badge } from "../ui/Status";
import { FolderPicker, isWorkspaceFile } from "./FolderPicker";

export function CreateWorkspace({ onClose }: { onClose: () => void }): ReactNode {
  const [chosen, setChosen] = useState<string[]>([]);
  const [, navigate] = useLocation();
  const action = useAction();
  const file = chosen.find(isWorkspaceFile);

  // A file stands for all the projects.
  const choose = (path: string): void =>
    setChosen(file || isWorkspaceFile(path) ? [path] : [...new Set([...chosen, path])]);

  async function create(form: FormData): Promise<void> {
    const args = { name: textOf(form, "name") ?? "", ...(file ? { from: file } : { dirs: chosen }) };
    const reply = await action.run("workspace.create", args, { inline: true, workspace: "" });
    if (!reply) return;
    onClose();
    navigate(paths.workspace(reply.data.id));
  }

  return (
    <Dialog
      title="New workspace"
      onClose={onClose}
      action={action}
      submit={{ label: "Create", run: create, disabled: chosen.length === 0 }}
    >
      <Field label="Name">
        <input name="name" required autoComplete="off" />
      </Field>
      <p className="muted">Choose the projects' folders, or a .code-workspace file.</p>
      <FolderPicker workspaceFiles onChoose={choose} />
      {chosen.length > 0 && (
        <ul className="panel rows" aria-label="Chosen">
          {chosen.map((path, index) => (
            <li key={path}>
              <code className="grow lines">{path}</code>
              {index === 0 && !file && <Badge tone="accent">primary</Badge>}
              <IconButton label={`Leave out ${path}`} icon={X} onClick={() => setChosen(chosen.toSpliced(index, 1))} />
            </li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}
