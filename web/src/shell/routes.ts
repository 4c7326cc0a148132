import type { ComponentType } from "react";
import { chatRoutes } from "../chat/routes";
import { directionRoutes } from "../direction/routes";
import { filesRoutes } from "../files/routes";
import { governanceRoutes } from "../governance/routes";

/** A view within a workspace. It reads its address with `useParams` and `useSearchParams`. */
export interface ViewRoute {
  path: string;
  view: ComponentType;
}

export const routes: ViewRoute[] = [...chatRoutes, ...filesRoutes, ...directionRoutes, ...governanceRoutes];
