import type { ReactNode } from "react";
import { Badge } from "../../ui/Status";
import { Catalog, grouped } from "../Catalog";
import { StateBadge } from "../states";
import { Progress, type Proposal, ProposalIcon } from "./proposal";
import { ProposalDetail } from "./ProposalDetail";
import { NoProposals, ProposalsFrame } from "./ProposalsFrame";

/** An id can be used again after archiving, so an archived proposal goes by its dated folder. */
const idOf = ({ proposal, project, path, state }: Proposal): string =>
  state === "archived" ? `${project}/${path.split("/").at(-1)}` : proposal;

export function proposalRow(proposal: Proposal): ReactNode {
  const unmet = proposal.state === "archived" ? [] : proposal.prerequisites.filter(({ applied }) => !applied);
  return (
    <>
      <ProposalIcon proposal={proposal} />
      <span className="grow clip">
        {proposal.id} <span className="catalog-wide catalog-summary muted">{proposal.summary}</span>
      </span>
      <span className="catalog-wide row">
        {unmet.length > 0 && (
          <Badge title={unmet.map((each) => each.proposal).join("\n")}>
            after {unmet[0]?.proposal}
            {unmet.length > 1 && ` +${unmet.length - 1}`}
          </Badge>
        )}
        <Progress proposal={proposal} />
      </span>
      <span className="proposal-state">
        <StateBadge state={proposal.state} />
      </span>
    </>
  );
}

export function Proposals(): ReactNode {
  return (
    <ProposalsFrame>
      {(proposals) => (
        <Catalog
          label="Proposals by owner"
          groups={grouped(proposals, ({ project }) => project)}
          idOf={idOf}
          row={proposalRow}
          detail={(id) => <ProposalDetail id={id} />}
          empty={<NoProposals />}
        />
      )}
    </ProposalsFrame>
  );
}
