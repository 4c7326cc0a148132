import {
  ArrowDown,
  ArrowUp,
  Folder,
  FolderInput,
  FolderPlus,
  Lock,
  Package,
  Pencil,
  Plus,
  Star,
  Trash2,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../daemon/actions";
import type { ShownContextRoot, ShownProject } from "../daemon/operations";
import { useWorkspace } from "../daemon/workspace";
import { IconButton } from "../ui/Button";
import { openDialog } from "../ui/Dialogs";
import { Menu, type MenuItem } from "../ui/Menu";
import { confirm } from "../ui/Questions";
import { Badge } from "../ui/Status";
import { AddContextRoot, AddProject, RelocateProject, Rename } from "./RootDialogs";

type Root = ShownProject | ShownContextRoot;

const isProject = (root: Root): root is ShownProject => "primary" in root;

function useRootMenu(root: Root): MenuItem[] {
  const order = useWorkspace().projects.map((project) => project.name);
  const { run } = useAction();
  const { name } = root;
  const place = order.indexOf(name);
  const moveTo = (to: number): unknown =>
    run("project.reorder", { names: order.toSpliced(place, 1).toSpliced(to, 0, name) });

  async function remove(): Promise<void> {
    if (await confirm(`Take ${name} out of the workspace?`, "Its files stay as they are.", "Remove")) {
      await run(isProject(root) ? "project.remove" : "context.remove", { name });
    }
  }

  const ofAnyRoot = [
    { label: "Add a context root beneath", icon: Package, run: () => openDialog(AddContextRoot, { parent: name }) },
    { label: "Remove", icon: Trash2, danger: true, run: remove },
  ];
  if (!isProject(root)) return ofAnyRoot;
  return [
    { label: "Make primary", icon: Star, disabled: root.primary, run: () => run("project.primary", { name }) },
    { label: "Move up", icon: ArrowUp, disabled: place === 0, run: () => moveTo(place - 1) },
    { label: "Move down", icon: ArrowDown, disabled: place === order.length - 1, run: () => moveTo(place + 1) },
    { label: "Rename", icon: Pencil, run: () => openDialog(Rename, { kind: "project", name }) },
    { label: "Relocate", icon: FolderInput, run: () => openDialog(RelocateProject, { name }) },
    ...ofAnyRoot,
  ];
}

function RootItem({ root, detailed }: { root: Root; detailed: boolean }): ReactNode {
  const beneath = useWorkspace().context_roots.filter(({ parent }) => parent === root.name);
  const Icon = isProject(root) ? Folder : root.role === "tooling" ? Wrench : Package;
  return (
    <li>
      <div className="root-row row" title={root.path}>
        <Icon />
        <span className="clip">{root.name}</span>
        <span className="grow clip mono muted">{detailed && root.path}</span>
        {root.missing && <Badge tone="danger">missing</Badge>}
        {isProject(root)
          ? root.primary && <Badge tone="accent">primary</Badge>
          : detailed && <Badge>{root.role}</Badge>}
        {root.access === "read-only" && <Lock role="img" aria-label="read-only" />}
        <Menu label={`Edit ${root.name}`} items={useRootMenu(root)} />
      </div>
      {beneath.length > 0 && <RootList roots={beneath} detailed={detailed} />}
    </li>
  );
}

function RootList({ roots, detailed }: { roots: Root[]; detailed: boolean }): ReactNode {
  return (
    <ul className={detailed ? "root-tree detailed" : "root-tree"}>
      {roots.map((root) => (
        <RootItem key={root.id} root={root} detailed={detailed} />
      ))}
    </ul>
  );
}

/** The projects, with the context roots beneath their parents. `detailed` adds paths and roles. */
export function RootTree({ detailed = false }: { detailed?: boolean }): ReactNode {
  const { projects, context_roots } = useWorkspace();
  return <RootList roots={[...projects, ...context_roots.filter(({ parent }) => !parent)]} detailed={detailed} />;
}

export const addRootItems: MenuItem[] = [
  { label: "Add a project", icon: FolderPlus, run: () => openDialog(AddProject, {}) },
  { label: "Add a context root", icon: Package, run: () => openDialog(AddContextRoot, {}) },
];

export function AddRootMenu(): ReactNode {
  return <Menu label="Add a root" trigger={<IconButton label="Add a root" icon={Plus} />} items={addRootItems} />;
}
