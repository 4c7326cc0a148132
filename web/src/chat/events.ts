// A transcript's events, as docs/chat.md lists them.
import type { ShownChange, ShownGitChange, StoredEvent } from "../daemon/operations";

export interface TurnChanges {
  turn: number;
  count: number;
  roots: { root: string; count: number; files: ShownChange[] }[];
  /** Missing in turns from before checkpoints held git's state. */
  git?: ShownGitChange[];
  notices: string[];
}

type Having<Name extends keyof StoredEvent> = Required<Pick<StoredEvent, Name>>;

export type ChatEvent = Having<"seq" | "time"> &
  (
    | ({ type: "prompt" | "text" | "thought" } & Having<"text">)
    | ({ type: "notice" } & Having<"text"> & Pick<StoredEvent, "hint">)
    | ({ type: "tool_call" | "permission_request" } & Having<"tool">)
    | ({ type: "permission_answer" } & Having<"tool" | "outcome"> & Pick<StoredEvent, "text">)
    | ({ type: "plan" } & Having<"plan">)
    | ({ type: "turn_end"; changes?: TurnChanges } & Having<"outcome"> & Pick<StoredEvent, "text" | "hint">)
  );
