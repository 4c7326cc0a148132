import { CheckCheck, GitCommitHorizontal, Send } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "../daemon/actions";
import { MAINLINE } from "../daemon/listings";
import { useData } from "../daemon/queries";
import { SendReviewDialog } from "../diff/Comments";
import { Review } from "../diff/Review";
import { useWorkReview, WorkContext } from "../diff/work";
import { Button } from "../ui/Button";
import { Checkbox } from "../ui/Dialog";
import { openDialog } from "../ui/Dialogs";
import { counted, timeAgo } from "../ui/words";
import { CommitDialog } from "./CommitDialog";
import { DirectionView } from "./DirectionView";
import { PutBackDialog } from "./PutBackDialog";
import { useDirectionName, useShownDirection } from "./shown";

function WorkChanges({ name }: { name: string }): ReactNode {
  const { run, pending } = useAction();
  const [sinceReview, setSinceReview] = useState(false);
  const work = useWorkReview(name);
  const all = useData("review.direction", { name }, { direction: name }).data;
  const hasUncommitted = useShownDirection().data?.projects.some(({ uncommitted }) => uncommitted?.length);
  const unsent = work.comments.filter(({ sent }) => !sent).length;
  const since = sinceReview && all?.reviewed_at !== undefined;
  const nothing =
    name === MAINLINE ? "Every repository is as it was last committed." : `${name} has no work that the mainline lacks.`;

  return (
    <WorkContext value={work}>
      <div className="diff-toolbar row">
        {all?.reviewed_at && (
          <Checkbox
            label={`Since my last review (${timeAgo(all.reviewed_at)})`}
            checked={sinceReview}
            onChange={({ target }) => setSinceReview(target.checked)}
          />
        )}
        <span className="grow clip muted" role="status">
          {work.reverted && `Reverted in ${work.reverted.path}.`}
        </span>
        {work.reverted && (
          <Button
            onClick={() => {
              openDialog(PutBackDialog, { turn: work.reverted?.turn, target: { direction: name } });
              work.forgetReverted();
            }}
          >
            Undo the revert
          </Button>
        )}
        <Button icon={CheckCheck} busy={pending} onClick={() => void run("review.finish", { name })}>
          Mark as reviewed
        </Button>
        {work.comments.length > 0 && (
          <Button
            look={unsent > 0 ? "primary" : undefined}
            icon={Send}
            onClick={() => openDialog(SendReviewDialog, { name })}
          >
            {unsent > 0 ? `Send ${counted(unsent, "comment")}…` : "Comments…"}
          </Button>
        )}
        <Button
          icon={GitCommitHorizontal}
          disabled={!hasUncommitted}
          onClick={() => openDialog(CommitDialog, { name })}
        >
          Commit…
        </Button>
      </div>
      <Review
        operation="review.direction"
        args={since ? { name, since_review: true } : { name }}
        place={{ direction: name }}
        nothing={since ? "Nothing has changed since your last review." : nothing}
      />
    </WorkContext>
  );
}

export function Changes(): ReactNode {
  return (
    <DirectionView fill>
      <WorkChanges name={useDirectionName()} />
    </DirectionView>
  );
}
