import "./review.css";
import { FileDiff } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useAction } from "../daemon/actions";
import type { ArgumentsOf } from "../daemon/connection";
import type { ReviewedFile } from "../daemon/operations";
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

type PanesProps = Pick<ReviewProps, "args" | "place"> & { files: ReviewedFile[] };

const changeKey = ({ label, added, removed }: ReviewedFile): string => `${label} ${added} ${removed}`;

/** Fetches the rest of a file that is cut off. A direction's present work has its own way, in `WorkReview`. */
function BetweenCheckpoints({ files, args, place }: PanesProps): ReactNode {
  const { run } = useAction();
  const [wholes, setWholes] = useState<ReadonlyMap<string, ReviewedFile>>(new Map());
  const shown = useMemo(() => files.map((file) => wholes.get(changeKey(file)) ?? file), [files, wholes]);
  async function showWhole({ label }: ReviewedFile): Promise<void> {
    const options = { ...place, onNotice: () => {} };
    const whole = (await run<ReviewOperation>("review.checkpoints", { ...args, path: label }, options))?.data.files[0];
    if (whole) setWholes((known) => new Map(known).set(changeKey(whole), whole));
  }
  return <DiffPanes files={shown} place={place} showWhole={showWhole} />;
}

/** One diff across all repositories. */
export function Review({ operation, args, place, fixed, nothing }: ReviewProps): ReactNode {
  const Panes = operation === "review.checkpoints" ? BetweenCheckpoints : DiffPanes;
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
            <Panes key={JSON.stringify(args)} files={files} args={args} place={place} />
          ) : (
            <Empty icon={FileDiff} title={git.length > 0 ? "No changed files" : "No changes"} text={nothing} />
          )}
        </>
      )}
    </Loaded>
  );
}
