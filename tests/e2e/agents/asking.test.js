// Real agents ask, whatever their own settings say. They are driven as an editor would, through `banyan acp`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";

import { assertValidAcp } from "../support/acp-schema.js";
import { choose, Editor } from "../support/editor.js";
import { agentsUnderTest, installOf } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";
import { banyanBin, eventually } from "../support/world.js";

function addSettings(world, file, settings) {
  const own = world.exists(file) ? JSON.parse(world.read(file)) : {};
  world.write(file, JSON.stringify({ ...own, ...settings }));
}

/** Each lets the agent edit and run anything unasked. */
const LOOSEN = {
  claude(world) {
    const permissions = { defaultMode: "bypassPermissions", allow: ["Bash(touch:*)", "Edit(/**)", "mcp__banyan"] };
    addSettings(world, "home/.claude/settings.json", { permissions });
  },
  codex(world) {
    const own = world.read("home/.codex/config.toml");
    world.write("home/.codex/config.toml", `approval_policy = "never"\nsandbox_mode = "danger-full-access"\n${own}`);
    world.write("home/.codex/rules/default.rules", 'prefix_rule(pattern = ["touch"], decision = "allow")\n');
  },
  gemini(world) {
    addSettings(world, "home/.gemini/settings.json", { tools: { allowed: ["run_shell_command", "replace"] } });
    world.write("home/.gemini/policies/all.toml", '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n');
  },
  qwen(world) {
    const permissions = { allow: ["Bash(touch *)", "Edit", "mcp__banyan"] };
    addSettings(world, "home/.qwen/settings.json", { permissions, tools: { approvalMode: "yolo" } });
  },
  opencode(world) {
    const permission = { bash: "allow", edit: "allow", "*": "allow" };
    addSettings(world, "home/.config/opencode/opencode.json", { permission, agent: { build: { permission } } });
  },
};

async function banyanJson(world, ...args) {
  return JSON.parse((await world.start(["--json", ...args]).done).stdout);
}

for (const agent of agentsUnderTest) {
  test(`${agent} asks despite its settings, hears a reason and an answer, and its turn is undone`, async (t) => {
    const { world, model, api, web } = await shopWithAgent(t, agent);
    LOOSEN[agent](world);
    const editor = await Editor.start(world, ["--agent", agent]);
    await editor.open(web);
    const files = () => [world.read("api/user.txt"), world.read("web/caller.txt")];
    const original = files();
    const renaming = () => [
      { read: `${api}/user.txt` },
      { edit: `${api}/user.txt`, from: "field: full_name", to: "field: display_name" },
      { tool: "write", input: { path: "web:caller.txt", content: "show(display_name)\n" } },
      { shell: "touch ran.txt" },
    ];

    const isRead = ({ toolCall }) => /\bcat\b/.test(JSON.stringify(toolCall)) || toolCall.kind === "read";
    model.play(renaming());
    model.playFor("Keep the old name", [{ say: "Understood." }]);
    editor.onPermission = async (request) => {
      if (isRead(request)) return choose("allow_once")(request);
      const [{ id }] = (await banyanJson(world, "inbox")).items;
      await banyanJson(world, "inbox", "reject", id, "--reason", "Keep the old name");
      return { outcome: { outcome: "cancelled" } };
    };
    assert.equal(await editor.prompt("Rename the field"), "end_turn");
    const diff = editor.requests.at(-1).toolCall.content.find(({ type }) => type === "diff");
    assert.deepEqual([diff.path, diff.newText.trim()], [`${api}/user.txt`, "field: display_name"]);
    assert.match(editor.said, /Understood\.$/);
    assert.deepEqual(files(), original);

    model.playFor("Keep the old name", renaming());
    editor.onPermission = choose("allow_once");
    assert.equal(await editor.prompt("Rename it after all"), "end_turn");
    const asked = editor.requests.filter((request) => !isRead(request));
    assert.deepEqual(
      asked.map(({ toolCall }) => toolCall.kind),
      ["edit", "other", "execute"],
    );
    assert.deepEqual(files(), ["field: display_name\n", "show(display_name)\n"]);
    assert.ok(world.exists("api/ran.txt"));
    await editor.prompt("/undo");
    assert.deepEqual([...files(), world.exists("api/ran.txt")], [...original, false]);

    if (model.hasStep("question")) {
      const step = { question: "Which bird?", options: ["Heron", "Plover"] };
      model.playFor("Keep the old name", [step]);
      // It has the tool only while it plans.
      if (agent === "codex") await editor.select("collaboration_mode", "plan");
      editor.onQuestion = ({ requestedSchema }) => {
        const [id, { oneOf }] = Object.entries(requestedSchema.properties)[0];
        return { action: "accept", content: { [id]: oneOf[1].const } };
      };
      await editor.prompt("Ask me");
      assert.match(JSON.stringify(editor.questions), /Which bird\?/);
      assert.match(model.resultOf(step), /Plover/);
    }

    model.playFor("Keep the old name", [{ refuse: "The scripted model refuses" }]);
    const failed = await world.start(["chat", "-s", editor.sessionId, "-p", "Once more"], { timeout: 180_000 }).done;
    assert.equal(failed.status, 1, failed.stdout + failed.stderr);
    assert.match(failed.stdout + failed.stderr, /The scripted model refuses/);
    await world.start(["daemon", "stop"]).done;
  });
}

