// Rules and skills: what is sent, when, and what `session show` says of it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { script } from "./support/agents.js";
import { createShop } from "./support/shop.js";

const TYPESCRIPT_RULE = "---\ndescription: Types: strict\nglobs: *.ts,*.tsx\nalwaysApply: false\n---\nRULE-types\n";
const SKILL = "---\nname: déploy\ndescription: >\n  Ship the\n  site\n---\nSKILL-body\n";

const rulesIn = (text) => text.match(/RULE-[\w-]+/g) ?? [];

/** `turn` goes on with one session, and returns the rules that the agent was sent. */
function shopWithRules(t, files, options = { resume: true, fork: true }) {
  const shop = createShop(t, options);
  shop.world.mkdir(".", files);
  const session = shop.world.ok(["session", "new", "-w", "shop"]).trim();
  const turn = (prompt, id = session) => {
    const { status, stdout, stderr } = shop.world.run(["chat", "-s", id, "-p", prompt]);
    assert.equal(status, 0, stderr);
    const sent = shop.agent.prompts().at(-1);
    return { sent, rules: rulesIn(sent), stdout, stderr };
  };
  return { ...shop, session, turn };
}

test("every root's rules are sent once, with the root that they govern", (t) => {
  const { world, turn, session } = shopWithRules(t, {
    "banyan-home/config/rules/style.md": "RULE-global\n",
    "api/AGENTS.md": "RULE-api\n",
    "api/.clinerules": "RULE-cline-file\n",
    "web/CLAUDE.md": "RULE-web\n",
    "web/.agents/rules/deep/a.md": "RULE-agents\n",
    "web/.clinerules/a.md": "RULE-cline-folder\n",
    "web/.clinerules/workflows/a.md": "RULE-workflow\n",
    "web/.cursor/rules/a.mdc": "---\nglobs:\nalwaysApply: true\n---\nRULE-cursor\n",
  });
  world.symlink("AGENTS.md", "api/CLAUDE.md");
  const { sent, rules } = turn("hi");
  const names = ["global", "api", "cline-file", "web", "agents", "cline-folder", "cursor"];
  assert.deepEqual(
    rules,
    names.map((name) => `RULE-${name}`),
  );
  assert.match(sent, /<rule name="web:CLAUDE.md" governs="web">\nRULE-web\n<\/rule>/);

  world.ok(["daemon", "stop"]);
  assert.deepEqual(turn("after a restart").rules, []);
  world.write("web/CLAUDE.md", "RULE-changed\n");
  assert.deepEqual(turn("after a change").rules, ["RULE-changed"]);
  assert.deepEqual(turn("in a fork", world.ok(["session", "fork", session]).trim()).rules, []);
});

test("an agent that cannot resume gets the rules again", (t) => {
  const { turn } = shopWithRules(t, { "web/AGENTS.md": "RULE-web\n" }, {});
  turn("one");
  assert.deepEqual(turn("two").rules, ["RULE-web"]);
});

test("the managed note is no rule", (t) => {
  const { world, agent, chat } = createShop(t);
  world.write("api/AGENTS.md", "RULE-api\n");
  world.ok([
    "context",
    "add",
    world.mkdir("lib", { "AGENTS.md": "RULE-lib\n" }),
    "--role",
    "dependency",
    "-w",
    "shop",
    "--yes",
  ]);
  assert.match(world.read("api/AGENTS.md"), /Related source/);
  chat("hi");
  assert.deepEqual(rulesIn(agent.prompts()[0]), ["RULE-api", "RULE-lib"]);
  assert.doesNotMatch(agent.prompts()[0], /Related source|CLAUDE.md/);
});

test("a conditional rule is listed, and sent once a file of its root is mentioned or touched", (t) => {
  const { turn, web } = shopWithRules(t, {
    "api/a.ts": "",
    "web/a.ts": "",
    "web/a.css": "",
    "web/.cursor/rules/types.mdc": TYPESCRIPT_RULE,
    "web/.agents/rules/css.md": '---\npaths: ["**/*.css"]\n---\nRULE-css\n',
    "web/.agents/rules/sql.md": "---\npaths:\n  - db/**\n---\nRULE-sql\n",
  });
  const first = turn("@api:/a.ts");
  assert.deepEqual(first.rules, []);
  assert.match(first.sent, /- web:.cursor\/rules\/types.mdc \(for \*.ts, \*.tsx\): Types: strict\n/);
  assert.deepEqual(turn("@web:/a.ts").rules, ["RULE-types"]);

  const read = { mcp: { name: "read", input: { path: "web:a.css" } } };
  const edit = { tool: { title: "Edit", diff: { path: `${web}/db/a.sql`, oldText: "", newText: "x" } } };
  assert.deepEqual(rulesIn(turn(script(read, read, edit)).stdout), ["RULE-css"]);
  assert.deepEqual(turn("@web:/a.ts @web:/a.css").rules, ["RULE-sql"]);
});

test("skills are listed, and loaded on demand", (t) => {
  const { world, turn } = shopWithRules(t, { "web/.agents/skills/ship/SKILL.md": SKILL });
  world.symlink("../.agents/skills", "web/.claude/skills");
  const { sent, stdout } = turn(script({ mcp: { name: "skill", input: { name: "déploy" } } }));
  assert.equal(sent.split("- web:déploy: Ship the site\n").length, 2);
  assert.doesNotMatch(sent, /SKILL-body/);
  assert.match(stdout, /folder=".*\/web\/.agents\/skills\/ship">\nSKILL-body/);
  assert.match(world.tool("skill", { name: "x" }, { flags: ["-w", "shop"] }).stderr, /no skill x[^]*web:déploy/);
});

