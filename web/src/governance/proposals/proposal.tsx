import type { ReactNode } from "react";
import { Spinner } from "../../ui/Button";
import { Warning } from "../../ui/Status";
import { type ProposalState, StateIcon } from "../states";

export interface Proposal {
  /** `PROJECT/ID` */
  proposal: string;
  project: string;
  id: string;
  path: string;
  summary: string;
  state: ProposalState;
  tasks_done: number;
  tasks_total: number;
  prerequisites: { proposal: string; applied: boolean; standing: string }[];
  obstacles: string[];
  can_apply: boolean;
  running_session?: string | null;
}

export interface ProposalListing {
  /** `stage` is null in a cycle, or behind one. */
  proposals: (Proposal & { stage: number | null })[];
  unreadable: { project: string; cause: string }[];
}

export function ProposalIcon({ proposal }: { proposal: Proposal }): ReactNode {
  return proposal.running_session ? <Spinner /> : <StateIcon state={proposal.state} />;
}

export function Progress({ proposal: { tasks_done: done, tasks_total: total } }: { proposal: Proposal }): ReactNode {
  return (
    total > 0 && (
      <span className="proposal-progress row muted small" role="img" aria-label={`${done} of ${total} tasks done`}>
        <span>
          <span style={{ width: `${(100 * done) / total}%` }} />
        </span>
        {done}/{total}
      </span>
    )
  );
}

export function Obstacles({ lead, obstacles }: { lead: string; obstacles: string[] }): ReactNode {
  const separator = obstacles.length > 1 ? "\n• " : " ";
  return obstacles.length > 0 && <Warning text={[`${lead}:`, ...obstacles].join(separator)} />;
}
