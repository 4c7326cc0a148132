// The WebSocket to the daemon, which carries the same calls as the command line's socket.
import { acceptedKey } from "./key";
import type { HintAction, Operations } from "./operations";

export type ConnectionState = "connecting" | "open" | "lost" | "locked";

/** The command line's -w, -d and -s. */
export interface Target {
  workspace?: string;
  direction?: string;
  session?: string;
}

export interface CallOptions extends Target {
  yes?: boolean;
  signal?: AbortSignal;
  onNotice?: (text: string) => void;
  onEvent?: (event: unknown) => void;
  /** What long work is at. Each text replaces the one before. */
  onProgress?: (text: string) => void;
  /** Answers a question as a person would type it. Without it, the answer is no. */
  onAsk?: (question: string) => Promise<string | null>;
}

export type OperationName = keyof Operations;
export type ArgumentsOf<Name extends OperationName> = Operations[Name]["arguments"];
export type DataOf<Name extends OperationName> = Operations[Name]["reply"];

export interface Reply<Data> {
  text: string;
  data: Data;
  exit_status: number;
}

export class DaemonError extends Error {
  constructor(
    message: string,
    readonly kind: string,
    readonly hint = "",
    readonly actions?: HintAction[],
  ) {
    super(message);
  }
}

interface Message {
  id?: number | string;
  method?: string;
  params?: { tag: number; text: string; event?: { type?: string; text: string } };
  result?: Reply<unknown>;
  error?: { message: string; data?: { kind: string; hint: string; actions?: HintAction[] } };
}

interface PendingCall extends CallOptions {
  resolve: (reply: Reply<unknown>) => void;
  reject: (error: DaemonError) => void;
}

const RETRY_MS = 1000;
const pending = new Map<number, PendingCall>();
const watchers = new Set<() => void>();
let state: ConnectionState = "connecting";
let socket: WebSocket | undefined;
let lastId = 0;

export const connectionState = (): ConnectionState => state;

export function watchConnection(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

function enter(next: ConnectionState): void {
  state = next;
  for (const watcher of watchers) watcher();
}

const send = (message: object): void => socket?.send(JSON.stringify({ jsonrpc: "2.0", ...message }));

const disconnected = (): DaemonError => new DaemonError("the connection to Banyan is lost", "disconnected");

async function receive({ id, method, params, result, error }: Message): Promise<void> {
  const caller = pending.get(Number(method ? params?.tag : id));
  if (method && params) {
    if (method === "notice") caller?.onNotice?.(params.text);
    if (params.event?.type === "progress") caller?.onProgress?.(params.event.text);
    else if (method === "event") caller?.onEvent?.(params.event);
    if (method === "ask") send({ id, result: (await caller?.onAsk?.(params.text)) ?? null });
  } else if (result) {
    caller?.resolve(result);
  } else if (error) {
    caller?.reject(new DaemonError(error.message, error.data?.kind ?? "failed", error.data?.hint, error.data?.actions));
  }
}

function reconnect(): void {
  for (const call of pending.values()) call.reject(disconnected());
  enter("lost");
  setTimeout(connect, RETRY_MS);
}

/** Connects, and does so again whenever the connection is lost. */
export function connect(): void {
  acceptedKey().then((key) => {
    if (!key) {
      // Another tab may be given one, which this one then finds.
      setTimeout(connect, RETRY_MS);
      return enter("locked");
    }
    socket = new WebSocket(`ws://${location.host}/api/socket`, ["banyan.v1", key]);
    socket.onopen = () => enter("open");
    socket.onmessage = ({ data }: MessageEvent<string>) => void receive(JSON.parse(data) as Message);
    socket.onclose = reconnect;
  }, reconnect);
}

/** Calls an operation. Throws a `DaemonError`, of the kind "disconnected" if it may not have been received. */
export function call<Name extends OperationName>(
  operation: Name,
  args?: ArgumentsOf<Name>,
  options: CallOptions = {},
): Promise<Reply<DataOf<Name>>> {
  const { workspace, direction, session, yes, signal } = options;
  if (state !== "open") return Promise.reject(disconnected());
  if (signal?.aborted) return Promise.reject(new DaemonError("cancelled", "cancelled"));
  const id = ++lastId;
  const cancel = (): void => send({ method: "$/cancel_request", params: { requestId: id } });
  signal?.addEventListener("abort", cancel);
  return new Promise<Reply<unknown>>((resolve, reject) => {
    pending.set(id, { ...options, resolve, reject });
    const params = { operation, arguments: args ?? {}, workspace, direction, session, yes, tag: id };
    send({ id, method: "call", params });
  }).finally(() => {
    pending.delete(id);
    signal?.removeEventListener("abort", cancel);
  }) as Promise<Reply<DataOf<Name>>>;
}
