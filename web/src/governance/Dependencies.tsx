// Which project depends on which, and whether it loads that sibling or an installed copy.
import { Link2, Unlink2 } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../daemon/actions";
import type { ProvidingRoot, ShownUse } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { Button } from "../ui/Button";
import { Diagram, type DiagramArrow } from "../ui/Diagram";
import { Message } from "../ui/Message";
import { counted } from "../ui/words";
import { useAddress } from "./address";

const BOX = { width: 180, height: 54 };
const SHOWN_USES = 8;

const loadsSibling = ({ copy }: ShownUse): boolean => copy === "linked" || copy === "sibling";

/** One for each pair of roots, which is dashed unless all its uses load the sibling. */
function arrowsOf(uses: ShownUse[]): DiagramArrow[] {
  const arrows = new Map<string, DiagramArrow>();
  for (const use of uses) {
    const pair = JSON.stringify([use.provider, use.consumer]);
    const dashed = !loadsSibling(use) || (arrows.get(pair)?.dashed ?? false);
    arrows.set(pair, { from: use.provider, to: use.consumer, dashed, tone: dashed ? "neutral" : "accent" });
  }
  return [...arrows.values()];
}

function RootBox({ name, packages }: ProvidingRoot): ReactNode {
  const named = packages.filter((each) => each.name).map((each) => `${each.name} ${each.version}`.trim());
  return (
    <div className="dependency-box panel" title={named.join("\n")}>
      <b className="clip">{name}</b>
      <span className="clip muted small">{named.length > 1 ? counted(named.length, "package") : named[0]}</span>
    </div>
  );
}

function UseRow({ use }: { use: ShownUse }): ReactNode {
  const Icon = loadsSibling(use) ? Link2 : Unlink2;
  const tone = !use.fits ? "warning" : loadsSibling(use) ? "accent" : undefined;
  return (
    <p className="row">
      <Icon className="catalog-icon" data-tone={tone} />
      <span className="grow lines">
        <Message text={use.summary} />
      </span>
    </p>
  );
}

/** Nothing if no root depends on another. */
export function Dependencies(): ReactNode {
  const { target } = useAddress();
  const { data } = useData("deps", {}, target);
  const action = useAction();
  if (!data || data.uses.length === 0) return null;
  const { roots, uses } = data;
  const arrows = arrowsOf(uses.filter(({ through }) => !through));
  const boxes = roots
    .filter(({ name }) => arrows.some(({ from, to }) => name === from || name === to))
    .map((root) => ({ id: root.name, content: <RootBox {...root} /> }));
  const rows = uses.map((use, index) => <UseRow key={index} use={use} />);
  return (
    <section className="overview-card dependencies panel" aria-label="Dependencies">
      <header className="row">
        <h2>Dependencies</h2>
        <span className="grow clip muted small">
          An arrow leads from a library to its user, and is dashed where that loads another copy.
        </span>
        {uses.some(({ copy }) => copy === "linked") && (
          <Button disabled={action.pending} onClick={() => void action.run("link", { remove: true }, target)}>
            Remove links
          </Button>
        )}
        {!uses.every(loadsSibling) && (
          <Button disabled={action.pending} onClick={() => void action.run("link", {}, target)}>
            Link
          </Button>
        )}
      </header>
      <Diagram label="Projects, each after those that it depends on" size={BOX} boxes={boxes} arrows={arrows} />
      <div className="dependency-uses">
        {rows.slice(0, SHOWN_USES)}
        {rows.length > SHOWN_USES && (
          <details>
            <summary className="muted small">{rows.length - SHOWN_USES} more</summary>
            {rows.slice(SHOWN_USES)}
          </details>
        )}
      </div>
    </section>
  );
}
