import { FolderTree, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/Button";
import { Popover } from "../ui/Menu";
import { Message } from "../ui/Message";
import { Badge, Callout } from "../ui/Status";
import { Time } from "../ui/View";
import { counted } from "../ui/words";
import { useSession } from "./session";

export function ScopePopover(): ReactNode {
  const { id, roots, boundary, sandboxed, created_at, differences, stale, withheld } = useSession();
  const trigger = (
    <Button
      look="quiet"
      icon={stale || differences.length > 0 ? TriangleAlert : FolderTree}
      aria-label={`Scope: ${counted(roots.length, "root")}`}
    >
      {counted(roots.length, "root")}
    </Button>
  );
  return (
    <Popover label="Scope" trigger={trigger}>
      <div className="chat-scope stack">
        <div className="row">
          <strong className="grow">Scope of {id}</strong>
          <span className="muted small">frozen</span>
          <Time value={created_at} />
        </div>
        <ul className="stack">
          {roots.map(({ name, path, kind, access, primary, active }) => (
            <li key={name}>
              <div className="row">
                <span className="clip">{name}</span>
                {primary && <Badge tone="accent">primary</Badge>}
                {active && !primary && <Badge tone="info">active</Badge>}
                {kind !== "project" && <Badge>{kind}</Badge>}
                <span className="grow" />
                <span className="muted small">{access}</span>
              </div>
              <div className="mono muted lines">{path}</div>
            </li>
          ))}
        </ul>
        {withheld.length > 0 && (
          <section className="stack" aria-label="Withheld variables">
            <strong>Withheld from its commands</strong>
            <div className="mono lines">{withheld.join(", ")}</div>
            <div className="muted small">
              <Message text="To let one through, run `banyan grant variable NAME`." />
            </div>
          </section>
        )}
        {boundary && <Callout tone="warning">{`Banyan's tools reach all of ${boundary}.`}</Callout>}
        {!sandboxed && <Callout tone="warning">This session runs without the sandbox.</Callout>}
      </div>
    </Popover>
  );
}
