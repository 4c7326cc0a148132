import assert from "node:assert/strict";
import { test } from "node:test";

import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";

const ALL = ["--approve", "all"];
const REPLAYED = /is given the transcript/;
const CANNOT_FORK = ["gemini", "qwen"];

for (const agent of agentsUnderTest) {
  test(`${agent} resumes after a restart, and forks into a wider scope`, async (t) => {
    const { world, model, chat, web } = await shopWithAgent(t, agent);
    const docs = world.repo("docs");
    const assertRemembers = (...texts) => {
      for (const text of texts) assert.ok(model.seen.includes(text), `the model has forgotten "${text}"`);
    };
    await chat([{ say: "Heron noted." }], "-w", "shop", "--agent", agent, ...ALL, "-p", "Remember the heron");
    const [{ id }] = world.json(["session", "list"]).sessions;

    const roots = { tool: "roots" };
    const steps = [
      { write: `${web}/a.txt`, content: "a\n" },
      roots,
      { shell: `touch '${docs}/early.txt'` },
      { say: "Otter noted." },
    ];
    const resumed = await chat(steps, "-w", "shop", "--continue", ...ALL, "-p", "Remember the otter");
    assertRemembers("Remember the heron", "Heron noted.");
    assert.doesNotMatch(resumed.stderr, REPLAYED);
    assert.doesNotMatch(resumed.stdout, /Heron noted/);
    assert.equal(world.read("web/a.txt"), "a\n");
    assert.match(model.resultOf(roots), /vendor/);
    assert.ok(!world.exists("docs/early.txt"));

    const fork = world.json(["session", "fork", "-s", id, "--add-dir", docs]).id;
    const forkRoots = { tool: "roots" };
    const write = { write: `${docs}/b.txt`, content: "b\n" };
    const forked = await chat([write, forkRoots], "-s", fork, ...ALL, "-p", "Remember the lynx");
    assertRemembers("Remember the heron", "Otter noted.");
    assert.ok(world.exists("docs/b.txt"), `${forked.stderr}${forked.stdout}${model.resultOf(write)}`);
    assert.equal(REPLAYED.test(forked.stderr), CANNOT_FORK.includes(agent), forked.stderr);
    assert.equal(world.read("docs/b.txt"), "b\n");
    assert.ok(model.resultOf(forkRoots).includes(docs));

    await chat([], "-s", id, ...ALL, "-p", "Carry on");
    assertRemembers("Otter noted.");
    assert.ok(!model.seen.includes("Remember the lynx"), "the fork changed its parent's conversation");
  });
}
