// Interactive chat, on a real terminal.
import assert from "node:assert/strict";
import { test } from "node:test";
import { addScriptedAgent } from "./support/agents.js";
import { createShop } from "./support/shop.js";
import { openTerminal } from "./support/terminal.js";
import { checkout, createWorld } from "./support/world.js";

function openChat(t, options) {
  const shop = createShop(t, options);
  return { ...shop, terminal: openTerminal(t, shop.world, ["-w", "shop"]) };
}

test("turns share one agent, history outlasts the chat, and --continue shows the conversation", async (t) => {
  const { world, agent, terminal } = openChat(t);
  await terminal.enter("héllo");
  await terminal.waitFor(/You said: héllo\n+>$/);
  await terminal.enter("second");
  await terminal.waitFor(/You said: second\n+>$/);
  assert.equal(agent.received("start").length, 1);
  assert.equal(agent.prompts()[1], "second");
  terminal.press("C-d");
  await terminal.waitFor(/banyan chat -s \w+[^]*\[exit 0\]/);

  const again = openTerminal(t, world, ["-w", "shop", "--continue"]);
  await again.waitFor(/> héllo\n+You said: héllo[^]*\n>$/);
  again.press("Up", "Up");
  await again.waitFor(/> héllo$/);
});

test("a paste of several lines is one prompt", async (t) => {
  const { agent, terminal } = openChat(t);
  await terminal.waitFor(/\n>$/);
  terminal.paste("one\ntwo");
  terminal.press("Enter");
  await terminal.waitFor(/You said: one\ntwo/);
  assert.equal(agent.prompts().length, 1);
});

test("Alt-Enter starts another line, and a long paste arrives whole", async (t) => {
  const { agent, terminal } = openChat(t);
  const long = "wörd ".repeat(1500).trim();
  await terminal.waitFor(/\n>$/);
  terminal.press("a", "M-Enter");
  terminal.paste(long);
  terminal.press("Enter");
  await terminal.waitFor(/You said: a/);
  assert.ok(agent.prompts()[0].endsWith(`a\n${long}`));
});

test("plans, tool calls and coloured diffs are shown", async (t) => {
  const diff = { path: "/elsewhere/a.txt", oldText: "same\nold\n", newText: "same\nnew\n" };
  const work = [
    { plan: { Look: "completed", Edit: "pending" } },
    { tool: { title: "Edit a.txt", diff } },
    { say: "ok" },
  ];
  const { terminal } = openChat(t, { scripts: { work } });
  await terminal.enter("work");
  await terminal.waitFor(/\[x\] Look\n.*\[ \] Edit\n.*Edit a.txt\n.*a.txt\n +same\n +-old\n +\+new\n+ok/);
  assert.ok(terminal.screen({ colours: true }).includes("\u001b[32m  +new"));
});

test("a permission request shows the command and takes an answer", async (t) => {
  const work = [{ ask: { title: "First", input: { command: "make clean" } } }, { ask: { title: "Second" } }];
  const { terminal } = openChat(t, { scripts: { work } });
  await terminal.enter("work");
  await terminal.waitFor(/First[^]*make clean[^]*Allow\?.*$/);
  terminal.press("y", "Enter");
  await terminal.waitFor(/First: allow[^]*Second[^]*Allow\?.*$/);
  terminal.press("n", "Enter");
  await terminal.waitFor(/Second: reject/);
});

test("a request can be answered from the inbox, with the terminal open or closed", async (t) => {
  const work = [{ ask: { title: "First" } }, { ask: { title: "Second", allowed: [{ shell: "touch allowed" }] } }];
  const { world, terminal, transcript } = openChat(t, { scripts: { work } });
  await terminal.enter("work");
  await terminal.waitFor(/Allow\?/);
  world.ok(["inbox", "reject", world.json(["inbox"]).items[0].id]);
  await terminal.waitFor(/First: reject[^]*Allow\?/);
  terminal.close();
  const [{ id, session }] = world.json(["inbox"]).items;
  world.ok(["inbox", "approve", id]);
  assert.equal(transcript(session).at(-1).outcome, "completed");
  assert.ok(world.exists("api/allowed"));
});

test("-p on a terminal asks there, and so does session attach", async (t) => {
  const { world } = createShop(t, { scripts: { work: [{ ask: { title: "First" } }, { ask: { title: "Second" } }] } });
  const terminal = openTerminal(t, world, ["-w", "shop", "-p", "work"]);
  await terminal.waitFor(/Allow\?/);
  terminal.press("a", "Enter");
  await terminal.waitFor(/First: always[^]*Allow\?/);
  terminal.close();
  const attached = openTerminal(t, world, ["session", "attach", world.json(["inbox"]).items[0].session]);
  await attached.waitFor(/> work[^]*Second\nAllow\?/);
  attached.press("y", "Enter");
  await attached.waitFor(/Second: allow\n\[exit 0\]/);
});

