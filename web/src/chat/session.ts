import { createContext, use } from "react";
import type { Session } from "../daemon/listings";

export interface ShownSession extends Session {
  /** How the workspace now differs from the session's scope. */
  differences: string[];
  stale: { cause: string; remedy: string } | null;
}

export const SessionContext = createContext<ShownSession | undefined>(undefined);

export function useSession(): ShownSession {
  const session = use(SessionContext);
  if (!session) throw new Error("this component needs a session");
  return session;
}
