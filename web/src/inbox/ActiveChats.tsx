import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useAction } from "../daemon/actions";
import type { ActiveChat } from "../daemon/operations";
import { Button, IconButton } from "../ui/Button";
import { Section, Time } from "../ui/View";
import { chatAddress, isUnseen } from "./attention";
import { AttentionBadge } from "./AttentionBadge";

function ChatLine({ chat }: { chat: ActiveChat }): ReactNode {
  const href = chatAddress(chat);
  const line = (
    <>
      <span className="clip">{chat.title || chat.session}</span>
      <span className="muted small grow inbox-place">
        {chat.workspace ? `${chat.workspace}, ${chat.direction}` : `${chat.session}, outside any workspace`}
      </span>
      <AttentionBadge attention={chat.attention} />
      <Time value={chat.since} />
    </>
  );
  return href ? (
    <Link className="row grow" href={href}>
      {line}
    </Link>
  ) : (
    <div className="row grow">{line}</div>
  );
}

/** The chats of all workspaces that are not idle, the most urgent first. */
export function ActiveChats({ chats }: { chats: ActiveChat[] }): ReactNode {
  const { run, pending } = useAction();
  if (chats.length === 0) return null;
  const markAll = chats.some(isUnseen) && (
    <Button look="quiet" busy={pending} onClick={() => void run("inbox.read", {}, { workspace: "" })}>
      Mark all as read
    </Button>
  );
  return (
    <Section title="Chats" actions={markAll}>
      <ul className="panel rows">
        {chats.map((chat) => (
          <li key={chat.session} className="chat-listed">
            <ChatLine chat={chat} />
            <IconButton
              label="Mark as read"
              icon={Check}
              disabled={!isUnseen(chat)}
              onClick={() => void run("inbox.read", {}, { session: chat.session })}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}
