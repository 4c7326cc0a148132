import type { ComponentType } from "react";
import { chatRoutes } from "../chat/routes";
import { directionRoutes } from "../direction/routes";
import { filesRoutes } from "../files/routes";
import { governanceRoutes } from "../governance/routes";
import { WorkspaceSettings } from "../launcher/WorkspaceSettings";
import { paths } from "../paths";

/** A view within a workspace. It reads its address with `useParams` and `useAddressQuery`. */
export interface ViewRoute {
  path: string;
  view: ComponentType;
}

export const routes: ViewRoute[] = [
  ...chatRoutes,
  ...filesRoutes,
  ...directionRoutes,
  ...governanceRoutes,
  { path: paths.settings, view: WorkspaceSettings },
];
