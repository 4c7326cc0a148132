import type { ReactNode } from "react";
import { DaemonError } from "../daemon/connection";
import type { MergeOutcome, MergeReport } from "../daemon/operations";
import { Badge, Failure, type Tone } from "../ui/Status";
import { counted } from "../ui/words";
import { PathList } from "./PathList";

const TONES: Record<MergeOutcome, Tone> = {
  unchanged: "neutral",
  clean: "accent",
  conflicts: "warning",
  refused: "danger",
  merged: "accent",
  synced: "accent",
};

function Detail({ label, paths }: { label: string; paths: string[] }): ReactNode {
  return (
    paths.length > 0 && (
      <p className="merge-detail">
        <span className="muted">{label}</span>
        <span className="lines">
          <PathList paths={paths} />
        </span>
      </p>
    )
  );
}

/** What a merge or a sync would do or did in each repository. */
export function Repositories({ report: { dry_run, repositories, verified } }: { report: MergeReport }): ReactNode {
  return (
    <ul className="direction-list panel">
      {repositories.map(
        ({ name, outcome, mainline_branch, commit, files, uncommitted, conflicts, mediator_changes, obstacles }) => (
          <li key={name} aria-label={name}>
            <div className="row">
              <h3>{name}</h3>
              <span className="grow clip muted">
                {outcome !== "unchanged" &&
                  `${counted(files.length, "file")} ${outcome === "synced" ? "from" : "into"} ${mainline_branch}`}
              </span>
              {commit && outcome !== "unchanged" && <code className="muted">{commit.slice(0, 10)}</code>}
              {verified.includes(name) && <Badge tone="accent">verified</Badge>}
              <Badge tone={TONES[outcome]}>{outcome}</Badge>
            </div>
            {outcome !== "unchanged" && (
              <>
                {files.join() !== uncommitted.join() && <Detail label="Files" paths={files} />}
                <Detail label="Committed first" paths={uncommitted} />
                <Detail label={dry_run ? "Conflicts" : "Mediator resolved"} paths={conflicts} />
                <Detail label="Mediator also changed" paths={mediator_changes} />
              </>
            )}
            {obstacles.map(({ message, hint }) => (
              <Failure key={message} error={new DaemonError(message, "refused", hint)} />
            ))}
          </li>
        ),
      )}
    </ul>
  );
}
