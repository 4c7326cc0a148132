import "./inbox.css";
import {
  CirclePause,
  FileWarning,
  GitMerge,
  GitPullRequestArrow,
  Globe,
  ListChecks,
  MessageCircleQuestion,
  ShieldQuestion,
} from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link, useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import type { ArgumentsOf } from "../daemon/connection";
import type { InboxItem, PermissionOption, SubmittedProposal } from "../daemon/operations";
import { Edits } from "../diff/TextDiff";
import { paths } from "../paths";
import { Button } from "../ui/Button";
import { textOf } from "../ui/Dialog";
import { Markdown } from "../ui/Markdown";
import { Verbatim } from "../ui/Message";
import { Badge } from "../ui/Status";
import { toast } from "../ui/Toasts";
import { Time } from "../ui/View";
import { useInbox } from "./attention";
import { QuestionForm } from "./QuestionForm";

const KINDS = {
  permission: { icon: ShieldQuestion, approve: "Allow", reject: "Reject" },
  question: { icon: MessageCircleQuestion, approve: "Answer", reject: "Decline" },
  host: { icon: Globe, approve: "Allow once", reject: "Refuse" },
  halt: { icon: CirclePause, approve: "Go on", reject: "Stop" },
  recovery: { icon: GitMerge, approve: "Dismiss", reject: undefined },
  set_aside: { icon: FileWarning, approve: "Apply", reject: "Drop" },
  in_place: { icon: FileWarning, approve: "Keep", reject: "Take back" },
  plan: { icon: ListChecks, approve: "Approve", reject: "Reject" },
  proposals: { icon: GitPullRequestArrow, approve: "Confirm", reject: "Reject" },
};

const TAKE_A_REASON = ["permission", "host", "plan", "proposals"];
const OPTION_ORDER = ["allow_once", "allow_always", "reject_once", "reject_always"];
const SETTLING_MS = 600;

function ProposalSet({ proposals }: { proposals: SubmittedProposal[] }): ReactNode {
  return (
    <ol className="inbox-proposals" aria-label="Proposals">
      {proposals.map(({ proposal, project, id, change, prerequisites }) => (
        <li key={proposal}>
          <div className="row">
            <Badge tone="info">{project}</Badge>
            <code className="clip">{id}</code>
            <span className="grow" />
            {prerequisites.length > 0 && <span className="muted small">after {prerequisites.join(", ")}</span>}
          </div>
          <p className="lines">
            <Verbatim text={change} />
          </p>
        </li>
      ))}
    </ol>
  );
}

function Subject({ item }: { item: InboxItem }): ReactNode {
  if (item.kind === "plan" && item.text) return <Markdown text={item.text} />;
  if (item.proposals) return <ProposalSet proposals={item.proposals} />;
  if (item.edits) return <Edits edits={item.edits} />;
  if (!item.tool) {
    return (
      <p className="lines">
        <Verbatim text={item.details.join("\n")} />
      </p>
    );
  }
  if (item.tool.diffs.length === 0) {
    return item.details.length > 0 && <pre className="inbox-input lines">{item.details.join("\n")}</pre>;
  }
  return <Edits edits={item.tool.diffs} />;
}

/** False at first, so that a second click on one request does not answer the one that takes its place. */
function useSettled(): boolean {
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLING_MS);
    return () => clearTimeout(timer);
  }, []);
  return settled;
}

type Extent = Omit<ArgumentsOf<"inbox.approve"> & ArgumentsOf<"inbox.reject">, "id">;

interface AnswersProps {
  item: InboxItem;
  disabled: boolean;
  answer: (approved: boolean, extent?: Extent) => void;
}

/** Each of the agent's options under its own name. The keys reach only those that hold for this once. */
function OwnOptions({ item: { options = [] }, disabled, answer }: AnswersProps): ReactNode {
  const settled = useSettled();
  const first = (wanted: string): PermissionOption | undefined => options.find(({ kind }) => kind === wanted);
  const keys = new Map([
    [first("allow_once"), "approve"],
    [first("reject_once"), "reject"],
  ]);
  const rank = ({ kind }: PermissionOption): number => OPTION_ORDER.indexOf(kind);
  return (
    <>
      {options
        .toSorted((one, other) => rank(one) - rank(other))
        .map((option) => (
          <Button
            key={option.id}
            look={keys.get(option) === "approve" ? "primary" : undefined}
            data-answer={keys.get(option)}
            disabled={disabled || !settled}
            onClick={() => answer(true, { option: option.id })}
          >
            {option.name}
          </Button>
        ))}
      {!first("reject_once") && (
        <Button data-answer="reject" disabled={disabled || !settled} onClick={() => answer(false)}>
          Reject
        </Button>
      )}
    </>
  );
}

