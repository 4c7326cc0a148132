import type { ViewRoute } from "../shell/routes";
import "./files.css";
import { FileView } from "./FileView";
import { SearchView } from "./SearchView";

export const filesRoutes: ViewRoute[] = [
  { path: "/file", view: FileView },
  { path: "/search", view: SearchView },
];
