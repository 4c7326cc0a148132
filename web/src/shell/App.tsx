import "./shell.css";
import { Compass, KeyRound, WifiOff } from "lucide-react";
import { Component, type ReactNode, useEffect } from "react";
import { Route, Switch, useLocation, useParams, useRoute } from "wouter";
import { useWorkspaces } from "../daemon/listings";
import type { ShownWorkspace } from "../daemon/operations";
import { useChanges, useConnectionState } from "../daemon/queries";
import { WorkspaceContext } from "../daemon/workspace";
import { useNotifications } from "../inbox/attention";
import { Launcher } from "../launcher/Launcher";
import { noteOpened } from "../launcher/recent";
import { paths } from "../paths";
import { LinkButton } from "../ui/Button";
import { Dialogs } from "../ui/Dialogs";
import { Questions } from "../ui/Questions";
import { Verbatim } from "../ui/Message";
import { Empty, Failed, Loaded } from "../ui/Status";
import { Toasts } from "../ui/Toasts";
import { routes } from "./routes";
import { useShortcuts } from "./shortcuts";
import { Sidebar } from "./Sidebar";

const INTERRUPTIONS = {
  lost: "The connection is lost. If the daemon has ended, any command starts it, and this page then goes on.",
  locked: "This page needs a key. Run `banyan ui` and open its address: this tab then goes on, with what you typed.",
};

/** A view that fails to render leaves the rest of the window working. */
class Containment extends Component<{ location: string; children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  componentDidCatch(error: Error): void {
    reportError(error);
  }

  componentDidUpdate(previous: { location: string }): void {
    if (this.state.error && previous.location !== this.props.location) this.setState({ error: undefined });
  }

  render(): ReactNode {
    const { error } = this.state;
    return error ? <Failed error={error} retry={() => this.setState({ error: undefined })} /> : this.props.children;
  }
}

function NotFound({ title }: { title: string }): ReactNode {
  return (
    <main className="view">
      <title>Not found · Banyan</title>
      <Empty icon={Compass} title={title}>
        <LinkButton href={paths.launcher}>All workspaces</LinkButton>
      </Empty>
    </main>
  );
}

function Window({ id }: Pick<ShownWorkspace, "id">): ReactNode {
  const [location] = useLocation();
  useShortcuts();
  useEffect(() => noteOpened(id), [id]);
  return (
    <div className="window">
      <Sidebar />
      <Containment location={location}>
        <Switch>
          {routes.map(({ path, view: View }) => (
            <Route key={path} path={path}>
              <View />
            </Route>
          ))}
          <Route>
            <NotFound title="There is no such view" />
          </Route>
        </Switch>
      </Containment>
      <Dialogs />
    </div>
  );
}

function InWorkspace(): ReactNode {
  const { id } = useParams();
  return (
    <Loaded query={useWorkspaces()}>
      {({ workspaces }) => {
        const workspace = workspaces.find((other) => other.id === id);
        if (!workspace) return <NotFound title="There is no such workspace" />;
        return (
          <WorkspaceContext value={workspace}>
            <Window key={id} id={workspace.id} />
          </WorkspaceContext>
        );
      }}
    </Loaded>
  );
}

export function App(): ReactNode {
  const connection = useConnectionState();
  const [, inWorkspace] = useRoute("/w/:id/*?");
  const workspaces = useWorkspaces().data?.workspaces;
  useChanges(workspaces?.find(({ id }) => id === inWorkspace?.id)?.id);
  useNotifications();
  // What is on the screen stays through a restart, with all that was typed into it.
  if (connection === "locked" && !workspaces) {
    return (
      <main className="view">
        <Empty
          icon={KeyRound}
          title="This page needs a key"
          text="Run `banyan ui` and open the address that it prints."
          actions={[]}
        />
      </main>
    );
  }
  return (
    <>
      {(connection === "lost" || connection === "locked") && (
        <p className="connection-lost" role="alert">
          <WifiOff />{" "}
          <Verbatim text={INTERRUPTIONS[connection]} />
        </p>
      )}
      <Switch>
        <Route path="/" component={Launcher} />
        <Route path="/w/:id" nest>
          <InWorkspace />
        </Route>
        <Route>
          <NotFound title="There is no such view" />
        </Route>
      </Switch>
      <Questions />
      <Toasts />
    </>
  );
}
