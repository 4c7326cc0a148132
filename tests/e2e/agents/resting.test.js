import assert from "node:assert/strict";
import { test } from "node:test";

import { saveWhileResting } from "../support/checkpoints.js";
import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";

for (const agent of agentsUnderTest) {
  test(`what the user saves while ${agent} waits for its model is not undone`, async (t) => {
    const { world, chat } = await shopWithAgent(t, agent);
    let saved;
    const save = () => (saved ??= saveWhileResting(world, "web/caller.txt", "mine\n"));
    const steps = [{ shell: "echo 1 > user.txt" }, { shell: "echo 2 > new.txt", after: save }, { say: "Done." }];
    const { stderr } = await chat(steps, "-w", "shop", "--agent", agent, "--approve", "all", "-p", "Edit");
    await saved;
    assert.match(stderr, /not by this turn: web:caller\.txt/);

    world.ok(["undo", "-w", "shop", "--yes"]);
    assert.deepEqual(
      [world.read("api/user.txt"), world.exists("api/new.txt"), world.read("web/caller.txt")],
      ["field: full_name\n", false, "mine\n"],
    );
  });
}
