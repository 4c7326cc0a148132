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

test("every agent's and editor's places are read, with the conditions that each writes", (t) => {
  const always = [".claude/CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "QWEN.md", ".qwen/rules/a.md", ".cursorrules"];
  always.push(".windsurfrules", ".github/copilot-instructions.md", "AGENTS.override.md", "docs/team/a.md", "TEAM.md");
  const { turn } = shopWithRules(t, {
    ...Object.fromEntries(always.map((file, i) => [`web/${file}`, `RULE-${i}\n`])),
    "web/AGENTS.md": "RULE-overridden\n",
    "web/opencode.json": '{"instructions": ["./docs/**/*.md", "https://example.com/a.md"], /* ours */}',
    "web/.gemini/settings.json": '{"context": {"fileName": "TEAM.md"}}',
    "web/.windsurf/rules/on.md": "---\ntrigger: always_on\nglobs: *.css\n---\nRULE-on\n",
    "web/.windsurf/rules/glob.md": "---\ntrigger: glob\nglobs: *.ts\n---\nRULE-glob\n",
    "web/.windsurf/rules/manual.md": "---\ntrigger: manual\nglobs: *.ts\n---\nRULE-manual\n",
    "web/.github/instructions/ts.instructions.md": "---\napplyTo: **/*.ts,**/*.tsx\n---\nRULE-applyTo\n",
    "web/.github/instructions/any.instructions.md": "RULE-attached\n",
    "web/a.ts": "",
  });
  const { sent, rules, stderr } = turn("hi");
  assert.deepEqual(rules.sort(), [...always.map((_, i) => `RULE-${i}`), "RULE-on"].sort());
  assert.match(sent, /- web:.windsurf\/rules\/manual.md\n[^]*any.instructions.md\n/);
  assert.doesNotMatch(stderr, /Cannot use/);
  assert.deepEqual(turn("@web:/a.ts").rules, ["RULE-glob", "RULE-applyTo"]);
});

test("imports are followed once each, within the roots, and not in code", (t) => {
  const unsent = ["span", "fence", "comment", "mail"];
  const { turn } = shopWithRules(t, {
    "web/CLAUDE.md":
      "RULE-top @docs/style.md and @docs/my\\ notes.md#top, @../api/shared.md. Ask @alice about @types/node, @/lib.\n" +
      "``a ` @span.md ``\n```\n@fence.md\n```\n<!-- @comment.md -->\nme@mail.md\n@../outside.md @link.md @ci.yml\n",
    "web/docs/style.md": "RULE-style\r\n@deep/more.md\r\n",
    "web/docs/deep/more.md": "RULE-more @../style.md @../../CLAUDE.md @more.md\n",
    "web/docs/my notes.md": "RULE-notes\n",
    "web/ci.yml": "---\nname: RULE-yaml\n",
    "web/db/AGENTS.md": "RULE-db @sql.md @../docs/style.md\n",
    "web/db/sql.md": "RULE-sql\n",
    "api/shared.md": "RULE-shared\n",
    "outside.md": "RULE-outside\n",
    ...Object.fromEntries(unsent.map((name) => [`web/${name}.md`, `RULE-${name}\n`])),
  });
  const { sent, rules, stderr } = turn("hi");
  assert.deepEqual(rules, ["top", "style", "notes", "shared", "yaml", "more"].map((name) => `RULE-${name}`));
  assert.match(sent, /<rule name="api:shared.md" governs="web">/);
  assert.deepEqual(stderr.match(/Cannot use \S+ in \S+/g), ["Cannot use @../outside.md in web:CLAUDE.md:"]);
  assert.deepEqual(turn("@web:/db/").rules, ["RULE-db", "RULE-sql"]);
});

test("a subfolder's skills and conditional rules come with its files, and a skill can be for the user only", (t) => {
  const skill = (keys) => `---\ndescription: Does it\n${keys}\n---\nSKILL-body\n`;
  const { world, turn } = shopWithRules(t, {
    "web/.claude/skills/hint/SKILL.md": skill("argument-hint: [a] [b]"),
    "web/.cursor/skills/hint/SKILL.md": `${skill("")}A variant\n`,
    "web/.codex/skills/group/deep/SKILL.md": skill(""),
    "web/.claude/skills/deploy/SKILL.md": skill("argument-hint: [a] [b]\ndisable-model-invocation: true"),
    "web/ui/.claude/skills/story/SKILL.md": skill(""),
    "web/ui/.claude/CLAUDE.md": "RULE-ui\n",
    "web/ui/.cursor/rules/src.mdc": "---\nglobs: src/*.ts\n---\nRULE-src\n",
    "web/ui/a.ts": "",
    "web/ui/src/a.ts": "",
    "web/src/a.ts": "",
  });
  const skillsIn = ({ sent }) => sent.match(/(?<=^- )\S+(?=: Does it)/gm) ?? [];
  const first = turn("@web:/src/a.ts");
  assert.deepEqual([skillsIn(first), first.rules], [["web:hint", "web:deep"], []]);
  assert.doesNotMatch(first.stderr, /Cannot use/);
  const second = turn("@web:/ui/a.ts");
  assert.deepEqual([skillsIn(second), second.rules], [["web:ui:story"], ["RULE-ui"]]);
  const third = turn("@web:/ui/src/a.ts");
  assert.deepEqual([skillsIn(third), third.rules], [[], ["RULE-src"]]);
  const flags = ["-w", "shop"];
  assert.match(world.toolOk("skill", { name: "web:ui:story" }, { flags }), /SKILL-body/);
  assert.match(world.tool("skill", { name: "deploy" }, { flags }).stderr, /disable-model-invocation/);
});

test("a file that is hidden from agents is not imported", (t) => {
  const { world, agent, chat } = createShop(t);
  world.mkdir("web", { "CLAUDE.md": "RULE-top @secret.md\n", "secret.md": "RULE-secret\n" });
  world.ok(["grant", "hide", "secret.md", "--global"]);
  chat("hi");
  assert.deepEqual(rulesIn(agent.prompts()[0]), ["RULE-top"]);
  assert.match(agent.prompts()[0], /Cannot use @secret.md in web:CLAUDE.md: .*hidden/);
});
