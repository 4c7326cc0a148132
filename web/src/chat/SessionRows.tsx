import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { sessionTitle, useSessions } from "../daemon/listings";
import type { ListedSession } from "../daemon/operations";
import { AttentionBadge } from "../inbox/AttentionBadge";
import { paths } from "../paths";
import { Button, IconButton } from "../ui/Button";
import { openDialog } from "../ui/Dialogs";
import { Badge, Loaded } from "../ui/Status";
import { Time } from "../ui/View";
import { RenameDialog } from "./RenameDialog";

const SESSIONS_A_PAGE = 50;

function SessionRow({ session, withDirection }: { session: ListedSession; withDirection: boolean }): ReactNode {
  const { id, role, direction, state, attention, agent, used_at } = session;
  return (
    <li className="chat-listed">
      <Link href={paths.session(id)} className="row grow">
        <span className="clip">{sessionTitle(session)}</span>
        {role && <Badge>{role}</Badge>}
        {withDirection && direction && <Badge tone="info">{direction}</Badge>}
        <span className="grow" />
        <AttentionBadge attention={attention} />
        {state === "stale" && <Badge tone="warning">stale</Badge>}
        {state === "running" && attention === "idle" && <Badge tone="accent">running</Badge>}
        <span className="muted small">{agent}</span>
        <Time value={used_at} />
      </Link>
      <IconButton label="Rename" icon={Pencil} onClick={() => openDialog(RenameDialog, { session })} />
    </li>
  );
}

interface SessionRowsProps {
  /** Without it, those of the whole workspace. */
  direction?: string;
  /** The id of a removed direction, in place of that. */
  removed?: string;
  search?: string;
  /** Shown if there are none. */
  empty: ReactNode;
}

/** The last used first. */
export function SessionRows({ direction, removed, search, empty }: SessionRowsProps): ReactNode {
  const [limit, setLimit] = useState(SESSIONS_A_PAGE);
  return (
    <Loaded query={useSessions({ limit, search, removed }, { direction, keepPrevious: true })}>
      {({ sessions, total }) =>
        sessions.length === 0 ? (
          empty
        ) : (
          <>
            <ul className="panel rows">
              {sessions.map((session) => (
                <SessionRow key={session.id} session={session} withDirection={!direction && !removed} />
              ))}
            </ul>
            {total > limit && <Button onClick={() => setLimit(limit + SESSIONS_A_PAGE)}>Show older ones</Button>}
          </>
        )
      }
    </Loaded>
  );
}
