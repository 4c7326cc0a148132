// Headless chat: what the agent is sent, what the user is shown, and who grants permissions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { script } from "../support/agents.js";
import { createShop } from "../support/shop.js";
import { createWorld, eventually } from "../support/world.js";

test("the answer goes to stdout and the scope to stderr", (t) => {
  const { chat } = createShop(t);
  const { status, stdout, stderr } = chat("héllo 🌳");
  assert.equal(status, 0, stderr);
  assert.equal(stdout, "You said: héllo 🌳\n");
  assert.match(stderr, /api.*\n.*web/);
});

test("chat is the default command, and reads its prompt from stdin", (t) => {
  const { world } = createShop(t);
  assert.equal(world.ok(["-w", "shop", "-p", "one"]), "You said: one\n");
  assert.equal(world.ok(["chat", "-w", "shop"], { input: "two\n" }), "You said: two\n");
  assert.equal(world.ok(["chat", "-w", "shop", "-p", "-"], { input: "\uFEFFthree\r\n" }), "You said: three\n");
});

test("bad usage starts no agent and leaves no session", (t) => {
  const { world, agent, chat } = createShop(t);
  assert.match(chat(" ").stderr, /prompt is empty/);
  assert.equal(chat("hi", "--approve", "some").status, 2);
  assert.match(chat("hi", "--agent", "nobody").stderr, /nobody/);
  assert.match(chat("hi", "--continue").stderr, /no chat to continue/);
  assert.deepEqual(agent.messages(), []);
  assert.doesNotMatch(world.ok(["session", "list", "-w", "shop"]), /chat/);
});

test("with no agent installed, the message says how to get one", (t) => {
  const world = createWorld(t);
  const { status, stderr } = world.run(["chat", "-p", "hi"], {
    cwd: world.repo("api"),
    env: { PATH: "/usr/bin:/bin" },
  });
  assert.equal(status, 1);
  assert.match(stderr, /banyan agent install/);
});

test("the agent gets the roots, the caller's environment and a briefing", (t) => {
  const { world, agent, api, web } = createShop(t);
  world.ok(["chat", "-w", "shop", "-p", "hi"], { env: { SHOP_FLAVOUR: "mint" } });
  const [{ cwd, additionalDirectories }] = agent.received("session/new");
  assert.equal(cwd, api);
  assert.deepEqual(additionalDirectories, [web]);
  assert.equal(agent.received("start")[0].env.SHOP_FLAVOUR, "mint");
  for (const fact of [api, web, "primary", world.git(web, "rev-parse", "--short=7", "HEAD")]) {
    assert.ok(agent.prompts()[0].includes(fact), fact);
  }
});

test("the agent's shell and Banyan's tools reach every root and nothing else", (t) => {
  const { world, web, chat } = createShop(t);
  const outside = world.write("outside/note.txt", "outside text");
  const { stdout } = chat(
    script(
      { shell: `echo made > ${web}/shell.txt` },
      { mcp: { name: "write", input: { path: "web:tool.txt", content: "made" } } },
      { shell: `cat ${outside}` },
      { mcp: { name: "read", input: { path: outside } } },
    ),
  );
  assert.equal(world.read("web/shell.txt"), "made\n");
  assert.equal(world.read("web/tool.txt"), "made");
  assert.match(stdout, /shell failed[^]*read failed/);
  assert.doesNotMatch(stdout, /outside text/);
});

test("fs requests are held to the boundary", (t) => {
  const { world, api, web, chat } = createShop(t);
  const outside = world.write("outside/note.txt", "outside text");
  const docs = world.repo("docs");
  world.ok(["project", "add", docs, "--read-only", "-w", "shop"]);
  world.write("web/lines.txt", "one\ntwo\nthree\nfour\n");
  const link = world.symlink(outside, "api/link");
  const { stdout } = chat(
    script(
      { read: { path: `${web}/lines.txt`, line: 2, limit: 2 } },
      { write: { path: `${web}/new/file.txt`, content: "made\n" } },
      { read: { path: outside } },
      { read: { path: link } },
      { write: { path: outside, content: "changed" } },
      { write: { path: `${docs}/README.md`, content: "changed" } },
      { write: { path: `${api}/.git/description`, content: "changed" } },
      { request: { method: "_vendor/unknown", params: {} } },
    ),
  );
  assert.match(stdout, /^read: two\nthree\nwrite: done\n/);
  assert.equal(stdout.match(/^(read|write|_vendor\/unknown) failed/gm).length, 6, stdout);
  assert.equal(world.read("web/new/file.txt"), "made\n");
  assert.equal(world.read("outside/note.txt"), "outside text");
  assert.equal(world.read("docs/README.md"), "# docs\n");
});

