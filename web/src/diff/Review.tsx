import "./review.css";
import { FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import type { ArgumentsOf } from "../daemon/connection";
import { type ReadOptions, useReply } from "../daemon/queries";
import { Empty, Loaded, Warning } from "../ui/Status";
import { DiffPanes, type Place } from "./DiffPanes";
import { GitChanges } from "./GitChanges";

type ReviewOperation = "review.checkpoints" | "review.direction";

interface ReviewProps {
  operation: ReviewOperation;
  args: ArgumentsOf<ReviewOperation>;
  place: Place;
  fixed?: ReadOptions["fixed"];
  /** What it means if no file differs. */
  nothing: string;
}

/** One diff across all repositories. */
export function Review({ operation, args, place, fixed, nothing }: ReviewProps): ReactNode {
  return (
    <Loaded query={useReply(operation, args, { ...place, fixed })}>
      {({ data: { files, git = [] }, notices }) => (
        <>
          {notices.length > 0 && (
            <div className="diff-notices" tabIndex={0}>
              <Warning text={notices.join("\n")} />
            </div>
          )}
          {git.length > 0 && (
            <div className="diff-git" tabIndex={0}>
              <GitChanges changes={git} />
            </div>
          )}
          {files.length > 0 ? (
            <DiffPanes key={JSON.stringify(args)} files={files} place={place} />
          ) : (
            <Empty icon={FileDiff} title={git.length > 0 ? "No changed files" : "No changes"} text={nothing} />
          )}
        </>
      )}
    </Loaded>
  );
}
