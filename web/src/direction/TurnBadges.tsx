import type { ReactNode } from "react";
import type { ShownTurn } from "../daemon/operations";
import { Badge } from "../ui/Status";
import { hasChanges } from "./turns";

/** How far a turn is undone, and whether its changes are surely its own. */
export function TurnBadges({ turn }: { turn: ShownTurn }): ReactNode {
  if (turn.undone) return <Badge>Undone</Badge>;
  if (turn.remainder.length > 0) {
    return (
      <Badge tone="warning" title={`Not undone: ${turn.remainder.slice(0, 20).join(", ")}`}>
        Partly undone
      </Badge>
    );
  }
  if (!turn.unsure || !hasChanges(turn)) return null;
  return <Badge title="The run stayed in the background, so these may be your own edits.">May be yours</Badge>;
}
