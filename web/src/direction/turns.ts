export interface Turn {
  id: number;
  kind: string;
  title: string;
  session: string;
  before: string;
  /** Null while it runs. */
  after: string | null;
  started_at: string;
  cut_off: boolean;
  /** Its changes may be the user's own, made beside a run that stayed in the background. */
  unsure: boolean;
  undone: boolean;
  /** The latest undo of it that can be taken back. */
  undone_by: number | null;
  /** Of one that is partly undone: the paths that are not. */
  remainder: string[];
  /** How many files, by root. */
  changed: Record<string, number>;
  /** The roots in which git's state changed. */
  changed_git: string[];
}

export interface Checkpoint {
  id: string;
  created_at: string;
  session: string;
  reason: string;
  label: string;
  notices: string[];
  /** The one that ended here. */
  turn: Turn | null;
}

export const hasChanges = (turn: Turn): boolean => Object.keys(turn.changed).length + turn.changed_git.length > 0;

export const canUndo = (turn: Turn): boolean => turn.after !== null && !turn.undone && hasChanges(turn);

export function undoLabel(turn: Turn): string {
  if (turn.remainder.length > 0) return "Undo the rest";
  return turn.kind === "undo" ? "Redo" : "Undo";
}
