import {
  Bookmark,
  CircleDot,
  FileDiff,
  GitMerge,
  History,
  MessageSquare,
  Plus,
  Terminal,
  TriangleAlert,
  Undo2,
  type LucideIcon,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import type { ListedCheckpoint } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { paths } from "../paths";
import { Button } from "../ui/Button";
import { Dialog, Field, textOf } from "../ui/Dialog";
import { Menu } from "../ui/Menu";
import { Badge, Empty, Loaded } from "../ui/Status";
import { Section, Time } from "../ui/View";
import { counted } from "../ui/words";
import { DirectionView } from "./DirectionView";
import { type PutBack, PutBackDialog } from "./PutBackDialog";
import { useDirectionName } from "./shown";
import { TurnBadges } from "./TurnBadges";
import { canUndo, undoLabel } from "./turns";

const PAGE = 100;
const TURN_ICONS: Record<string, LucideIcon> = {
  chat: MessageSquare,
  merge: GitMerge,
  sync: GitMerge,
  undo: Undo2,
  restore: History,
};

function CreateDialog({ direction, onClose }: { direction: string; onClose: () => void }): ReactNode {
  const action = useAction();
  async function create(form: FormData): Promise<void> {
    if (await action.run("checkpoint.create", { message: textOf(form, "message") }, { direction, inline: true }))
      onClose();
  }
  return (
    <Dialog title="New checkpoint" onClose={onClose} action={action} submit={{ label: "Save", run: create }}>
      <Field label="Message" help="It holds the files and git's state of every writable root.">
        <input name="message" placeholder="What to remember it by" />
      </Field>
    </Dialog>
  );
}

function Entry({
  checkpoint,
  direction,
  putBack,
}: {
  checkpoint: ListedCheckpoint;
  direction: string;
  putBack: (what: PutBack) => void;
}): ReactNode {
  const [, navigate] = useLocation();
  const { id, reason, label, turn, notices, session } = checkpoint;
  const Icon = turn ? (TURN_ICONS[turn.kind] ?? Terminal) : reason === "manual" ? Bookmark : CircleDot;
  const changed = Object.entries(turn?.changed ?? {});
  const sinceThen = paths.checkpointDiff(direction, id);
  return (
    <li aria-label={id} data-minor={!turn && reason !== "manual" ? "" : undefined}>
      <Icon />
      <Link
        className="clip"
        href={turn && changed.length > 0 ? paths.turnChanges(direction, turn.before, id, turn.id) : sinceThen}
      >
        {!turn && reason.startsWith("before") && "Before: "}
        {reason === "meanwhile" && "During: "}
        {reason.endsWith("undo") && "Undo of "}
        {reason.endsWith("restore") && "Going back "}
        {label.split("\n")[0] || "Checkpoint"}
      </Link>
      {changed.map(([root, count]) => (
        <Badge key={root} tone="info" title={`${counted(count, "file")} in ${root}`}>{`${root} ${count}`}</Badge>
      ))}
      {turn?.changed_git.map((root) => (
        <Badge key={root} tone="info" title={`Commits, branches or the index of ${root}`}>{`${root} git`}</Badge>
      ))}
      {turn && <TurnBadges turn={turn} />}
      {notices.length > 0 && (
        <Badge tone="warning" title={notices.join("\n")}>
          <TriangleAlert />
          Incomplete
        </Badge>
      )}
      <span className="grow" />
      <code className="muted">{id}</code>
      <Time value={checkpoint.created_at} />
      <Button look="quiet" onClick={() => putBack({ checkpoint: id })}>
        Restore
      </Button>
      <Menu
        label={`Actions for ${id}`}
        items={[
          { label: "Changes since then", icon: FileDiff, run: () => navigate(sinceThen) },
          turn !== null &&
            canUndo(turn) && { label: `${undoLabel(turn)}…`, icon: Undo2, run: () => putBack({ turn: turn.id }) },
          turn?.kind === "chat" && {
            label: "Open the session",
            icon: MessageSquare,
            run: () => navigate(paths.session(session)),
          },
        ]}
      />
    </li>
  );
}

function Timeline({ direction }: { direction: string }): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  const [creating, setCreating] = useState(false);
  const [putBack, setPutBack] = useState<PutBack>();
  const list = useData("checkpoint.list", { limit }, { direction, keepPrevious: true });
  const create = (
    <Button icon={Plus} onClick={() => setCreating(true)}>
      New checkpoint
    </Button>
  );
  return (
    <>
      <Loaded query={list}>
        {({ checkpoints, total }) =>
          total === 0 ? (
            <Empty
              icon={History}
              title="No checkpoints yet"
              text="Banyan saves the files around each turn, so that it can be undone."
            >
              {create}
            </Empty>
          ) : (
            <Section
              title={counted(total, "checkpoint")}
              actions={
                <>
                  <Button icon={Undo2} onClick={() => setPutBack({})}>
                    Undo latest turn
                  </Button>
                  {create}
                </>
              }
            >
              <ol className="timeline" aria-label="Checkpoints">
                {checkpoints.map((checkpoint) => (
                  <Entry key={checkpoint.id} checkpoint={checkpoint} direction={direction} putBack={setPutBack} />
                ))}
              </ol>
              {total > checkpoints.length && <Button onClick={() => setLimit(limit + PAGE)}>Show older ones</Button>}
            </Section>
          )
        }
      </Loaded>
      {creating && <CreateDialog direction={direction} onClose={() => setCreating(false)} />}
      {putBack && <PutBackDialog {...putBack} target={{ direction }} onClose={() => setPutBack(undefined)} />}
    </>
  );
}

export function Checkpoints(): ReactNode {
  const name = useDirectionName();
  return (
    <DirectionView>
      <Timeline direction={name} />
    </DirectionView>
  );
}
