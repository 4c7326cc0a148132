import assert from "node:assert/strict";
import { test } from "node:test";

import { treeOf } from "../support/checkpoints.js";
import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";

for (const agent of agentsUnderTest) {
  test(`one undo reverses a shell command of ${agent} that deletes files in two repositories`, async (t) => {
    const { world, chat, api, web } = await shopWithAgent(t, agent);
    world.write("web/draft.txt", "never committed\n");
    const before = [treeOf(api), treeOf(web)];

    const steps = [{ shell: `rm user.txt '${web}/caller.txt' '${web}/draft.txt'` }, { say: "Tidied." }];
    const { stderr } = await chat(steps, "-w", "shop", "--agent", agent, "--approve", "all", "-p", "Tidy up");
    assert.deepEqual([treeOf(api), treeOf(web)], [{}, {}]);
    assert.match(stderr, /Changed 3 files:\n {2}api: 1 file\n.*user\.txt\n {2}web: 2 files/);

    world.ok(["undo", "-w", "shop", "--yes"]);
    assert.deepEqual([treeOf(api), treeOf(web)], before);
  });
}
