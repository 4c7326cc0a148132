// The direction on the screen, which may be the mainline.
import type { UseQueryResult } from "@tanstack/react-query";
import { usePathname } from "wouter/use-browser-location";
import type { Direction, Mainline } from "../daemon/listings";
import type { InboxItem } from "../daemon/operations";
import { useData } from "../daemon/queries";
import type { Tone } from "../ui/Status";

export interface LedgerEntry {
  id: string;
  text: string;
}

export interface Step {
  id: string;
  title: string;
  after: string[];
  awaits: string[];
  state: string;
  member: { role: string; session: string | null; state: string } | null;
  blockers: string[];
  result: string;
}

export interface Member {
  session: string;
  role: string;
  depth: number;
  agent: string;
  writes: string;
  task: string;
  state: string;
  waits_for_user: boolean;
  result: string;
  started_at: string;
}

export interface Orchestrator {
  session: string;
  agent: string;
  approve: string;
  state: "working" | "waiting" | "stopped" | "idle";
  needs_user: string;
  last_words: string;
}

export interface ShownDirection extends Mainline, Partial<Omit<Direction, keyof Mainline>> {
  goal: string;
  ledgers: { facts: LedgerEntry[]; assumptions: LedgerEntry[]; criteria: LedgerEntry[]; steps: Step[] };
  orchestrator: Orchestrator | null;
  members: Member[];
  waiting: InboxItem[];
}

/** Of steps, members, orchestrators and sessions. */
export const STATE_TONES: Record<string, Tone> = {
  working: "info",
  started: "info",
  running: "info",
  done: "accent",
  waiting: "warning",
  blocked: "warning",
  interrupted: "warning",
  stale: "warning",
  failed: "danger",
};

/** From the raw address, since `useParams` leaves characters such as + and # encoded. */
export const useDirectionName = (): string =>
  decodeURIComponent(/\/directions\/([^/]+)/.exec(usePathname())?.[1] ?? "");

export const useShownDirection = (): UseQueryResult<ShownDirection> =>
  useData("direction.show", { name: useDirectionName() });
