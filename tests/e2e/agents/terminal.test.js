// An agent's own program under `banyan run`.
import assert from "node:assert/strict";
import { test } from "node:test";

import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";

const ONE_TURN = {
  claude: ["-p", "Rename the field", "--permission-mode=default", "--allowedTools=Bash,Read,mcp__banyan"],
  codex: ["exec", "Rename the field"],
};

for (const agent of agentsUnderTest.filter((name) => name in ONE_TURN)) {
  test(`\`banyan run -- ${agent}\` has the roots, the tools, the sandbox and undo`, async (t) => {
    const { world, model, web, vendor } = await shopWithAgent(t, agent);
    model.play([
      { tool: "read", input: { path: "vendor:lib.txt" } },
      { shell: `echo renamed > '${web}/caller.txt'; echo patched > '${vendor}/lib.txt'` },
      { say: "The field is renamed." },
    ]);
    const run = world.start(["run", "-w", "shop", "--", agent, ...ONE_TURN[agent]], { timeout: 180_000 });
    const { status, stdout, stderr } = await run.done;
    assert.equal(status, 0, stdout + stderr);
    assert.match(JSON.stringify(model.requests), /vendored/);
    assert.deepEqual([world.read("web/caller.txt"), world.read("vendor/lib.txt")], ["renamed\n", "vendored\n"]);
    world.ok(["undo", "-w", "shop", "--yes"]);
    assert.equal(world.read("web/caller.txt"), "show(user_name)\n");
  });
}
