// What the user has let into the workspace's sandboxes, or hidden from them.
import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "../daemon/actions";
import { inDirection } from "../daemon/listings";
import { useData } from "../daemon/queries";
import { Button, IconButton } from "../ui/Button";
import { Checkbox, Dialog, Field, textOf } from "../ui/Dialog";
import { openDialog } from "../ui/Dialogs";
import { confirm } from "../ui/Questions";
import { Badge, Failure } from "../ui/Status";
import { Section } from "../ui/View";

const KINDS = {
  host: { label: "Reach a host", field: "Host", example: "example.com or localhost:5432" },
  read: { label: "Read a path", field: "Path", example: "~/.config/tool" },
  write: { label: "Write a path", field: "Path", example: "~/.cache/tool" },
  socket: { label: "Connect to a socket", field: "Path", example: "/run/postgresql" },
  variable: { label: "See a variable", field: "Name", example: "NPM_TOKEN" },
  hide: { label: "Not see some files", field: "Pattern", example: "*.pem" },
};
type Kind = keyof typeof KINDS;

function GrantDialog({ onClose }: { onClose: () => void }): ReactNode {
  const action = useAction();
  const [kind, setKind] = useState<Kind>("host");

  function grant(value: string, global: boolean): Promise<unknown> {
    const options = { inline: true, ...(global ? { workspace: "" } : {}) };
    if (kind === "host") return action.run("network.allow", { host: value, global }, options);
    if (kind === "variable") return action.run("grant.variable", { name: [value], global }, options);
    if (kind === "hide") return action.run("grant.hide", { pattern: [value], global }, options);
    return action.run(`grant.${kind}`, { path: [value], global }, options);
  }

  async function run(form: FormData): Promise<void> {
    if (await grant(textOf(form, "value") ?? "", form.has("global"))) onClose();
  }

  return (
    <Dialog title="Add a grant" onClose={onClose} action={action} submit={{ label: "Add", run }}>
      <div className="fields">
        <Field label="Sessions may">
          <select value={kind} onChange={({ target }) => setKind(target.value as Kind)}>
            {Object.entries(KINDS).map(([name, { label }]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
        </Field>
        <Field label={KINDS[kind].field}>
          <input name="value" required autoComplete="off" placeholder={KINDS[kind].example} />
        </Field>
      </div>
      <Checkbox name="global" label="In every workspace" />
    </Dialog>
  );
}

interface Grant {
  kind: string;
  value: string;
  global: boolean;
  agent?: string | null;
}

function GrantRow({ kind, value, global, agent }: Grant): ReactNode {
  const { run } = useAction();
  const options = global ? { workspace: "" } : {};
  async function remove(): Promise<void> {
    if (kind === "hide" && !(await confirm(`Stop hiding ${value}?`, "Agents can then read those files.", "Remove"))) return;
    if (kind === "host") await run("network.remove", { host: value, global }, options);
    else await run("grant.remove", { value, global }, options);
  }
  return (
    <li>
      <Badge>{kind}</Badge>
      <code className="grow clip">{value}</code>
      <span className="muted small">
        {agent && `for ${agent}`} {global && "in every workspace"}
      </span>
      <IconButton label={`Remove ${value}`} icon={Trash2} onClick={() => void remove()} />
    </li>
  );
}

export function Grants(): ReactNode {
  const grants = useData("grant.list");
  const hosts = useData("network.list", {}, inDirection()).data?.hosts ?? [];
  const rows = [
    ...hosts.flatMap(({ host, granted }) => (granted ? { kind: "host", value: host, global: granted === "global" } : [])),
    ...(grants.data ?? []).map(({ workspace, ...grant }) => ({ ...grant, global: workspace === null })),
  ];
  const add = (
    <Button look="quiet" icon={Plus} onClick={() => openDialog(GrantDialog, {})}>
      Add a grant
    </Button>
  );
  return (
    <Section title="Grants" actions={add}>
      <Failure error={grants.error} />
      {rows.length === 0 ? (
        <p className="muted">Sandboxes get only the roots, your tools and the hosts that the projects need.</p>
      ) : (
        <ul className="panel rows">
          {rows.map((row) => (
            <GrantRow key={JSON.stringify(row)} {...row} />
          ))}
        </ul>
      )}
    </Section>
  );
}
