// A workspace and a real agent to chat with in it.
import assert from "node:assert/strict";

import { useRealAgent } from "./real-agents.js";
import { createWorld } from "./world.js";

const TURN_TIMEOUT_MS = 180_000;

/**
 * Makes the workspace `shop` of the repositories `api` (primary), `web` and `vendor` (read-only).
 * `chat(steps, ...args)` plays a script through one turn of `banyan chat`, which must succeed, and ends the daemon.
 * `tryChat` does the same, and leaves the exit status to its caller.
 */
export async function shopWithAgent(t, agent) {
  const world = createWorld(t);
  const model = await useRealAgent(t, world, agent);
  const api = world.repo("api", { "user.txt": "field: full_name\n" });
  const web = world.repo("web", { "caller.txt": "show(user_name)\n" });
  const vendor = world.repo("vendor", { "lib.txt": "vendored\n" });
  world.ok(["workspace", "create", "shop", api, web]);
  world.ok(["project", "add", vendor, "--read-only", "-w", "shop"]);

  async function tryChat(steps, ...args) {
    model.play(steps);
    const result = await world.start(["chat", ...args], { timeout: TURN_TIMEOUT_MS }).done;
    // An idle agent still talks to the model, for titles and memories, and would take steps of the next script.
    // Not blocking, so that its last requests are taken now.
    assert.equal((await world.start(["daemon", "stop"]).done).status, 0);
    return result;
  }

  async function chat(steps, ...args) {
    const result = await tryChat(steps, ...args);
    assert.equal(result.status, 0, `${result.stdout}${result.stderr}`);
    return result;
  }
  return { world, model, chat, tryChat, api, web, vendor };
}
