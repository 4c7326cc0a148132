// What the headers of these views offer.
import { type LucideIcon, Plus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useDirections } from "../daemon/listings";
import { Button } from "../ui/Button";
import { useAddress } from "./address";
import { useKeys } from "./keys";

/** Whose copy of the projects the view shows. Without directions there is nothing to choose. */
export function DirectionChoice(): ReactNode {
  const { direction, change } = useAddress();
  const names = new Set(useDirections().data?.directions.map(({ name }) => name));
  // The address may name one that is gone, and must still lead back to the mainline.
  if (direction) names.add(direction);
  if (names.size === 0) return null;
  return (
    <select className="catalog-control" aria-label="Direction" value={direction ?? ""} onChange={(event) => change({ direction: event.target.value })}>
      <option value="">Mainline</option>
      {[...names].map((name) => (
        <option key={name} value={name}>{name}</option>
      ))}
    </select>
  );
}

export function Toggle({ name, icon, label }: { name: "suspect" | "archived"; icon: LucideIcon; label: string }): ReactNode {
  const address = useAddress();
  const on = Boolean(address[name]);
  return (
    <Button className="button quiet catalog-toggle" icon={icon} aria-pressed={on} onClick={() => address.change({ [name]: on ? "" : "1" })}>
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
      className="catalog-control"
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
