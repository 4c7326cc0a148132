// A session without a transcript: a `banyan run`, an MCP connection, or a chat that has had no prompt.
import { MessageSquare, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import type { ShownTurn } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { Empty, Loaded } from "../ui/Status";
import { Time } from "../ui/View";
import { counted } from "../ui/words";
import { TurnActions } from "./ChangedFiles";
import { useSession } from "./session";

function TurnLine({ turn }: { turn: ShownTurn }): ReactNode {
  const changed = Object.entries(turn.changed).map(([root, count]) => `${counted(count, "file")} in ${root}`);
  changed.push(...turn.changed_git.map((root) => `git in ${root}`));
  return (
    <li>
      <span className="clip mono">{turn.title}</span>
      <Time value={turn.started_at} />
      <span className="grow" />
      <span className="muted small clip">{changed.join(", ") || "No changes"}</span>
      {changed.length > 0 && <TurnActions turn={turn} />}
    </li>
  );
}

export function TurnList({ takesPrompts }: { takesPrompts: boolean }): ReactNode {
  const query = useData("checkpoint.list", {}, { session: useSession().id });
  return (
    <Loaded query={query}>
      {({ checkpoints }) => {
        const turns = checkpoints.flatMap(({ turn }) => turn ?? []).filter(({ kind }) => kind !== "undo");
        if (turns.length === 0 && takesPrompts) return <Empty icon={MessageSquare} title="Nothing has been said yet" />;
        if (turns.length === 0) {
          return (
            <Empty
              icon={SquareTerminal}
              title="No changes yet"
              text="Another program works in this session, so it has no transcript. What it changes is listed here, and can be undone."
            />
          );
        }
        return (
          <div className="chat-turns">
            <div className="chat-column">
              <ul className="panel rows" aria-label="Turns">
                {turns.map((turn) => (
                  <TurnLine key={turn.id} turn={turn} />
                ))}
              </ul>
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
