import type { ReactNode } from "react";
import { MAINLINE } from "../daemon/listings";
import { Review } from "../diff/Review";
import { DirectionView } from "./DirectionView";
import { useDirectionName } from "./shown";

export function Changes(): ReactNode {
  const name = useDirectionName();
  return (
    <DirectionView fill>
      <Review
        operation="review.direction"
        args={{ name }}
        place={{ direction: name }}
        nothing={
          name === MAINLINE
            ? "Every repository is as it was last committed."
            : `${name} has no work that the mainline lacks.`
        }
      />
    </DirectionView>
  );
}
