// What a chat holds in the browser, and a reload must not lose. Every tab sees the same.
import { useSyncExternalStore } from "react";

const storedAs = (key: string): string => `banyan.chat.${key}`;
const known = new Map<string, object>();
const watchers = new Set<() => void>();

function watch(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

addEventListener("storage", ({ key }) => {
  known.delete(key ?? "");
  for (const watcher of watchers) watcher();
});

/** An empty value takes no room. */
export function keep(key: string, value: object): void {
  known.set(storedAs(key), value);
  for (const watcher of watchers) watcher();
  const text = JSON.stringify(value);
  try {
    if (text === "{}") localStorage.removeItem(storedAs(key));
    else localStorage.setItem(storedAs(key), text);
  } catch {
    // The storage is full. The value lasts as long as the page does.
  }
}

export function kept<Value extends object>(key: string): Partial<Value> {
  const name = storedAs(key);
  if (!known.has(name)) known.set(name, JSON.parse(localStorage.getItem(name) ?? "{}") as object);
  return known.get(name)!;
}

/** The setter merges a change, and stores it even after the component has gone. */
export function useKept<Value extends object>(key: string): [Partial<Value>, (change: Partial<Value>) => void] {
  return [useSyncExternalStore(watch, () => kept<Value>(key)), (change) => keep(key, { ...kept(key), ...change })];
}
