import type { ReactNode } from "react";
import type { Attention } from "../daemon/operations";
import { Badge } from "../ui/Status";
import { ATTENTION, useInbox } from "./attention";

export function AttentionBadge({ attention = "idle" }: { attention?: Attention }): ReactNode {
  return attention !== "idle" && <Badge tone={ATTENTION[attention].tone}>{ATTENTION[attention].words}</Badge>;
}

export function WorkspaceAttention({ id }: { id: string }): ReactNode {
  const { items = [], chats = [] } = useInbox().data ?? {};
  const isHere = ({ workspace_id }: { workspace_id: string | null }): boolean => workspace_id === id;
  return <AttentionBadge attention={items.some(isHere) ? "waiting" : chats.find(isHere)?.attention} />;
}

/** For where there is no room for words. */
export function AttentionDot({ attention }: { attention: Exclude<Attention, "idle"> }): ReactNode {
  const { tone, words } = ATTENTION[attention];
  return <span className="attention-dot" data-tone={tone} data-attention={attention} role="img" aria-label={words} />;
}
