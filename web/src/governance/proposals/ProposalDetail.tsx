import { Archive, Ban, Check, CircleCheck, Clock, FileCode2, MessageSquare, Play } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useAction } from "../../daemon/actions";
import type { WholeProposal } from "../../daemon/operations";
import { useData } from "../../daemon/queries";
import { paths } from "../../paths";
import { Button, LinkButton } from "../../ui/Button";
import { openDialog } from "../../ui/Dialogs";
import { Markdown } from "../../ui/Markdown";
import { Menu } from "../../ui/Menu";
import { confirm as ask } from "../../ui/Questions";
import { Badge, Callout, Loaded } from "../../ui/Status";
import { Section } from "../../ui/View";
import { useAddress } from "../address";
import { DetailHeader } from "../Catalog";
import { Lineage } from "../Lineage";
import { StateBadge } from "../states";
import { ApplyDialog } from "./ApplyDialog";
import { ArchiveDialog } from "./ArchiveDialog";
import { Obstacles, Progress, type Proposal } from "./proposal";

function NextSteps({ proposal }: { proposal: Proposal }): ReactNode {
  const { target } = useAddress();
  const { run, pending } = useAction();
  const { state, running_session: session } = proposal;
  const confirm = (): void => void run("proposal.confirm", { proposals: [proposal.proposal] }, target);
  const apply = (): void => openDialog(ApplyDialog, { proposal, target });
  const archive = (): void => openDialog(ArchiveDialog, { proposal: proposal.proposal, target });
  async function drop(): Promise<void> {
    const details = "Its documents move into the archive. The specs stay as they are.";
    if (await ask(`Drop ${proposal.proposal}?`, details, "Drop"))
      await run("proposal.drop", { proposal: proposal.proposal }, { ...target, announce: true });
  }
  return (
    <>
      {state === "unconfirmed" && (
        <Button look="primary" icon={Check} busy={pending} onClick={confirm}>
          Confirm
        </Button>
      )}
      {session && (
        <LinkButton look="primary" icon={MessageSquare} href={paths.session(session)}>
          Follow the session
        </LinkButton>
      )}
      {state !== "unconfirmed" && (
        <Button look={proposal.can_apply ? "primary" : undefined} icon={Play} onClick={apply}>
          Apply
        </Button>
      )}
      <Button look={state === "applied" && !session ? "primary" : undefined} icon={Archive} onClick={archive}>
        Archive
      </Button>
      <Menu
        label="More"
        items={[
          state !== "unconfirmed" && { label: "Confirm the prerequisites as written", icon: Check, run: confirm },
          { label: "Drop…", icon: Ban, danger: true, run: drop },
        ]}
      />
    </>
  );
}

function Reading({ proposal }: { proposal: WholeProposal }): ReactNode {
  const { direction, hrefWith } = useAddress();
  const { state, prerequisites, documents } = proposal;
  const facts = (
    <>
      <Badge title="The owner">{proposal.project}</Badge>
      <StateBadge state={state} />
      <Progress proposal={proposal} />
    </>
  );
  return (
    <>
      <DetailHeader title={proposal.id} facts={facts}>
        {state !== "archived" && <NextSteps proposal={proposal} />}
      </DetailHeader>
      {state === "unconfirmed" && (
        <Callout tone="info">
          This proposal was found on disk. Read it, and confirm it so that it can be applied.
        </Callout>
      )}
      {!proposal.running_session && <Obstacles lead="It cannot be applied yet" obstacles={proposal.obstacles} />}
      {prerequisites.length > 0 && (
        <Section title="Prerequisites">
          <div className="panel rows catalog-links">
            {prerequisites.map(({ proposal: id, applied, standing }, index) => (
              <Link key={index} href={hrefWith({ id })}>
                {applied ? (
                  <CircleCheck className="catalog-icon" data-tone="accent" />
                ) : (
                  <Clock className="catalog-icon" />
                )}
                <span className="grow clip">{id}</span>
                <span className="clip muted small">{standing}</span>
              </Link>
            ))}
          </div>
        </Section>
      )}
      {documents.map(({ path, text, unreadable }) => (
        <article key={path} className="catalog-document panel" aria-label={path}>
          <Link
            className="row muted"
            href={paths.file({ path: `${proposal.path}/${path}`, direction })}
            title="Show the source"
          >
            <FileCode2 />
            <code className="clip">{path}</code>
          </Link>
          {unreadable ? (
            <Callout tone="warning">{`It cannot be read: ${unreadable}`}</Callout>
          ) : (
            <Markdown text={text} />
          )}
        </article>
      ))}
      <Lineage key={direction} id={proposal.proposal} within={direction} />
    </>
  );
}

export function ProposalDetail({ id }: { id: string }): ReactNode {
  const shown = useData("proposal.show", { proposal: id }, useAddress().target);
  return <Loaded query={shown}>{(proposal) => <Reading proposal={proposal} />}</Loaded>;
}
