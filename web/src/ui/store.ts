import { useSyncExternalStore } from "react";

export interface Store<Value> {
  update: (change: (value: Value) => Value) => void;
  useValue: () => Value;
}

/** A value that code outside React changes and components show. */
export function createStore<Value>(value: Value): Store<Value> {
  const watchers = new Set<() => void>();
  const watch = (watcher: () => void): (() => void) => {
    watchers.add(watcher);
    return () => watchers.delete(watcher);
  };
  return {
    update(change) {
      value = change(value);
      for (const watcher of watchers) watcher();
    },
    useValue: () => useSyncExternalStore(watch, () => value),
  };
}
