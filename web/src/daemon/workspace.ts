import { createContext, use } from "react";
import type { Target } from "./connection";

export interface SavedRoot {
  id: string;
  name: string;
  path: string;
  access: "read-write" | "read-only";
  missing: boolean;
}

export interface Project extends SavedRoot {
  display_name: string;
  primary: boolean;
}

export interface ContextRoot extends SavedRoot {
  role: "dependency" | "tooling";
  parent: string | null;
}

export interface Workspace {
  id: string;
  name: string;
  created_at: string;
  projects: Project[];
  context_roots: ContextRoot[];
}

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error("this view needs a workspace");
  return workspace;
}

/** A call is about the workspace on the screen, unless it names a session or another workspace. */
export function useTarget(given: Target): Target {
  const workspace = use(WorkspaceContext);
  return given.session ? given : { workspace: workspace?.id, ...given };
}
