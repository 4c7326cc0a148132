// The lists that several views show.
import type { UseQueryResult } from "@tanstack/react-query";
import type { ArgumentsOf } from "./connection";
import type {
  AgentList,
  DirectionListing,
  ListedSession,
  SessionList,
  ShownSession,
  WorkspaceList,
} from "./operations";
import { type ReadOptions, useData } from "./queries";

export const MAINLINE = "mainline";

/** For a call. It names the mainline too, or the folder where `banyan ui` ran could choose a direction. */
export const inDirection = (name?: string | null): { direction: string } => ({ direction: name || MAINLINE });

export const useWorkspaces = (): UseQueryResult<WorkspaceList> => useData("workspace.list", {}, { workspace: "" });

export const useAgents = (): UseQueryResult<AgentList> => useData("agent.list", {}, { workspace: "" });

/** The last used first. Without a limit, all of them. */
export const useSessions = (args: ArgumentsOf<"session.list">, options?: ReadOptions): UseQueryResult<SessionList> =>
  useData("session.list", args, options);

export const useDirections = (): UseQueryResult<DirectionListing> => useData("direction.list");

/** A mediator's first prompt is Banyan's, and the same each time. */
export const sessionTitle = ({ title, kind, id }: ListedSession | ShownSession): string =>
  (kind !== "mediator" && title) || (kind === "dev" ? "Dev servers" : `${kind} ${id}`);
