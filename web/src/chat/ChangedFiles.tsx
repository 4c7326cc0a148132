import "./changes.css";
import { FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { inDirection } from "../daemon/listings";
import type { ShownChange, ShownTurn, TurnChanges } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { GitChanges } from "../diff/GitChanges";
import { TurnBadges } from "../direction/TurnBadges";
import { UndoButtons } from "../direction/UndoButtons";
import { paths } from "../paths";
import { LinkButton } from "../ui/Button";
import { Badge } from "../ui/Status";
import { counted } from "../ui/words";
import { useSession } from "./session";

const FILES_A_ROOT = 8;

export function TurnActions({ turn }: { turn: ShownTurn }): ReactNode {
  const session = useSession();
  // A fork shows its parent's turns, which only their place can name.
  const target = turn.session === session.id ? { session: session.id } : inDirection(session.direction);
  return (
    <>
      <TurnBadges turn={turn} />
      <LinkButton look="quiet" icon={FileDiff} href={paths.turnDiff(turn.session, turn.id)}>
        Review
      </LinkButton>
      {!session.stale && <UndoButtons turn={turn} target={target} look="quiet" />}
    </>
  );
}

function FileLine({ file: { path, label, status, covered } }: { file: ShownChange }): ReactNode {
  const session = useSession();
  return (
    <li className="row">
      <span className="small">{status}</span>
      {status === "deleted" ? (
        <span className="clip mono muted">{path}</span>
      ) : (
        <Link className="clip mono" href={paths.file({ path: label, session: session.id })}>
          {path}
        </Link>
      )}
      {!covered && <Badge tone="warning">Cannot be undone</Badge>}
    </li>
  );
}

function ChangeCard({ changes }: { changes: TurnChanges }): ReactNode {
  const turn = useData("turn.show", { id: changes.turn }).data?.turn;
  const title = changes.count > 0 ? `Changed ${counted(changes.count, "file")}` : "Changed in git";
  return (
    <section className="chat-changes panel" role="group" aria-label={title}>
      <header className="row">
        <strong className="grow">{title}</strong>
        {turn && <TurnActions turn={turn} />}
        {turn === null && <span className="muted small">Its checkpoints are no longer kept</span>}
      </header>
      {changes.roots.map(({ root, count, files }) => (
        <div key={root} className="chat-root">
          <span className="clip" title={root}>
            {root}
          </span>
          <ul className="grow" aria-label={root}>
            {files.slice(0, FILES_A_ROOT).map((file) => (
              <FileLine key={file.path} file={file} />
            ))}
            {count > FILES_A_ROOT && <li className="muted small">and {counted(count - FILES_A_ROOT, "more file")}</li>}
          </ul>
        </div>
      ))}
      <GitChanges changes={changes.git} />
    </section>
  );
}

export function ChangedFiles({ changes }: { changes: TurnChanges }): ReactNode {
  return changes.count + changes.git.length > 0 && <ChangeCard changes={changes} />;
}
