import { useEffect, useEffectEvent } from "react";

/** Runs what a single key stands for, unless it is typed into a field, a menu or a dialog. */
export function useKeys(actions: Record<string, () => unknown>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const taken = "dialog[open], [role=menu], :is(input:not([type=checkbox]), textarea, select):focus";
    if (document.querySelector(taken)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
