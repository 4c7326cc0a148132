import { InboxIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useWorkspaces } from "../daemon/listings";
import type { InboxItem } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { useWorkspace } from "../daemon/workspace";
import { useKeys } from "../ui/keys";
import { Empty, Loaded } from "../ui/Status";
import { Section, View } from "../ui/View";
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

/** Everything that waits for the user. What waits in other workspaces comes last, or it would wait unseen. */
export function Inbox(): ReactNode {
  const workspace = useWorkspace();
  const workspaces = useWorkspaces().data?.workspaces;
  const inbox = useData("inbox", {}, { workspace: "" });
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
    <View title="Inbox" actions={Boolean(inbox.data?.items.length) && keys}>
      <Loaded query={inbox}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty
              icon={InboxIcon}
              title="Nothing waits for you"
              text="Permission requests, plans, sets of proposals and changes that were set aside arrive here from every session."
            />
          ) : (
            groupsOf(items).map(([title, group]) => (
              <Section key={title} title={title}>
                {group.map((item) => (
                  <InboxCard key={item.id} item={item} />
                ))}
              </Section>
            ))
          )
        }
      </Loaded>
    </View>
  );
}
