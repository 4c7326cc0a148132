// The proposals as a graph, in which an arrow leads from a prerequisite to what waits for it.
import type { ReactNode } from "react";
import { Link } from "wouter";
import { paths, withQuery } from "../../paths";
import { Diagram, type DiagramArrow } from "../../ui/Diagram";
import { Callout } from "../../ui/Status";
import { useAddress } from "../address";
import { StateBadge } from "../states";
import { Progress, type Proposal, ProposalIcon } from "./proposal";
import { NoProposals, ProposalsFrame } from "./ProposalsFrame";

const BOX = { width: 244, height: 66 };

interface Box {
  id: string;
  /** None for a prerequisite that is not listed, which has only its `standing`. */
  proposal?: Proposal;
  standing?: string;
}

function ProposalBox({ id, proposal, standing }: Box): ReactNode {
  const { direction, archived } = useAddress();
  const needs = proposal?.prerequisites.map((each) => each.proposal) ?? [];
  return (
    <Link
      className="proposal-box panel stack"
      href={withQuery(paths.proposals, { id, direction, archived })}
      aria-description={needs.length > 0 ? `after ${needs.join(" and ")}` : undefined}
      title={`${id}\n${proposal?.summary ?? standing}`}
      data-listed={Boolean(proposal)}
    >
      <span className="row">
        {proposal && <ProposalIcon proposal={proposal} />}
        <span className="clip">{id}</span>
      </span>
      {proposal ? (
        <span className="row">
          <StateBadge state={proposal.state} />
          <span className="grow" />
          <Progress proposal={proposal} />
        </span>
      ) : (
        <span className="clip muted small">{standing}</span>
      )}
    </Link>
  );
}

function OrderGraph({ proposals }: { proposals: Proposal[] }): ReactNode {
  const boxes = new Map<string, Box>();
  // An open proposal is listed before its archived namesakes.
  for (const proposal of proposals) {
    if (!boxes.has(proposal.proposal)) boxes.set(proposal.proposal, { id: proposal.proposal, proposal });
  }
  const arrows: DiagramArrow[] = [];
  for (const { id, proposal } of [...boxes.values()]) {
    for (const { proposal: first, standing, applied } of proposal?.prerequisites ?? []) {
      if (!boxes.has(first)) boxes.set(first, { id: first, standing });
      arrows.push({ from: first, to: id, dashed: !applied });
    }
  }
  return (
    <Diagram
      label="Proposals in the order of applying"
      size={BOX}
      boxes={[...boxes.values()].map((box) => ({ id: box.id, content: <ProposalBox {...box} /> }))}
      arrows={arrows}
    />
  );
}

export function ProposalOrder(): ReactNode {
  return (
    <ProposalsFrame>
      {(proposals) => {
        if (proposals.length === 0) return <NoProposals />;
        const stuck = proposals.filter(({ stage }) => stage === null).map(({ proposal }) => proposal);
        return (
          <>
            <div className="catalog-notices stack">
              {stuck.length > 0 && (
                <Callout tone="warning">{`A cycle of prerequisites holds up ${stuck.join(", ")}.`}</Callout>
              )}
            </div>
            <OrderGraph proposals={proposals} />
            <p className="proposal-legend muted small">
              Apply them from left to right. A dashed arrow comes from a prerequisite that is not applied yet.
            </p>
          </>
        );
      }}
    </ProposalsFrame>
  );
}
