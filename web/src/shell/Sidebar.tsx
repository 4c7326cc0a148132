import { ChevronsUpDown, Command, House, Layers, Plus, Settings, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import logo from "../banyan.svg";
import { useDirections, useSessions, useWorkspaces } from "../daemon/listings";
import { useData } from "../daemon/queries";
import { useWorkspace } from "../daemon/workspace";
import { needsIn, useInbox } from "../inbox/attention";
import { WorkspaceAttention } from "../inbox/AttentionBadge";
import { recentFirst } from "../launcher/recent";
import { AddRootMenu, RootTree } from "../launcher/RootTree";
import { paths } from "../paths";
import { IconButton } from "../ui/Button";
import { openDialog } from "../ui/Dialogs";
import { Menu } from "../ui/Menu";
import { Badge, Loaded } from "../ui/Status";
import { Section } from "../ui/View";
import { destinations } from "./destinations";
import { DirectionCard } from "./DirectionCard";
import { NewDirection } from "./NewDirection";
import { Palette } from "./Palette";
import { SideLink } from "./SideLink";
import { ThemeMenu } from "./ThemeMenu";

function WorkspaceMenu(): ReactNode {
  const here = useWorkspace();
  const [, navigate] = useLocation();
  const others = recentFirst(useWorkspaces().data?.workspaces ?? []).filter(({ id }) => id !== here.id);
  return (
    <Menu
      label="Workspace"
      trigger={
        <button type="button" className="side-link row">
          <img src={logo} alt="" width={18} height={18} />
          <strong className="clip">{here.name}</strong>
          <ChevronsUpDown />
        </button>
      }
      items={[
        ...others.map(({ id, name }) => ({
          label: name,
          icon: Layers,
          badge: <WorkspaceAttention id={id} />,
          run: () => navigate(paths.workspace(id)),
        })),
        { label: "Workspace settings", icon: Settings, run: () => navigate(paths.settings) },
        { label: "All workspaces", icon: House, run: () => navigate(paths.launcher) },
      ]}
    />
  );
}

function DirectionCards(): ReactNode {
  const running = useSessions({ running: true }).data?.sessions ?? [];
  return (
    <Loaded query={useDirections()}>
      {({ mainline, directions, activity }) =>
        [mainline, ...directions].map((place) => <DirectionCard key={place.name} place={place} attention={activity[place.name]?.attention} running={running} />)
      }
    </Loaded>
  );
}

function RemovedLink(): ReactNode {
  const total = useData("direction.removed", { limit: 1 }).data?.total ?? 0;
  return (
    total > 0 && (
      <SideLink href={paths.removed}>
        <Trash2 />
        <span className="grow">Removed directions</span>
        <Badge>{total}</Badge>
      </SideLink>
    )
  );
}

export function Sidebar(): ReactNode {
  const waiting = needsIn(useInbox().data).length;
  return (
    <aside className="sidebar" aria-label="Sidebar">
      <header className="sidebar-header row">
        <WorkspaceMenu />
        <IconButton label="Command palette (Ctrl+K)" icon={Command} onClick={() => openDialog(Palette, {})} />
        <ThemeMenu />
      </header>
      <div className="sidebar-body">
        <nav className="sidebar-views" aria-label="Views">
          {destinations.map(({ label, icon: Icon, href, key }) => (
            <SideLink key={href} href={href} title={`G then ${key.toUpperCase()}`}>
              <Icon />
              <span className="grow">{label}</span>
              {href === paths.inbox && waiting > 0 && <Badge tone="warning">{waiting}</Badge>}
            </SideLink>
          ))}
        </nav>
        <Section
          title="Directions"
          actions={<IconButton label="New direction" icon={Plus} onClick={() => openDialog(NewDirection, {})} />}
        >
          <DirectionCards />
          <RemovedLink />
        </Section>
        <Section title="Roots" actions={<AddRootMenu />}>
          <RootTree />
        </Section>
      </div>
    </aside>
  );
}
