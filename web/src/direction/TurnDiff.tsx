import { MessageSquare, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useParams } from "wouter";
import { useData } from "../daemon/queries";
import { Review } from "../diff/Review";
import { paths } from "../paths";
import { Button, LinkButton } from "../ui/Button";
import { Badge, Loaded } from "../ui/Status";
import { Time, View } from "../ui/View";
import { PutBackDialog } from "./PutBackDialog";
import { canUndo, type Turn } from "./turns";

export function TurnDiff(): ReactNode {
  const { session = "", turn: id } = useParams();
  const query = useData<Turn>("review.turn", { turn: Number(id) }, { session });
  const [undoing, setUndoing] = useState(false);
  const turn = query.data;
  return (
    <View
      fill
      title={turn?.title || `Turn ${id}`}
      beside={
        turn && (
          <>
            <Time value={turn.started_at} />
            {turn.undone && <Badge>undone</Badge>}
            {turn.after === null && <Badge tone="info">running</Badge>}
            {turn.cut_off && (
              <Badge tone="warning" title="It includes whatever changed until Banyan next started.">
                cut off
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
          {turn && canUndo(turn) && (
            <Button icon={Undo2} onClick={() => setUndoing(true)}>
              Undo
            </Button>
          )}
        </>
      }
    >
      <Loaded query={query}>
        {({ before, after }) => (
          <Review
            operation="review.checkpoints"
            args={{ from: before, to: after }}
            place={{ session }}
            fixed={after !== null}
            nothing="This turn changed no file that checkpoints hold."
          />
        )}
      </Loaded>
      {undoing && <PutBackDialog turn={turn?.id} target={{ session }} onClose={() => setUndoing(false)} />}
    </View>
  );
}
