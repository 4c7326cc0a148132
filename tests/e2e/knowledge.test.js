// A workspace's knowledge: sharing it, and Markdown in both directions.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { createDirectionShop } from "./support/directions.js";
import { createProjects, toolsIn } from "./support/tools.js";

const PRICE = "import x;\n\nfunction price() {\n  return cents;\n}\n\nfunction tax() {\n  return rate;\n}\n";

function knowledgeIn(world, ...flags) {
  const command = (args) => [...(flags.length > 0 ? flags : ["-w", "shop"]), "knowledge", ...args];
  const json = (...args) => world.json(command(args));
  return {
    json,
    run: (...args) => world.run(command(args)),
    ok: (...args) => world.ok(command(args)),
    add: (text, ...evidence) => json("add", text, ...evidence.flatMap((each) => ["--evidence", each])).id,
    texts: (...args) => json(...args).map((entry) => entry.text),
    refused(args, message) {
      const { status, stdout, stderr } = world.run(command(args));
      assert.notEqual(status, 0, stdout);
      assert.match(stderr, message);
    },
  };
}

function createKnowledge(t, web = {}) {
  const projects = createProjects(t, { api: { "price.js": PRICE }, web });
  return { world: projects.world, tools: projects, knowledge: knowledgeIn(projects.world) };
}

test("all sessions of a workspace share its knowledge, each against its own files", (t) => {
  const { world, open } = createDirectionShop(t, { api: { "price.js": PRICE }, web: undefined });
  const session = world.ok(["-w", "shop", "session", "new"]).trim();
  const trial = open("trial");
  const inTrial = toolsIn(world, { flags: ["-w", "shop", "-d", "trial"] });
  const { id } = inTrial.data("remember", { text: "Prices are in cents", evidence: ["price.js:4"] });
  world.write(`${trial.api}/price.js`, PRICE.replace("cents", "euros"));
  assert.equal(inTrial.data("recall", { id })[0].suspect, true);
  assert.equal(toolsIn(world, { flags: ["-s", session] }).data("recall", { query: "cent" })[0].suspect, false);

  world.ok(["workspace", "create", "other", "api"]);
  const other = toolsIn(world, { flags: ["-w", "other"] });
  assert.deepEqual(other.data("recall", {}), []);
  other.refused("forget", { id }, /no memory or knowledge/);
});

test("an export brings the same entries to another workspace, suspect ones as suspect", (t) => {
  const { world, knowledge } = createKnowledge(t, { "a.md": "```\n## code\n```\n" });
  knowledge.add("Prices are in cents", "api:price.js:4", "web:a.md");
  knowledge.add("Traps\n## heading\n  ##\tother\n# title\nEvidence: a:b:1\n\\## slash\n<!-- banyan x -->\n``` open");
  knowledge.add("Run\n```sh\n## comment\n```\n- item");
  knowledge.ok("add", "A memory", "--root", "web");
  world.write("api/price.js", PRICE.replace("cents", "euros"));
  knowledge.ok("export", "-o", "all.md");
  knowledge.refused(["export", "-o", "all.md"], /already exists/);
  assert.deepEqual(knowledge.json("import", "all.md"), { added: 0, updated: 0, unchanged: 4 });

  for (const name of ["api", "web"]) fs.cpSync(world.path(name), world.path("mate", name), { recursive: true });
  world.ok(["workspace", "create", "mate", "mate/api", "mate/web"]);
  const mate = knowledgeIn(world, "-w", "mate");
  world.write("windows.md", `\ufeff${world.read("all.md").replaceAll("\n", "\r\n").trimEnd()}`);
  assert.equal(mate.json("import", "windows.md").added, 4);
  assert.equal(mate.json("import", "--markdown", world.read("all.md")).unchanged, 4);
  const essence = ({ text, project, evidence }) => [text, project, evidence.map((each) => each.state + each.content)];
  assert.deepEqual(mate.json("list").map(essence), knowledge.json("list").map(essence));
  assert.deepEqual(mate.texts("list", "--suspect"), ["Prices are in cents"]);

  world.write("all.md", world.read("all.md").replace("are in cents", "are in euros"));
  const { stdout, stderr } = knowledge.run("import", "all.md");
  assert.match(stdout + stderr, /0 added, 1 updated[^]*used to say: Prices are in cents/);
});

