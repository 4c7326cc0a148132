// A transcript's events, as docs/chat.md lists them.
import type { StoredEvent } from "../daemon/operations";

type Having<Name extends keyof StoredEvent> = Required<Pick<StoredEvent, Name>>;

export type ChatEvent = Having<"seq" | "time"> &
  (
    | ({ type: "prompt" } & Having<"text"> & Pick<StoredEvent, "images" | "resumed">)
    | ({ type: "steer" } & Having<"text"> & Pick<StoredEvent, "images">)
    | ({ type: "text" | "thought" } & Having<"text">)
    | ({ type: "rewind" } & Having<"text" | "to">)
    | ({ type: "question" } & Having<"request"> & Pick<StoredEvent, "text">)
    | ({ type: "question_answer" } & Having<"request" | "outcome"> & Pick<StoredEvent, "text">)
    | ({ type: "notice" } & Having<"text"> & Pick<StoredEvent, "hint">)
    | ({ type: "tool_call" | "permission_request" } & Having<"tool">)
    | ({ type: "permission_answer" } & Having<"tool" | "outcome"> & Pick<StoredEvent, "text" | "option" | "reason">)
    | ({ type: "plan" } & Having<"plan">)
    | ({ type: "turn_end" } & Having<"outcome"> & Pick<StoredEvent, "text" | "hint" | "changes" | "usage">)
  );
