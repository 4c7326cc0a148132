// Going back to before a prompt: in the conversation, and in the files of all repositories.
import { type ReactNode, useState } from "react";
import { useAction } from "../daemon/actions";
import type { Rewound } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { FileName } from "../diff/FileName";
import { Checkbox, Dialog, Field } from "../ui/Dialog";
import { Failure, Loading, Warning } from "../ui/Status";
import { toast } from "../ui/Toasts";
import { counted } from "../ui/words";
import { takeIntoDraft } from "./draft";

const LISTED_FILES = 300;

function Changes({ plan: { files, git, notices } }: { plan: Rewound }): ReactNode {
  return (
    <>
      <Warning text={notices.join("\n")} />
      {files.length + git.length === 0 && <p className="muted">No file needs to be put back.</p>}
      {files.length > 0 && (
        <div className="put-back-files" role="group" aria-label="Files">
          {files.slice(0, LISTED_FILES).map(({ root, path, label, status }) => (
            <div key={label} className="row">
              <FileName path={path} status={status} />
              <span className="muted small">{root}</span>
            </div>
          ))}
          {files.length > LISTED_FILES && (
            <p className="muted">and {counted(files.length - LISTED_FILES, "more file")}</p>
          )}
        </div>
      )}
      {git.length > 0 && <pre className="chat-output">{git.join("\n")}</pre>}
    </>
  );
}

interface RewindProps {
  session: string;
  /** Without it, the last prompt is offered first. */
  seq?: number;
  onClose: () => void;
}

export function RewindDialog({ session, seq: given, onClose }: RewindProps): ReactNode {
  const action = useAction();
  const prompts = useData("chat.prompts", {}, { session, fixed: true }).data?.prompts;
  const [chosen, setChosen] = useState(given);
  const [withFiles, setWithFiles] = useState(true);
  const seq = chosen ?? prompts?.at(-1)?.seq ?? 0;
  const options = { session, fixed: true, enabled: seq > 0 };
  const whole = useData("chat.rewind", { seq, dry_run: true }, options);
  const conflicts = whole.data?.conflicts ?? [];
  const except_changed = conflicts.length > 0;
  const partial = useData("chat.rewind", { seq, dry_run: true, except_changed }, options);
  const plan = except_changed ? partial : whole;

  async function rewind(): Promise<void> {
    const args = { seq, keep_files: !withFiles, except_changed };
    const done = (await action.run("chat.rewind", args, { session, inline: true, yes: true, onNotice: () => {} }))?.data;
    if (!done) return;
    onClose();
    if (!done.rewound) {
      const changed = done.conflicts.map(({ label }) => `${label} changed meanwhile.`);
      return toast(["The chat did not go back.", ...changed, ...done.notices].join("\n"), "danger");
    }
    takeIntoDraft(session, done);
    if (done.notices.length > 0) toast(done.notices.join("\n"), "warning");
  }

  return (
    <Dialog
      title="Rewind"
      onClose={onClose}
      action={action}
      submit={{ label: "Rewind", disabled: seq === 0 || (withFiles && !plan.data), run: rewind }}
    >
      <Field
        label="Go back to before"
        help="The agent forgets this prompt and all after it, which stay readable here. You get the prompt back to edit."
      >
        <select value={seq} onChange={({ target }) => setChosen(Number(target.value))}>
          {prompts?.toReversed().map((prompt) => (
            <option key={prompt.seq} value={prompt.seq}>
              {prompt.text?.slice(0, 70)}
            </option>
          ))}
        </select>
      </Field>
      <Checkbox
        label="Put back the files and git's state too"
        checked={withFiles}
        onChange={({ target }) => setWithFiles(target.checked)}
      />
      {withFiles && (
        <>
          <Failure error={plan.error} />
          {plan.isLoading && <Loading />}
          {except_changed && (
            <Warning text={`Changed since, and left as they are: ${conflicts.map(({ label }) => label).join(", ")}`} />
          )}
          {plan.data && <Changes plan={plan.data} />}
        </>
      )}
    </Dialog>
  );
}
