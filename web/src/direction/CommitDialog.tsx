import { Sparkles } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "../daemon/actions";
import { useData } from "../daemon/queries";
import { Button } from "../ui/Button";
import { Checkbox, Dialog, Field } from "../ui/Dialog";
import { counted } from "../ui/words";

export function CommitDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const action = useAction();
  const [message, setMessage] = useState("");
  const { projects = [] } = useData("direction.show", { name }).data ?? {};
  const changed = projects.filter(({ uncommitted }) => uncommitted?.length);
  const options = { direction: name, inline: true };

  async function draft(): Promise<void> {
    const reply = await action.run("review.draft_message", {}, options);
    if (reply) setMessage(reply.data.message);
  }

  async function commit(form: FormData): Promise<void> {
    const args = { message, no_verify: form.has("no_verify") };
    if (await action.run("commit", args, { ...options, announce: true })) onClose();
  }

  return (
    <Dialog
      title={`Commit in ${name}`}
      onClose={onClose}
      action={action}
      buttons={
        <Button icon={Sparkles} disabled={action.pending || message.trim() !== ""} onClick={() => void draft()}>
          Let the agent draft it
        </Button>
      }
      submit={{ label: "Commit", run: commit, disabled: message.trim() === "" }}
    >
      <p className="muted">
        {changed.map((each) => `${counted(each.uncommitted!.length, "file")} in ${each.name}`).join(", ")}
        {changed.length > 1 && ": in all of these, or in none."}
      </p>
      <Field label="Message">
        <textarea rows={6} value={message} onChange={({ target }) => setMessage(target.value)} />
      </Field>
      {action.error && <Checkbox name="no_verify" label="Skip the hooks" />}
    </Dialog>
  );
}
