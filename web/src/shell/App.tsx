import type { ReactNode } from "react";
import { Route, Switch, useParams } from "wouter";
import { useWorkspaces } from "../daemon/listings";
import { WorkspaceContext } from "../daemon/workspace";
import { Questions } from "../ui/Questions";
import { Loaded } from "../ui/Status";
import { Toasts } from "../ui/Toasts";
import { routes } from "./routes";
import "./shell.css";

function InWorkspace(): ReactNode {
  const { id } = useParams();
  return (
    <Loaded query={useWorkspaces()}>
      {({ workspaces }) => (
        <WorkspaceContext value={workspaces.find((workspace) => workspace.id === id)}>
          <div className="window">
            <aside className="sidebar" />
            <Switch>
              {routes.map(({ path, view: View }) => (
                <Route key={path} path={path}>
                  <View />
                </Route>
              ))}
            </Switch>
          </div>
        </WorkspaceContext>
      )}
    </Loaded>
  );
}

export function App(): ReactNode {
  return (
    <>
      <Route path="/w/:id" nest>
        <InWorkspace />
      </Route>
      <Questions />
      <Toasts />
    </>
  );
}
