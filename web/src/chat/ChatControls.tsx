import { SlidersHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { useAgents } from "../daemon/listings";
import { Button } from "../ui/Button";
import { type Chat, type Choices, SELECTORS } from "./useChat";

interface Option {
  id: string;
  label?: string;
  description?: string;
}

const APPROVALS: Option[] = [
  { id: "ask", label: "Ask first", description: "Each request of the agent waits for you" },
  { id: "edits", label: "Allow edits", description: "It reads and changes files freely, and asks to run commands" },
  { id: "all", label: "Allow all", description: "It never asks. The sandbox still applies" },
];

const LABELS = { agent: "Agent", approve: "Approval", mode: "Mode", model: "Model" };

export function ChatControls({ chat, disabled }: { chat: Chat; disabled: boolean }): ReactNode {
  const { chosen, controls } = chat;
  const agents = useAgents().data?.agents.filter(({ name, available }) => available || name === chosen.agent) ?? [];
  const picker = (kind: keyof Choices, options: Option[]): ReactNode =>
    options.length > 0 && (
      <select
        key={kind}
        className="chat-picker"
        aria-label={LABELS[kind]}
        title={LABELS[kind]}
        value={chosen[kind] ?? ""}
        disabled={disabled}
        onChange={({ target }) => void chat.choose({ [kind]: target.value })}
      >
        {options.map(({ id, label, description }) => (
          <option key={id} value={id} title={description}>
            {label ?? id}
          </option>
        ))}
      </select>
    );
  return (
    <>
      {picker(
        "agent",
        agents.map(({ name }) => ({ id: name })),
      )}
      {picker("approve", APPROVALS)}
      {controls ? (
        SELECTORS.map((kind) => picker(kind, controls[kind].choices))
      ) : (
        <Button
          look="quiet"
          icon={SlidersHorizontal}
          disabled={disabled}
          title="Start the agent, to choose its mode and model"
          onClick={() => void chat.startAgent()}
        >
          {[chosen.mode, chosen.model].filter(Boolean).join(" · ") || "Mode and model"}
        </Button>
      )}
    </>
  );
}
