import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/Button";
import { Checkbox, Field, textOf } from "../ui/Dialog";
import type { MergeChoices } from "./MergeRun";

/** The ways on from a sync that a hook has refused. */
export function SyncAgain({ sync }: { sync: (args: MergeChoices) => void }): ReactNode {
  return (
    <form
      className="merge-form stack"
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        sync({ message: textOf(form, "message"), no_verify: !form.has("verify") });
      }}
    >
      <Field label="Commit message">
        <input name="message" placeholder="Optional, for the commits that Banyan makes" />
      </Field>
      <div className="row">
        <Checkbox name="verify" label="Run the hooks" defaultChecked />
        <span className="grow" />
        <Button type="submit" icon={RefreshCw}>
          Sync again
        </Button>
      </div>
    </form>
  );
}
