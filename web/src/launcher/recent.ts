// When this browser last showed each workspace.
import type { ShownWorkspace } from "../daemon/operations";

const stored = (id: string): string => `banyan.opened.${id}`;

export const noteOpened = (id: string): void => localStorage.setItem(stored(id), new Date().toISOString());

export const lastUsed = ({ id, created_at }: ShownWorkspace): string => localStorage.getItem(stored(id)) ?? created_at;

export const recentFirst = (workspaces: ShownWorkspace[]): ShownWorkspace[] =>
  workspaces.toSorted((first, second) => Date.parse(lastUsed(second)) - Date.parse(lastUsed(first)));
