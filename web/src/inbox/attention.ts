// What needs the user, in all workspaces.
import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect, useRef, useSyncExternalStore } from "react";
import { useLocation } from "wouter";
import { call } from "../daemon/connection";
import type { ActiveChat, Attention, InboxList } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { paths } from "../paths";
import type { Tone } from "../ui/Status";

export const ATTENTION: Record<Exclude<Attention, "idle">, { words: string; tone: Tone }> = {
  waiting: { words: "waiting for you", tone: "warning" },
  failed: { words: "failed", tone: "danger" },
  unread: { words: "finished, unread", tone: "info" },
  working: { words: "working", tone: "accent" },
};

export const useInbox = (): UseQueryResult<InboxList> => useData("inbox", {}, { workspace: "" });

export const isUnseen = ({ attention }: ActiveChat): boolean => attention === "unread" || attention === "failed";

/** The address of a chat, or nothing if it is outside any workspace. */
export const chatAddress = ({ session, workspace_id }: Pick<Need, "session" | "workspace_id">): string | undefined =>
  workspace_id ? paths.workspace(workspace_id, session ? paths.session(session) : paths.inbox) : undefined;

interface Need {
  /** Another for each thing that happens. */
  id: string;
  heading: string;
  text: string;
  session: string | null;
  workspace_id: string | null;
}

export function needsIn({ items, chats }: InboxList = { items: [], chats: [] }): Need[] {
  return [
    ...items.map((item) => ({ ...item, heading: "Waiting for you", text: item.title })),
    ...chats.filter(isUnseen).map((chat) => ({
      ...chat,
      id: `${chat.session} ${chat.attention} ${chat.since}`,
      heading: chat.attention === "failed" ? "A chat has failed" : "A chat has finished",
      text: chat.title,
    })),
  ];
}

function watchFocus(onChange: () => void): () => void {
  const left = new AbortController();
  for (const type of ["focus", "blur"]) addEventListener(type, onChange, { signal: left.signal });
  return () => left.abort();
}

/** Marks a chat as read up to the event `seen`, but only while the user looks at the page. */
export function useReading(session: string, chat: ActiveChat | undefined, seen: number | undefined): void {
  const looking = useSyncExternalStore(watchFocus, () => document.hasFocus());
  const due = looking && chat !== undefined && isUnseen(chat) && seen !== undefined;
  useEffect(() => void (due && call("inbox.read", { seen }, { session }).catch(() => {})), [due, seen, session]);
}

export const notificationPermission = (): NotificationPermission =>
  "Notification" in window ? Notification.permission : "denied";

/** Announces each new need in a browser notification, while the user looks elsewhere. */
export function useNotifications(): void {
  const inbox = useInbox().data;
  const [, navigate] = useLocation();
  const known = useRef<Set<string>>(undefined);
  useEffect(() => {
    if (!inbox) return;
    const needs = needsIn(inbox);
    const before = known.current;
    known.current = new Set(needs.map(({ id }) => id));
    if (!before || document.hasFocus() || notificationPermission() !== "granted") return;
    for (const need of needs.filter(({ id }) => !before.has(id))) {
      // The tag makes one of those that several tabs raise.
      const notification = new Notification(need.heading, { body: need.text.slice(0, 200), tag: need.id });
      notification.onclick = () => {
        focus();
        navigate(chatAddress(need) ?? paths.launcher);
      };
    }
  }, [inbox, navigate]);
}
