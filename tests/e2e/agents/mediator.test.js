import assert from "node:assert/strict";
import { test } from "node:test";

import { directionCommands } from "../support/directions.js";
import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";

for (const agent of agentsUnderTest) {
  test(`${agent} mediates between two directions that changed the same lines in two repositories`, async (t) => {
    const { world, model, api, web } = await shopWithAgent(t, agent);
    const { open, directionJson } = directionCommands(world);
    const [first, second] = [open("first"), open("second", "--no-start", "--goal", "Show nicknames")];
    for (const [copy, field] of [
      [first, "given_name"],
      [second, "nickname"],
    ]) {
      world.write(`${copy.api}/user.txt`, `field: ${field}\n`);
      world.write(`${copy.web}/caller.txt`, `show(${field})\n`);
    }
    directionJson("merge", "first");

    model.play([
      { shell: "grep -q '^<<<<<<<' user.txt && echo 'field: given_name, nickname' > user.txt" },
      { shell: `echo 'show(given_name, nickname)' > '${second.web}/caller.txt'` },
      { say: "Both fields are kept." },
    ]);
    const args = ["-w", "shop", "direction", "merge", "second", "--agent", agent];
    const { status, stdout, stderr } = await world.start(args, { timeout: 180_000 }).done;
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /resolved by the mediator: user\.txt\n.*resolved by the mediator: caller\.txt/s);
    assert.doesNotMatch(stdout, /also changed/);
    assert.equal(world.read("api/user.txt"), "field: given_name, nickname\n");
    assert.equal(world.read("web/caller.txt"), "show(given_name, nickname)\n");
    for (const directory of [api, web]) assert.equal(world.git(directory, "status", "-s"), "");
  });
}
