import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";

const RULES = [
  ...["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "QWEN.md", ".qwen/QWEN.local.md"],
  ...[".agents/rules/a.md", ".claude/rules/a.md", ".qwen/rules/a.md", ".clinerules", ".cursor/rules/a.mdc"],
  ...[".cursorrules", ".windsurfrules", ".github/copilot-instructions.md"],
];
const SKILLS = ["agents", "claude", "codex", "gemini", "qwen", "opencode", "github"].flatMap((tool) => [
  `.${tool}/skills`,
  `.${tool}/skills/group`,
]);

/** Gives a project one rule and skill of each kind, each rule with a row of imports, and returns their marks. */
function addGuides(world, project) {
  const marks = [];
  const word = (text) => text.replace(/\W/g, "");
  const mark = (file) => marks[marks.push(`MARK-${word(project)}-${word(file)}-END`) - 1];
  for (const file of RULES) {
    const imported = (hop) => `${word(file)}${hop}.md`;
    const up = "../".repeat(file.split("/").length - 1);
    world.write(`${project}/${file}`, `${mark(file)}\n\n@${up}docs/${imported(1)}\n`);
    for (let hop = 1; hop <= 6; hop++) {
      world.write(`${project}/docs/${imported(hop)}`, `${mark(imported(hop))}\n${hop < 6 ? `\n@${imported(hop + 1)}\n` : ""}`);
    }
  }
  for (const folder of SKILLS) {
    const name = `${word(project)}-${word(folder)}`;
    world.write(`${project}/${folder}/${name}/SKILL.md`, `---\nname: ${name}\ndescription: ${mark(folder)}\n---\nSteps\n`);
  }
  world.write(`${project}/.opencode/.gitignore`, "node_modules\n");
  return marks;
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

  test(`${agent}'s first request states the roots once, and has the tools that beat the shell`, async (t) => {
    const { model, chat } = await shopWithAgent(t, agent);
    await chat(...ask("shop", "Hello"));
    const { body } = model.requests.find((request) => request.body.tools?.length);
    assert.equal(JSON.stringify(body).match(/The roots of this session/g).length, 1);
    assert.match(JSON.stringify(body), /`find_references` before you change/);
    assert.doesNotMatch(JSON.stringify(body), /submit_proposals|ledger_note|member_start/);
    if (agent !== "claude") return;
    const loaded = body.tools.filter((tool) => tool.name.startsWith("mcp__banyan__") && !tool.defer_loading);
    const schemas = Object.fromEntries(loaded.map((tool) => [tool.name.split("__")[2], tool.input_schema]));
    assert.deepEqual(Object.keys(schemas).sort(), ["find_definition", "find_references", "grep", "test"]);
    assert.deepEqual(schemas.find_references.required, ["symbol"]);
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

  test(`${agent} gets the files that its settings name, and a subfolder's rules after reading there, once`, async (t) => {
    const { world, model, chat } = await shopWithAgent(t, agent);
    const names = ["AGENTS", "CLAUDE", "GEMINI", "QWEN"];
    for (const name of names) world.write(`api/sub/${name}.md`, `MARK-sub-${name}-END\n`);
    world.mkdir("api", {
      "CLAUDE.md": "MARK-claude-END\n",
      "docs/a.md": "MARK-docs-END\n",
      "TEAM.md": "MARK-team-END\n",
      "opencode.json": '{"instructions": ["docs/*.md"]}',
      ".gemini/settings.json": '{"context": {"fileName": ["GEMINI.md", "TEAM.md"]}}',
    });
    const file = world.write("api/sub/a.txt", "a\n");
    const session = world.ok(["session", "new", "-w", "shop"]).trim();
    const flags = ["-s", session, "--agent", agent, "--approve", "all", "-p"];
    await chat([agent === "codex" ? { tool: "read", input: { path: file } } : { read: file }, { say: "Read." }], ...flags, "Read");
    await chat([{ say: "Seen." }], ...flags, "Go on");
    const marks = JSON.stringify(model.requests.findLast(({ body }) => body.tools?.length)).match(/MARK-[\w-]+?-END/g);
    const expected = ["claude", "docs", "team", ...names.map((name) => `sub-${name}`)];
    assert.deepEqual(marks.sort(), expected.map((name) => `MARK-${name}-END`).sort());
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
      [...marks.filter((mark) => !/-CLAUDEmd/.test(mark)), "MARK-app-END"].sort(),
    );
  });
}
