import {
  BookOpen,
  FileCheck2,
  GitPullRequestArrow,
  Inbox,
  LayoutGrid,
  ListTodo,
  type LucideIcon,
  MessagesSquare,
  Search,
  SquarePen,
} from "lucide-react";
import { paths } from "../paths";

export interface Destination {
  label: string;
  icon: LucideIcon;
  href: string;
  /** G and then this key lead there. */
  key: string;
}

export const destinations: Destination[] = [
  { label: "New chat", icon: SquarePen, href: paths.newChat(), key: "c" },
  { label: "Inbox", icon: Inbox, href: paths.inbox, key: "i" },
  { label: "Chats", icon: MessagesSquare, href: paths.chats(), key: "h" },
  { label: "Search", icon: Search, href: paths.search(), key: "f" },
  { label: "Overview", icon: LayoutGrid, href: paths.overview, key: "o" },
  { label: "Tasks", icon: ListTodo, href: paths.tasks, key: "t" },
  { label: "Proposals", icon: GitPullRequestArrow, href: paths.proposals, key: "p" },
  { label: "Specs", icon: FileCheck2, href: paths.specs, key: "s" },
  { label: "Knowledge", icon: BookOpen, href: paths.knowledge, key: "k" },
];
