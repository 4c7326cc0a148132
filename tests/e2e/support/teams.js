// Directions whose orchestrators and members are scripted agents.
import { addScriptedAgent, script } from "./agents.js";
import { createDirectionShop } from "./directions.js";
import { eventually } from "./world.js";

/** A step that calls one of Banyan's tools. */
export const call = (name, input) => ({ mcp: { name, input } });

/** A step that starts a member who plays `steps`. */
export const start = (role, options, ...steps) => call("member_start", { role, task: script(...steps), ...options });

/** A step that lasts until the turn is cancelled. */
export const stall = { waitForCancel: true };

export const soon = (condition) => eventually(condition, { timeout: 90_000 });

/** The workspace "shop" of `api` and `web`, with the lines `limits` as its `[team]` settings. */
export function createTeamShop(t, { limits = "", ...options } = {}) {
  const shop = createDirectionShop(t);
  const { world, directionJson } = shop;
  const agent = addScriptedAgent(world, options);
  world.configure(`\n[team]\n${limits}\n`);
  const show = (name) => directionJson("show", name);
  const member = (name, role) => show(name).members.findLast((candidate) => candidate.role === role);
  return {
    ...shop,
    agent,
    show,
    member,
    /** Runs one turn of the orchestrator, and returns what it said. */
    lead: (name, approve, ...steps) =>
      world.ok(["-w", "shop", "direction", "chat", name, "--approve", approve, "-p", script(...steps)]),
    /** Waits until a member is in this state, and returns it. */
    reaches: (name, role, state) => soon(() => [member(name, role)].find((found) => found?.state === state)),
    /** The prompts that told an orchestrator or a member of this role's result. */
    reports: (role) => agent.prompts().filter((prompt) => new RegExp(`Member ${role} \\(s-\\w+\\): `).test(prompt)),
    /** The command lines of this world's agents that are alive. */
    agentProcesses: () =>
      world
        .exec("ps", ["-eww", "-o", "args"])
        .stdout.split("\n")
        .filter((line) => line.includes(`scripted-agent.js ${agent.dir}`)),
  };
}
