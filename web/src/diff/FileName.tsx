import type { ReactNode } from "react";
import type { ReviewedFile } from "../daemon/operations";
import type { Tone } from "../ui/Status";

const MARKS: Record<ReviewedFile["status"], [string, Tone]> = {
  added: ["A", "accent"],
  deleted: ["D", "danger"],
  modified: ["M", "warning"],
  renamed: ["R", "info"],
  mode: ["M", "neutral"],
};

/** A changed file's mark and name, and then its folder, which gives way first. */
export function FileName({ path, status }: Pick<ReviewedFile, "path" | "status">): ReactNode {
  const [letter, tone] = MARKS[status];
  const slash = path.lastIndexOf("/");
  return (
    <>
      <span className="diff-mark" data-tone={tone} role="img" aria-label={status === "mode" ? "mode changed" : status}>
        {letter}
      </span>
      <span className="clip grow" title={path}>
        {path.slice(slash + 1)} <span className="muted small">{path.slice(0, Math.max(slash, 0))}</span>
      </span>
    </>
  );
}
