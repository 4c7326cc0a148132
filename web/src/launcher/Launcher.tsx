import "./launcher.css";
import { Circle, CircleCheck, Layers, Plus, Settings } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import logo from "../banyan.svg";
import { useAgents, useWorkspaces } from "../daemon/listings";
import type { ShownWorkspace } from "../daemon/operations";
import { WorkspaceAttention } from "../inbox/AttentionBadge";
import { paths } from "../paths";
import { ThemeMenu } from "../shell/ThemeMenu";
import { Button } from "../ui/Button";
import { Badge, Empty, Loaded } from "../ui/Status";
import { Section, Time } from "../ui/View";
import { Agents } from "./Agents";
import { CreateWorkspace } from "./CreateWorkspace";
import { lastUsed, recentFirst } from "./recent";

function WorkspaceRow({ workspace }: { workspace: ShownWorkspace }): ReactNode {
  const { id, name, projects } = workspace;
  const missing = projects.filter((project) => project.missing).length;
  return (
    <li className="launcher-workspace">
      <Link href={paths.workspace(id)} className="row grow">
        <Layers className="muted" />
        <strong className="clip">{name}</strong>
        <span className="grow clip muted">{projects.map((project) => project.name).join(" · ")}</span>
        <WorkspaceAttention id={id} />
        {missing > 0 && <Badge tone="danger">{missing} missing</Badge>}
        <Time value={lastUsed(workspace)} />
      </Link>
      <Link
        href={paths.workspace(id, paths.settings)}
        className="button quiet icon"
        aria-label={`Edit ${name}`}
        title="Edit"
      >
        <Settings />
      </Link>
    </li>
  );
}

/** Shown until there is both a workspace and an agent. */
function FirstSteps(): ReactNode {
  const hasWorkspace = useWorkspaces().data?.workspaces.length !== 0;
  const hasAgent = useAgents().data?.agents.some((agent) => agent.available) ?? true;
  if (hasWorkspace && hasAgent) return null;
  const steps: [string, boolean][] = [
    ["Create a workspace from the repositories that you work on together.", hasWorkspace],
    ["Install a coding agent below, and log in to it.", hasAgent],
  ];
  return (
    <ol className="launcher-steps stack" aria-label="First steps">
      {steps.map(([text, done]) => (
        <li key={text} className="row">
          {done ? <CircleCheck role="img" aria-label="Done" /> : <Circle />}
          {text}
        </li>
      ))}
    </ol>
  );
}

export function Launcher(): ReactNode {
  const [creating, setCreating] = useState(false);
  const create = (
    <Button look="primary" icon={Plus} onClick={() => setCreating(true)}>
      New workspace
    </Button>
  );
  return (
    <main className="launcher">
      <title>Banyan</title>
      <header className="row">
        <img src={logo} alt="" width={32} height={32} />
        <h1 className="grow">Banyan</h1>
        <ThemeMenu />
      </header>
      <FirstSteps />
      <Section title="Workspaces" actions={create}>
        <Loaded query={useWorkspaces()}>
          {({ workspaces }) =>
            workspaces.length === 0 ? (
              <div className="panel">
                <Empty
                  icon={Layers}
                  title="No workspaces yet"
                  text="A workspace is the projects that an agent may see and change, and nothing else."
                />
              </div>
            ) : (
              <ul className="panel rows">
                {recentFirst(workspaces).map((workspace) => (
                  <WorkspaceRow key={workspace.id} workspace={workspace} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Section>
      <Agents />
      {creating && <CreateWorkspace onClose={() => setCreating(false)} />}
    </main>
  );
}
