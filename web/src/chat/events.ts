// A transcript's events, as docs/chat.md lists them.
import type { ShownGitChange } from "../daemon/operations";
import type { Edit } from "../diff/TextDiff";

export interface ToolCall {
  id: string;
  title: string;
  kind: string;
  status: string;
  input: string;
  output: string;
  diffs: Edit[];
}

export interface PlanEntry {
  text: string;
  status: string;
}

export interface ChangedFile {
  root: string;
  path: string;
  label: string;
  status: "added" | "deleted" | "modified" | "mode";
  covered: boolean;
}

export interface TurnChanges {
  turn: number;
  count: number;
  roots: { root: string; count: number; files: ChangedFile[] }[];
  /** Missing in turns from before checkpoints held git's state. */
  git?: ShownGitChange[];
  notices: string[];
}

export type ChatEvent = { seq: number; time: number } & (
  | { type: "prompt" | "text" | "thought"; text: string }
  | { type: "notice"; text: string; hint?: string }
  | { type: "tool_call" | "permission_request"; tool: ToolCall }
  | { type: "permission_answer"; tool: ToolCall; outcome: string; text?: string }
  | { type: "plan"; plan: PlanEntry[] }
  | { type: "turn_end"; outcome: string; text?: string; hint?: string; changes?: TurnChanges }
);
