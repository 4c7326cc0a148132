// The lists that several views show.
import type { UseQueryResult } from "@tanstack/react-query";
import type { AgentList, ListedSession, SessionList, ShownSession, WorkspaceList } from "./operations";
import { useData } from "./queries";

export const MAINLINE = "mainline";

/** For a call. It names the mainline too, or the folder where `banyan ui` ran could choose a direction. */
export const inDirection = (name?: string | null): { direction: string } => ({ direction: name || MAINLINE });

/** A project as the mainline or a direction has it. One without git has no branch. */
export interface ProjectStanding {
  name: string;
  path: string;
  kind?: "copied" | "shared" | "read-only";
  branch?: string;
  base_branch?: string;
  uncommitted?: string[];
  ahead?: number;
  behind?: number;
  merged?: boolean;
  conflicts?: { with: string; files: string[] }[];
  warning?: string;
  problem?: string;
}

export interface Mainline {
  name: string;
  projects: ProjectStanding[];
}

export interface Direction extends Mainline {
  id: string;
  goal: string;
  state: string;
  progress: string;
  activity: string;
  merged: boolean;
  running: string[];
  port: number;
  created_at: string;
}

export const useWorkspaces = (): UseQueryResult<WorkspaceList> => useData("workspace.list", {}, { workspace: "" });

export const useAgents = (): UseQueryResult<AgentList> => useData("agent.list", {}, { workspace: "" });

export const useSessions = (): UseQueryResult<SessionList> => useData("session.list");

export const useDirections = (): UseQueryResult<{ mainline: Mainline; directions: Direction[] }> =>
  useData("direction.list");

/** A mediator's first prompt is Banyan's, and the same each time. */
export const sessionTitle = ({ title, kind, id }: ListedSession | ShownSession): string =>
  (kind !== "mediator" && title) || `${kind} ${id}`;
