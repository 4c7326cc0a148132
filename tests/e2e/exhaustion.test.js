// Neither a thread that cannot be started nor a stranger at the page's port ends the daemon.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import test from "node:test";

import { buildShim } from "./support/crash.js";
import { daemonPid, restartDaemon } from "./support/daemon.js";
import { createShop } from "./support/shop.js";
import { banyanBin, createWorld, eventually } from "./support/world.js";

const sanitized = /__[at]san_init/.test(fs.readFileSync(banyanBin, "latin1"));

const COMMANDS = {
  "a chat's turn": ["chat", "-p", "Hello"],
  "a run": ["run", "--", "true"],
  "an agent's command": ["tool", "run_command", '{"command": "true"}'],
  "a search": ["tool", "grep", '{"pattern": "api"}'],
  "the status": ["status"],
};

for (const [name, command] of Object.entries(COMMANDS)) {
  test(`whichever thread of ${name} cannot be started, the daemon goes on`, async (t) => {
    const { world } = createShop(t);
    const env = { LD_PRELOAD: buildShim(world, "start-shim"), ARMED: world.path("armed") };
    let thread = 1;
    // A chat starts dozens, and each round takes two turns, so past the first few every third will do.
    for (; ; thread += thread < 8 ? 1 : 3) {
      const daemon = await restartDaemon(world, { env: { ...env, FAILING_THREAD: `${thread}` } });
      world.write("armed", "");
      const { status, stdout, stderr } = world.run(["-w", "shop", ...command]);
      if (world.exists("armed")) break;
      if (status !== 0) assert.match(stdout + stderr, /cannot start a thread/, `thread ${thread}: ${stderr}`);
      world.ok(["-w", "shop", ...command]);
      assert.equal(daemonPid(world), daemon, `thread ${thread}`);
    }
    fs.rmSync(world.path("armed"));
    assert.ok(thread > 3);
  });
}

async function connectStrangers(t, port, count) {
  const strangers = [];
  t.after(() => strangers.forEach((socket) => socket.destroy()));
  while (strangers.length < count) {
    const socket = net.connect(port, "127.0.0.1").on("error", () => {});
    await once(socket.resume(), "connect");
    // Every other one begins a request and never ends it.
    if (strangers.push(socket) % 2 === 0) socket.write("GET / HTTP/1.1\r\n");
  }
  return () => strangers.filter((socket) => !socket.destroyed).length;
}

test("idle connections to the page's port keep nobody out, and are closed", async (t) => {
  const world = createWorld(t);
  const daemon = await restartDaemon(world, { before: sanitized ? ":" : "ulimit -v 2000000" });
  const url = new URL(world.ok(["ui", "--no-open"]).trim());
  const stillOpen = await connectStrangers(t, url.port, 600);
  assert.equal((await fetch(url)).status, 200);
  await eventually(() => stillOpen() <= 32);
  assert.ok(stillOpen() > 0);
  world.ok(["workspace", "list"]);
  await eventually(() => stillOpen() === 0, { timeout: 60_000 });
  assert.equal(daemonPid(world), daemon);
});
