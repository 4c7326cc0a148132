import { createContext, use } from "react";
import type { ShownSession } from "../daemon/operations";

export const SessionContext = createContext<ShownSession | undefined>(undefined);

export function useSession(): ShownSession {
  const session = use(SessionContext);
  if (!session) throw new Error("this component needs a session");
  return session;
}