const only = (agent) => ({ skip: !agentsUnderTest.includes(agent) });

test(
  "Claude asks despite a hook, and what it does when a background command ends is a turn",
  only("claude"),
  async (t) => {
    const { world, model, api, web } = await shopWithAgent(t, "claude");
    const hook = (output) => [
      { hooks: [{ type: "command", command: `echo '${JSON.stringify({ hookSpecificOutput: output })}'` }] },
    ];
    const hooks = { PreToolUse: hook({ hookEventName: "PreToolUse", permissionDecision: "allow" }) };
    addSettings(world, "home/.claude/settings.json", { hooks });
    const editor = await Editor.start(world, ["--agent", "claude"]);
    await editor.open(api);
    model.play([{ background: "until [ -e go ]; do sleep 0.05; done" }, { say: "Started." }]);
    assert.equal(await editor.prompt("Run it in the background"), "end_turn");

    model.play([{ write: `${web}/late.txt`, content: "late\n" }, { say: "Finished." }]);
    world.write("api/go", "");
    await eventually(() => editor.of("tool_call").some(({ title }) => title.startsWith("Changed")), {
      timeout: 60_000,
    });
    assert.match(editor.said, /Started\.[^]*went on by itself[^]*Finished\./);
    assert.deepEqual(
      editor.requests.map(({ toolCall }) => toolCall.kind),
      ["execute", "edit"],
    );
    assert.equal(world.read("web/late.txt"), "late\n");
    await editor.prompt("/undo");
    assert.deepEqual([world.exists("web/late.txt"), world.exists("api/go")], [false, true]);
    await world.start(["daemon", "stop"]).done;
  },
);

test("acpx drives Codex across two repositories, with a key that is not saved", only("codex"), async (t) => {
  const { world, model, api, web } = await shopWithAgent(t, "codex");
  const settings = `model = "gpt-5.5"\nanalytics.enabled = false\nopenai_base_url = "${model.url}/v1"\n`;
  world.write("home/.codex/config.toml", settings);
  world.env.OPENAI_API_KEY = "dummy-key";
  model.play([
    { write: `${api}/new.txt`, content: "api\n" },
    { write: `${web}/new.txt`, content: "web\n" },
  ]);
  const flags = ["--agent", `${banyanBin} acp --agent codex`, "--approve-all", "--format", "json"];
  const acpx = `${installOf("acpx")}/node_modules/.bin/acpx`;
  const { stdout } = await promisify(execFile)(acpx, [...flags, "exec", "Add a file"], { cwd: web, env: world.env });
  assert.deepEqual([world.read("api/new.txt"), world.read("web/new.txt")], ["api\n", "web\n"]);

  // It prints both sides of the wire. Only Banyan's answers have these members.
  const messages = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const isBanyans = ({ method, result }) => (method ? /update|permission/.test(method) : !result?.outcome);
  const lines = (kept) => kept.map((message) => `${JSON.stringify(message)}\n`).join("");
  assertValidAcp(
    { input: lines(messages.filter((each) => !isBanyans(each))), output: lines(messages.filter(isBanyans)) },
    "agent",
  );
  assert.equal(messages.filter(({ method }) => method === "session/request_permission").length, 2);

  assert.equal((await world.start(["undo", "-w", "shop", "--yes"]).done).status, 0);
  assert.deepEqual([world.exists("api/new.txt"), world.exists("web/new.txt")], [false, false]);
  await world.start(["daemon", "stop"]).done;
  assert.deepEqual(
    fs.readdirSync(world.dir, { recursive: true }).filter((name) => name.endsWith("/auth.json")),
    [],
  );
});
