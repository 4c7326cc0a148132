import { type ReactNode, useState } from "react";
import { useAction } from "../daemon/actions";
import type { DataOf } from "../daemon/connection";
import { Checkbox, Dialog, Field, textOf } from "../ui/Dialog";
import { Message } from "../ui/Message";
import { Callout } from "../ui/Status";
import { lacksRemote, PushList } from "./PushDialog";

const WAYS_PAST = [
  { outcome: "uncommitted", flag: "committed_only", label: "Publish the commits alone" },
  { outcome: "refused", flag: "no_verify", label: "Skip the pre-push hooks" },
  { outcome: "rejected", flag: "force", label: "Replace the remote branch, unless it has moved since you last saw it" },
] as const;

export function PublishDialog({
  name,
  isNew,
  onClose,
}: {
  name: string;
  isNew: boolean;
  onClose: () => void;
}): ReactNode {
  const action = useAction();
  const [failed, setFailed] = useState<DataOf<"direction.pr">>();
  const [met, setMet] = useState<string[]>([]);
  const [asksRemote, setAsksRemote] = useState(false);

  async function publish(form: FormData): Promise<void> {
    const flags = Object.fromEntries(["draft", ...WAYS_PAST.map(({ flag }) => flag)].map((f) => [f, form.has(f)]));
    const [title, body, remote] = ["title", "body", "remote"].map((field) => textOf(form, field));
    const args = { name, title, body, remote, ...flags };
    const reply = await action.run("direction.pr", args, { inline: true, onNotice: () => {} });
    if (!reply) return;
    if (reply.exit_status === 0) return onClose();
    setFailed(reply.data);
    if (lacksRemote(reply.data.repositories)) setAsksRemote(true);
    setMet([...met, ...reply.data.repositories.map(({ outcome }) => outcome)]);
  }

  return (
    <Dialog
      title={isNew ? `Open pull requests for ${name}` : `Update the pull requests of ${name}`}
      onClose={onClose}
      action={action}
      submit={{ label: failed ? "Try again" : isNew ? "Push and open" : "Push and update", run: publish }}
    >
      <p className="muted">
        Each changed repository is pushed and gets one, which lists the others. What people wrote in them stays.
      </p>
      {isNew && (
        <>
          <Field label="Title">
            <input name="title" placeholder="From the commits" autoComplete="off" />
          </Field>
          <Field label="Description" help="Each repository's template follows it.">
            <textarea name="body" rows={4} placeholder="From the commits" />
          </Field>
          <Checkbox name="draft" label="As drafts" />
        </>
      )}
      {failed?.pull_requests.length === 0 && <PushList repositories={failed.repositories} from="direction.pr" />}
      {failed?.pull_requests.map(
        ({ name: project, error, hint = "" }) =>
          error && (
            <Callout key={project} tone="danger">
              <Message text={`${project} is pushed, but ${error}.\n${hint}`} />
            </Callout>
          ),
      )}
      {asksRemote && (
        <Field label="Remote">
          <input name="remote" autoComplete="off" />
        </Field>
      )}
      {WAYS_PAST.filter(({ outcome }) => met.includes(outcome)).map(({ flag, label }) => (
        <Checkbox key={flag} name={flag} label={label} />
      ))}
    </Dialog>
  );
}
