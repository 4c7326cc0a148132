// A chat's agent and what the user chose for it. A new chat has no session until it needs one.
import { useState } from "react";
import { type Action, useAction } from "../daemon/actions";
import { type ArgumentsOf, call, type Target } from "../daemon/connection";
import { inDirection } from "../daemon/listings";
import type { AgentControls, Approval } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { keep, useKept } from "./kept";

type SelectorKind = ArgumentsOf<"chat.select">["kind"];
export const SELECTORS: SelectorKind[] = ["mode", "model"];

export type Choices = Partial<Record<SelectorKind | "agent", string>> & { approve?: Approval };

export interface ChatPlace {
  /** Under which the draft and the choices are kept. */
  key: string;
  session?: string;
  direction?: string;
  task?: string;
}

export interface Chat {
  target: Target;
  action: Action;
  chosen: Choices;
  controls?: AgentControls;
  choose: (choices: Choices) => Promise<void>;
  /** Only a running agent tells its modes, models and commands. */
  startAgent: () => Promise<AgentControls | undefined>;
  /** Returns the session if the turn began. */
  prompt: (text: string) => Promise<string | undefined>;
}

// The daemon keeps a chat's agent for as long as the page is open, and each takes hundreds of megabytes.
const AGENTS_KEPT = 4;
const usedSessions = new Set<string>();

function releaseOldAgents(used: string): void {
  usedSessions.delete(used);
  usedSessions.add(used);
  for (const session of [...usedSessions].slice(0, -AGENTS_KEPT)) {
    usedSessions.delete(session);
    // It fails if the session or the connection is gone, and then so is the agent.
    call("chat.release", {}, { session }).catch(() => {});
  }
}

export function useChat({ key, session: given, direction, task }: ChatPlace): Chat {
  const action = useAction();
  const [session, setSession] = useState(given);
  const [choices, setChoices] = useKept<Choices>(`choices.${key}`);
  const target = session ? { session } : inDirection(direction);
  const state = useData("chat.state", {}, { ...target, keepPrevious: true }).data;
  const agent = choices.agent ?? state?.agent;
  const controls = (agent === state?.agent && state?.controls) || undefined;
  const approve = choices.approve ?? state?.approve;

  /** The session, once it has the chosen agent, approval, mode and model. */
  async function prepare(): Promise<string | undefined> {
    if (session) releaseOldAgents(session);
    if (session && controls && controls.approve === approve) return session;
    const args = { agent, approve, scope_shown: true, task: session ? undefined : task };
    const opened = (await action.run("chat.open", args, { ...target, inline: true }))?.data.session;
    if (!opened) return undefined;
    setSession(opened);
    releaseOldAgents(opened);
    // The daemon remembers the agent, and another client may change it.
    if (given) setChoices({ agent: undefined });
    for (const kind of SELECTORS) {
      if (choices[kind] && !(await select(opened, kind, choices[kind]))) {
        setChoices({ [kind]: undefined });
        return undefined;
      }
    }
    return opened;
  }

  const select = (within: string, kind: SelectorKind, id: string): Promise<unknown> =>
    action.run("chat.select", { kind, id, approve }, { session: within, inline: true });

  async function choose(change: Choices): Promise<void> {
    const kind = SELECTORS.find((each) => change[each]);
    if (!kind) return setChoices(change.agent ? { ...change, mode: undefined, model: undefined } : change);
    const ready = await prepare();
    if (ready && (await select(ready, kind, change[kind]!))) setChoices(change);
  }

  async function startAgent(): Promise<AgentControls | undefined> {
    const ready = await prepare();
    if (!ready) return undefined;
    return (await action.run("chat.controls", { approve }, { session: ready, inline: true }))?.data;
  }

  async function prompt(text: string): Promise<string | undefined> {
    const ready = await prepare();
    if (!ready) return undefined;
    if (!given) keep(`choices.${ready}`, { ...choices, agent: undefined });
    if (!(await action.run("chat.prompt", { text, approve, attended: true }, { session: ready, inline: true })))
      return undefined;
    if (!given) keep(`choices.${key}`, {});
    return ready;
  }

  const chosen = {
    agent,
    approve,
    mode: controls?.mode.current ?? choices.mode,
    model: controls?.model.current ?? choices.model,
  };
  return { target, action, chosen, controls, choose, startAgent, prompt };
}
