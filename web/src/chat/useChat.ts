// A chat's agent and what the user chose for it. A new chat has no session until it needs one.
import { useEffect, useState } from "react";
import { type Action, useAction } from "../daemon/actions";
import { type ArgumentsOf, call, type Target } from "../daemon/connection";
import { inDirection } from "../daemon/listings";
import type { AgentControls, AgentOption, Approval, ChatState } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { keep, useKept } from "./kept";

/** The names that mean the same for every agent, and the protocol's category of each. */
export const COMMON_OPTIONS = new Map([
  ["mode", "mode"],
  ["model", "model"],
  ["effort", "thought_level"],
]);

export const commonOption = (controls: AgentControls | undefined, name: string): AgentOption | undefined =>
  controls?.options.find(({ category }) => category === COMMON_OPTIONS.get(name));

/** Once there is a session, the daemon keeps all but an agent that has not started. */
interface Choices {
  agent: string;
  approve: Approval;
  options: Record<string, string>;
}

export interface ChatPlace {
  /** Under which the draft and the choices are kept. */
  key: string;
  session?: string;
  direction?: string;
  task?: string;
}

export type Prompt = Pick<ArgumentsOf<"chat.prompt">, "text" | "images" | "key" | "steer">;

export interface Chat {
  target: Target;
  action: Action;
  state?: ChatState;
  chosen: Partial<Choices>;
  controls?: AgentControls;
  chooseAgent: (agent: string) => void;
  chooseApproval: (approve: Approval) => Promise<void>;
  /** False if it failed. */
  select: (option: string, id: string) => Promise<boolean>;
  /** Only a running agent tells its options and commands. */
  startAgent: () => Promise<AgentControls | undefined>;
  /** Begins a turn, or follows up on the running one. Returns the session if the daemon took the prompt. */
  prompt: (prompt: Prompt) => Promise<string | undefined>;
  /** Steers the running turn with a queued follow-up, or begins a turn with it. */
  sendFollowUp: (id: string) => Promise<void>;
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

/** Deletes a session that was opened only to see the agent's options, unless it has found a use since. */
async function dropIfUnused(session: string): Promise<void> {
  const { prompts } = (await call("chat.prompts", {}, { session })).data;
  if (prompts.length === 0 && !location.pathname.includes(session)) await call("session.delete", { id: session });
}

export function useChat({ key, session: given, direction, task }: ChatPlace, running = false): Chat {
  const action = useAction();
  const [session, setSession] = useState(given);
  useEffect(() => () => void (!given && session && dropIfUnused(session).catch(() => {})), [given, session]);
  const [choices, setChoices] = useKept<Choices>(`choices.${key}`);
  const target = session ? { session } : inDirection(direction);
  const state = useData("chat.state", {}, { ...target, keepPrevious: true }).data;
  const agent = choices.agent ?? state?.agent;
  const controls = (agent === state?.agent && state?.controls) || undefined;
  const approve = (given ? state?.last_approve : choices.approve) ?? state?.approve;
  const options = given ? (agent === state?.agent ? state?.chosen : {}) : choices.options;

  /** The session, once it has the chosen agent, approval and options. */
  async function prepare(): Promise<string | undefined> {
    if (session) releaseOldAgents(session);
    if (session && (running || (controls && controls.approve === approve))) return session;
    const args = { agent, approve, scope_shown: true, task: session ? undefined : task };
    const opened = (await action.run("chat.open", args, { ...target, inline: true }))?.data.session;
    if (!opened) return undefined;
    setSession(opened);
    releaseOldAgents(opened);
    // The daemon remembers the agent, and another client may change it.
    if (given) setChoices({ agent: undefined });
    for (const [option, id] of Object.entries((!session && options) || {})) {
      if (await selectIn(opened, option, id)) continue;
      setChoices({ options: undefined });
      return undefined;
    }
    return opened;
  }

  const selectIn = (within: string, kind: string, id: string): Promise<unknown> =>
    action.run("chat.select", { kind, id, approve }, { session: within, inline: true });

  async function select(option: string, id: string): Promise<boolean> {
    const ready = await prepare();
    if (!ready || !(await selectIn(ready, option, id))) return false;
    if (!given) setChoices({ options: { ...options, [option]: id } });
    return true;
  }

  async function chooseApproval(level: Approval): Promise<void> {
    if (given) await action.run("chat.approve", { approve: level }, { session: given, inline: true });
    else setChoices({ approve: level });
  }

  async function startAgent(): Promise<AgentControls | undefined> {
    const ready = await prepare();
    if (!ready) return undefined;
    return (await action.run("chat.controls", { approve }, { session: ready, inline: true }))?.data;
  }

  async function prompt(sent: Prompt): Promise<string | undefined> {
    const ready = await prepare();
    if (!ready) return undefined;
    const args = { ...sent, approve, attended: true, queue: true };
    if (!(await action.run("chat.prompt", args, { session: ready, inline: true }))) return undefined;
    if (!given) keep(`choices.${key}`, {});
    return ready;
  }

  async function sendFollowUp(id: string): Promise<void> {
    const ready = await prepare();
    if (ready) await action.run("chat.queue.send", { id, approve, attended: true }, { session: ready, inline: true });
  }

  return {
    target,
    action,
    state,
    chosen: { agent, approve, options },
    controls,
    chooseAgent: (name) => setChoices({ agent: name, options: undefined }),
    chooseApproval,
    select,
    startAgent,
    prompt,
    sendFollowUp,
  };
}
