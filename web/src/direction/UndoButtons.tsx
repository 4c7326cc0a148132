import { Redo2, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Target } from "../daemon/connection";
import type { ShownTurn } from "../daemon/operations";
import { Button } from "../ui/Button";
import { PutBackDialog } from "./PutBackDialog";
import { canUndo, undoLabel } from "./turns";

/** Undoes a turn or what is left of it, and takes that back. */
export function UndoButtons({ turn, target, look }: { turn: ShownTurn; target: Target; look?: "quiet" }): ReactNode {
  const [chosen, setChosen] = useState<number>();
  const undo = turn.kind === "undo" ? null : turn.undone_by;
  return (
    <>
      {canUndo(turn) && (
        <Button look={look} icon={turn.kind === "undo" ? Redo2 : Undo2} onClick={() => setChosen(turn.id)}>
          {undoLabel(turn)}
        </Button>
      )}
      {undo !== null && (
        <Button look={look} icon={Redo2} onClick={() => setChosen(undo)}>
          Redo
        </Button>
      )}
      {chosen !== undefined && <PutBackDialog turn={chosen} target={target} onClose={() => setChosen(undefined)} />}
    </>
  );
}
