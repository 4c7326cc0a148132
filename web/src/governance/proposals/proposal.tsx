import type { ReactNode } from "react";
import type { LiveProposal, ShownProposal } from "../../daemon/operations";
import { Spinner } from "../../ui/Button";
import { Warning } from "../../ui/Status";
import { StateIcon } from "../states";

/** The overview does not say whether a session is applying it. */
export type Proposal = ShownProposal & Partial<LiveProposal>;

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
