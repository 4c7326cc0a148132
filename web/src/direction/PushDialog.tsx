import { type ReactNode, useState } from "react";
import { useAction } from "../daemon/actions";
import type { OperationName } from "../daemon/connection";
import type { ShownPush } from "../daemon/operations";
import { Button } from "../ui/Button";
import { Dialog, Field } from "../ui/Dialog";
import { confirm } from "../ui/Questions";
import { Message } from "../ui/Message";
import { Badge, Loading, type Tone, Warning } from "../ui/Status";
import { useTrial } from "./useTrial";

const TONES: Record<string, Tone> = {
  ready: "info",
  pushed: "accent",
  forced: "accent",
  rejected: "danger",
  failed: "danger",
  refused: "danger",
  uncommitted: "warning",
};

export function PushList({ repositories, from }: { repositories: ShownPush[]; from: OperationName }): ReactNode {
  return (
    <ul className="direction-list panel">
      {repositories.map(({ name, branch, remote, urls, outcome, detail }) => (
        <li key={name}>
          <div className="row">
            <h3>{name}</h3>
            <code className="grow clip muted">{branch}</code>
            <Badge tone={TONES[outcome]}>{outcome}</Badge>
          </div>
          {urls.length > 0 && <p className="muted small lines">{`to ${remote}, ${urls.join(", ")}`}</p>}
          {detail && (
            <p className="small lines">
              <Message text={detail} from={from} />
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

export const lacksRemote = (repositories: ShownPush[] = []): boolean =>
  repositories.some(({ outcome, detail }) => outcome === "failed" && detail.includes("--remote"));

export function PushDialog({ name, onClose }: { name: string; onClose: () => void }): ReactNode {
  const action = useAction();
  const [remote, setRemote] = useState<string>();
  const [checked, setChecked] = useState<string>();
  const [trial, push] = useTrial(action, "direction.push", { name, remote: remote?.trim() || undefined });
  // Nothing is pushed to a remote before the list has shown its address.
  const listed = remote === checked ? trial?.data.repositories : [];
  const some = (wanted: string): boolean => listed?.some(({ outcome }) => outcome === wanted) ?? false;
  const [flags, setFlags] = useState({});

  async function check(): Promise<void> {
    setFlags({});
    if (await push({ dry_run: true })) setChecked(remote);
  }
  const pushing = some("ready") ? { label: "Push", disabled: trial?.failed, run: () => push({}) } : undefined;

  /** Each way past a refusal stays in force for the next. */
  function pushWith(more: { force?: boolean; no_verify?: boolean; committed_only?: boolean }): Promise<unknown> {
    setFlags({ ...flags, ...more });
    return push({ ...flags, ...more });
  }

  async function force(): Promise<void> {
    const details = "That replaces each remote branch, unless it has moved since you last fetched or pushed it.";
    if (await confirm(`Force the push of ${name}?`, details, "Force push")) await pushWith({ force: true });
  }

  return (
    <Dialog
      title={`Push ${name}`}
      onClose={onClose}
      action={action}
      buttons={
        <>
          {some("uncommitted") && (
            <Button busy={action.pending} onClick={() => void pushWith({ committed_only: true })}>
              Push only the commits
            </Button>
          )}
          {some("refused") && (
            <Button look="danger" busy={action.pending} onClick={() => void pushWith({ no_verify: true })}>
              Push without hooks
            </Button>
          )}
          {some("rejected") && (
            <Button look="danger" busy={action.pending} onClick={() => void force()}>
              Force…
            </Button>
          )}
        </>
      }
      submit={remote === checked ? pushing : { label: "Check the remote", run: check }}
    >
      {!trial && action.pending && <Loading />}
      {trial && <PushList repositories={trial.data.repositories} from="direction.push" />}
      {(remote !== undefined || lacksRemote(listed)) && (
        <Field label="Remote">
          <input value={remote ?? ""} onChange={({ target }) => setRemote(target.value)} autoComplete="off" />
        </Field>
      )}
      <Warning text={trial?.notices} from="direction.push" />
    </Dialog>
  );
}
