import { Package, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import { useData } from "../daemon/queries";
import { useWorkspace } from "../daemon/workspace";
import { paths } from "../paths";
import { Button } from "../ui/Button";
import { openDialog } from "../ui/Dialogs";
import { confirm } from "../ui/Questions";
import { Section, View } from "../ui/View";
import { Agents } from "./Agents";
import { Grants } from "./Grants";
import { Rename } from "./RootDialogs";
import { addRootItems, RootTree } from "./RootTree";

function Suggestions(): ReactNode {
  const { run } = useAction();
  const found = useData("context.list").data;
  if (!found?.suggestions.length) return null;
  return (
    <Section title="Local dependencies that could be context roots">
      <ul className="panel rows">
        {found.suggestions.map(({ path, parent, manifest }) => (
          <li key={path}>
            <Package className="muted" />
            <code className="grow clip">{path}</code>
            <span className="muted">{manifest}</span>
            <Button
              aria-label={`Add ${path}`}
              onClick={() => void run("context.add", { dir: path, role: "dependency", parent })}
            >
              Add
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function WorkspaceSettings(): ReactNode {
  const { name } = useWorkspace();
  const { run } = useAction();
  const [, navigate] = useLocation();

  async function remove(): Promise<void> {
    const details = "Its tasks and knowledge go with it. Its projects' files stay as they are.";
    if ((await confirm(`Delete ${name}?`, details, "Delete")) && (await run("workspace.delete")))
      navigate(paths.launcher);
  }

  return (
    <View
      title={name}
      actions={
        <>
          <Button icon={Pencil} onClick={() => openDialog(Rename, { kind: "workspace", name })}>
            Rename
          </Button>
          <Button icon={Trash2} look="danger" onClick={() => void remove()}>
            Delete
          </Button>
        </>
      }
    >
      <Section
        title="Projects and context roots"
        actions={addRootItems.map(({ label, icon, run }) => (
          <Button key={label} look="quiet" icon={icon} onClick={run}>
            {label}
          </Button>
        ))}
      >
        <div className="panel">
          <RootTree detailed />
        </div>
        <p className="muted small">A session keeps the scope that it began with. Fork it to take up a change.</p>
      </Section>
      <Suggestions />
      <Grants />
      <Agents />
    </View>
  );
}
