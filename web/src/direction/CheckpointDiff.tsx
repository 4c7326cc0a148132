import { ArrowLeft, History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation, useParams } from "wouter";
import { useData } from "../daemon/queries";
import { Review } from "../diff/Review";
import { paths, useAddressQuery } from "../paths";
import { Button, LinkButton } from "../ui/Button";
import { Badge } from "../ui/Status";
import { View } from "../ui/View";
import { PutBackDialog } from "./PutBackDialog";
import { useDirectionName } from "./shown";

const OFFERED_CHECKPOINTS = 200;

function ComparedWith({ direction, from, to = "" }: { direction: string; from: string; to?: string }): ReactNode {
  const [, navigate] = useLocation();
  const { checkpoints = [] } = useData("checkpoint.list", { limit: OFFERED_CHECKPOINTS }, { direction }).data ?? {};
  return (
    <select
      className="header-control"
      aria-label="Compare with"
      value={to}
      onChange={({ target }) => navigate(paths.checkpointDiff(direction, from, target.value))}
    >
      <option value="">With the files as they are</option>
      {checkpoints
        .filter(({ id }) => id !== from)
        .map(({ id, label }) => (
          <option key={id} value={id}>{`With ${id} ${label.split("\n")[0]?.slice(0, 40)}`}</option>
        ))}
    </select>
  );
}

export function CheckpointDiff(): ReactNode {
  const direction = useDirectionName();
  const { from = "", to } = useParams();
  const turn = Number(useAddressQuery().get("turn")) || undefined;
  const [restoring, setRestoring] = useState(false);
  return (
    <View
      fill
      title={turn ? `Changes of turn ${turn}` : to ? `Changes from ${from} to ${to}` : `Changes since ${from}`}
      beside={<Badge>{direction}</Badge>}
      actions={
        <>
          {!turn && <ComparedWith direction={direction} from={from} to={to} />}
          <LinkButton look="quiet" icon={ArrowLeft} href={paths.direction(direction, "checkpoints")}>
            Checkpoints
          </LinkButton>
          <Button icon={History} onClick={() => setRestoring(true)}>
            Restore {from}
          </Button>
        </>
      }
    >
      <Review
        operation="review.checkpoints"
        args={{ from, to, turn }}
        place={{ direction }}
        fixed={Boolean(to)}
        nothing={to ? "Both checkpoints hold the same files." : "The files are as they were in this checkpoint."}
      />
      {restoring && <PutBackDialog checkpoint={from} target={{ direction }} onClose={() => setRestoring(false)} />}
    </View>
  );
}