test("Ctrl-C cancels a turn, a permission request or a line, and the chat goes on", async (t) => {
  const scripts = { wait: [{ say: "waiting" }, { waitForCancel: true }], ask: [{ ask: { title: "Run" } }] };
  const { agent, terminal } = openChat(t, { scripts });
  await terminal.enter("wait");
  await terminal.waitFor(/waiting/);
  terminal.press("C-c");
  await terminal.waitFor(/cancelled.*\n+>$/);
  await terminal.enter("ask");
  await terminal.waitFor(/Allow\?/);
  terminal.press("C-c");
  await terminal.waitFor(/Run: cancelled[^]*\n>$/);
  terminal.type("never mind");
  await terminal.waitFor(/never mind$/);
  terminal.press("C-c");
  await terminal.enter("still here");
  await terminal.waitFor(/You said: still here/);
  assert.equal(agent.received("start").length, 1);
});

test("modes, models and the agent's own commands", async (t) => {
  const { agent, terminal } = openChat(t, {
    modes: ["code", "plan"],
    models: ["small", "large"],
    commands: ["review"],
  });
  for (const [line, shown] of [
    ["/mode plan", /mode is now plan/],
    ["/mode", / {2}code.*\n\* plan/],
    ["/model huge", /no model .?huge[^]*small, large/],
    ["/model large", /model is now large/],
    ["/help", /\/add-dir[^]*\/review +The review command/],
    ["/reviw", /no command \/reviw/],
    ["/review all", /You said: \/review all/],
    ["hello", /You said: hello/],
    ["/exit", /\[exit 0\]/],
  ]) {
    await terminal.enter(line);
    await terminal.waitFor(shown);
  }
  assert.equal(agent.received("session/set_mode")[0].modeId, "plan");
  assert.equal(agent.received("session/set_config_option")[0].value, "large");
  // An agent recognises a command only when it comes alone, so the briefing waits for the next prompt.
  assert.equal(agent.prompts()[0], "/review all");
  assert.match(agent.prompts()[1], /primary/);
});

test("/add-dir goes on in a fork with one more root", async (t) => {
  const { world, agent, web, terminal } = openChat(t);
  const extra = world.mkdir("extra files");
  await terminal.enter("first question");
  await terminal.waitFor(/You said/);
  await terminal.enter("/add-dir missing");
  await terminal.waitFor(/error: .*missing/);
  await terminal.enter("/add-dir extra files");
  await terminal.waitFor(/\/extra files/);
  await terminal.enter("second");
  await terminal.waitFor(/You said: second/);
  assert.deepEqual(agent.received("session/new")[1].additionalDirectories, [web, extra]);
  assert.match(agent.prompts()[1], /first question/);
});

test("after a crash the next prompt starts the agent again", async (t) => {
  const { terminal } = openChat(t, { scripts: { crash: [{ crash: 9 }] } });
  await terminal.enter("crash");
  await terminal.waitFor(/status 9/);
  await terminal.enter("again");
  await terminal.waitFor(/You said: again/);
});

test("with no agent installed, chat offers to install one", async (t) => {
  const world = createWorld(t);
  const terminal = openTerminal(t, world, [], { cwd: world.repo("api"), env: { PATH: "/usr/bin:/bin" } });
  await terminal.waitFor(/claude[^]*Install which/);
  terminal.press("Enter");
  await terminal.waitFor(/banyan agent install[^]*\[exit 1\]/);
});

test("accepting the offer installs the agent, which then takes the prompt", async (t) => {
  const world = createWorld(t);
  const agent = addScriptedAgent(world, { modes: ["default"] });
  world.ok(["agent", "remove", agent.name]);
  const program = `#!/bin/sh\nexec '${process.execPath}' '${checkout}/tests/e2e/support/scripted-agent.js' '${agent.dir}'\n`;
  const packaged = world.write("package/agent", program, { mode: 0o755 });
  const npm = `#!/bin/sh\nmkdir -p node_modules/.bin && cp '${packaged}' node_modules/.bin/claude-agent-acp\n`;
  world.write("bin/npm", npm, { mode: 0o755 });
  world.prependPath(world.path("bin"));
  const terminal = openTerminal(t, world, ["-p", "hello"], { cwd: world.repo("api") });
  await terminal.waitFor(/Install which/);
  terminal.type("claude");
  terminal.press("Enter");
  await terminal.waitFor(/Installing claude[^]*You said: hello\n+\[exit 0\]/);
  assert.match(world.ok(["agent", "list"]), /claude +installed/);
});
