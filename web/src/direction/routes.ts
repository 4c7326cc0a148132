import type { ViewRoute } from "../shell/routes";

export const directionRoutes: ViewRoute[] = [];
