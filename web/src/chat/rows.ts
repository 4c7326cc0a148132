// What a transcript shows of its events: streamed text joined, and a tool call or a plan once, in its latest state.
import type { ToolCall } from "../daemon/operations";
import type { ChatEvent } from "./events";

export interface ToolRow {
  type: "tool";
  seq: number;
  tool: ToolCall;
  /** "waiting", or the outcome of its request. */
  permission?: string;
  /** The name of the option that the user chose, and why they rejected it. */
  option?: string;
  reason?: string;
  /** Its turn ended before it did. */
  abandoned?: boolean;
}

type EventOf<Type> = Extract<ChatEvent, { type: Type }>;

export type QuestionRow = EventOf<"question"> & { answer?: EventOf<"question_answer"> };

export type Row = ToolRow | QuestionRow | Exclude<ChatEvent, { tool: ToolCall } | { request: string }>;

export const isFinished = (tool: ToolCall): boolean => tool.status === "completed" || tool.status === "failed";

/** The index of the last turn's last row that passes the test, or -1. */
function findInTurn(rows: Row[], test: (row: Row) => boolean): number {
  const index = rows.findLastIndex((row) => row.type === "prompt" || test(row));
  return rows[index]?.type === "prompt" ? -1 : index;
}

function put(rows: Row[], index: number, row: Row): void {
  const old = rows[index];
  if (old) rows[index] = { ...row, seq: old.seq };
  else rows.push(row);
}

/** The index of each tool call of the last turn, by its id. */
function callsInTurn(rows: Row[]): Map<string, number> {
  const calls = new Map<string, number>();
  for (let index = rows.length - 1; index >= 0 && rows[index]?.type !== "prompt"; index--) {
    const row = rows[index];
    if (row?.type === "tool") calls.set(row.tool.id, index);
  }
  return calls;
}

function addToolEvent(rows: Row[], calls: Map<string, number>, event: Extract<ChatEvent, { tool: ToolCall }>): void {
  const index = calls.get(event.tool.id) ?? rows.length;
  calls.set(event.tool.id, index);
  const row: ToolRow = { type: "tool", seq: event.seq, tool: event.tool, ...(rows[index] as ToolRow | undefined) };
  if (event.type === "permission_answer") Object.assign(row, { permission: event.outcome, option: event.option, reason: event.reason });
  else row.tool = event.tool;
  if (event.type === "permission_request") row.permission = "waiting";
  put(rows, index, row);
}

function abandonCalls(rows: Row[]): void {
  for (const index of callsInTurn(rows).values()) {
    const row = rows[index];
    if (row?.type === "tool" && !isFinished(row.tool)) rows[index] = { ...row, abandoned: true };
  }
}

/** A row that the events leave alone keeps its identity, and so is not drawn again. */
export function withEvents(earlier: Row[], events: ChatEvent[]): Row[] {
  const rows = [...earlier];
  const calls = callsInTurn(rows);
  for (const event of events) {
    const last = rows.at(-1);
    if ("tool" in event) {
      addToolEvent(rows, calls, event);
    } else if (event.type === "plan") {
      put(
        rows,
        findInTurn(rows, (row) => row.type === "plan"),
        event,
      );
    } else if (event.type === "question_answer") {
      const index = findInTurn(rows, (row) => row.type === "question" && row.request === event.request);
      if (index >= 0) rows[index] = { ...(rows[index] as QuestionRow), answer: event };
    } else if ((event.type === "text" || event.type === "thought") && last?.type === event.type) {
      rows[rows.length - 1] = { ...last, text: last.text + event.text };
    } else {
      if (event.type === "turn_end") abandonCalls(rows);
      if (event.type === "prompt") calls.clear();
      rows.push(event);
    }
  }
  return rows;
}

export function isTurnOpen(rows: Row[]): boolean {
  return rows.findLast(({ type }) => type === "prompt" || type === "turn_end")?.type === "prompt";
}

/** Tells whether a rewind has left a row behind. */
export function rewoundIn(rows: Row[]): (row: Row) => boolean {
  const rewinds = rows.filter((row) => row.type === "rewind");
  return ({ seq }) => rewinds.some((rewind) => rewind.to <= seq && seq < rewind.seq);
}

export function currentPlan(rows: Row[]): Extract<Row, { type: "plan" }> | undefined {
  const row = rows[findInTurn(rows, ({ type }) => type === "plan")];
  return row?.type === "plan" ? row : undefined;
}
