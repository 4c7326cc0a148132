import { ArrowUp, Square } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useAction } from "../daemon/actions";
import { DaemonError } from "../daemon/connection";
import { useConnectionState } from "../daemon/queries";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Status";
import { ChatControls } from "./ChatControls";
import { useKept } from "./kept";
import { PromptBox } from "./PromptBox";
import { type Chat, SELECTORS } from "./useChat";

export interface Draft {
  text: string;
  /** It was sent when this was the transcript's last prompt, and the daemon has not answered. */
  sentAfter: number;
}

/** What the slash commands of a session do with their argument. One that gives false stays in the box. */
export type Commands = Record<string, (argument: string) => unknown>;

interface ComposerProps {
  chat: Chat;
  draftKey: string;
  /** The text of a draft that is not begun. */
  suggested?: string;
  running?: boolean;
  /** It takes a draft, but sends nothing. */
  blocked?: boolean;
  lastPrompt?: { seq: number; text: string };
  commands?: Commands;
  onBegun?: (session: string) => void;
}

const NO_DRAFT = { text: undefined, sentAfter: undefined };

export function Composer({
  chat,
  draftKey,
  suggested,
  running = false,
  blocked,
  lastPrompt,
  commands,
  onBegun,
}: ComposerProps): ReactNode {
  const [draft, setDraft] = useKept<Draft>(`draft.${draftKey}`);
  const [refusal, setRefusal] = useState<Error>();
  const cancelling = useAction();
  const connected = useConnectionState() === "open";
  const { pending, error } = chat.action;
  const text = draft.text ?? suggested ?? "";
  const idle = connected && !running && !pending && !blocked;

  // A reload or a lost connection may have taken the answer, but the transcript tells that the prompt arrived.
  const arrived =
    lastPrompt !== undefined && lastPrompt.seq > (draft.sentAfter ?? Infinity) && lastPrompt.text === text.trim();
  useEffect(() => void (arrived && setDraft(NO_DRAFT)), [arrived, setDraft]);

  /** False if the name is the agent's to handle. */
  async function runCommand(name: string, argument: string): Promise<boolean> {
    const selector = SELECTORS.find((kind) => kind === name);
    if (selector && !argument) {
      setRefusal(new Error(`Type a space after /${name}, and choose one.`));
    } else if (selector || (commands && Object.hasOwn(commands, name))) {
      setDraft(NO_DRAFT);
      const done = await (selector ? chat.choose({ [selector]: argument }) : commands?.[name]?.(argument));
      if (done === false) setDraft({ text });
    } else {
      const controls = chat.controls ?? (await chat.startAgent());
      if (controls?.commands.some(({ id }) => id === name)) return false;
      if (controls)
        setRefusal(new DaemonError(`there is no command /${name}`, "usage", "Typing / lists the commands."));
    }
    return true;
  }

  async function submit(): Promise<void> {
    if (!idle || !text.trim()) return;
    setRefusal(undefined);
    // "/etc/hosts is wrong" begins with a path, not a command.
    const [, name, argument = ""] = /^\/([^\s/]+)(?:\s+(.*))?$/s.exec(text.trim()) ?? [];
    if (name && (await runCommand(name, argument))) return;
    setDraft({ text, sentAfter: lastPrompt?.seq ?? 0 });
    const session = await chat.prompt(text.trim());
    if (!session) return;
    // In a session, the draft goes as its prompt appears, and the next one may be begun by now.
    if (!onBegun) return;
    setDraft(NO_DRAFT);
    onBegun(session);
  }

  function edit(changed: string): void {
    setDraft({ text: changed || (suggested && ""), sentAfter: undefined });
    setRefusal(undefined);
    if (changed === "/" && idle && !chat.controls) void chat.startAgent();
  }

  const cancel = (): void => void (running && cancelling.run("chat.cancel", {}, chat.target));

  return (
    <>
      <Failure error={refusal ?? (running ? undefined : error)} />
      <div className="chat-composer panel">
        <PromptBox
          chat={chat}
          inSession={commands !== undefined}
          text={text}
          readOnly={pending && draft.sentAfter !== undefined}
          onChange={edit}
          onEnter={() => void submit()}
          onEscape={cancel}
        />
        <div className="row">
          <ChatControls chat={chat} disabled={!idle} />
          <span className="grow" />
          {running ? (
            <Button
              icon={Square}
              busy={cancelling.pending}
              disabled={!connected}
              title="Cancel the turn (Esc)"
              onClick={cancel}
            >
              Cancel
            </Button>
          ) : (
            <Button
              look="primary"
              icon={ArrowUp}
              busy={pending}
              disabled={!idle || !text.trim()}
              title="Enter sends, Shift+Enter starts a line"
              onClick={() => void submit()}
            >
              Send
            </Button>
          )}
        </div>
      </div>
    </>
  );
}
