// Reads a transcript from its end, and follows it. The place in it is a sequence number, so a lost connection
// neither drops nor repeats anything.
import { useEffect, useMemo, useSyncExternalStore } from "react";
import { type ArgumentsOf, call, DaemonError, type DataOf, type OperationName } from "../daemon/connection";
import { refresh } from "../daemon/queries";
import type { ChatEvent } from "./events";
import { isTurnOpen, type Row, withEvents } from "./rows";

const FIRST_TURNS = 20;
const EARLIER_TURNS = 100;
const WAIT_MS = 30_000;
const RETRY_MS = 500;
const PAUSE_MS = 40;
// A message is parsed anew for each piece, so a long one is drawn less often.
const CHARACTERS_A_MILLISECOND = 100;

export interface Transcript {
  /** Nothing until the last turns are read. */
  rows?: Row[];
  /** How many of the rows were added at the top since. */
  prepended: number;
  /** The sequence number after which the rows begin; 0 if they are all. */
  start: number;
  running: boolean;
  error?: Error;
}

const pause = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));

class Follower {
  shown: Transcript = { prepended: 0, start: 0, running: false };
  #seen = 0;
  #readingEarlier = false;
  #onChange = (): void => {};

  constructor(readonly session: string) {}

  watch = (onChange: () => void): (() => void) => {
    this.#onChange = onChange;
    return () => (this.#onChange = () => {});
  };

  async follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        await (this.shown.rows ? this.#readNext(signal) : this.#readLast(signal));
      } catch (error) {
        const passing = error instanceof DaemonError && ["disconnected", "cancelled"].includes(error.kind);
        if (!passing) this.#show({ error: error as Error });
        await pause(RETRY_MS);
      }
    }
  }

  readEarlier = async (): Promise<void> => {
    if (this.#readingEarlier || this.shown.start === 0) return;
    this.#readingEarlier = true;
    try {
      const { start, events } = await this.#turnsBefore(this.shown.start + 1, EARLIER_TURNS);
      const added = withEvents([], events);
      this.#show({ start, rows: added.concat(this.shown.rows ?? []), prepended: this.shown.prepended + added.length });
    } catch {
      // Scrolling asks again, and `follow` reports a failure that lasts.
    } finally {
      this.#readingEarlier = false;
    }
  };

  async #ask<Name extends OperationName>(
    operation: Name,
    args: ArgumentsOf<Name>,
    signal?: AbortSignal,
  ): Promise<DataOf<Name>> {
    return (await call(operation, args, { session: this.session, signal })).data;
  }

  #show(change: Partial<Transcript>): void {
    this.shown = { ...this.shown, error: undefined, ...change };
    this.#onChange();
  }

  async #turnsBefore(
    before: number | undefined,
    turns: number,
    signal?: AbortSignal,
  ): Promise<{ start: number; events: ChatEvent[] }> {
    const { after: start } = await this.#ask("chat.earlier", { turns, before }, signal);
    const events: ChatEvent[] = [];
    for (;;) {
      const page = await this.#ask("chat.events", { after: events.at(-1)?.seq ?? start, peek: true }, signal);
      const wanted = (page.events as ChatEvent[]).filter(({ seq }) => seq < (before ?? Infinity));
      events.push(...wanted);
      // The rest of a running turn is followed, or a fast agent would keep this from ending.
      const caughtUp =
        !page.more || (before === undefined && page.running && Date.now() - (wanted.at(-1)?.time ?? 0) < RETRY_MS);
      if (caughtUp || wanted.length < page.events.length) return { start, events };
    }
  }

  async #readLast(signal: AbortSignal): Promise<void> {
    const { start, events } = await this.#turnsBefore(undefined, FIRST_TURNS, signal);
    const rows = withEvents([], events);
    this.#seen = events.at(-1)?.seq ?? start;
    this.#show({ start, rows, running: isTurnOpen(rows) });
  }

  async #readNext(signal: AbortSignal): Promise<void> {
    if (!this.shown.running) await this.#ask("chat.await", { after: this.#seen }, signal);
    const args = { after: this.#seen, wait_ms: WAIT_MS, peek: true };
    const { events, running, more } = await this.#ask("chat.events", args, signal);
    const rows = withEvents(this.shown.rows ?? [], events as ChatEvent[]);
    this.#seen = events.at(-1)?.seq ?? this.#seen;
    // A turn whose end could not be stored has stopped all the same.
    this.#show({ rows, running: isTurnOpen(rows) && (running || events.length > 0) });
    if (events.some(({ type }) => /^(turn_end|permission|question)/.test(type))) void refresh();
    const last = rows.at(-1);
    if (!more) await pause(PAUSE_MS + (last?.type === "text" ? last.text.length / CHARACTERS_A_MILLISECOND : 0));
  }
}

export function useTranscript(session: string): [Transcript, readEarlier: () => Promise<void>] {
  const follower = useMemo(() => new Follower(session), [session]);
  useEffect(() => {
    const left = new AbortController();
    void follower.follow(left.signal);
    return () => left.abort();
  }, [follower]);
  return [useSyncExternalStore(follower.watch, () => follower.shown), follower.readEarlier];
}
