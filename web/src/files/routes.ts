import type { ViewRoute } from "../shell/routes";

export const filesRoutes: ViewRoute[] = [];
