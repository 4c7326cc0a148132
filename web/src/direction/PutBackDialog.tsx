// Restoring a checkpoint or undoing a turn: what it would change, of which any file can be left out.
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { useAction } from "../daemon/actions";
import type { ArgumentsOf, DataOf, Target } from "../daemon/connection";
import type { ShownChange, ShownTurn } from "../daemon/operations";
import { FileName } from "../diff/FileName";
import { GitChanges } from "../diff/GitChanges";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Loading, Warning } from "../ui/Status";
import { toast } from "../ui/Toasts";
import { counted } from "../ui/words";

const LISTED_FILES = 300;
const FILES_WITHOUT_FILTER = 8;

type Plan = DataOf<"undo" | "checkpoint.restore">;

/** Without either, it is the latest turn that is undone. */
export interface PutBack {
  checkpoint?: string;
  turn?: number;
}

const turnOf = (plan?: Plan): ShownTurn | undefined => (plan && "turn" in plan ? plan.turn : undefined);

function amount(files: number, git: boolean): string {
  if (!git) return counted(files, "file");
  return files > 0 ? `${counted(files, "file")} and git's state` : "git's state";
}

function Choices({
  files,
  except,
  setExcept,
}: {
  files: ShownChange[];
  except: string[];
  setExcept: (labels: string[]) => void;
}): ReactNode {
  const [filter, setFilter] = useState("");
  const matching = files.filter(({ label }) => label.toLowerCase().includes(filter.toLowerCase()));
  return (
    <>
    {files.length > FILES_WITHOUT_FILTER && (
      <div className="row">
        <input className="grow" type="search" aria-label="Filter the files" placeholder="Filter" onChange={({ target }) => setFilter(target.value)} />
        <Button onClick={() => setExcept([])}>All</Button>
        <Button onClick={() => setExcept(files.map(({ label }) => label))}>None</Button>
      </div>
    )}
    <div className="put-back-files" role="group" aria-label="Files">
      {matching.slice(0, LISTED_FILES).map(({ root, path, label, status }) => (
        <label key={label} className="row">
          <input
            type="checkbox"
            aria-label={label}
            checked={!except.includes(label)}
            onChange={({ target }) =>
              setExcept(target.checked ? except.filter((other) => other !== label) : [...except, label])
            }
          />
          <FileName path={path} status={status} />
          <span className="muted small">{root}</span>
        </label>
      ))}
      {matching.length > LISTED_FILES && <p className="muted">and {counted(matching.length - LISTED_FILES, "more file")}</p>}
    </div>
    </>
  );
}

export function PutBackDialog({
  checkpoint,
  turn,
  target,
  onClose,
}: PutBack & { target: Target; onClose: () => void }): ReactNode {
  const action = useAction();
  const [preview, setPreview] = useState<{ plan: Plan; notices: string[]; conflicts: ShownChange[] }>();
  const [except, setExcept] = useState<string[]>([]);
  const [withGit, setWithGit] = useState(true);
  const undone = turnOf(preview?.plan);
  const verb = checkpoint ? "Restore" : undone?.kind === "undo" ? "Redo" : "Undo";
  const operation = checkpoint ? "checkpoint.restore" : "undo";

  const look = useEffectEvent(async (): Promise<void> => {
    const notices: string[] = [];
    const tryOut = async (args: ArgumentsOf<typeof operation>): Promise<Plan | undefined> => {
      notices.length = 0;
      const options = { ...target, inline: true, onNotice: (text: string) => notices.push(text) };
      return (await action.run(operation, { ...args, dry_run: true }, options))?.data;
    };
    const whole = await tryOut(checkpoint ? { id: checkpoint } : { turn });
    const conflicts = whole?.conflicts ?? [];
    const plan = conflicts.length > 0 ? await tryOut({ turn: turnOf(whole)?.id, except_changed: true }) : whole;
    if (plan) setPreview({ plan, notices, conflicts });
  });
  useEffect(() => void look(), []);

  async function putBack({ plan, conflicts }: NonNullable<typeof preview>): Promise<void> {
    const args = checkpoint ? { id: checkpoint } : { turn: turnOf(plan)?.id, except_changed: conflicts.length > 0 };
    const options = { ...target, inline: true, yes: true, onNotice: () => {} };
    const done = (await action.run(operation, { ...args, except, files_only: !withGit }, options))?.data;
    if (!done) return;
    if (done.conflicts.length > 0) {
      toast(
        `Nothing was undone, since ${done.conflicts.map(({ label }) => label).join(", ")} changed meanwhile.`,
        "danger",
      );
    } else {
      const skipped = done.skipped.map(({ label, cause }) => `\nLeft alone: ${label}: ${cause}.`).join("");
      const what = amount(done.files.length, done.git.length > 0);
      toast(`Put back ${what}.${skipped}`, skipped ? "warning" : "neutral");
    }
    onClose();
  }

  const { files = [], git = [] } = preview?.plan ?? {};
  const count = files.length - except.length;
  const movesGit = withGit && git.length > 0;
  const isEmpty = files.length + git.length === 0;
  const rest = undone && undone.remainder.length > 0 ? "the rest of " : "";
  return (
    <Dialog
      title={checkpoint ? `Restore ${checkpoint}` : undone ? `${verb} ${rest}“${undone.title}”` : verb}
      onClose={onClose}
      action={action}
      submit={
        preview && {
          label: isEmpty && undone ? "Pass over this turn" : `${verb} ${amount(count, movesGit)}`,
          disabled: isEmpty ? !undone : count === 0 && !movesGit,
          run: () => putBack(preview),
        }
      }
    >
      {!preview && action.pending && <Loading />}
      <Warning text={preview?.notices.map((notice) => notice.trim()).join("\n")} />
      {preview && isEmpty && <p>Nothing is left to put back.</p>}
      {!isEmpty && <p className="muted">It makes these changes. A checkpoint first saves everything as it is now.</p>}
      {files.length > 0 && <Choices files={files} except={except} setExcept={setExcept} />}
      {git.length > 0 && (
        <div className="put-back-files">
          <label className="row">
            <input type="checkbox" checked={withGit} onChange={({ target }) => setWithGit(target.checked)} />
            Commits, branches, the stash and the index
          </label>
          <GitChanges changes={git} />
        </div>
      )}
    </Dialog>
  );
}