function Answers({ item, disabled: pending, answer }: AnswersProps): ReactNode {
  const { approve, reject } = KINDS[item.kind];
  const disabled = (!useSettled() && item.kind === "host") || pending;
  const approving = item.fields ? { type: "submit" as const, form: item.id } : { onClick: () => answer(true) };
  return (
    <>
      <Button look="primary" data-answer="approve" disabled={disabled} {...approving}>
        {approve}
      </Button>
      {item.kind === "host" && (
        <Button disabled={disabled} onClick={() => answer(true, { for_session: true })}>
          For this session
        </Button>
      )}
      {item.kind === "host" && item.workspace_id && (
        <Button disabled={disabled} onClick={() => answer(true, { always: true })}>
          For the workspace
        </Button>
      )}
      {reject && (
        <Button data-answer="reject" disabled={disabled} onClick={() => answer(false)}>
          {reject}
        </Button>
      )}
    </>
  );
}

function ReasonForm({ disabled, answer, onClose }: AnswersProps & { onClose: () => void }): ReactNode {
  return (
    <form
      className="row grow"
      onKeyDown={({ key }) => key === "Escape" && onClose()}
      onSubmit={(event) => {
        event.preventDefault();
        answer(false, { reason: textOf(new FormData(event.currentTarget), "reason") });
      }}
    >
      <input
        className="grow"
        name="reason"
        aria-label="Reason"
        placeholder="Tell the agent why, or what to do instead"
        autoComplete="off"
        autoFocus
      />
      <Button type="submit" look="primary" disabled={disabled}>
        Reject
      </Button>
      <Button onClick={onClose}>Back</Button>
    </form>
  );
}

interface InboxCardProps {
  item: InboxItem;
  /** Takes the place of the inbox's own answer. */
  onAnswer?: (approve: boolean, reason?: string) => Promise<void>;
}

/** One thing that waits for the user, with the buttons that answer it. */
export function InboxCard({ item, onAnswer }: InboxCardProps): ReactNode {
  const { run, pending } = useAction();
  const [location] = useLocation();
  const [reasoning, setReasoning] = useState(false);
  const { id, kind, fields } = item;
  const Icon = KINDS[kind].icon;
  const title = useInbox().data?.chats.find((chat) => chat.session === item.session)?.title;
  const origin = title ? `“${title}”` : item.origin;
  const session = item.session && item.workspace_id && paths.session(item.session);
  const link = session ? { label: "Open the chat", href: paths.workspace(item.workspace_id!, session) } : undefined;
  // The link takes the place of the command that a terminal is given.
  const onNotice = (text: string): void => toast(text.replace(/: banyan chat .*/, "."), "neutral", link);
  const answer = (approved: boolean, extent?: Extent): void =>
    void (
      onAnswer?.(approved, extent?.reason) ??
      (approved
        ? run("inbox.approve", { id, go_on: true, ...extent }, { onNotice })
        : run("inbox.reject", { id, ...extent }, { onNotice }))
    );
  const answers = { item, disabled: pending, answer };
  return (
    <article className="inbox-card panel stack" aria-label={item.title} tabIndex={-1}>
      <header className="row">
        <Icon />
        <h3 className="grow lines">{item.title}</h3>
        {link && session !== location && (
          <Link className="inbox-origin muted small clip" href={link.href} title={item.origin}>
            From {origin}
          </Link>
        )}
        {!session && <span className="inbox-origin muted small clip">From {origin}</span>}
        <Time value={item.since} />
      </header>
      <div className="inbox-subject stack" tabIndex={item.details.length > 0 && !fields ? 0 : undefined}>
        {fields ? (
          <QuestionForm id={id} fields={fields} onAnswer={(values) => void run("inbox.answer", { id, values })} />
        ) : (
          <Subject item={item} />
        )}
      </div>
      <footer className="row">
        {reasoning ? (
          <ReasonForm {...answers} onClose={() => setReasoning(false)} />
        ) : (
          <>
            {kind === "permission" ? <OwnOptions {...answers} /> : <Answers {...answers} />}
            {item.session && TAKE_A_REASON.includes(kind) && (
              <Button look="quiet" disabled={pending} onClick={() => setReasoning(true)}>
                Say why not…
              </Button>
            )}
          </>
        )}
      </footer>
    </article>
  );
}
