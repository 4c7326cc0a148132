// Restoring a checkpoint or undoing a turn: what it would change, of which any file can be left out.
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { useAction } from "../daemon/actions";
import type { Arguments, Target } from "../daemon/connection";
import { FileName } from "../diff/FileName";
import type { ReviewedFile } from "../diff/rows";
import { Dialog } from "../ui/Dialog";
import { Loading, Warning } from "../ui/Status";
import { toast } from "../ui/Toasts";
import { counted } from "../ui/words";
import type { Turn } from "./turns";

const LISTED_FILES = 300;

type Change = Pick<ReviewedFile, "root" | "path" | "label" | "status">;

interface Plan {
  files: Change[];
  conflicts: Change[];
  skipped: { label: string; cause: string }[];
  turn?: Turn;
}

/** Without either, it is the latest turn that is undone. */
export interface PutBack {
  checkpoint?: string;
  turn?: number;
}

function Choices({
  files,
  except,
  setExcept,
}: {
  files: Change[];
  except: string[];
  setExcept: (labels: string[]) => void;
}): ReactNode {
  return (
    <div className="put-back-files" role="group" aria-label="Files">
      {files.slice(0, LISTED_FILES).map(({ root, path, label, status }) => (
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
      {files.length > LISTED_FILES && <p className="muted">and {counted(files.length - LISTED_FILES, "more file")}</p>}
    </div>
  );
}

export function PutBackDialog({
  checkpoint,
  turn,
  target,
  onClose,
}: PutBack & { target: Target; onClose: () => void }): ReactNode {
  const action = useAction();
  const [preview, setPreview] = useState<{ plan: Plan; notices: string[]; conflicts: Change[] }>();
  const [except, setExcept] = useState<string[]>([]);
  const undone = preview?.plan.turn;
  const verb = checkpoint ? "Restore" : undone?.kind === "undo" ? "Redo" : "Undo";
  const operation = checkpoint ? "checkpoint.restore" : "undo";

  const look = useEffectEvent(async (): Promise<void> => {
    const notices: string[] = [];
    const tryOut = async (args: Arguments): Promise<Plan | undefined> => {
      notices.length = 0;
      const options = { ...target, inline: true, onNotice: (text: string) => notices.push(text) };
      return (await action.run<Plan>(operation, { ...args, dry_run: true }, options))?.data;
    };
    const whole = await tryOut(checkpoint ? { id: checkpoint } : { turn });
    const conflicts = whole?.conflicts ?? [];
    const plan = conflicts.length > 0 ? await tryOut({ turn: whole?.turn?.id, except_changed: true }) : whole;
    if (plan) setPreview({ plan, notices, conflicts });
  });
  useEffect(() => void look(), []);

  async function putBack({ plan, conflicts }: NonNullable<typeof preview>): Promise<void> {
    const args = checkpoint ? { id: checkpoint } : { turn: plan.turn?.id, except_changed: conflicts.length > 0 };
    const options = { ...target, inline: true, yes: true, onNotice: () => {} };
    const done = (await action.run<Plan>(operation, { ...args, except }, options))?.data;
    if (!done) return;
    if (done.conflicts.length > 0) {
      toast(
        `Nothing was undone, since ${done.conflicts.map(({ label }) => label).join(", ")} changed meanwhile.`,
        "danger",
      );
    } else {
      const skipped = done.skipped.map(({ label, cause }) => `\nLeft alone: ${label}: ${cause}.`).join("");
      toast(`Put back ${counted(done.files.length, "file")}.${skipped}`, skipped ? "warning" : "neutral");
    }
    onClose();
  }

  const count = (preview?.plan.files.length ?? 0) - except.length;
  return (
    <Dialog
      title={checkpoint ? `Restore ${checkpoint}` : undone ? `${verb} ${undone.remainder.length > 0 ? "the rest of " : ""}“${undone.title}”` : verb}
      onClose={onClose}
      action={action}
      submit={
        preview && { label: `${verb} ${counted(count, "file")}`, disabled: count === 0, run: () => putBack(preview) }
      }
    >
      {!preview && action.pending && <Loading />}
      <Warning text={preview?.notices.map((notice) => notice.trim()).join("\n")} />
      {preview?.plan.files.length === 0 && <p>No file is left to put back.</p>}
      {preview && preview.plan.files.length > 0 && (
        <>
          <p className="muted">It makes these changes. A checkpoint first saves the files as they are now.</p>
          <Choices files={preview.plan.files} except={except} setExcept={setExcept} />
        </>
      )}
    </Dialog>
  );
}
