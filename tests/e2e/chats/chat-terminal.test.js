// Interactive chat, on a real terminal.
import assert from "node:assert/strict";
import { test } from "node:test";
import { addScriptedAgent, script } from "../support/agents.js";
import { createShop } from "../support/shop.js";
import { openTerminal } from "../support/terminal.js";
import { checkout, createWorld } from "../support/world.js";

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
  await terminal.waitFor(/\[x\] Look\n.*\[ \] Edit\n.*Edit a.txt\n.*a.txt.*\n +same\n +-old\n +\+new\n+ok/);
  assert.match(terminal.screen({ colours: true }), /\[32m(.\[\d+m)*\+new/);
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
  await attached.waitFor(/> work[^]*needed: Second\n[^]*Allow\?/);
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
    ["/model huge", /no model .?huge[^]*small, large/],
    ["/model large", /model is now large/],
    ["/help", /\/add-dir[^]*Passed on to scripted: .*\/review/],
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

test("a follow-up survives a request, waits in the queue, and can be edited there", async (t) => {
  const { world, agent, terminal } = openChat(t);
  const [first, second] = [world.path("api/first"), world.path("api/second")];
  await terminal.enter(script({ waitForFile: first }, { ask: { title: "make" } }, { waitForFile: second }));
  await terminal.waitFor(/Working[^]*\n»$/);
  terminal.type("y");
  await terminal.waitFor(/\n» y$/);
  world.write(first, "");
  await terminal.waitFor(/Permission needed: make[^]*keeps your line\.\n» y$/);
  terminal.press("Tab");
  await terminal.waitFor(/1\. Always allow \(a\)\n❯ 2\. Allow \(y\)\n {2}3\. Reject \(n\)\n.*\nAllow\?$/);
  terminal.press("Tab");
  await terminal.waitFor(/\n» y$/);
  terminal.press("Enter");
  await terminal.waitFor(/Allow\?$/);
  assert.equal(world.json(["inbox"]).items.length, 1);
  terminal.type("n");
  terminal.press("Enter");
  await terminal.waitFor(/✗ Reject[^]*make: reject[^]*Queued: y\n/);
  terminal.press("Up");
  terminal.type("es, go on");
  terminal.press("Enter");
  await terminal.waitFor(/Queued: yes, go on\n/);
  world.write(second, "");
  await terminal.waitFor(/You said: yes, go on\n+>$/);
  assert.equal(agent.prompts().filter((prompt) => /^y(es, go on)?$/m.test(prompt)).length, 1);
});

test("a question is a form, and the bell calls a user who is in another window", async (t) => {
  const choices = (...names) => names.map((name) => ({ const: name, title: name }));
  const properties = {
    store: { type: "string", title: "Store", oneOf: choices("Redis", "SQLite") },
    store_custom: { type: "string", title: "Other" },
    checks: { type: "array", title: "Checks", items: { anyOf: choices("lint", "unit", "fuzz") } },
    size: { type: "integer", title: "Size" },
  };
  const params = { mode: "form", message: "How?", toolCallId: "c", requestedSchema: { type: "object", properties } };
  const asking = { toolCallId: "c", title: "Ask", kind: "other", rawInput: { raw: "unread" } };
  const ask = [
    { update: { sessionUpdate: "tool_call", ...asking, status: "in_progress" } },
    { request: { method: "elicitation/create", params } },
    { update: { sessionUpdate: "tool_call_update", toolCallId: "c", status: "completed" } },
    { say: "Asked." },
  ];
  const { terminal } = openChat(t, { scripts: { ask } });
  await terminal.waitFor(/\n>$/);
  terminal.type("ask\r\u001b[O");
  await terminal.waitFor(/Question: How\?[^]*❯ 1\. Redis\n {2}2\. SQLite\n {2}3\. Something else/);
  assert.equal(terminal.variable("window_bell_flag"), "1");
  terminal.type("a file\r");
  await terminal.waitFor(/\[ \] lint/);
  terminal.press("Space", "Down", "Down", "Space", "Enter");
  await terminal.waitFor(/Size\nAnswer:$/);
  terminal.type("big\r");
  await terminal.waitFor(/size cannot be "big"/);
  terminal.type("3\r");
  await terminal.waitFor(/"content":\{"store_custom":"a file","checks":\["lint","fuzz"\],"size":3\}[^]*Asked\./);
  assert.doesNotMatch(terminal.screen(), /unread/);
});

test("an image comes by flag, drop or clipboard, and goes with its label", async (t) => {
  const { world, agent } = createShop(t, { images: true });
  const png = (name) => Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.from(name)]);
  const [flagged, dropped, copied] = ["flag", "a drop", "copy"].map((name) => world.write(`${name}.png`, png(name)));
  world.write("bin/wl-paste", `#!/bin/sh\ncat '${copied}'\n`, { mode: 0o755 });
  world.prependPath(world.path("bin"));
  const terminal = openTerminal(t, world, ["-w", "shop", "--image", flagged]);
  await terminal.waitFor(/\n> \[Image 1: .*\]$/);
  terminal.paste(`'${dropped}'`);
  terminal.press("C-v", "Enter");
  await terminal.waitFor(/with 3 images[^]*You said[^]*\n>$/);
  terminal.press("C-v", "C-u", "x", "Enter");
  await terminal.waitFor(/You said: x/);
  const sent = agent.received("session/prompt").map(({ prompt }) => prompt.flatMap(({ data }) => data ?? []));
  assert.deepEqual(sent, [["flag", "a drop", "copy"].map((name) => png(name).toString("base64")), []]);
});

