import { ListChecks } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useParams } from "wouter";
import { useAction } from "../daemon/actions";
import { MAINLINE, sessionTitle } from "../daemon/listings";
import type { ChatState, InboxItem } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { PutBackDialog } from "../direction/PutBackDialog";
import { useReading } from "../inbox/attention";
import { InboxCard } from "../inbox/InboxCard";
import { paths } from "../paths";
import { LinkButton } from "../ui/Button";
import { openDialog } from "../ui/Dialogs";
import { Callout, Failure, Loaded, Loading } from "../ui/Status";
import { toast } from "../ui/Toasts";
import { View } from "../ui/View";
import { ApplyProgress } from "./ApplyProgress";
import { Checklist } from "./Checklist";
import { type Commands, Composer } from "./Composer";
import { RenameDialog } from "./RenameDialog";
import { RewindDialog } from "./RewindDialog";
import { currentPlan } from "./rows";
import { SessionContext, useSession } from "./session";
import { ScopeWarning, SessionActions, SessionBadges } from "./SessionHeader";
import { TranscriptList } from "./TranscriptList";
import { TurnList } from "./TurnList";
import { type Chat, useChat } from "./useChat";
import { type Fork, useFork } from "./useFork";
import { type Transcript, useTranscript } from "./useTranscript";

function WhoPrompts({ member }: { member: boolean }): ReactNode {
  const href = paths.direction(useSession().direction ?? MAINLINE, member ? "team" : "merge");
  return (
    <Callout actions={<LinkButton href={href}>{member ? "Open the team" : "Open the merge"}</LinkButton>}>
      {member
        ? "A member takes its instructions from its orchestrator."
        : "A mediator takes its instructions from the merge."}
    </Callout>
  );
}

function refuse(reason: string): false {
  toast(reason);
  return false;
}

function SessionComposer({ chat, fork, transcript }: { chat: Chat; fork: Fork; transcript: Transcript }): ReactNode {
  const session = useSession();
  const { id, stale } = session;
  const { run } = useAction();
  const [undoing, setUndoing] = useState(false);
  const commands: Commands = {
    undo: (rest) => (rest ? refuse("`/undo` takes no more words.") : setUndoing(true)),
    rewind: () => (transcript.running ? refuse("Cancel the turn first.") : openDialog(RewindDialog, { session: id })),
    rename: async (title) =>
      title ? Boolean(await run("session.rename", { title }, { session: id })) : openDialog(RenameDialog, { session }),
    fork: (rest) => fork.run({ draft: rest }),
    "add-dir": (directory) =>
      directory ? fork.run({ directory }) : refuse("Name a folder, as in `/add-dir ~/src/docs`."),
  };
  const last = transcript.rows?.findLast(({ type }) => type === "prompt");
  return (
    <>
      <Composer
        chat={chat}
        draftKey={id}
        running={transcript.running}
        blocked={stale !== null || !transcript.rows}
        lastPrompt={last?.type === "prompt" ? last : undefined}
        commands={commands}
      />
      {undoing && <PutBackDialog target={{ session: id }} onClose={() => setUndoing(false)} />}
    </>
  );
}

interface ScreenProps {
  state: ChatState;
  transcript: Transcript;
  readEarlier: () => Promise<void>;
}

function SessionScreen({ state, transcript, readEarlier }: ScreenProps): ReactNode {
  const session = useSession();
  const { id, kind, agent } = session;
  const chat = useChat({ key: id, session: id }, transcript.running);
  const fork = useFork(state);
  const { items: waiting = [], chats } = useData("inbox", {}, { session: id }).data ?? {};
  const { rows, running, error } = transcript;
  useReading(id, chats?.[0], rows?.at(-1)?.seq);
  const directed = state.member || kind === "mediator";
  const takesPrompts = !directed && (kind === "chat" || kind === "new" || Boolean(agent));
  const plan = running && rows && currentPlan(rows)?.plan;
  const asks = waiting.some(({ kind }) => ["permission", "host", "question"].includes(kind));
  const offered = directed ? undefined : fork;

  /** An agent between turns would not learn of the answer until the user wrote to it. */
  async function answerAndGoOn(item: InboxItem, approve: boolean, reason?: string): Promise<void> {
    const answer = await chat.action.run("chat.answer", { id: item.id, approve }, { session: id });
    const text = answer && [answer.data.prompt, reason].filter(Boolean).join("\n\n");
    if (text) await chat.prompt({ text });
  }
  const answersHere = (item: InboxItem): boolean =>
    takesPrompts && !running && !session.stale && (item.kind === "plan" || item.kind === "proposals");

  return (
    <View
      title={sessionTitle(session)}
      beside={<SessionBadges state={state} />}
      actions={<SessionActions state={state} fork={offered} />}
      fill
    >
      <ScopeWarning state={state} fork={offered} />
      {!rows && <Loading />}
      {rows?.length === 0 && <TurnList takesPrompts={takesPrompts || directed} />}
      {rows && rows.length > 0 && (
        <TranscriptList
          transcript={transcript}
          status={running && !asks ? "Working" : ""}
          sending={chat.action.pending}
          rewinds={takesPrompts && !running && !session.stale}
          readEarlier={readEarlier}
        />
      )}
      <div className="chat-column chat-dock stack">
        <Failure error={error} />
        <ApplyProgress />
        {plan && plan.length > 0 && !asks && <Checklist icon={ListChecks} title="Current plan" entries={plan} />}
        {waiting.length > 0 && (
          <section className="chat-waiting stack" aria-label="Waiting for you">
            {waiting.map((item) => (
              <InboxCard
                key={item.id}
                item={item}
                onAnswer={answersHere(item) ? (approve, reason) => answerAndGoOn(item, approve, reason) : undefined}
              />
            ))}
          </section>
        )}
        {directed && <WhoPrompts member={state.member} />}
        {takesPrompts && <SessionComposer chat={chat} fork={fork} transcript={transcript} />}
      </div>
    </View>
  );
}

function OpenSession({ id }: { id: string }): ReactNode {
  const [transcript, readEarlier] = useTranscript(id);
  const state = useData("chat.state", {}, { session: id });
  return (
    <Loaded query={useData("session.show", { id })}>
      {(session) => (
        <SessionContext value={session}>
          <Loaded query={state}>
            {(data) => <SessionScreen state={data} transcript={transcript} readEarlier={readEarlier} />}
          </Loaded>
        </SessionContext>
      )}
    </Loaded>
  );
}

export function SessionView(): ReactNode {
  const { id = "" } = useParams();
  return <OpenSession key={id} id={id} />;
}
