import "./inbox.css";
import {
  CirclePause,
  FileWarning,
  GitMerge,
  GitPullRequestArrow,
  Globe,
  ListChecks,
  ShieldQuestion,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import type { InboxItem, SubmittedProposal } from "../daemon/operations";
import { Edits } from "../diff/TextDiff";
import { paths } from "../paths";
import { Button } from "../ui/Button";
import { Markdown } from "../ui/Markdown";
import { Badge, Message } from "../ui/Status";
import { toast } from "../ui/Toasts";
import { Time } from "../ui/View";

const KINDS = {
  permission: { icon: ShieldQuestion, approve: "Allow", reject: "Reject" },
  host: { icon: Globe, approve: "Allow once", reject: "Refuse" },
  halt: { icon: CirclePause, approve: "Go on", reject: "Stop" },
  recovery: { icon: GitMerge, approve: "Dismiss", reject: undefined },
  set_aside: { icon: FileWarning, approve: "Apply", reject: "Drop" },
  in_place: { icon: FileWarning, approve: "Keep", reject: "Take back" },
  plan: { icon: ListChecks, approve: "Approve", reject: "Reject" },
  proposals: { icon: GitPullRequestArrow, approve: "Confirm", reject: "Reject" },
};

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
            <Message text={change} />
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
        <Message text={item.details.join("\n")} />
      </p>
    );
  }
  if (item.tool.diffs.length === 0) {
    return item.details.length > 0 && <pre className="inbox-input lines">{item.details.join("\n")}</pre>;
  }
  return <Edits edits={item.tool.diffs} />;
}

interface InboxCardProps {
  item: InboxItem;
  /** Takes the place of the inbox's own answer. */
  onAnswer?: (approve: boolean) => Promise<void>;
}

/** One thing that waits for the user, with the buttons that answer it. */
export function InboxCard({ item, onAnswer }: InboxCardProps): ReactNode {
  const { run, pending } = useAction();
  const [location] = useLocation();
  const { icon: Icon, approve, reject } = KINDS[item.kind];
  const session = item.session && item.workspace_id && paths.session(item.session);
  const link = session ? { label: "Go on in the chat", href: paths.workspace(item.workspace_id!, session) } : undefined;
  // The link takes the place of the command that a terminal is given.
  const onNotice = (text: string): void => toast(text.replace(/: banyan chat .*/, "."), "neutral", link);
  const answer = (approved: boolean, extent?: { always?: true; for_session?: true }) => () =>
    void (
      onAnswer?.(approved) ?? run(approved ? "inbox.approve" : "inbox.reject", { id: item.id, ...extent }, { onNotice })
    );
  return (
    <article className="inbox-card panel stack" aria-label={item.title} tabIndex={-1}>
      <header className="row">
        <Icon />
        <h3 className="grow lines">{item.title}</h3>
        <Time value={item.since} />
      </header>
      <div className="inbox-subject stack" tabIndex={item.details.length > 0 ? 0 : undefined}>
        <Subject item={item} />
      </div>
      <footer className="row">
        <Button look="primary" data-answer="approve" disabled={pending} onClick={answer(true)}>
          {approve}
        </Button>
        {item.kind === "permission" && (
          <Button disabled={pending} onClick={answer(true, { always: true })}>
            Always allow
          </Button>
        )}
        {item.kind === "host" && (
          <Button disabled={pending} onClick={answer(true, { for_session: true })}>
            For this session
          </Button>
        )}
        {item.kind === "host" && item.workspace_id && (
          <Button disabled={pending} onClick={answer(true, { always: true })}>
            For the workspace
          </Button>
        )}
        {reject && (
          <Button data-answer="reject" disabled={pending} onClick={answer(false)}>
            {reject}
          </Button>
        )}
        <span className="grow" />
        {link && session !== location && (
          <Link className="muted small clip" href={link.href}>
            From {item.origin}
          </Link>
        )}
        {!session && <span className="muted small clip">From {item.origin}</span>}
      </footer>
    </article>
  );
}
