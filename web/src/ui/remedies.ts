// The place on the page that does what a command in one of the daemon's hints does.
import { paths } from "../paths";

export interface Remedy {
  label: string;
  href: string;
}

type Tab = Parameters<typeof paths.direction>[1];

const inDirection =
  (tab: Tab) =>
  (named: string): string =>
    paths.direction(named, tab);

/** The first that matches holds. The word after the command is given to `view`. */
const PLACES: [command: RegExp, label: string, view: (word: string) => string][] = [
  [/^direction (merge|sync|revert)$/, "Open its merge", inDirection("merge")],
  [/^direction (publish|checks|finish)$/, "Open its pull requests", inDirection("pulls")],
  [/^direction (commit|diff)$/, "Review and commit", inDirection("changes")],
  [/^direction (chat|start|goal|resume|stop)$/, "Open its team", inDirection("team")],
  [/^direction (remove|push|show)$/, "Open the direction", inDirection("")],
  [/^(project|context|grant|network) \w+$/, "Workspace settings", () => paths.settings],
  [/^proposal (show|confirm|archive|drop)$/, "Open the proposal", paths.proposal],
  [/^proposal list$/, "Proposals", () => paths.proposals],
  [/^session (stop|attach)$/, "Open the session", paths.session],
  [/^task list$/, "Tasks", () => paths.tasks],
  [/^knowledge list$/, "Knowledge", () => paths.knowledge],
  [/^inbox\b/, "Inbox", () => paths.inbox],
];

export function remedyIn(hint: string): Remedy | undefined {
  const workspace = /^\/w\/([^/]+)/.exec(location.pathname)?.[1];
  for (const [, line = ""] of hint.matchAll(/`banyan ([^`]+)`/g)) {
    const [area, verb = "", word = ""] = line.split(" ");
    if (area === "agent") return { label: "Agents", href: paths.launcher };
    const place = PLACES.find(([command]) => command.test(`${area} ${verb}`));
    if (place && workspace) return { label: place[1], href: paths.workspace(workspace, place[2](word)) };
  }
  return undefined;
}
