import type { ViewRoute } from "../shell/routes";

export const chatRoutes: ViewRoute[] = [];
