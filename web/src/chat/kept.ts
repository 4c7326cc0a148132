// What a chat holds in the browser, and a reload must not lose.
import { useCallback, useRef, useState } from "react";

const storedAs = (key: string): string => `banyan.chat.${key}`;

/** An empty value takes no room. */
export function keep(key: string, value: object): void {
  const text = JSON.stringify(value);
  try {
    if (text === "{}") localStorage.removeItem(storedAs(key));
    else localStorage.setItem(storedAs(key), text);
  } catch {
    // The storage is full. The value lasts as long as the page does.
  }
}

export function kept<Value extends object>(key: string): Partial<Value> {
  return JSON.parse(localStorage.getItem(storedAs(key)) ?? "{}") as Partial<Value>;
}

/** State whose setter merges a change, and stores it even after the component has gone. The key must not change. */
export function useKept<Value extends object>(key: string): [Partial<Value>, (change: Partial<Value>) => void] {
  const [value, setValue] = useState(() => kept<Value>(key));
  const latest = useRef(value);
  const update = useCallback(
    (change: Partial<Value>) => {
      latest.current = { ...latest.current, ...change };
      keep(key, latest.current);
      setValue(latest.current);
    },
    [key],
  );
  return [value, update];
}