test("what cannot be used is stated, and session show lists everything", (t) => {
  const { world, turn, session } = shopWithRules(t, {
    "api/AGENTS.md": `RULE-long\n${"filler\n".repeat(10_000)}RULE-end\n`,
    "web/.cursor/rules/types.mdc": TYPESCRIPT_RULE,
    "web/.agents/rules/broken.md": "---\npaths: [a\n---\nRULE-broken\n",
    "web/.claude/skills/bare/SKILL.md": "No front matter\n",
  });
  world.symlink(world.write("elsewhere/AGENTS.md", "RULE-outside\n"), "web/AGENTS.md");
  const { sent, rules, stderr } = turn("hi");
  assert.deepEqual(rules, ["RULE-long"]);
  for (const told of [sent, stderr])
    assert.match(told, /api:AGENTS.md is cut[^]*Cannot use web:.agents\/rules\/broken.md/);
  assert.match(world.toolOk("rules", { name: "api:AGENTS.md" }, { flags: ["-w", "shop"] }), /RULE-end/);

  const shown = world.json(["session", "show", session]);
  assert.deepEqual(
    shown.rules.map(({ path, state }) => [path, state]),
    [
      ["api:AGENTS.md", "loaded"],
      ["web:.cursor/rules/types.mdc", "not loaded yet"],
    ],
  );
  assert.equal(shown.rule_problems.length, 3);
  assert.match(
    world.ok(["session", "show", session]),
    /Cannot be used:\n.*outside the scope\n.*not YAML.*\n.*no description/,
  );
});

test("MCP clients and programs under `banyan run` can get the rules", (t) => {
  const { world } = shopWithRules(t, { "web/AGENTS.md": "RULE-web\n" });
  const initialize = { jsonrpc: "2.0", id: 1, method: "initialize", params: { protocolVersion: "2025-11-25" } };
  assert.match(world.ok(["mcp", "-w", "shop"], { input: `${JSON.stringify(initialize)}\n` }), /Call the `rules` tool/);
  assert.match(world.ok(["run", "-w", "shop", "--", "banyan", "tool", "rules"]), /governs="web">\nRULE-web/);
});

test("CRLF, a BOM and UTF-16 give the same rules and skills as clean files", (t) => {
  const { world } = createShop(t);
  const flags = ["-w", "shop"];
  const loaded = (save) => {
    world.write("web/.cursor/rules/règle 🌳.mdc", save(TYPESCRIPT_RULE));
    world.write("web/.agents/skills/déploy/SKILL.md", save(SKILL));
    const calls = [
      ["rules", {}],
      ["rules", { name: "web:.cursor/rules/règle 🌳.mdc" }],
      ["skill", { name: "web:déploy" }],
    ];
    return calls.map(([tool, input]) => world.toolOk(tool, input, { flags })).join("");
  };
  const clean = loaded((text) => text);
  assert.match(clean, /Ship the site[^]*paths="\*.ts, \*.tsx">\nRULE-types\n[^]*SKILL-body/);
  const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  assert.equal(loaded(windows), clean);
  assert.equal(
    loaded((text) => Buffer.from(windows(text), "utf16le")),
    clean,
  );
});

test("a subfolder's rules come with its files, the nearest last, unless the folder is ignored", (t) => {
  const { world, turn, session, web } = shopWithRules(t, {
    "web/.gitignore": "node_modules/\n",
    "web/a.ts": "",
    "web/app/AGENTS.md": "RULE-app\n",
    "web/app/[id]/CLAUDE.md": "RULE-id\n",
    "web/app/[id]/page.ts": "",
    "web/app-old/a.ts": "",
    "web/db/AGENTS.md": "RULE-db\n",
    "web/db/a.sql": "",
    "web/node_modules/x/AGENTS.md": "RULE-package\n",
    "web/node_modules/x/a.js": "",
  });
  world.repo("web/inner", { "node_modules/AGENTS.md": "RULE-inner\n", "node_modules/a.js": "" });
  world.symlink("AGENTS.md", "web/app/CLAUDE.md");
  assert.deepEqual(turn("@web:/a.ts @web:/app-old/a.ts @web:/node_modules/x/a.js").rules, []);
  const { sent, rules } = turn('@"/app/[id]/page.ts"');
  assert.deepEqual(rules, ["RULE-app", "RULE-id"]);
  assert.match(sent, /<rule name="web:app\/AGENTS.md" governs="web" paths="app\/">/);
  assert.deepEqual(turn('again @"/app/[id]/page.ts"').rules, []);
  assert.deepEqual(turn("@web:/inner/node_modules/a.js").rules, ["RULE-inner"], "a nested repository ignores anew");
  assert.match(world.ok(["session", "show", session]), /web:app\/AGENTS.md +app\/ +loaded/);
  assert.match(world.ok(["tool", "rules", '{"name": "web:db/AGENTS.md"}', "-w", "shop"]), /RULE-db/);
  assert.deepEqual(rulesIn(turn(script({ mcp: { name: "read", input: { path: `${web}/db/a.sql` } } })).stdout), [
    "RULE-db",
  ]);
});
