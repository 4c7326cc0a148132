import type { ReactNode } from "react";
import { MAINLINE, useDirections } from "../daemon/listings";

interface DirectionPickerProps {
  /** Nothing for the mainline. */
  direction?: string;
  onChange: (direction: string) => void;
}

/** Whose copy of the projects a view shows. Without directions there is nothing to choose. */
export function DirectionPicker({ direction, onChange }: DirectionPickerProps): ReactNode {
  const names = new Set(useDirections().data?.directions.map(({ name }) => name));
  // The address may name one that is gone, and must still lead back to the mainline.
  if (direction) names.add(direction);
  if (names.size === 0) return null;
  return (
    <select
      className="header-control"
      aria-label="Direction"
      value={direction ?? ""}
      onChange={({ target }) => onChange(target.value)}
    >
      <option value="">{MAINLINE}</option>
      {[...names].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
