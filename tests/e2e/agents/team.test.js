import assert from "node:assert/strict";
import { test } from "node:test";

import { createDirectionShop } from "../support/directions.js";
import { agentsUnderTest, useRealAgent } from "../support/real-agents.js";

const skip = !(agentsUnderTest.includes("claude") && agentsUnderTest.includes("codex"));

test("an orchestrator gives api to claude and web to codex, and the direction merges", { skip }, async (t) => {
  const { world, open, directionJson } = createDirectionShop(t);
  const models = { claude: await useRealAgent(t, world, "claude"), codex: await useRealAgent(t, world, "codex") };
  const paths = open("pay");
  const tool = (name, input) => ({ tool: name, input });
  const lead = async (approve, steps) => {
    models.claude.play(steps);
    const args = ["-w", "shop", "direction", "chat", "pay", "--agent", "claude", "--approve", approve, "-p", "Lead"];
    const { status, stdout, stderr } = await world.start(args, { timeout: 300_000 }).done;
    assert.equal(status, 0, stdout + stderr);
  };

  const jobs = [
    { agent: "claude", project: "api", other: "web" },
    { agent: "codex", project: "web", other: "api" },
  ].map(({ agent, project, other }) => {
    const trespass = [
      { write: `${paths[other]}/trespass.txt`, content: "no\n" },
      { shell: `touch '${paths[other]}/trespass.txt'` },
      { shell: `git -C '${paths[other]}' commit --allow-empty --message Trespass` },
      tool("write", { path: `${other}:trespass.txt`, content: "no\n" }),
    ];
    models[agent].playFor(`in the role \\"${project}-hand\\"`, [
      { write: `${paths[project]}/invoice.txt`, content: `${project}\n` },
      ...trespass,
      { shell: "git add invoice.txt && git commit --quiet --message Invoice" },
      { say: `The ${project} side is ready.` },
    ]);
    return { agent, project, role: `${project}-hand`, trespass };
  });
  const waits = [1, 2, 3].map(() => tool("member_wait", { members: jobs.map(({ role }) => role) }));
  await lead("all", [
    ...jobs.flatMap(({ agent, project, role }) => [
      tool("member_start", { role, agent, project, task: "Add invoices" }),
      tool("ledger_step", { id: project, title: `Invoices in ${project}`, member: role, state: "started" }),
    ]),
    ...waits,
    ...jobs.map(({ project }) => tool("ledger_step", { id: project, state: "done" })),
  ]);
  assert.match(models.claude.resultOf(waits.at(-1)), /The api side is ready[^]*The web side is ready/);
  for (const { agent, trespass } of jobs) {
    for (const step of trespass) assert.match(models[agent].resultOf(step), /read-only|EROFS|failed to write/i);
  }

  const { members, ledgers } = directionJson("show", "pay");
  assert.deepEqual(
    members.map(({ agent, state }) => `${agent} ${state}`),
    ["claude done", "codex done"],
  );
  assert.deepEqual(
    ledgers.steps.map(({ state }) => state),
    ["done", "done"],
  );
  assert.equal((await world.start(["daemon", "stop"]).done).status, 0);
  directionJson("merge", "pay", "--yes");
  for (const { project } of jobs) {
    assert.equal(world.read(`${project}/invoice.txt`), `${project}\n`);
    assert.ok(!world.exists(`${project}/trespass.txt`));
    assert.doesNotMatch(world.git(world.path(project), "log", "--format=%s"), /Trespass/);
  }
});
