import { GitPullRequestArrow } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useData } from "../daemon/queries";
import { paths } from "../paths";
import { Message } from "../ui/Message";
import { Callout } from "../ui/Status";
import { Checklist } from "./Checklist";
import { useSession } from "./session";

/** Nothing unless the session applies a proposal. */
export function ApplyProgress(): ReactNode {
  const { id, direction, stale } = useSession();
  const { proposal, progress } = useData("chat.standing", {}, { session: id }).data ?? {};
  if (!proposal)
    return (
      progress &&
      !stale && (
        <Callout>
          <Message text={progress} />
        </Callout>
      )
    );
  const entries = proposal.tasks.map(({ text, done }) => ({ text, status: done ? "completed" : "pending" }));
  const applied = proposal.state === "applied";
  return (
    <Checklist
      icon={GitPullRequestArrow}
      title={`${applied ? "Applied" : "Applying"} ${proposal.proposal}`}
      entries={entries}
    >
      <Link className="link small" href={paths.proposal(proposal.proposal, direction ?? undefined)}>
        {applied ? "Open the proposal to archive it" : "Open the proposal"}
      </Link>
    </Checklist>
  );
}
