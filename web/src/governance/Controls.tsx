// What the headers of these views offer.
import { type LucideIcon, Plus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { DirectionPicker } from "../shell/DirectionPicker";
import { Button } from "../ui/Button";
import { useAddress } from "./address";
import { useKeys } from "../ui/keys";

export function DirectionChoice(): ReactNode {
  const { direction, change } = useAddress();
  return <DirectionPicker direction={direction} onChange={(name) => change({ direction: name })} />;
}

export function Toggle({
  name,
  icon,
  label,
}: {
  name: "suspect" | "archived";
  icon: LucideIcon;
  label: string;
}): ReactNode {
  const address = useAddress();
  const on = Boolean(address[name]);
  return (
    <Button
      className="button quiet catalog-toggle"
      icon={icon}
      aria-pressed={on}
      onClick={() => address.change({ [name]: on ? "" : "1" })}
    >
      {label}
    </Button>
  );
}

export function SearchBox({ label }: { label: string }): ReactNode {
  const { q = "", change } = useAddress();
  const input = useRef<HTMLInputElement>(null);
  // The address follows a moment later, and waiting for it would move the caret.
  const [typed, setTyped] = useState<string>();
  useKeys({ "/": () => input.current?.select() });
  return (
    <input
      ref={input}
      className="header-control"
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder={label}
      value={typed ?? q}
      onChange={({ target }) => {
        setTyped(target.value);
        change({ q: target.value });
      }}
      onBlur={() => setTyped(undefined)}
      onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
    />
  );
}

export function CreateButton({ label, run }: { label: string; run: () => void }): ReactNode {
  useKeys({ c: run });
  return (
    <Button icon={Plus} title={`${label} (C)`} aria-keyshortcuts="c" onClick={run}>
      {label}
    </Button>
  );
}
