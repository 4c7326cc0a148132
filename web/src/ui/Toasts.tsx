import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { HintAction } from "../daemon/operations";
import { IconButton } from "./Button";
import { Message } from "./Message";
import { actionsOf, Callout, failureText, type Tone } from "./Status";
import { createStore } from "./store";

interface Toast {
  text: string;
  tone: Tone;
  link?: { label: string; href: string };
  actions?: HintAction[];
}

const SHOWN_MS = 6000;
const QUICK_MS = 300;
const MOST_SHOWN = 4;
const toasts = createStore<Toast[]>([]);

const dismiss = (gone: Toast): void => toasts.update((all) => all.filter((other) => other !== gone));

const show = (added: Toast): void =>
  toasts.update((all) => [...all.filter((other) => other.text !== added.text), added].slice(-MOST_SHOWN));

/** A warning, a failure or one with a link stays until it is dismissed. */
export function toast(
  text: string,
  tone: Tone = /^warning: /m.test(text) ? "warning" : "neutral",
  link?: Toast["link"],
): void {
  const added = { text, tone, link };
  show(added);
  if (tone !== "warning" && tone !== "danger" && !link) setTimeout(() => dismiss(added), SHOWN_MS);
}

/** One toast whose text changes while some work lasts. Quick work never shows it. */
export function progressToast(): { show: (text: string) => void; end: () => void } {
  let shown: Toast | undefined;
  let latest = "";
  let timer: number | undefined;
  function draw(): void {
    const earlier = shown;
    const next: Toast = { text: latest, tone: "neutral" };
    shown = next;
    toasts.update((all) => [...all.filter((other) => other !== earlier && other.text !== latest), next]);
  }
  return {
    show(text) {
      latest = text;
      if (shown) draw();
      else timer ??= window.setTimeout(draw, QUICK_MS);
    },
    end() {
      clearTimeout(timer);
      if (shown) dismiss(shown);
    },
  };
}

export const toastFailure = (error: Error): void =>
  show({ text: failureText(error), tone: "danger", actions: actionsOf(error) });

export function Toasts(): ReactNode {
  return (
    <section className="toasts stack" aria-label="Notices" aria-live="polite">
      {toasts.useValue().map((shown) => (
        <Callout
          key={shown.text}
          tone={shown.tone}
          actions={<IconButton label="Dismiss" icon={X} onClick={() => dismiss(shown)} />}
        >
          <span onClick={({ target }) => (target as Element).closest("a") && dismiss(shown)}>
            <Message text={shown.text.replace(/^warning: /gm, "")} actions={shown.actions} />{" "}
            {shown.link && (
              <Link className="link" href={shown.link.href}>
                {shown.link.label}
              </Link>
            )}
          </span>
        </Callout>
      ))}
    </section>
  );
}
