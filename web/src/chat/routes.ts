import type { ViewRoute } from "../shell/routes";
import "./chat.css";
import { NewChatView } from "./NewChatView";
import { SessionView } from "./SessionView";

export const chatRoutes: ViewRoute[] = [
  { path: "/", view: NewChatView },
  { path: "/sessions/:id", view: SessionView },
];
