// Boxes from left to right, with arrows between them.
import "./Diagram.css";
import { Graph, layout, type Point } from "@dagrejs/dagre";
import { type ReactNode, useId } from "react";
import type { Tone } from "./Status";

export interface DiagramBox {
  id: string;
  content: ReactNode;
}

/** Between the ids of two boxes. */
export interface DiagramArrow {
  from: string;
  to: string;
  dashed: boolean;
  tone?: Tone;
}

interface DiagramProps {
  label: string;
  /** Of each box. */
  size: { width: number; height: number };
  boxes: DiagramBox[];
  arrows: DiagramArrow[];
}

const curve = (from: Point, to: Point): string => {
  const middle = (from.x + to.x) / 2;
  return `C${middle},${from.y} ${middle},${to.y} ${to.x},${to.y}`;
};

export function Diagram({ label, size, boxes, arrows }: DiagramProps): ReactNode {
  const marker = useId();
  const graph = new Graph().setGraph({ rankdir: "LR", ranksep: 64, nodesep: 16, marginx: 24, marginy: 24 });
  // The layout keeps its nodes in plain objects, where a name such as "constructor" would go wrong.
  const key = (id: string): string => `#${id}`;
  for (const { id } of boxes) graph.setNode(key(id), { ...size });
  for (const { from, to } of arrows) graph.setEdge(key(from), key(to), {});
  layout(graph);

  const centre = (id: string): Point => graph.node(key(id)) as Point;
  const pathOf = (arrow: DiagramArrow): string => {
    const { points } = graph.edge(key(arrow.from), key(arrow.to)) as { points: Point[] };
    const [from, to] = [centre(arrow.from), centre(arrow.to)];
    // Only in a cycle does an arrow run backwards.
    const side = ((from.x < to.x ? 1 : -1) * size.width) / 2;
    const way = [
      { x: from.x + side, y: from.y },
      ...(points.length > 3 ? points.slice(1, -1) : []),
      { x: to.x - side, y: to.y },
    ];
    return way.map((point, index) => (index === 0 ? `M${point.x},${point.y}` : curve(way[index - 1]!, point))).join(" ");
  };
  // The keyboard and a screen reader meet them from left to right.
  const placed = boxes.map((box) => ({ ...box, at: centre(box.id) })).sort((a, b) => a.at.x - b.at.x || a.at.y - b.at.y);
  const { width, height } = graph.graph() as { width?: number; height?: number };
  return (
    <div className="diagram">
      <svg width={width} height={height} role="list" aria-label={label}>
        <g aria-hidden>
          <marker id={marker} markerWidth="7" markerHeight="6" refX="6" refY="3" orient="auto">
            <polygon points="0,0 6,3 0,6" />
          </marker>
          {arrows.map((arrow, index) => (
            <path
              key={index}
              d={pathOf(arrow)}
              data-dashed={arrow.dashed}
              data-tone={arrow.tone ?? "neutral"}
              markerEnd={`url(#${marker})`}
            />
          ))}
        </g>
        {placed.map(({ id, content, at }) => (
          <foreignObject key={id} role="listitem" x={at.x - size.width / 2} y={at.y - size.height / 2} {...size}>
            {content}
          </foreignObject>
        ))}
      </svg>
    </div>
  );
}
