import { Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../daemon/actions";
import type { ShownComment } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { paths } from "../paths";
import { Button, IconButton } from "../ui/Button";
import { Dialog, Field, textOf } from "../ui/Dialog";
import { Badge, Failure } from "../ui/Status";
import { toast } from "../ui/Toasts";
import { counted } from "../ui/words";
import type { CommentDraft, WorkReview } from "./work";

export function CommentCard({
  name,
  comment,
  placed,
  edit,
}: {
  name: string;
  comment: ShownComment;
  /** It stands under its line. */
  placed?: boolean;
  edit?: () => void;
}): ReactNode {
  const { run, pending } = useAction();
  const { id, path, line, changed, sent, quote, text } = comment;
  return (
    <article className="diff-comment stack" aria-label={`Comment on ${path}:${line}`}>
      <header className="row">
        <span className="clip muted small">{placed ? `Line ${line}` : `${path}:${line}`}</span>
        <Badge tone={sent ? "neutral" : "info"}>{sent ? "sent" : "not sent yet"}</Badge>
        {changed && <Badge tone="accent">the line has changed</Badge>}
        <span className="grow" />
        {edit && <IconButton label="Edit the comment" icon={Pencil} onClick={edit} />}
        <IconButton
          label="Delete the comment"
          icon={Trash2}
          disabled={pending}
          onClick={() => void run("review.uncomment", { name, id })}
        />
      </header>
      {(changed || !placed) && quote.trim() && <code className="clip muted">{quote}</code>}
      <p className="lines">{text}</p>
    </article>
  );
}

export function CommentEditor({ work, draft }: { work: WorkReview; draft: CommentDraft }): ReactNode {
  const { run, pending, error } = useAction();
  async function save(): Promise<void> {
    if (!pending && (await run("review.comment", { name: work.name, ...draft }, { inline: true }))) work.setDraft();
  }
  return (
    <div className="diff-comment stack">
      <textarea
        autoFocus
        rows={3}
        aria-label="Comment"
        placeholder="What should change here? Ctrl+Enter saves it."
        value={draft.text}
        onChange={({ target }) => work.setDraft({ ...draft, text: target.value })}
        onKeyDown={({ key, ctrlKey }) => {
          if (key === "Enter" && ctrlKey) void save();
          if (key === "Escape" && !draft.text) work.setDraft();
        }}
      />
      <Failure error={error} />
      <footer className="row">
        <span className="grow" />
        <Button onClick={() => work.setDraft()}>Cancel</Button>
        <Button look="primary" busy={pending} disabled={!draft.text.trim()} onClick={() => void save()}>
          Save
        </Button>
      </footer>
    </div>
  );
}

export function SendReviewDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const action = useAction();
  const { comments = [] } = useData("review.comments", { name }).data ?? {};
  const unsent = comments.filter(({ sent }) => !sent).length;

  async function send(form: FormData): Promise<void> {
    const reply = await action.run("review.send", { name, remark: textOf(form, "remark") }, { inline: true });
    if (!reply) return;
    onClose();
    const link = { label: "Open the chat", href: paths.session(reply.data.session) };
    toast(reply.data.queued ? "Queued for the agent." : "Sent to the agent.", "neutral", link);
  }

  return (
    <Dialog
      wide
      title={`Comments on ${name}`}
      onClose={onClose}
      action={action}
      submit={unsent > 0 ? { label: `Send ${counted(unsent, "comment")} to the agent`, run: send } : undefined}
    >
      {unsent > 0 && (
        <Field label="On the whole" help="They go as one message to the latest chat here, or to a new one.">
          <textarea name="remark" rows={2} />
        </Field>
      )}
      {comments.map((comment) => (
        <CommentCard key={comment.id} name={name} comment={comment} />
      ))}
    </Dialog>
  );
}
