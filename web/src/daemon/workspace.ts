import { createContext, use } from "react";
import type { Target } from "./connection";
import type { ShownWorkspace } from "./operations";

export const WorkspaceContext = createContext<ShownWorkspace | undefined>(undefined);

export function useWorkspace(): ShownWorkspace {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error("this view needs a workspace");
  return workspace;
}

/** A call is about the workspace on the screen, unless it names a session or another workspace. */
export function useTarget(given: Target): Target {
  const workspace = use(WorkspaceContext);
  return given.session ? given : { workspace: workspace?.id, ...given };
}