test("--add-dir adds a writable root", (t) => {
  const { world, chat } = createShop(t);
  const extra = world.mkdir("extra");
  chat(script({ shell: `echo made > ${extra}/file` }), "--add-dir", "extra");
  assert.equal(world.read("extra/file"), "made\n");
});

test("an agent that cannot take other roots runs in the primary project alone", (t) => {
  const { agent, web, chat } = createShop(t, { additionalDirectories: false });
  const { status, stdout, stderr } = chat(
    script(
      { shell: "cat README.md" },
      { mcp: { name: "read", input: { path: "README.md" } } },
      { shell: `cat ${web}/README.md` },
      { read: { path: `${web}/README.md` } },
      { mcp: { name: "read", input: { path: `${web}/README.md` } } },
    ),
  );
  assert.equal(status, 0, stderr);
  assert.equal(stdout.match(/# api/g).length, 2);
  assert.doesNotMatch(stdout, /# web/);
  assert.match(stderr, /api alone[^]*agents.scripted.all_roots/);
  assert.equal(agent.received("session/new")[0].additionalDirectories, undefined);
});

test("the setting all_roots grants such an agent the others", (t) => {
  const { world, agent, web, chat } = createShop(t, { additionalDirectories: false, load: true });
  chat("hi");
  assert.ok(!agent.prompts()[0].includes(web));
  world.configure("[agents.scripted]\nall_roots = true");
  const { stdout, stderr } = chat(script({ mcp: { name: "read", input: { path: "web:README.md" } } }), "--continue");
  assert.match(stdout, /# web/);
  assert.doesNotMatch(stderr, /alone/);
  assert.ok(agent.prompts()[1].includes(web));
});

test("--no-sandbox leaves the agent unconfined, and its tools bounded", (t) => {
  const { world, chat } = createShop(t);
  const outside = world.write("outside/note.txt", "outside text");
  const steps = [
    { shell: `cat ${outside}` },
    { mcp: { name: "read", input: { path: outside } } },
    { mcp: { name: "roots" } },
  ];
  const { stdout, stderr } = chat(script(...steps), "--no-sandbox");
  assert.match(stdout, /^shell: outside text\nread failed[^]*roots: [^]*web/);
  assert.match(stderr, /sandbox/i);
});

test("a prompt that is too long or not text is refused", (t) => {
  const { world, agent } = createShop(t);
  assert.match(world.run(["-w", "shop"], { input: "x".repeat(20_000_000) }).stderr, /over the limit of 4.0 MB/);
  assert.match(world.run(["-w", "shop"], { input: Buffer.from("héllo", "utf16le") }).stderr, /not UTF-8/);
  assert.deepEqual(agent.messages(), []);
});

test("a built-in agent that dies as it starts gets the hint to install the tested version", (t) => {
  const world = createWorld(t);
  world.write("bin/codex-acp", "#!/bin/sh\necho started >&2\nexit 1\n", { mode: 0o755 });
  world.prependPath(world.path("bin"));
  const { stderr } = world.run(["--agent", "codex", "-p", "hi"], { cwd: world.mkdir("api") });
  assert.match(stderr, /started\nhint: .*Node.js 22.*`banyan agent install codex`/);
});

test("the first prompt waits until the agent has listed Banyan's tools", (t) => {
  const { agent, chat } = createShop(t, { mcpDelay: 500 });
  chat("hi");
  const order = agent.messages().map(({ method }) => method);
  assert.deepEqual(order.slice(-2), ["mcp/listing", "session/prompt"]);
});

test("--json prints one event a line", (t) => {
  const { api, events } = createShop(t);
  const diff = { path: `${api}/a.txt`, oldText: "a\n", newText: "b\n" };
  const all = events(
    script({ think: "hm" }, { plan: { Edit: "pending" } }, { tool: { title: "Edit", diff } }, { say: "ok" }),
  );
  assert.deepEqual(
    all.map(({ type }) => type),
    ["session", "prompt", "thought", "plan", "tool_call", "tool_call", "text", "turn_end"],
  );
  assert.deepEqual(all[5].tool.diffs, [{ path: "api:a.txt", old_text: "a\n", new_text: "b\n" }]);
  assert.equal(all[5].tool.title, "Edit");
  assert.equal(all.at(-1).outcome, "completed");
});

test("control characters from the agent are never printed raw", (t) => {
  const { chat } = createShop(t);
  const noise = "a\u001b[2Jb\u0007\rc\u009bd";
  const diff = { path: `/${noise}`, oldText: "", newText: noise };
  const { stdout, stderr } = chat(
    script(
      { say: noise },
      { tool: { title: noise, diff } },
      { plan: { [noise]: "pending" } },
      { junk: noise },
      { fail: noise },
    ),
  );
  assert.match(stdout, /a.+2Jb.+c.+d/);
  assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /\p{Cc}/u);
});

for (const [flags, edit, run] of [
  [[], "reject", "reject"],
  [["--approve", "edits"], "allow", "reject"],
  [["--approve", "all"], "allow", "allow"],
]) {
  test(`headless with [${flags}] answers ${edit} to an edit and ${run} to a command`, (t) => {
    const { chat } = createShop(t);
    const { status, stdout, stderr } = chat(
      script({ ask: { title: "Edit", kind: "edit" } }, { ask: { title: "Run" } }),
      ...flags,
    );
    assert.equal(stdout, `Edit: ${edit}\nRun: ${run}\n`);
    assert.equal(/nobody to ask[^]*--approve/.test(stderr), run === "reject", stderr);
    assert.equal(status, run === "reject" ? 1 : 0);
  });
}

test("a turn that was refused for want of a terminal fails, and names the command that goes on", (t) => {
  const edit = [{ ask: { title: "Edit", kind: "edit" } }];
  const { world, chat, events } = createShop(t, { resume: true, scripts: { Rename: edit, "Go on": edit } });
  const { status, stderr } = chat("Rename");
  assert.equal(status, 1);
  const [, session] = stderr.match(
    /error: .*1 permission request .*\nhint: .*`banyan chat -s (\S+) --approve edits -p "Go on"`/,
  );
  assert.equal(world.ok(["chat", "-s", session, "--approve", "edits", "-p", "Go on"]), "Edit: allow\n");
  assert.equal(events("Rename").at(-1).outcome, "failed");
});

test("the agent's own shell and run_command share /tmp", (t) => {
  const { chat } = createShop(t);
  const command = "cat /tmp/note; echo answer > /tmp/note";
  const steps = [{ shell: "echo question > /tmp/note" }, { mcp: { name: "run_command", input: { command } } }];
  assert.match(chat(script(...steps, { shell: "cat /tmp/note" })).stdout, /run_command: question\n[^]*shell: answer/);
});

test("a command's output that arrives in pieces is shown, up to the limit", (t) => {
  const { chat, events } = createShop(t);
  const update = (fields) => ({ update: { sessionUpdate: "tool_call_update", toolCallId: "c", ...fields } });
  const content = [{ type: "terminal", terminalId: "c" }];
  const run = (...pieces) =>
    script(
      update({ sessionUpdate: "tool_call", title: "make", kind: "execute", status: "in_progress", content }),
      ...pieces.map((data) => update({ _meta: { terminal_output_delta: { data } } })),
      update({ status: "completed", content }),
    );
  assert.match(chat(run("one\ntw", "o\n")).stderr, /make\n +one\n +two\n/);
  const long = "é".repeat(6000);
  const { output } = events(run("x", long, long, "y", "z")).findLast(({ type }) => type === "tool_call").tool;
  assert.match(output, /^xé{8191}\n\[cut\]$/);
});

test("a prompt without -p is told where it goes", (t) => {
  const { status, stderr } = createWorld(t).run(["chat", "Rename the field"]);
  assert.equal(status, 2);
  assert.match(stderr, /-p PROMPT/);
});

test("--approve edits covers Banyan's file tools, but no command that is named like one", (t) => {
  const { chat } = createShop(t);
  const asks = [
    ["mcp__banyan__edit", "other"],
    ["grep (banyan MCP Server)", "other"],
    ["mcp__banyan__run_command", "other"],
    ["mcp__banyan__edit", "execute"],
  ].map(([title, kind]) => ({ ask: { title, kind } }));
  const { stdout } = chat(script(...asks), "--approve", "edits");
  assert.deepEqual(stdout.match(/\w+$/gm), ["allow", "allow", "reject", "reject"]);
});

test("an interrupt cancels the turn", async (t) => {
  const { world, agent } = createShop(t);
  const chat = world.start(["chat", "-w", "shop", "-p", script({ say: "working" }, { waitForCancel: true })]);
  await eventually(() => chat.output.stdout.includes("working"), { timeout: 30_000 });
  chat.child.kill("SIGINT");
  const { status, stderr } = await chat.done;
  assert.equal(status, 1);
  assert.match(stderr, /cancelled/);
  assert.equal(agent.received("session/cancel").length, 1);
});

test("a call that is titled with a tool's name shows its arguments, once", (t) => {
  const { chat } = createShop(t);
  const edit = { ask: { title: "mcp__banyan__edit", kind: "other", input: { path: "web:a.txt" } } };
  const { stderr } = chat(script(edit), "--approve", "edits");
  assert.match(stderr, /mcp__banyan__edit\n +\{"path":"web:a.txt"\}\n$/);
});
