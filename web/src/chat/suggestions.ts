// What the text before the cursor may become: a mention, a slash command or its argument.
import type { Choice } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { type Chat, commonOption } from "./useChat";

export type Suggestion = Pick<Choice, "id" | "description">;

export interface Suggestions {
  /** Where the text that a choice replaces begins. */
  start: number;
  choices: Suggestion[];
  leftOut: number;
}

const OWN_COMMANDS: Suggestion[] = [
  { id: "mode", description: "Choose the agent's mode" },
  { id: "model", description: "Choose the agent's model" },
  { id: "effort", description: "Choose how hard the model reasons" },
];

const SESSION_COMMANDS: Suggestion[] = [
  { id: "undo", description: "Take back the last turn that changed files" },
  { id: "rewind", description: "Go back to an earlier prompt, with the files" },
  { id: "rename", description: "Give this chat a title" },
  { id: "fork", description: "Go on in a fork, under today's workspace" },
  { id: "add-dir", description: "Go on in a fork that has one more root" },
];

function commandSuggestions(before: string, chat: Chat, inSession: boolean): Suggestions | undefined {
  const [, name, argument] = /^\/([^\s/]*)(?: (\S*))?$/.exec(before) ?? [];
  if (name === undefined) return undefined;
  if (argument === undefined) {
    const own = inSession ? [...OWN_COMMANDS, ...SESSION_COMMANDS] : OWN_COMMANDS;
    const agents = chat.controls?.commands.filter(({ id }) => !own.some((command) => command.id === id)) ?? [];
    const choices = [...own, ...agents].filter(({ id }) => id.startsWith(name));
    return { start: 0, choices: choices.map((choice) => ({ ...choice, id: `/${choice.id}` })), leftOut: 0 };
  }
  const choices = commonOption(chat.controls, name)?.choices.filter(({ id }) => id.includes(argument));
  return choices && { start: before.length - argument.length, choices, leftOut: 0 };
}

function useMentions(before: string, chat: Chat): Suggestions | undefined {
  const enabled = before.includes("@", before.lastIndexOf("\n") + 1);
  const { data, isPlaceholderData } = useData(
    "mention.complete",
    { text: before },
    { ...chat.target, enabled, fixed: true, keepPrevious: true },
  );
  if (!enabled || !data) return undefined;
  // The daemon counts bytes.
  const start = new TextDecoder().decode(new TextEncoder().encode(before).slice(0, data.start)).length;
  if (isPlaceholderData && !/^@\S*$/.test(before.slice(start))) return undefined;
  return { start, choices: data.candidates.map((id) => ({ id, description: "" })), leftOut: data.left_out };
}

export function useSuggestions(before: string, chat: Chat, inSession: boolean): Suggestions | undefined {
  const mentions = useMentions(before, chat);
  const found = commandSuggestions(before, chat, inSession) ?? mentions;
  return found?.choices.length ? found : undefined;
}

/** A folder invites the rest of a path; anything else is finished. */
export const completed = (choice: Suggestion): string => (/^@.*\/"?$/.test(choice.id) ? choice.id : `${choice.id} `);
