import { Bell, InboxIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useWorkspaces } from "../daemon/listings";
import type { InboxItem } from "../daemon/operations";
import { useWorkspace } from "../daemon/workspace";
import { Button } from "../ui/Button";
import { useKeys } from "../ui/keys";
import { Empty, Loaded } from "../ui/Status";
import { Section, View } from "../ui/View";
import { ActiveChats } from "./ActiveChats";
import { needsIn, notificationPermission, useInbox } from "./attention";
import { InboxCard } from "./InboxCard";

const focusedCard = (): Element | null | undefined => document.activeElement?.closest(".inbox-card");

function moveFocus(by: number): void {
  const cards = [...document.querySelectorAll<HTMLElement>(".inbox-card")];
  const at = cards.findIndex((card) => card === focusedCard());
  cards[at < 0 ? 0 : at + by]?.focus();
}

// Only a card that the person has moved to is answered, never one that has just appeared.
const answerFocused = (answer: string): void =>
  focusedCard()?.querySelector<HTMLElement>(`[data-answer=${answer}]`)?.click();

/** The browser asks for its permission only upon a click. */
function NotifyButton(): ReactNode {
  const [permission, setPermission] = useState(notificationPermission);
  return (
    permission === "default" && (
      <Button
        icon={Bell}
        title="Show a browser notification when a chat waits, finishes or fails while you are elsewhere"
        onClick={() => void Notification.requestPermission().then(setPermission)}
      >
        Notify me
      </Button>
    )
  );
}

/** Everything that waits for the user. What waits in other workspaces comes last, or it would wait unseen. */
export function Inbox(): ReactNode {
  const workspace = useWorkspace();
  const workspaces = useWorkspaces().data?.workspaces;
  const inbox = useInbox();
  useKeys({
    j: () => moveFocus(1),
    k: () => moveFocus(-1),
    a: () => answerFocused("approve"),
    r: () => answerFocused("reject"),
  });

  function groupsOf(items: InboxItem[]): [string, InboxItem[]][] {
    const groups = new Map<string, InboxItem[]>();
    const isHere = (item: InboxItem): boolean => item.workspace_id === workspace.id;
    for (const item of [...items.filter(isHere), ...items.filter((other) => !isHere(other))]) {
      const elsewhere = workspaces?.find(({ id }) => id === item.workspace_id)?.name;
      const title = isHere(item)
        ? item.direction
        : elsewhere
          ? `Workspace ${elsewhere}, ${item.direction}`
          : "Outside any workspace";
      groups.set(title, [...(groups.get(title) ?? []), item]);
    }
    return [...groups];
  }

  const keys = (
    <span className="muted small">
      <kbd>j</kbd> <kbd>k</kbd> move <kbd>a</kbd> approve <kbd>r</kbd> reject
    </span>
  );
  return (
    <View
      title="Inbox"
      actions={
        <>
          {Boolean(inbox.data?.items.length) && keys}
          <NotifyButton />
        </>
      }
    >
      <Loaded query={inbox}>
        {({ items, chats }) => (
          <>
            {groupsOf(items).map(([title, group]) => (
              <Section key={title} title={title}>
                {group.map((item) => (
                  <InboxCard key={item.id} item={item} />
                ))}
              </Section>
            ))}
            <ActiveChats chats={chats} />
            {needsIn({ items, chats }).length === 0 && (
              <Empty
                icon={InboxIcon}
                title="Nothing waits for you"
                text="Requests, questions, plans, changes that were set aside and chats that have ended arrive here from every workspace."
              />
            )}
          </>
        )}
      </Loaded>
    </View>
  );
}
