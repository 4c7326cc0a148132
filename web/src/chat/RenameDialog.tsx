import type { ReactNode } from "react";
import { useAction } from "../daemon/actions";
import { Dialog, Field, textOf } from "../ui/Dialog";

interface RenameProps {
  session: { id: string; title: string | null };
  onClose: () => void;
}

export function RenameDialog({ session: { id, title }, onClose }: RenameProps): ReactNode {
  const action = useAction();
  async function rename(form: FormData): Promise<void> {
    const args = { title: textOf(form, "title") ?? "" };
    if (await action.run("session.rename", args, { session: id, inline: true })) onClose();
  }
  return (
    <Dialog title="Rename this chat" onClose={onClose} action={action} submit={{ label: "Rename", run: rename }}>
      <Field label="Title" help="Leave it empty for the start of the first prompt.">
        <input name="title" defaultValue={title ?? ""} maxLength={120} onFocus={({ target }) => target.select()} />
      </Field>
    </Dialog>
  );
}
