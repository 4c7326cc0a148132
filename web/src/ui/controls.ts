// The page's own control for each action that the daemon sends with a hint. One that has none stays a command.
import type { ArgumentsOf, OperationName } from "../daemon/connection";
import { MAINLINE } from "../daemon/listings";
import type { ClientCommands, HintAction } from "../daemon/operations";
import { paths } from "../paths";

/** Never a call: a hint may quote an agent, which could so offer any command. */
export interface Control {
  label: string;
  /** Where it is, within the workspace. */
  view?: string;
}

type Command = OperationName | keyof ClientCommands;
type Given<Name extends Command> = Partial<
  Name extends OperationName ? ArgumentsOf<Name> : ClientCommands[Name & keyof ClientCommands]["arguments"]
>;
type Place = Pick<HintAction, "direction" | "session">;
type Tab = Parameters<typeof paths.direction>[1];

const at = (label: string, view: string) => (): Control => ({ label, view });

const inDirection =
  (label: string, tab: Tab = "") =>
  (given: object, { direction }: Place): Control => {
    const name = "name" in given ? String(given.name) : direction;
    return { label, view: name && paths.direction(name, tab) };
  };

const inSession =
  (label: string) =>
  ({ id }: { id?: string }, { session }: Place): Control => ({
    label,
    view: (id ?? session) && paths.session(id ?? session),
  });

const onProposal =
  (label: string) =>
  ({ proposal }: { proposal?: string }, { direction }: Place): Control => ({
    label,
    view: proposal ? paths.proposal(proposal, direction === MAINLINE ? "" : direction) : paths.proposals,
  });

const granting = (values?: readonly string[]): Control => ({
  label: values ? `a grant of ${values.join(", ")}` : "a grant",
  view: paths.settings,
});

const COMMANDS: { [Name in Command]?: (given: Given<Name>, place: Place) => Control | undefined } = {
  "agent.add": at("Add another", paths.launcher),
  "agent.install": at("Install", paths.launcher),
  "agent.list": at("Agents", paths.launcher),
  "agent.remove": at("Agents", paths.launcher),
  "workspace.create": at("New workspace", paths.launcher),
  "workspace.list": at("All workspaces", paths.launcher),
  "workspace.delete": at("Workspace settings", paths.settings),
  "project.add": at("Add a project", paths.settings),
  "project.relocate": at("Relocate", paths.settings),
  "project.remove": at("Workspace settings", paths.settings),
  "context.add": at("Add a context root", paths.settings),
  "context.remove": at("Workspace settings", paths.settings),
  "grant.list": at("Grants", paths.settings),
  "grant.remove": at("Grants", paths.settings),
  "grant.hide": at("Grants", paths.settings),
  "grant.read": ({ path }) => granting(path),
  "grant.write": ({ path }) => granting(path),
  "grant.socket": ({ path }) => granting(path),
  "grant.variable": ({ name, agent }) => (agent ? undefined : granting(name)),
  "network.allow": ({ host }) => granting(host ? [host] : undefined),
  "network.list": at("Grants", paths.settings),

  "session.attach": inSession("the chat"),
  "session.stop": inSession("Stop in its session"),
  "session.fork": (_, place) => inSession("Fork")({}, place),
  "session.show": inSession("its scope"),
  "session.list": at("Chats", paths.chats()),
  "checkpoint.enable": (_, place) => inSession("Enable checkpoints")({}, place),
  inbox: at("the inbox", paths.inbox),
  "inbox.approve": at("the inbox", paths.inbox),
  "inbox.reject": at("the inbox", paths.inbox),
  "inbox.answer": at("the inbox", paths.inbox),

  "direction.new": ({ reopen }) => (reopen ? { label: "Reopen", view: paths.removed } : { label: "New direction" }),
  "direction.removed": at("Removed directions", paths.removed),
  "direction.remove": inDirection("Remove"),
  "direction.merge": ({ abandon, ...given }, place) => inDirection(abandon ? "Abandon" : "Merge", "merge")(given, place),
  "direction.sync": inDirection("Sync"),
  "direction.diff": inDirection("Changes", "changes"),
  "direction.chat": inDirection("Orchestrator", "team"),
  "direction.start": inDirection("Start orchestrator", "team"),
  "direction.goal": inDirection("Edit the goal", "team"),
  "direction.stop": inDirection("Stop", "team"),
  "direction.resume": inDirection("Resume", "team"),
  "direction.pr": inDirection("Pull requests", "pulls"),
  "direction.checks": inDirection("Pull requests", "pulls"),
  "direction.finish": inDirection("Finish", "pulls"),
  commit: inDirection("Commit", "changes"),
  undo: inDirection("Undo", "checkpoints"),
  "checkpoint.list": inDirection("Checkpoints", "checkpoints"),
  "checkpoint.restore": ({ id }, { direction }) => ({
    label: id ? `Restore ${id}` : "Restore",
    view: direction && id && paths.checkpointDiff(direction, id),
  }),

  "proposal.list": at("Proposals", paths.proposals),
  "proposal.create": at("New proposal", paths.proposals),
  "proposal.show": onProposal("the proposal"),
  "proposal.confirm": ({ proposals }, place) => onProposal("Confirm")({ proposal: proposals?.[0] }, place),
  "proposal.apply": onProposal("Apply"),
  "proposal.archive": onProposal("Archive"),
  "spec.list": at("Specs", paths.specs),
  "task.list": at("Tasks", paths.tasks),
  "task.delete": at("Tasks", paths.tasks),
  "task.update": ({ id }) => ({ label: "the task", view: id ? paths.task(id) : paths.tasks }),
  "knowledge.list": at("Knowledge", paths.knowledge),
  "knowledge.export": at("Export", paths.knowledge),
};

/** The fields of the form that makes the call. */
const OPTIONS: { [Name in OperationName]?: { [Option in keyof ArgumentsOf<Name>]?: string } } = {
  "direction.new": {
    only: "“Projects to work in”",
    branch: "“Branch”",
    from: "“Start from”",
    take_changes: "the mainline’s uncommitted changes",
    no_setup: "“Skip the setup commands”",
  },
  "direction.remove": { force: "“Remove it regardless”" },
  "direction.merge": { message: "“Commit message”", no_verify: "“Run the hooks and verify commands” turned off" },
  "direction.sync": { message: "“Commit message”", no_verify: "“Run the hooks” turned off" },
  "direction.push": {
    remote: "“Remote”",
    force: "“Force”",
    no_verify: "“Push without hooks”",
    committed_only: "“Push only the commits”",
  },
  "direction.pr": {
    remote: "“Remote”",
    force: "“Replace the remote branch”",
    no_verify: "“Skip the pre-push hooks”",
    committed_only: "“Publish the commits alone”",
  },
  commit: { message: "“Message”", no_verify: "“Skip the hooks”" },
};

export function controlFor(action: HintAction): Control | undefined {
  const given = action.arguments as object;
  if (!action.is_option) return COMMANDS[action.operation as Command]?.(given, action);
  const labels: Partial<Record<string, string>> = OPTIONS[action.operation as OperationName] ?? {};
  const label = labels[Object.keys(given)[0] ?? ""];
  return label ? { label } : undefined;
}

export const offersOption = (actions: HintAction[] | undefined, option: string): boolean =>
  actions?.some((action) => action.is_option && option in (action.arguments as object)) ?? false;
