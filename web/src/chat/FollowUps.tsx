// The prompts that wait for the running turn to end.
import { ArrowUp, CornerDownRight, Image, Pencil, X } from "lucide-react";
import type { ReactNode } from "react";
import type { FollowUp } from "../daemon/operations";
import { Button, IconButton } from "../ui/Button";
import { Badge } from "../ui/Status";
import { takeIntoDraft } from "./draft";
import type { Chat } from "./useChat";

const remove = (chat: Chat, { id }: FollowUp): Promise<unknown> =>
  chat.action.run("chat.queue.remove", { id }, { ...chat.target, inline: true });

/** It leaves the queue first, or the turn's end could send it half edited. */
export async function editFollowUp(chat: Chat, place: string, followUp: FollowUp): Promise<void> {
  if (await remove(chat, followUp)) takeIntoDraft(place, followUp);
}

interface FollowUpsProps {
  chat: Chat;
  place: string;
  running: boolean;
  ready: boolean;
}

export function FollowUps({ chat, place, running, ready }: FollowUpsProps): ReactNode {
  const { queue = [], queue_held, can_steer } = chat.state ?? {};
  if (queue.length === 0) return null;
  return (
    <section className="chat-queue panel" aria-label="Follow-ups">
      <p className="muted small">
        {queue_held ? "Held until you send or drop them" : "Queued until this turn has finished"}
      </p>
      <ol className="stack">
        {queue.map((followUp) => (
          <li key={followUp.id} className="row">
            <CornerDownRight />
            <span className="grow clip" title={followUp.text.slice(0, 1000)}>
              {followUp.text.slice(0, 300)}
            </span>
            {followUp.images.length > 0 && (
              <Badge>
                <Image role="img" aria-label="Images" />
                {followUp.images.length}
              </Badge>
            )}
            {(running ? can_steer : queue_held) && (
              <Button
                look="quiet"
                icon={ArrowUp}
                disabled={!ready}
                title={running ? "Give it to the running turn now" : "Begin a turn with it"}
                onClick={() => void chat.sendFollowUp(followUp.id)}
              >
                {running ? "Steer" : "Send now"}
              </Button>
            )}
            <IconButton label="Edit" icon={Pencil} onClick={() => void editFollowUp(chat, place, followUp)} />
            <IconButton label="Drop" icon={X} onClick={() => void remove(chat, followUp)} />
          </li>
        ))}
      </ol>
    </section>
  );
}
