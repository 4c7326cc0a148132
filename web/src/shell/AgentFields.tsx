import type { ReactNode } from "react";
import { useAgents } from "../daemon/listings";
import { Field } from "../ui/Dialog";

/** The arguments `agent` and `approve` of an operation that puts `who` to work. */
export function AgentFields({ who }: { who: string }): ReactNode {
  const agents = useAgents().data?.agents.filter((agent) => agent.available) ?? [];
  return (
    <div className="fields">
      <Field label="Agent">
        <select name="agent">
          <option value="">The default</option>
          {agents.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Field>
      <Field label={`Without asking, ${who} may`}>
        <select name="approve">
          <option value="">Do what the settings say</option>
          <option value="ask">Only read</option>
          <option value="edits">Edit files</option>
          <option value="all">Edit files and run commands</option>
        </select>
      </Field>
    </div>
  );
}
