import type { ViewRoute } from "../shell/routes";

export const governanceRoutes: ViewRoute[] = [];
