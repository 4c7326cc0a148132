// How each state of a task or a proposal is shown.
import {
  Archive,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleX,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import type { ProposalState, TaskState } from "../daemon/operations";
import { Badge, type Tone } from "../ui/Status";

/** In the order in which they are listed. */
export const TASK_STATES = ["active", "blocked", "open", "done", "cancelled"] as const;
type State = TaskState | ProposalState;

export const STATES: Record<State, { label: string; icon: LucideIcon; tone: Tone }> = {
  open: { label: "Open", icon: Circle, tone: "neutral" },
  active: { label: "Active", icon: CircleDot, tone: "info" },
  blocked: { label: "Blocked", icon: CirclePause, tone: "warning" },
  done: { label: "Done", icon: CircleCheck, tone: "accent" },
  cancelled: { label: "Cancelled", icon: CircleX, tone: "neutral" },
  unconfirmed: { label: "Unconfirmed", icon: CircleDashed, tone: "warning" },
  confirmed: { label: "Confirmed", icon: Circle, tone: "neutral" },
  applying: { label: "Applying", icon: CircleDot, tone: "info" },
  applied: { label: "Applied", icon: CircleCheck, tone: "accent" },
  archived: { label: "Archived", icon: Archive, tone: "neutral" },
};

export function StateIcon({ state }: { state: State }): ReactNode {
  const { icon: Icon, tone } = STATES[state];
  return <Icon className="catalog-icon" data-tone={tone} />;
}

export function StateBadge({ state }: { state: State }): ReactNode {
  return <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>;
}
