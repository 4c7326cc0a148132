import { useEffect } from "react";
import { useLocation } from "wouter";
import { openDialog } from "../ui/Dialogs";
import { destinations } from "./destinations";
import { Palette } from "./Palette";

const SECOND_KEY_MS = 1500;

const takesText = (target: EventTarget | null): boolean =>
  target instanceof Element && target.closest("input, textarea, select, [role=menu]") !== null;

/** Ctrl+K anywhere, and G with a destination's key outside a field. */
export function useShortcuts(): void {
  const [, navigate] = useLocation();
  useEffect(() => {
    let pressedGo = -Infinity;
    function onKey(event: KeyboardEvent): void {
      if (document.querySelector("dialog[open]")) return;
      if (event.key === "k" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        return openDialog(Palette, {});
      }
      if (event.ctrlKey || event.metaKey || event.altKey || takesText(event.target)) return;
      const chosen = event.timeStamp - pressedGo < SECOND_KEY_MS && destinations.find(({ key }) => key === event.key);
      pressedGo = event.key === "g" ? event.timeStamp : -Infinity;
      if (!chosen) return;
      event.preventDefault();
      event.stopPropagation();
      navigate(chosen.href);
    }
    addEventListener("keydown", onKey, { capture: true });
    return () => removeEventListener("keydown", onKey, { capture: true });
  }, [navigate]);
}
