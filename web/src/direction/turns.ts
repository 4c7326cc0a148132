import type { ShownTurn } from "../daemon/operations";

export const hasChanges = (turn: ShownTurn): boolean => Object.keys(turn.changed).length + turn.changed_git.length > 0;

export const canUndo = (turn: ShownTurn): boolean => turn.after !== null && !turn.undone && hasChanges(turn);

export function undoLabel(turn: ShownTurn): string {
  if (turn.remainder.length > 0) return "Undo the rest";
  return turn.kind === "undo" ? "Redo" : "Undo";
}
