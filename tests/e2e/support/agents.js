// Registers scripted-agent.js in a World. That file lists the options and the steps of a script.
import fs from "node:fs";
import path from "node:path";
import { assertValidAcp } from "./acp-schema.js";
import { assertValidMcp } from "./mcp-schema.js";
import { recordedWires } from "./wire.js";
import { checkout } from "./world.js";

const SUPPORT = path.join(checkout, "tests/e2e/support");
const PROGRAM = path.join(SUPPORT, "scripted-agent.js");

/** The prompt that makes a scripted agent play `steps`. */
export function script(...steps) {
  return JSON.stringify(steps);
}

/**
 * Adds a scripted agent under `name`. Unless `options` say otherwise, it takes additional directories.
 * The first one of a world writes the `[sandbox]` table of the settings, to let the agent's code and log in.
 */
export function addScriptedAgent(world, { name = "scripted", ...options } = {}) {
  if (!world.exists("scripted-agents")) {
    const modules = path.join(checkout, "node_modules");
    const read = [...new Set([SUPPORT, path.join(checkout, "package.json"), modules, fs.realpathSync(modules)])];
    const write = [world.mkdir("scripted-agents")];
    world.configure(`[sandbox]\nread = ${JSON.stringify(read)}\nwrite = ${JSON.stringify(write)}`);
  }
  const agent = new ScriptedAgent(world, name);
  agent.setOptions(options);
  checkWiresIn(world, agent.dir);
  world.ok(["agent", "add", name, "--", process.execPath, PROGRAM, agent.dir]);
  return agent;
}

/** As the test ends, checks the wires that an agent recorded in `directory` against the protocols' schemas. */
export function checkWiresIn(world, directory) {
  world.lastChecks.push(() => {
    recordedWires(directory, "acp").forEach((wire) => assertValidAcp(wire));
    recordedWires(directory, "mcp").forEach(assertValidMcp);
  });
}

class ScriptedAgent {
  constructor(world, name) {
    this.name = name;
    this.dir = world.mkdir(path.join("scripted-agents", name), { "received.jsonl": "" });
  }

  /** Takes effect when the agent next starts. */
  setOptions(options) {
    fs.writeFileSync(path.join(this.dir, "options.json"), JSON.stringify({ additionalDirectories: true, ...options }));
  }

  /** Every message so far, as {method, params}. Each start of the process is one too, with the method "start". */
  messages() {
    const lines = fs.readFileSync(path.join(this.dir, "received.jsonl"), "utf8").split("\n");
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  }

  /** The parameters of each message with this method. */
  received(method) {
    return this.messages()
      .filter((message) => message.method === method)
      .map((message) => message.params);
  }

  /** The text of each prompt, with all that Banyan added to it. */
  prompts() {
    return this.received("session/prompt").map(({ prompt }) => prompt.map((block) => block.text ?? "").join("\n"));
  }
}
