import { SlidersHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { useAgents } from "../daemon/listings";
import type { AgentOption, Approval, Choice } from "../daemon/operations";
import { Button, IconButton } from "../ui/Button";
import { Field } from "../ui/Dialog";
import { Popover } from "../ui/Menu";
import { type Chat, commonOption } from "./useChat";

const APPROVALS: Choice[] = [
  { id: "ask", name: "Ask first", description: "Each request of the agent waits for you" },
  { id: "edits", name: "Allow edits", description: "It reads and changes files freely, and asks to run commands" },
  { id: "all", name: "Allow all", description: "It never asks. The sandbox still applies" },
];

interface PickerProps {
  label: string;
  choices: Choice[];
  current?: string;
  disabled: boolean;
  onChoose: (id: string) => unknown;
  /** In a form, and not in the composer's row. */
  framed?: boolean;
}

function Picker({ label, choices, current, disabled, onChoose, framed }: PickerProps): ReactNode {
  return (
    choices.length > 0 && (
      <select
        className={framed ? undefined : "chat-picker"}
        aria-label={label}
        title={label}
        value={current ?? ""}
        disabled={disabled}
        onChange={({ target }) => void onChoose(target.value)}
      >
        {choices.map(({ id, name, description }) => (
          <option key={id} value={id} title={description}>
            {name || id}
          </option>
        ))}
      </select>
    )
  );
}

function OptionPickers({ chat, disabled }: { chat: Chat; disabled: boolean }): ReactNode {
  const all = chat.controls?.options ?? [];
  const inRow = ["model", "effort"].flatMap((name) => commonOption(chat.controls, name) ?? []);
  const others = all.filter((option) => !inRow.includes(option));
  const picker = ({ id, name, choices, current }: AgentOption, framed?: boolean): ReactNode => (
    <Picker key={id} label={name} {...{ choices, current, disabled, framed }} onChoose={(to) => chat.select(id, to)} />
  );
  return (
    <>
      {inRow.map((option) => picker(option))}
      {others.length > 0 && (
        <Popover label="Options" trigger={<IconButton label="Mode and other options" icon={SlidersHorizontal} />}>
          <div className="chat-options stack">
            {others.map((option) => (
              <Field
                key={option.id}
                label={option.name}
                help={option.choices.find(({ id }) => id === option.current)?.description}
              >
                {picker(option, true)}
              </Field>
            ))}
          </div>
        </Popover>
      )}
    </>
  );
}

export function ChatControls({ chat, ready, running }: { chat: Chat; ready: boolean; running: boolean }): ReactNode {
  const { agent, approve, options = {} } = chat.chosen;
  const agents = useAgents().data?.agents.filter(({ name, available }) => available || name === agent) ?? [];
  const idle = ready && !running;
  return (
    <>
      <Picker
        label="Agent"
        choices={agents.map(({ name }) => ({ id: name, name, description: "" }))}
        current={agent}
        disabled={!idle}
        onChoose={chat.chooseAgent}
      />
      <Picker
        label="Approval"
        choices={APPROVALS}
        current={approve}
        disabled={!idle}
        onChoose={(level) => chat.chooseApproval(level as Approval)}
      />
      {chat.controls ? (
        <OptionPickers chat={chat} disabled={!ready} />
      ) : (
        <Button
          look="quiet"
          icon={SlidersHorizontal}
          disabled={!idle}
          title="Start the agent, to choose its model, mode and other options"
          onClick={() => void chat.startAgent()}
        >
          {Object.values(options).join(" · ") || "Mode and model"}
        </Button>
      )}
    </>
  );
}
