// The forges are asked as this view opens and on request, and never in the background.
import { ArrowUpFromLine, GitCommitHorizontal, GitPullRequest, RefreshCw, Send } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import type { DataOf } from "../daemon/connection";
import type { SurveyedPull } from "../daemon/operations";
import { paths } from "../paths";
import { Button } from "../ui/Button";
import { Message } from "../ui/Message";
import { Badge, Callout, Empty, Failure, Loading, Warning } from "../ui/Status";
import { toast } from "../ui/Toasts";
import { Section } from "../ui/View";
import { counted } from "../ui/words";
import { CommitDialog } from "./CommitDialog";
import { DirectionView } from "./DirectionView";
import { PublishDialog } from "./PublishDialog";
import { PullBadge } from "./PullBadge";
import { useDirectionName, useShownDirection } from "./shown";

function Outside({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return href ? (
    <a className="link" href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    children
  );
}

function Pull({ pull, send }: { pull: SurveyedPull; send: (id: string) => ReactNode }): ReactNode {
  const passed = pull.checks.filter(({ outcome }) => outcome === "passed").length;
  const facts = [
    passed > 0 && `${counted(passed, "check")} passed`,
    pull.approved_by.length > 0 && `approved by ${pull.approved_by.join(", ")}`,
    pull.changes_requested_by.length > 0 && `changes requested by ${pull.changes_requested_by.join(", ")}`,
  ].filter(Boolean);
  return (
    <ul className="direction-list panel" aria-label={`Pull request of ${pull.name}`}>
      <li>
        <div className="row">
          <h3>{pull.name}</h3>
          <span className="grow clip">
            <Outside href={pull.url}>{`#${pull.number} ${pull.title}`}</Outside>
          </span>
          <PullBadge state={pull.state} />
        </div>
        {facts.length > 0 && <p className="muted small">{facts.join(" · ")}</p>}
        <Warning text={pull.error && `${pull.error}\n${pull.hint ?? ""}`} />
      </li>
      {pull.checks.map(
        ({ id, name, outcome, url, summary }, index) =>
          outcome !== "passed" && (
            <li key={index}>
              <div className="row">
                <Badge tone={outcome === "failed" ? "danger" : "info"}>{outcome}</Badge>
                <Outside href={url}>{name}</Outside>
                <span className="grow clip muted">{summary}</span>
                {id && send(id)}
              </div>
            </li>
          ),
      )}
      {pull.threads.map(({ id, path, line, url, notes }) => (
        <li key={id}>
          <div className="row">
            <span className="grow clip">
              <Outside href={url}>{path ? <code>{`${path}:${line}`}</code> : "On the whole"}</Outside>
            </span>
            {send(id)}
          </div>
          {notes.map(({ author, text }, index) => (
            <p key={index} className="lines">
              <strong>{author}</strong> {text}
            </p>
          ))}
        </li>
      ))}
    </ul>
  );
}

function Survey({ name, publish }: { name: string; publish: ReactNode }): ReactNode {
  const action = useAction();
  const [survey, setSurvey] = useState<DataOf<"direction.checks">>();
  const [, navigate] = useLocation();

  async function ask(send?: string[]): Promise<void> {
    const reply = await action.run("direction.checks", { name, send }, { inline: true });
    if (!reply) return;
    setSurvey(reply.data);
    const { sent } = reply.data;
    if (!sent) return;
    const link = { label: "Open the chat", href: paths.session(sent.session) };
    toast(sent.queued ? "Queued for the agent." : "Sent to the agent.", "neutral", link);
  }
  const askAtFirst = useEffectEvent(() => ask());
  useEffect(() => void askAtFirst(), []);

  async function finish(): Promise<void> {
    if (await action.run("direction.finish", { name }, { inline: true, announce: true })) navigate(paths.newChat());
  }

  const send = (id: string, label = "Send to the agent"): ReactNode => (
    <Button icon={Send} disabled={action.pending} onClick={() => void ask([id])}>
      {label}
    </Button>
  );
  const findings = survey?.pull_requests.flatMap(({ checks, threads }) => [...checks.filter(({ id }) => id), ...threads]);
  return (
    <Section
      title={survey?.pull_requests.length === 1 ? "Pull request" : "In the order to merge them"}
      actions={
        <>
          {survey && <PullBadge state={survey.state} />}
          {findings && findings.length > 1 && send("all", `Send all ${findings.length}`)}
          <Button icon={RefreshCw} busy={action.pending} onClick={() => void ask()}>
            Refresh
          </Button>
          {publish}
        </>
      }
    >
      <Failure error={action.error} />
      {!survey && action.pending && <Loading />}
      {survey?.state === "merged" && (
        <Callout
          tone="accent"
          actions={
            <Button look="primary" disabled={action.pending} onClick={() => void finish()}>
              Update the mainlines and remove {name}
            </Button>
          }
        >
          All are merged.
        </Callout>
      )}
      {survey && survey.unpublished.length > 0 && (
        <Callout tone="warning">
          <Message text={`Work in ${survey.unpublished.join(", ")} is in no pull request yet.`} />
        </Callout>
      )}
      {survey?.pull_requests.map((pull) => <Pull key={pull.name} pull={pull} send={send} />)}
    </Section>
  );
}

export function Pulls(): ReactNode {
  const name = useDirectionName();
  const direction = useShownDirection().data;
  const [dialog, setDialog] = useState<"commit" | "publish">();
  const [published, setPublished] = useState(0);
  const isNew = !direction?.pull_requests;
  const publish = direction?.projects.some(({ uncommitted }) => uncommitted?.length) ? (
    <Button look="primary" icon={GitCommitHorizontal} onClick={() => setDialog("commit")}>
      Commit first…
    </Button>
  ) : (
    <Button look={isNew ? "primary" : undefined} icon={ArrowUpFromLine} onClick={() => setDialog("publish")}>
      {isNew ? "Open pull requests…" : "Push and update…"}
    </Button>
  );

  return (
    <DirectionView>
      {direction && isNew && (
        <Empty
          icon={GitPullRequest}
          title="No pull requests yet"
          text="Each changed repository gets one on GitHub, GitLab, Gitea or Forgejo, linked to the others."
        >
          {publish}
        </Empty>
      )}
      {!isNew && <Survey key={published} name={name} publish={publish} />}
      {dialog === "commit" && <CommitDialog name={name} onClose={() => setDialog(undefined)} />}
      {dialog === "publish" && (
        <PublishDialog
          name={name}
          isNew={isNew}
          onClose={() => {
            setDialog(undefined);
            setPublished(published + 1);
          }}
        />
      )}
    </DirectionView>
  );
}
