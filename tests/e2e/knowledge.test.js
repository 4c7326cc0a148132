// A workspace's knowledge: evidence, search, and Markdown in both directions.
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
    /** The state and the place of each piece of an entry's evidence. */
    standing: (id) => json("show", id).evidence.map(({ state, label }) => `${state} ${label ?? ""}`.trim()),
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

test("evidence holds while its lines only move, and is suspect when they change or go", (t) => {
  const { world, knowledge } = createKnowledge(t);
  const id = knowledge.add("Prices are in cents", "api:price.js:3-5");
  const [evidence] = knowledge.json("show", id).evidence;
  assert.deepEqual([evidence.project, evidence.content], ["api", "function price() {\n  return cents;\n}\n"]);
  for (const [content, expected] of [
    [`// a\n// b\n${PRICE}`, "holds api:price.js:5-7"],
    [PRICE.replace("rate", "vat"), "holds api:price.js:3-5"],
    [`\ufeff${PRICE.replaceAll("\n", "\r\n")}`, "holds api:price.js:3-5"],
    [Buffer.from(`\ufeff${PRICE}`, "utf16le"), "holds api:price.js:3-5"],
    ["function price() {\n  return cents;\n}", "holds api:price.js:1-3"],
    [PRICE.replace("cents", "euros"), "changed api:price.js:3-5"],
    [PRICE.replace("  return cents", "  log();\n  return cents"), "changed api:price.js:3-5"],
    ["", "changed api:price.js:3-5"],
    [PRICE, "holds api:price.js:3-5"],
  ]) {
    world.write("api/price.js", content);
    assert.deepEqual(knowledge.standing(id), [expected], JSON.stringify(content));
  }
  fs.renameSync(world.path("api/price.js"), `${world.mkdir("api/lib")}/cost.js`);
  assert.deepEqual(knowledge.standing(id), ["holds api:lib/cost.js:3-5"]);
  assert.deepEqual(knowledge.json("list", "--suspect"), []);
  fs.rmSync(world.path("api/lib/cost.js"));
  assert.deepEqual(knowledge.standing(id), ["gone api:price.js:3-5"]);
  assert.match(knowledge.ok("list", "--suspect"), /SUSPECT\n {2}Prices are in cents/);
});

test("a copy of the lines elsewhere does not hide that they changed", (t) => {
  const twice = (first, second) => `a() {\n  return ${first};\n}\n\nb() {\n  return ${second};\n}\n`;
  const { world, knowledge } = createKnowledge(t, { "f.js": twice(1, 1), "g.js": twice(1, 1) });
  const id = knowledge.add("b gives one", "web:f.js:6");
  world.write("web/f.js", twice(1, 2));
  assert.deepEqual(knowledge.standing(id), ["changed web:f.js:6"]);
  world.write("web/f.js", `// top\n${twice(2, 1)}`);
  assert.deepEqual(knowledge.standing(id), ["holds web:f.js:7"]);
});

test("only confirming, or new evidence, ends the suspicion", (t) => {
  const { world, tools, knowledge } = createKnowledge(t);
  const id = knowledge.add("Prices are in cents", "api:price.js:4");
  world.write("api/price.js", `// new\n${PRICE.replace("cents", "euros")}`);
  assert.equal(knowledge.json("update", id, "--text", "Prices are in euros").suspect, true);
  const { suspect, evidence } = tools.data("remember", { id });
  assert.deepEqual([suspect, evidence[0].label, evidence[0].content], [false, "api:price.js:5", "  return euros;\n"]);

  world.write("api/price.js", "all different\n");
  knowledge.refused(["confirm", id], /nothing clearly stands in place of api:price.js:5/);
  assert.equal(knowledge.json("update", id, "--evidence", "api:price.js").suspect, false);
  assert.deepEqual(knowledge.json("update", id, "--no-evidence").evidence, []);
  assert.match(knowledge.ok("forget", id), /Prices are in euros/);
  assert.deepEqual(knowledge.texts("search", "euros"), []);
});

test("evidence must be lines that a project has", (t) => {
  const { world, tools, knowledge } = createKnowledge(t, { "é b.txt": "one\n", bin: "\0\0", big: "x".repeat(16_001) });
  world.symlink(world.write("outside", "secret\n"), "api/link");
  for (const [reference, message] of [
    ["api:price.js:10", /has 9 lines/],
    ["api:price.js:5-3", /names no lines/],
    ["nope:price.js:1", /names no root/],
    ["api:link:1", /outside/],
    ["web:bin", /binary/],
    ["web:big", /limit of 16000/],
  ]) {
    tools.refused("remember", { text: "x", evidence: [reference] }, message);
  }
  toolsIn(world, { cwd: "api", flags: ["-w", "/"] }).refused(
    "remember",
    { text: "x", evidence: [world.path("outside")] },
    /outside/,
  );
  assert.deepEqual(knowledge.json("list"), []);
  const added = world.json(["knowledge", "add", "x", "--evidence", "é b.txt:1"], { cwd: "web" });
  assert.equal(added.evidence[0].label, "web:é b.txt:1");
});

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

test("evidence follows its project, and is hidden from a scope without it", (t) => {
  const { world, tools, knowledge } = createKnowledge(t, { "key.js": "hidden words\n" });
  const id = knowledge.add("Both", "api:price.js:1", "web:key.js:1");
  world.ok(["-w", "shop", "project", "rename", "web", "site"]);
  fs.renameSync(world.path("web"), world.path("moved"));
  assert.deepEqual(knowledge.standing(id), ["holds api:price.js:1", "out of scope"]);
  assert.doesNotMatch(tools.ok("recall", { id }) + tools.ok("knowledge_export"), /hidden|key\.js/);
  tools.ok("remember", { id, evidence: ["api:price.js:4"] });
  world.ok(["-w", "shop", "project", "relocate", "site", "moved", "--yes"]);
  assert.deepEqual(knowledge.standing(id), ["holds api:price.js:4", "holds site:key.js:1"]);
});

test("search takes every word as plain text", (t) => {
  const { knowledge } = createKnowledge(t);
  const texts = ['Call getUserName() with "NOT" set', "価格はセントです", "Éclairs cost 5 €"];
  for (const text of texts) knowledge.add(text);
  for (const [words, found] of [
    [["username"], [0]],
    [['"NOT"', "name()"], [0]],
    [["価格"], [1]],
    [["éCLAIR", "5"], [2]],
    [["call", "OR", "cost"], []],
    [["*"], []],
  ]) {
    assert.deepEqual(
      knowledge.texts("search", ...words),
      found.map((at) => texts[at]),
    );
  }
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
