// The proposals as a graph, in which an arrow leads from a prerequisite to what waits for it.
import { Graph, layout, type Point } from "@dagrejs/dagre";
import { type ReactNode, useMemo } from "react";
import { Link } from "wouter";
import { paths, withQuery } from "../../paths";
import { Callout } from "../../ui/Status";
import { useAddress } from "../address";
import { StateBadge } from "../states";
import { Progress, type Proposal, ProposalIcon } from "./proposal";
import { NoProposals, ProposalsFrame } from "./ProposalsFrame";

const BOX = { width: 244, height: 66 };

interface Box extends Point {
  id: string;
  /** None for a prerequisite that is not listed, which has only its `standing`. */
  proposal?: Proposal;
  standing?: string;
}

interface Drawing {
  width?: number;
  height?: number;
  boxes: Box[];
  arrows: { path: string; met: boolean }[];
}

const curve = (from: Point, to: Point): string => {
  const middle = (from.x + to.x) / 2;
  return `C${middle},${from.y} ${middle},${to.y} ${to.x},${to.y}`;
};

function draw(proposals: Proposal[]): Drawing {
  const graph = new Graph().setGraph({ rankdir: "LR", ranksep: 64, nodesep: 16, marginx: 24, marginy: 24 });
  // An open proposal is listed before its archived namesakes.
  const listed = proposals.filter(
    (each, index) => proposals.findIndex(({ proposal }) => proposal === each.proposal) === index,
  );
  for (const proposal of listed) graph.setNode(proposal.proposal, { ...BOX, proposal });
  for (const { proposal: waiting, prerequisites } of listed) {
    for (const { proposal: first, standing, applied } of prerequisites) {
      if (!graph.hasNode(first)) graph.setNode(first, { ...BOX, standing });
      graph.setEdge(first, waiting, { met: applied });
    }
  }
  layout(graph);

  const arrows = graph.edges().map((edge) => {
    const { points, met } = graph.edge(edge) as { points: Point[]; met: boolean };
    const [from, to] = [graph.node(edge.v) as Point, graph.node(edge.w) as Point];
    // Only in a cycle does an arrow run backwards.
    const side = ((from.x < to.x ? 1 : -1) * BOX.width) / 2;
    const way = [
      { x: from.x + side, y: from.y },
      ...(points.length > 3 ? points.slice(1, -1) : []),
      { x: to.x - side, y: to.y },
    ];
    return {
      met,
      path: way
        .map((point, index) => (index === 0 ? `M${point.x},${point.y}` : curve(way[index - 1]!, point)))
        .join(" "),
    };
  });
  const boxes = graph.nodes().map((id) => ({ id, ...(graph.node(id) as Point) }));
  // The keyboard and a screen reader meet them in the order of applying.
  return {
    ...(graph.graph() as Pick<Drawing, "width" | "height">),
    arrows,
    boxes: boxes.sort((a, b) => a.x - b.x || a.y - b.y),
  };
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
  const { width, height, boxes, arrows } = useMemo(() => draw(proposals), [proposals]);
  return (
    <div className="proposal-order">
      <svg width={width} height={height} role="list" aria-label="Proposals in the order of applying">
        <g aria-hidden>
          <marker id="proposal-arrow" markerWidth="7" markerHeight="6" refX="6" refY="3" orient="auto">
            <polygon points="0,0 6,3 0,6" />
          </marker>
          {arrows.map(({ path, met }, index) => (
            <path key={index} className="proposal-arrow" d={path} data-met={met} markerEnd="url(#proposal-arrow)" />
          ))}
        </g>
        {boxes.map((box) => (
          <foreignObject key={box.id} role="listitem" x={box.x - BOX.width / 2} y={box.y - BOX.height / 2} {...BOX}>
            <ProposalBox {...box} />
          </foreignObject>
        ))}
      </svg>
    </div>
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
