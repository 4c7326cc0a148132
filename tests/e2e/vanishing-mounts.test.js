// What a sandbox is planned to show can vanish before it starts.
import assert from "node:assert/strict";
import test from "node:test";

import { buildShim } from "./support/crash.js";
import { restartDaemon } from "./support/daemon.js";
import { directionCommands } from "./support/directions.js";
import { needsMounts } from "./support/sandbox.js";
import { createShop } from "./support/shop.js";

/** Each has a word that only its own sandbox's arguments hold, and what it then prints. */
const STARTS = {
  "a run": { word: "echo ran", command: ["run", "--", "sh", "-c", "echo ran"], prints: /^ran$/m },
  "a command": { word: "echo ran", command: ["tool", "run_command", '{"command":"echo ran"}'], prints: /^ran$/m },
  "an agent": { word: "scripted-agent.js", command: ["chat", "-p", "hi"], prints: /You said: hi/ },
  "Banyan's git": { word: "--resident", command: ["tool", "git_log", "{}"], prints: /Initial commit/ },
};

async function runAsItVanishes(world, path, { word, command }, more = {}) {
  const shim = buildShim(world, "start-shim");
  const env = { LD_PRELOAD: shim, VANISH_FOR: word, VANISHING: path, VANISHED: world.path("vanished"), ...more };
  await restartDaemon(world, { env });
  const result = world.run(["-w", "shop", ...command], { env });
  assert.ok(world.exists("vanished"));
  return result;
}

for (const [name, start] of Object.entries(STARTS)) {
  test(`${name} starts while a direction is being removed`, needsMounts, async (t) => {
    const { world } = createShop(t);
    const worktree = world.git(directionCommands(world).open("pay").api, "rev-parse", "--absolute-git-dir");
    const { status, stdout, stderr } = await runAsItVanishes(world, worktree, start);
    assert.equal(status, 0, stderr);
    assert.match(stdout, start.prints);
    assert.doesNotMatch(stdout + stderr, /cannot mount/);
    assert.ok(!world.exists(worktree));
  });

  test(`${name} is planned again if a mount fails`, needsMounts, async (t) => {
    const { world } = createShop(t);
    const { status, stdout, stderr } = await runAsItVanishes(world, world.path("banyan-home/cache/sandbox-v1"), start);
    assert.equal(status, 0, stderr);
    assert.match(stdout, start.prints);
  });
}

test("a run never starts without one of its roots", needsMounts, async (t) => {
  const { world, web } = createShop(t);
  const { status, stdout, stderr } = await runAsItVanishes(world, web, STARTS["a run"]);
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /its root web is no longer at/);
});

test("a link that takes a root's place after the plan was made brings nothing in", needsMounts, async (t) => {
  const { world, web } = createShop(t);
  const { status, stdout } = await runAsItVanishes(world, web, STARTS["a run"], { LEAVES_LINK: "1" });
  assert.deepEqual([status, stdout], [1, ""]);
});

test("a command that fails as a sandbox would is run once", (t) => {
  const { world } = createShop(t);
  const { status } = world.run(["-w", "shop", "run", "--", "sh", "-c", "echo x >> count; echo banyan: cannot mount >&2; exit 1"]);
  assert.deepEqual([status, world.read("api/count")], [1, "x\n"]);
});
