import type { ViewRoute } from "../shell/routes";
import "./chat.css";
import { ChatsView } from "./ChatsView";
import { NewChatView } from "./NewChatView";
import { SessionView } from "./SessionView";

export const chatRoutes: ViewRoute[] = [
  { path: "/", view: NewChatView },
  { path: "/chats", view: ChatsView },
  { path: "/sessions/:id", view: SessionView },
];