test("a rewind brings back the files and the prompt, and chats are renamed and found", async (t) => {
  const scripts = { spoil: [{ shell: "echo bad > README.md" }] };
  const { world, terminal } = openChat(t, { scripts, models: ["small", "large"] });
  const before = world.read("api/README.md");
  await terminal.enter("about herons");
  await terminal.waitFor(/You said/);
  await terminal.enter("spoil");
  await terminal.waitFor(/Changed 1 file/);
  await terminal.enter("/rewind");
  await terminal.waitFor(/1\. about herons.*\n❯ 2\. spoil/);
  terminal.press("Enter");
  await terminal.waitFor(/README\.md[^]*❯ 1\. The conversation and the files/);
  terminal.press("Enter");
  await terminal.waitFor(/Went back[^]*\n> spoil$/);
  assert.equal(world.read("api/README.md"), before);

  terminal.press("C-u");
  await terminal.enter("/model");
  await terminal.waitFor(/❯ 1\. small ✓/);
  terminal.press("Down", "Enter");
  await terminal.enter("/rename Birds");
  await terminal.waitFor(/── shop · .* · LARGE · approve ask · Birds ─/, { status: true });
  await terminal.enter("/new");
  await terminal.waitFor(/LARGE · approve ask ─+\n>$/, { status: true });
  await terminal.enter("/resume heron");
  await terminal.waitFor(/❯ 1\. Birds/);
  terminal.press("Enter");
  await terminal.waitFor(/LARGE · approve ask · Birds ─+\n>$/, { status: true });
});

test("Markdown is wrapped at words, and an edit is shown in its place in the file", async (t) => {
  const { world, api } = createShop(t);
  world.write("api/list.txt", "a\r\nb\r\nc\r\nd\r\ne\r\nf\r\n");
  const terminal = openTerminal(t, world, ["-w", "shop"], { columns: 40 });
  const diff = { path: `${api}/list.txt`, oldText: "e\nf", newText: "E\nf" };
  const say = `- **one** ${"word ".repeat(8)}\n`;
  await terminal.enter(script({ say }, { ask: { title: "Edit", kind: "edit", diff } }));
  await terminal.waitFor(/\n- one( word){7}\n {2}word\n[^]*\n {2}2 {2}b\n.*\n.*\n {2}5 -e\n {2}5 \+E\n {2}6 {2}f\n/);
});

test("a terminal that cannot move its cursor gets whole lines", async (t) => {
  const { world } = createShop(t, { scripts: { work: [{ say: "**so**\n" }, { ask: { title: "Run" } }] } });
  const terminal = openTerminal(t, world, ["-w", "shop"], { prefix: ["env", "TERM=dumb"] });
  await terminal.enter("work");
  await terminal.waitFor(/\n> work\n\*\*so\*\*\n[^]*3\. Reject[^]*Allow\?$/);
  terminal.press("2", "Enter");
  await terminal.waitFor(/Run: allow\n>$/);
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
