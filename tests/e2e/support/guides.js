// Follows a guide of the manual: runs the commands of its `console` blocks, and compares what they print.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { addScriptedAgent } from "./agents.js";
import { banyanBin, checkout, createWorld } from "./world.js";

/** What differs from run to run: ids, commits, ports and dates. */
const VARYING = [
  /\b[a-z]-[0-9a-z]{10}\b/g,
  /\b[0-9a-f]{7,40}\b/g,
  /\b2[0-9]{4}\b/g,
  /\b\d{4}-\d\d-\d\d\b/g,
];

/** The scripted agent's steps for the change that the guides make. */
export const RENAME = [
  { quietShell: "sed -i 's/\\bname/display_name/' user.py ../web/profile.js" },
  { say: "I renamed the field in api and updated its caller in web." },
];

/** The repositories `api` and `web`, a scripted agent with `options`, and `banyan` on the PATH. */
export function createGuideWorld(t, options) {
  const world = createWorld(t);
  world.repo("api", { "user.py": "name = 'Ada'\n" });
  world.repo("web", { "profile.js": "show(user.name);\n" });
  world.prependPath(path.dirname(world.symlink(banyanBin, "bin/banyan")));
  return { world, agent: addScriptedAgent(world, { name: "my-agent", ...options }) };
}

function stepsOf(page) {
  const text = fs.readFileSync(path.join(checkout, "docs", page), "utf8");
  return [...text.matchAll(/^```console\n(.*?)^```/gms)]
    .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
    .map((step) => ({ command: step.slice(0, step.indexOf("\n")), shown: step.slice(step.indexOf("\n") + 1) }));
}

/** A line of "..." stands for any lines. */
function patternOf(shown) {
  const lines = shown.split(/(?<=\n)/);
  const escaped = (line) => line.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return RegExp(`^${lines.map((line) => (line === "...\n" ? "(?:.*\n)*" : escaped(line))).join("")}$`);
}

/** It does not block, so that the test can be a server meanwhile. */
function shell(world, command, cwd) {
  const options = { cwd: world.path(cwd), env: world.env, timeout: 60_000, killSignal: "SIGKILL" };
  return new Promise((resolve) => {
    const done = (error, output) => resolve({ failed: Boolean(error), output });
    execFile("sh", ["-c", `exec 2>&1; ${command}`], options, done).stdin.end();
  });
}

/**
 * A command must print what the guide shows, if that is anything, and succeed unless that is a refusal.
 * `before` is {command: function}, for what happens between two commands. `spellings` is {real text: the guide's}.
 */
export async function followGuide(world, page, { cwd = "api", before = {}, spellings = {} } = {}) {
  const pairs = Object.entries({ ...spellings, [world.home]: "/home/me", [world.dir]: "/home/me/shop" });
  const asTyped = (text) => pairs.reduce((result, [real, shown]) => result.replaceAll(shown, real), text);
  const asShown = (text) => pairs.reduce((result, [real, shown]) => result.replaceAll(real, shown), text);
  const steady = (text) => VARYING.reduce((result, pattern) => result.replaceAll(pattern, "*"), text);
  const steps = stepsOf(page);
  assert.ok(steps.length > 0, `${page} has no commands`);
  for (const { command, shown } of steps) {
    if (command.startsWith("cd ")) {
      cwd = path.join(cwd, command.slice("cd ".length));
      continue;
    }
    await before[command]?.();
    const { failed, output } = await shell(world, asTyped(command), cwd);
    const report = `${page}: $ ${command}\n${asShown(output)}`;
    assert.equal(failed, /^(error|banyan): /m.test(shown), report);
    if (shown) assert.match(steady(asShown(output)), patternOf(steady(shown)), report);
  }
}
