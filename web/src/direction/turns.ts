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
  undone: boolean;
  /** How many files, by root. */
  changed: Record<string, number>;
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

/** An undo is taken back by restoring the checkpoint before it. */
export const canUndo = (turn: Turn): boolean =>
  turn.after !== null && !turn.undone && turn.kind !== "undo" && Object.keys(turn.changed).length > 0;