test("Markdown written by hand is imported whole or not at all", (t) => {
  const { world, tools, knowledge } = createKnowledge(t);
  world.write("api/notes.md", "---\ntags: x\n---\n# Notes\n\n##\u00a0Cents\nAlways.\n\nEvidence: api:price.js:4\n");
  assert.match(tools.ok("knowledge_import", { path: "notes.md" }), /^1 added/);
  world.write("list.md", Buffer.from("# Notes\n- Café\n  goes on\n+ Plus\n1. Number\n", "latin1"));
  knowledge.ok("import", "list.md");
  const texts = ["Number", "Plus", "Café\n  goes on", "Cents\nAlways."];
  assert.deepEqual(knowledge.texts("list"), texts);
  assert.equal(knowledge.json("search", "cents")[0].evidence[0].content, "  return cents;\n");

  for (const [rest, message] of [
    ["## Bad\nEvidence: api:price.js:99\n", /line 2: api:price.js has 9 lines/],
    [
      "## Bad\nEvidence: `far:a:1`\n<!-- banyan lines 1 0 0 2 -->\n```\nx\n```\n",
      /line 2: no project here is named far/,
    ],
    [`## ${"x".repeat(4001)}\n`, /line 2: .*limit of 4000/],
    ["<!-- banyan entry k-1 1 -->\n## Copy\n<!-- banyan entry k-1 1 -->\n", /line 3: .*id of the entry at line 1/],
    ["## Bad\n```\n", /line 2 has a code fence with no end/],
    ["<!-- banyan knowledge 2 -->\n", /newer Banyan/],
  ]) {
    knowledge.refused(["import", world.write("bad.md", `## Good\n${rest}`)], message);
  }
  assert.deepEqual(knowledge.texts("list"), texts);
  assert.match(knowledge.run("import", "--markdown", "One\n---\n\nTwo\n---\n").stderr, /line 1 was taken as one entry/);
});

test("deleting a workspace warns of its knowledge, which can be exported with no project left", (t) => {
  const { world, knowledge } = createKnowledge(t);
  knowledge.add("Prices are in cents", "api:price.js:4");
  for (const name of ["api", "web"]) fs.rmSync(world.path(name), { recursive: true });
  const { status, stderr } = world.run(["-w", "shop", "workspace", "delete"]);
  assert.equal(status, 1);
  assert.match(stderr, /1 fact, will be deleted/);
  assert.match(knowledge.ok("export"), /## Prices are in cents[^]*`api:price.js:4`[^]*return cents/);
});

test("rules, code examples and each way to list evidence are read as they were meant", (t) => {
  const { knowledge } = createKnowledge(t);
  const places = () =>
    knowledge.json("list").map(({ text, evidence }) => [text, ...evidence.map((each) => each.label)]);
  const markdown = [
    "---\n\n## First\n**Evidence:** `api:price.js:4`, `api:price.js:8`\n\n---\n",
    "## Second\nEvidence: api:price.js:1 and api:price.js:3.\n```js\nexample();\n```\n",
  ].join("\n");
  knowledge.ok("import", `--markdown=${markdown}`);
  assert.deepEqual(places(), [
    ["Second\n```js\nexample();\n```", "api:price.js:1", "api:price.js:3"],
    ["First", "api:price.js:4", "api:price.js:8"],
  ]);
  assert.deepEqual(knowledge.texts("list", "--suspect"), []);
});

test("evidence is not dropped without a word", (t) => {
  const { world, knowledge } = createKnowledge(t);
  world.write("web/cart.js", "total();\n");
  knowledge.add("Prices are in cents", "api:price.js:4");
  knowledge.ok("export", "-o", "old.md");
  world.write("api/price.js", PRICE.replace("cents", "euros"));
  knowledge.add("Prices are in cents", "web:cart.js:1");
  assert.deepEqual(
    knowledge.json("list")[0].evidence.map(({ state }) => state),
    ["changed", "holds"],
  );
  assert.match(knowledge.run("import", "old.md").stderr, /used to rest on web:cart.js:1/);
});
