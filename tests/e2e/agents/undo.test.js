import assert from "node:assert/strict";
import { test } from "node:test";

import { treeOf } from "../support/checkpoints.js";
import { assertSound, historyOf } from "../support/history.js";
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

  test(`one undo reverses ${agent} cleaning, resetting and committing in two repositories`, async (t) => {
    const { world, chat, api, web } = await shopWithAgent(t, agent);
    for (const repository of [api, web]) {
      world.mkdir(repository, { ".gitignore": "local.yml\n", "local.yml": "mine\n" });
      world.git(repository, "add", ".gitignore");
      world.git(repository, "commit", "--quiet", "--message", "Ignore local settings");
      world.write(`${repository}/draft.txt`, "never committed\n");
    }
    const state = () => [api, web].map((repository) => [treeOf(repository), historyOf(world, repository)]);
    const before = state();

    const work = "git clean -qfdx && git reset -q --hard HEAD~1 && echo 1 > n && git add n && git commit -qm Fresh";
    const steps = [...[api, web].map((repository) => ({ shell: `cd '${repository}' && ${work}` })), { say: "Done." }];
    const { stderr } = await chat(steps, "-w", "shop", "--agent", agent, "--approve", "all", "-p", "Start afresh");
    assert.equal(stderr.match(/commit {4}\w{10} Fresh/g)?.length, 2, stderr);

    world.ok(["undo", "-w", "shop", "--yes"]);
    assert.deepEqual(state(), before);
    assertSound(world, api, web);
  });
}
