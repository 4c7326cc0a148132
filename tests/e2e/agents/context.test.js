import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";

const RULES = [
  "AGENTS.md",
  "CLAUDE.md",
  ".agents/rules/a.md",
  ".claude/rules/a.md",
  ".clinerules",
  ".cursor/rules/a.mdc",
];

/** Gives a project one rule and skill of each kind, and returns the marks that they hold. */
function addGuides(world, project) {
  const mark = (file) => `MARK-${project}-${file.replace(/\W/g, "")}-END`;
  for (const file of RULES) world.write(`${project}/${file}`, `${mark(file)}\n`);
  for (const tool of ["agents", "claude"]) {
    const name = `${project}-${tool}`;
    world.write(
      `${project}/.${tool}/skills/${name}/SKILL.md`,
      `---\nname: ${name}\ndescription: ${mark(tool)}\n---\nSteps\n`,
    );
  }
  return [...RULES, "agents", "claude"].map(mark);
}

function marksInFirstRequest(model) {
  return JSON.stringify(model.requests.find(({ body }) => body.tools?.length))
    .match(/MARK-[\w-]+?-END/g)
    .sort();
}

for (const agent of agentsUnderTest) {
  const ask = (workspace, prompt) => [
    [{ say: "Seen." }],
    "-w",
    workspace,
    "--agent",
    agent,
    "--approve",
    "all",
    "-p",
    prompt,
  ];

  test(`${agent}'s first request holds each root's rules once and the mentioned file, and nothing from outside`, async (t) => {
    const { world, model, chat } = await shopWithAgent(t, agent);
    const marks = [...addGuides(world, "api"), ...addGuides(world, "web"), "MARK-cart-END"];
    addGuides(world, "outside");
    world.write("web/lib/cart.ts", "MARK-cart-END\n");
    world.write("outside/lib/cart.ts", "MARK-outside-cart-END\n");
    world.ok(["workspace", "create", "other", world.path("outside")]);
    await chat(...ask("shop", "Explain @/lib/cart.ts"));
    assert.deepEqual(marksInFirstRequest(model), marks.sort());
  });

  test(`${agent} gets one copy of AGENTS.md, whether CLAUDE.md is missing, a link or an import`, async (t) => {
    const { world, model, chat } = await shopWithAgent(t, agent);
    world.write("api/AGENTS.md", "MARK-api-END\n");
    const claudeFile = world.path("api/CLAUDE.md");
    for (const make of [
      () => {},
      () => fs.symlinkSync("AGENTS.md", claudeFile),
      () => fs.writeFileSync(claudeFile, "@AGENTS.md\n"),
    ]) {
      make();
      await chat(...ask("shop", "Hello"));
      assert.deepEqual(marksInFirstRequest(model), ["MARK-api-END"], String(make));
      fs.rmSync(claudeFile, { force: true });
    }
  });

  test(`${agent} gets the rules of the repository around its project once`, async (t) => {
    const { world, model, chat } = await shopWithAgent(t, agent);
    const marks = addGuides(world, "mono");
    world.repo("mono", { "app/AGENTS.md": "MARK-app-END\n" });
    world.ok(["workspace", "create", "app", world.path("mono/app")]);
    await chat(...ask("app", "Hello"));
    assert.deepEqual(marksInFirstRequest(model), [...marks, "MARK-app-END"].sort());

    fs.rmSync(world.path("mono/CLAUDE.md"));
    await chat(...ask("app", "Hello"));
    assert.deepEqual(
      marksInFirstRequest(model),
      [...marks.filter((mark) => !mark.includes("CLAUDE")), "MARK-app-END"].sort(),
    );
  });
}
