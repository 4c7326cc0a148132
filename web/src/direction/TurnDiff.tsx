import { MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "wouter";
import { useData } from "../daemon/queries";
import { Review } from "../diff/Review";
import { paths } from "../paths";
import { LinkButton } from "../ui/Button";
import { Badge, Loaded } from "../ui/Status";
import { Time, View } from "../ui/View";
import { TurnBadges } from "./TurnBadges";
import { UndoButtons } from "./UndoButtons";

export function TurnDiff(): ReactNode {
  const { session = "", turn: id } = useParams();
  const query = useData("review.turn", { turn: Number(id) }, { session });
  const turn = query.data;
  return (
    <View
      fill
      title={turn?.title || `Turn ${id}`}
      beside={
        turn && (
          <>
            <Time value={turn.started_at} />
            <TurnBadges turn={turn} />
            {turn.after === null && <Badge tone="info">Running</Badge>}
            {turn.cut_off && (
              <Badge tone="warning" title="It includes whatever changed until Banyan next started.">
                Cut off
              </Badge>
            )}
          </>
        )
      }
      actions={
        <>
          <LinkButton look="quiet" icon={MessageSquare} href={paths.session(session)}>
            Session
          </LinkButton>
          {turn && <UndoButtons turn={turn} target={{ session }} />}
        </>
      }
    >
      <Loaded query={query}>
        {({ before, after }) => (
          <Review
            operation="review.checkpoints"
            args={{ from: before, to: after ?? undefined, turn: Number(id) }}
            place={{ session }}
            fixed={after !== null}
            nothing="This turn changed no file that checkpoints hold."
          />
        )}
      </Loaded>
    </View>
  );
}
