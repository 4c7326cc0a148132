import "./composer.css";
import { ArrowUp, ImagePlus, ListEnd, Square } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useAction } from "../daemon/actions";
import { DaemonError } from "../daemon/connection";
import { useConnectionState } from "../daemon/queries";
import { Button, IconButton } from "../ui/Button";
import { Failure } from "../ui/Status";
import { ChatControls } from "./ChatControls";
import { attachFiles, changeImages, clearDraft, IMAGE_TYPES, keptDraft, useDraft } from "./draft";
import { editFollowUp, FollowUps } from "./FollowUps";
import { Images } from "./Images";
import { PromptBox } from "./PromptBox";
import { Usage } from "./Usage";
import { type Chat, COMMON_OPTIONS } from "./useChat";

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

/** Takes files that are dropped anywhere, since the browser would leave the page for one that misses the box. */
function useDroppedFiles(onFiles: (files: File[]) => void): boolean {
  const [dragging, setDragging] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover");
    if (event.type === "drop") onFiles([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const left = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { signal: left.signal });
    return () => left.abort();
  }, []);
  return dragging;
}

function AttachButton({ onFiles }: { onFiles: (files: File[]) => void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton label="Attach images" icon={ImagePlus} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        accept={IMAGE_TYPES.join()}
        multiple
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}

function placeholderFor(running: boolean, canSteer?: boolean): string {
  if (!running) return "Describe a change. @ mentions a file, / lists the commands.";
  return `Write a follow-up. Enter queues it${canSteer ? ", and Ctrl+Enter steers this turn with it" : ""}.`;
}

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
  const [draft, setDraft, images] = useDraft(draftKey);
  const [refusal, setRefusal] = useState<Error>();
  const cancelling = useAction();
  const connected = useConnectionState() === "open";
  const { pending, error } = chat.action;
  const text = draft.text ?? suggested ?? "";
  const ready = connected && !pending && !blocked;
  const written = text.trim() !== "" || images.length > 0;

  // A reload or a lost connection may have taken the answer, but the transcript tells that the prompt arrived.
  const arrived =
    lastPrompt !== undefined && lastPrompt.seq > (draft.sentAfter ?? Infinity) && lastPrompt.text === text.trim();
  useEffect(() => void (arrived && clearDraft(draftKey)), [arrived, draftKey]);

  /** False if the name is the agent's to handle. */
  async function runCommand(name: string, argument: string): Promise<boolean> {
    const isOption = COMMON_OPTIONS.has(name);
    if (isOption && !argument) {
      setRefusal(new Error(`Type a space after /${name}, and choose one.`));
    } else if (isOption || (commands && Object.hasOwn(commands, name))) {
      setDraft({ text: undefined });
      const done = await (isOption ? chat.select(name, argument) : commands?.[name]?.(argument));
      if (done === false) setDraft({ text });
    } else {
      const controls = chat.controls ?? (await chat.startAgent());
      if (controls?.commands.some(({ id }) => id === name)) return false;
      if (controls)
        setRefusal(new DaemonError(`there is no command /${name}`, "usage", "Typing / lists the commands."));
    }
    return true;
  }

  async function submit(steer = false): Promise<void> {
    if (!ready || !written) return;
    setRefusal(undefined);
    // "/etc/hosts is wrong" begins with a path, not a command.
    const [, name, argument = ""] = /^\/([^\s/]+)(?:\s+(.*))?$/s.exec(text.trim()) ?? [];
    if (name && (await runCommand(name, argument))) return;
    const key = draft.key ?? crypto.randomUUID();
    setDraft({ text, key, sentAfter: lastPrompt?.seq ?? 0 });
    const session = await chat.prompt({
      text: text.trim(),
      images: images.map(({ id, data }) => data ?? id),
      key,
      steer,
    });
    if (!session) return;
    // It may have gone as its prompt appeared, and the next one be begun by now.
    if (keptDraft(draftKey).key === key) clearDraft(draftKey);
    onBegun?.(session);
  }

  function edit(changed: string): void {
    setDraft({ text: changed || (suggested && ""), key: undefined, sentAfter: undefined });
    setRefusal(undefined);
    if (changed === "/" && ready && !running && !chat.controls) void chat.startAgent();
  }

  function attach(files: File[]): void {
    setRefusal(undefined);
    attachFiles(draftKey, files, images).catch(setRefusal);
  }

  const dragging = useDroppedFiles(attach);
  const cancel = (): void => void (running && cancelling.run("chat.cancel", {}, chat.target));
  const lastQueued = chat.state?.queue.at(-1);

  return (
    <>
      <FollowUps chat={chat} place={draftKey} running={running} ready={ready} />
      <Failure error={refusal ?? error} />
      <div className="chat-composer panel" data-dragging={dragging}>
        <Images
          images={images}
          onRemove={(gone) => changeImages(draftKey, (all) => all.filter(({ id }) => id !== gone))}
        />
        <PromptBox
          chat={chat}
          inSession={commands !== undefined}
          text={text}
          placeholder={placeholderFor(running, chat.state?.can_steer)}
          readOnly={pending && draft.sentAfter !== undefined}
          onChange={edit}
          onFiles={attach}
          onEnter={(steer) => void submit(steer)}
          onEscape={cancel}
          onUp={lastQueued && !written ? () => void editFollowUp(chat, draftKey, lastQueued) : undefined}
        />
        <div className="row">
          <div className="chat-controls row grow">
            <AttachButton onFiles={attach} />
            <ChatControls chat={chat} ready={ready} running={running} />
          </div>
          {commands && chat.state && <Usage usage={chat.state.usage} />}
          {running && (
            <Button
              icon={Square}
              busy={cancelling.pending}
              disabled={!connected}
              title="Cancel the turn (Esc)"
              onClick={cancel}
            >
              Cancel
            </Button>
          )}
          {(!running || written) && (
            <Button
              look="primary"
              icon={running ? ListEnd : ArrowUp}
              busy={pending}
              disabled={!ready || !written}
              title="Enter sends, Shift+Enter starts a line"
              onClick={() => void submit()}
            >
              {running ? "Queue" : "Send"}
            </Button>
          )}
        </div>
      </div>
    </>
  );
}
