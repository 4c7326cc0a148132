// When this browser last showed each workspace.
import type { Workspace } from "../daemon/workspace";

const stored = (id: string): string => `banyan.opened.${id}`;

export const noteOpened = (id: string): void => localStorage.setItem(stored(id), new Date().toISOString());

export const lastUsed = ({ id, created_at }: Workspace): string => localStorage.getItem(stored(id)) ?? created_at;

export const recentFirst = (workspaces: Workspace[]): Workspace[] =>
  workspaces.toSorted((first, second) => Date.parse(lastUsed(second)) - Date.parse(lastUsed(first)));
