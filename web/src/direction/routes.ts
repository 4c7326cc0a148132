import { Inbox } from "../inbox/Inbox";
import type { ViewRoute } from "../shell/routes";
import { Changes } from "./Changes";
import { CheckpointDiff } from "./CheckpointDiff";
import { Checkpoints } from "./Checkpoints";
import { DirectionOverview } from "./DirectionOverview";
import { Merge } from "./Merge";
import { Pulls } from "./Pulls";
import { RemovedView } from "./RemovedView";
import { Run } from "./Run";
import { Team } from "./Team";
import { TurnDiff } from "./TurnDiff";

export const directionRoutes: ViewRoute[] = [
  { path: "/directions/:name", view: DirectionOverview },
  { path: "/directions/:name/changes", view: Changes },
  { path: "/directions/:name/checkpoints", view: Checkpoints },
  { path: "/directions/:name/checkpoints/:from/:to?", view: CheckpointDiff },
  { path: "/directions/:name/merge", view: Merge },
  { path: "/directions/:name/pulls", view: Pulls },
  { path: "/directions/:name/run", view: Run },
  { path: "/directions/:name/team", view: Team },
  { path: "/removed", view: RemovedView },
  { path: "/sessions/:session/turns/:turn", view: TurnDiff },
  { path: "/inbox", view: Inbox },
];
