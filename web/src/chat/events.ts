// A transcript's events, as docs/chat.md lists them.
import type { StoredEvent } from "../daemon/operations";

type Having<Name extends keyof StoredEvent> = Required<Pick<StoredEvent, Name>>;

export type ChatEvent = Having<"seq" | "time"> &
  (
    | ({ type: "prompt" | "text" | "thought" } & Having<"text">)
    | ({ type: "notice" } & Having<"text"> & Pick<StoredEvent, "hint">)
    | ({ type: "tool_call" | "permission_request" } & Having<"tool">)
    | ({ type: "permission_answer" } & Having<"tool" | "outcome"> & Pick<StoredEvent, "text">)
    | ({ type: "plan" } & Having<"plan">)
    | ({ type: "turn_end" } & Having<"outcome"> & Pick<StoredEvent, "text" | "hint" | "changes">)
  );
