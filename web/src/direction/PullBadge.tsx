import type { ReactNode } from "react";
import type { CardPull } from "../daemon/operations";
import { Badge, type Tone } from "../ui/Status";

const TONES: Record<CardPull["state"], Tone> = {
  unknown: "warning",
  closed: "danger",
  conflicts: "danger",
  failing: "danger",
  "changes requested": "warning",
  unpushed: "warning",
  running: "info",
  draft: "neutral",
  "in review": "info",
  ready: "accent",
  merged: "accent",
};

export const PullBadge = ({ state, title }: { state: CardPull["state"]; title?: string }): ReactNode => (
  <Badge tone={TONES[state]} title={title}>
    {state}
  </Badge>
);
