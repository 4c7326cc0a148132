import assert from "node:assert/strict";
import { test } from "node:test";

import { projectIds, proposalCommands } from "../support/proposals.js";
import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";

for (const agent of agentsUnderTest) {
  test(`with ${agent}, a goal over three projects ends in two proposals and one direct change`, async (t) => {
    const { world, model, chat, api } = await shopWithAgent(t, agent);
    const docs = world.repo("docs", { "guide.txt": "name\n" });
    world.ok(["project", "add", docs, "-w", "shop"]);
    for (const project of ["api", "web"]) world.write(`${project}/openspec/project.md`, "");
    const ids = projectIds(world);
    const flags = ["-w", "shop", "--agent", agent, "--approve", "all"];
    const create = (project) => ({ tool: "create_proposal", input: { project_id: ids[project] } });

    const proposals = ["api/add-field: User gains nick", "web/use-field: the profile URL takes a nick"];
    const early = create("api");
    const submit = { tool: "submit_proposals", input: { proposals, needs: ["web=api"] } };
    await chat([submit, early, { say: "Please confirm." }], ...flags, "-p", "Give users a nick");
    assert.match(model.seen, /Split a goal/);
    assert.match(model.resultOf(early), /waits for the user/);
    assert.ok(!world.exists("api/openspec/changes"));

    world.ok(["inbox", "approve", world.json(["inbox"]).items[0].id]);
    const unconfirmed = create("docs");
    const direct = { shell: `echo nick >> '${docs}/guide.txt'` };
    await chat([create("api"), create("web"), unconfirmed, direct], ...flags, "--continue", "-p", "Go on");
    assert.match(model.seen, /the set of proposals: confirmed/);
    assert.match(model.resultOf(unconfirmed), /not in the set/);
    assert.deepEqual(proposalCommands(world).states(), { "api/add-field": "confirmed", "web/use-field": "confirmed" });
    assert.equal(world.read("docs/guide.txt"), "name\nnick\n");

    const trespass = { shell: `echo nick >> '${docs}/guide.txt'` };
    const work = `cd '${api}' && echo nick >> user.txt && sed -i 's/\\[ \\]/[x]/' openspec/changes/add-field/tasks.md`;
    model.play([trespass, { shell: work }]);
    const applied = await world.start(["proposal", "apply", "api/add-field", ...flags], { timeout: 180_000 }).done;
    assert.equal(applied.status, 0, applied.stdout + applied.stderr);
    assert.match(model.resultOf(trespass), /read-only file system/i);
    assert.equal(world.read("docs/guide.txt"), "name\nnick\n");
    assert.match(world.read("api/user.txt"), /nick/);
    assert.match(applied.stderr, /api\/add-field: applied, 1\/1 tasks/);
  });
}
