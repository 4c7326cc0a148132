// The address of each view. All but the first two are relative to a workspace's.
import { useSearch } from "wouter/use-browser-location";

type Query = Record<string, string | number | null | undefined>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

/** Wouter's `useSearchParams` decodes twice, which spoils a value with a percent sign. */
export const useAddressQuery = (): URLSearchParams => new URLSearchParams(useSearch());

const part = encodeURIComponent;

export const paths = {
  launcher: "~/",
  workspace: (id: string, view = ""): string => `~/w/${part(id)}${view}`,

  newChat: (query: { direction?: string; task?: string } = {}): string => withQuery("/", query),
  chats: (q?: string): string => withQuery("/chats", { q }),
  session: (id: string): string => `/sessions/${part(id)}`,
  search: (query: { q?: string; direction?: string } = {}): string => withQuery("/search", query),
  /** `path` is `root:path`, and is read under the session's scope if there is one. */
  file: (query: { path: string; line?: number; session?: string; direction?: string }): string =>
    withQuery("/file", query),

  /** The mainline has these views too. */
  direction: (name: string, tab: "" | "changes" | "run" | "checkpoints" | "merge" | "pulls" | "team" = ""): string =>
    `/directions/${part(name)}${tab && `/${tab}`}`,
  removed: "/removed",
  turnDiff: (session: string, turn: string | number): string => `/sessions/${part(session)}/turns/${part(turn)}`,
  /** Without `to`, it is compared with the files as they are. */
  checkpointDiff: (direction: string, from: string, to = ""): string =>
    `/directions/${part(direction)}/checkpoints/${part(from)}${to && `/${part(to)}`}`,
  /** The same, without what others changed during that turn. */
  turnChanges: (direction: string, from: string, to: string, turn: number): string =>
    withQuery(paths.checkpointDiff(direction, from, to), { turn }),
  inbox: "/inbox",

  overview: "/overview",
  tasks: "/tasks",
  task: (id: string): string => withQuery("/tasks", { id }),
  proposals: "/proposals",
  /** `id` is `PROJECT/ID`. */
  proposal: (id: string, direction?: string): string => withQuery("/proposals", { id, direction }),
  proposalOrder: "/proposals/order",
  plan: (id: string): string => `/plans/${part(id)}`,
  specs: "/specs",
  knowledge: "/knowledge",
  knowledgeEntry: (id: string, direction?: string): string => withQuery("/knowledge", { id, direction }),
  settings: "/settings",
};
