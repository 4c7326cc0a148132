import { Bot, Download, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "../daemon/actions";
import { useAgents } from "../daemon/listings";
import type { ShownAgent } from "../daemon/operations";
import { Button, IconButton } from "../ui/Button";
import { Dialog, Field, textOf } from "../ui/Dialog";
import { confirm } from "../ui/Questions";
import { Badge, Loaded } from "../ui/Status";
import { Section } from "../ui/View";

function AgentRow({ agent: { name, available, source, command } }: { agent: ShownAgent }): ReactNode {
  const action = useAction();

  async function remove(): Promise<void> {
    if (await confirm(`Remove ${name}?`, "Its sessions stay, and can be read.", "Remove")) {
      await action.run("agent.remove", { name });
    }
  }

  return (
    <li>
      <Bot className="muted" />
      <strong>{name}</strong>
      <code className="grow clip muted">{command.join(" ")}</code>
      {available ? (
        <Badge tone="accent">{source}</Badge>
      ) : (
        <Button
          icon={Download}
          busy={action.pending}
          aria-label={`Install ${name}`}
          onClick={() => void action.run("agent.install", { name }, { announce: true })}
        >
          Install
        </Button>
      )}
      {available && source !== "on PATH" && (
        <IconButton label={`Remove ${name}`} icon={Trash2} onClick={() => void remove()} />
      )}
    </li>
  );
}

function AddAgent({ onClose }: { onClose: () => void }): ReactNode {
  const action = useAction();

  async function add(form: FormData): Promise<void> {
    const command = [textOf(form, "program") ?? "", ...(textOf(form, "arguments")?.split(/\r?\n/) ?? [])];
    if (await action.run("agent.add", { name: textOf(form, "name") ?? "", command }, { inline: true })) onClose();
  }

  return (
    <Dialog title="Add an ACP agent" onClose={onClose} action={action} submit={{ label: "Add", run: add }}>
      <Field label="Name">
        <input name="name" required autoComplete="off" />
      </Field>
      <Field label="Program" help="What starts it as an ACP server.">
        <input name="program" className="mono" required autoComplete="off" />
      </Field>
      <Field label="Arguments" help="One on each line, without quotes.">
        <textarea name="arguments" className="mono" rows={3} />
      </Field>
    </Dialog>
  );
}

export function Agents(): ReactNode {
  const [adding, setAdding] = useState(false);
  return (
    <Section
      title="Agents"
      actions={
        <Button look="quiet" icon={Plus} onClick={() => setAdding(true)}>
          Add another
        </Button>
      }
    >
      <Loaded query={useAgents()}>
        {({ agents }) => (
          <ul className="panel rows">
            {agents.map((agent) => (
              <AgentRow key={agent.name} agent={agent} />
            ))}
          </ul>
        )}
      </Loaded>
      <p className="muted small">
        Banyan installs an agent with npm. To log in, run <code>banyan agent login NAME</code> in a terminal.
      </p>
      {adding && <AddAgent onClose={() => setAdding(false)} />}
    </Section>
  );
}
