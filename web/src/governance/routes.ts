import "./governance.css";
import { paths } from "../paths";
import type { ViewRoute } from "../shell/routes";
import { Knowledge } from "./knowledge/Knowledge";
import { Overview } from "./Overview";
import { PlanView } from "./PlanView";
import { ProposalOrder } from "./proposals/ProposalOrder";
import { Proposals } from "./proposals/Proposals";
import { Specs } from "./Specs";
import { Tasks } from "./tasks/Tasks";

export const governanceRoutes: ViewRoute[] = [
  { path: paths.overview, view: Overview },
  { path: paths.tasks, view: Tasks },
  { path: paths.proposals, view: Proposals },
  { path: paths.proposalOrder, view: ProposalOrder },
  { path: "/plans/:id", view: PlanView },
  { path: paths.specs, view: Specs },
  { path: paths.knowledge, view: Knowledge },
];
