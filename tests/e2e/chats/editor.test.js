// `banyan acp`, with the official client and a scripted agent.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { script } from "../support/agents.js";
import { PIXEL } from "../support/chat-client.js";
import { choose, Editor } from "../support/editor.js";
import { createShop } from "../support/shop.js";
import { eventually } from "../support/world.js";

const COLOUR = { type: "object", properties: { colour: { type: "string", enum: ["red", "green"] } } };
const question = {
  request: { method: "elicitation/create", params: { mode: "form", message: "Which?", requestedSchema: COLOUR } },
};

test("an editor's prompts, requests, options and undo pass through, and another editor loads the chat", async (t) => {
  const { world, agent, api, web } = createShop(t, { images: true, models: ["small", "large"], commands: ["review"] });
  const editor = await Editor.start(world);
  const { sessionId, configOptions } = await editor.open(web);
  assert.equal(world.json(["session", "show", sessionId]).workspace, "shop");
  assert.deepEqual(
    configOptions.map(({ currentValue }) => currentValue),
    ["ask", "small"],
  );
  const { availableCommands } = await eventually(() => editor.of("available_commands_update")[0]);
  assert.deepEqual([availableCommands[0].name, availableCommands.at(-1).name], ["undo", "review"]);
  assert.equal((await editor.select("model", "large")).configOptions[1].currentValue, "large");
  await assert.rejects(editor.select("model", "huge"), /It offers: small, large/);

  const notes = world.write("web/my notes#1.md", "one\ntwo\nthree\n");
  await editor.prompt(
    "Compare",
    { type: "resource_link", name: "notes", uri: `${pathToFileURL(notes)}#L2:2` },
    "with",
    { type: "resource", resource: { uri: `file://${api}/new.py`, text: "```\n@/unsaved" } },
    { type: "image", mimeType: "image/png", data: PIXEL },
  );
  assert.match(agent.prompts()[0], /\btwo\b[^]*Compare @web:"\/my notes#1.md":2-2 with .*new\.py[^]*@\/unsaved/);
  assert.doesNotMatch(agent.prompts()[0], /three/);
  assert.equal(agent.received("session/prompt")[0].prompt.at(-2).data, PIXEL);
  assert.deepEqual(editor.of("user_message_chunk"), []);

  const diff = { path: `${web}/README.md`, oldText: "# web\n", newText: "new\n" };
  const allowed = [{ shell: `echo new | tee README.md > ${web}/README.md` }];
  editor.onQuestion = () => ({ action: "accept", content: { colour: "green" } });
  const steps = [{ plan: { Edit: "pending" } }, { ask: { title: "Edit", kind: "edit", diff, allowed } }, question];
  assert.equal(await editor.prompt(script(...steps)), "end_turn");
  const [{ toolCall, options }] = editor.requests;
  assert.deepEqual([toolCall.content, toolCall.locations], [[{ type: "diff", ...diff }], [{ path: diff.path }]]);
  assert.deepEqual(
    options.map(({ name }) => name),
    ["Always allow", "Allow", "Reject"],
  );
  assert.match(editor.said, /Edit: allow\n[^]*"content":{"colour":"green"}/);
  assert.equal(editor.of("plan")[0].entries[0].content, "Edit");
  assert.deepEqual(editor.of("tool_call").at(-1).locations, [{ path: `${api}/README.md` }, { path: diff.path }]);

  const readmes = () => world.read("api/README.md") + world.read("web/README.md");
  editor.onPermission = choose("reject_once");
  await editor.prompt("/undo");
  assert.match(editor.requests[0].toolCall.content[0].content.text, /api[^]*README.md[^]*web[^]*README.md/);
  assert.equal(readmes(), "new\nnew\n");
  editor.onPermission = choose("allow_once");
  await editor.prompt("/undo");
  assert.equal(readmes(), "# api\n# web\n");

  await editor.select("banyan.approve", "all");
  await editor.prompt(script({ ask: { title: "Run" } }));
  assert.deepEqual([editor.requests, editor.said.includes("Run: allow")], [[], true]);
  await assert.rejects(editor.prompt(script({ fail: "no credit" })), /no credit/);
  assert.equal(await editor.quit(), 0);

  const plain = await Editor.start(world, [], { forms: false });
  const { sessions } = await plain.call("session/list", { cwd: api });
  assert.deepEqual(
    sessions.map((listed) => [listed.sessionId, listed.title.slice(0, 7)]),
    [[sessionId, "Compare"]],
  );
  const loaded = await plain.open(api, { sessionId });
  assert.deepEqual(
    loaded.configOptions.map(({ currentValue }) => currentValue),
    ["all", "large"],
  );
  assert.deepEqual(
    plain.of("user_message_chunk").map(({ content }) => content.type),
    ["text", "image", "text", "text", "text"],
  );
  assert.match(plain.said, /Edit: allow[^]*no credit/);
  await plain.prompt(script(question));
  assert.match(plain.said, /asks: Which\?[^]*red\|green[^]*"decline"/);
  await assert.rejects(plain.open(api, { sessionId: "s-none" }), { code: -32002 });
  await assert.rejects(plain.open("api"), { code: -32602 });
});

test("an editor's turn can be cancelled, answered from the inbox, and outlived by the daemon", async (t) => {
  const { world, agent, api } = createShop(t);
  const editor = await Editor.start(world);
  await editor.open(api);
  let withdrawn = 0;
  editor.onPermission = async (_, signal) => {
    await once(signal, "abort");
    withdrawn++;
    return { outcome: { outcome: "cancelled" } };
  };
  const asked = async () => {
    const turn = editor.prompt(script({ ask: { title: "Run" } }));
    turn.catch(() => {});
    await eventually(() => editor.requests[0]);
    return { turn };
  };

  let { turn } = await asked();
  world.ok(["inbox", "approve", world.json(["inbox"]).items[0].id]);
  assert.equal(await turn, "end_turn");
  assert.match(editor.said, /Run: allow/);

  ({ turn } = await asked());
  await editor.cancel();
  assert.equal(await turn, "cancelled");
  assert.equal(agent.received("session/cancel").length, 1);

  ({ turn } = await asked());
  await world.start(["daemon", "stop"]).done;
  await assert.rejects(turn, /cut off|daemon|cancelled/);
  await eventually(() => withdrawn === 3);
  assert.equal(await editor.prompt("again"), "end_turn");
  assert.match(editor.said, /You said: again/);

  await world.start(["chat", "-s", editor.sessionId, "-p", "from a terminal"]).done;
  await eventually(() => editor.said.includes("You said: from a terminal"));
  assert.equal(editor.of("user_message_chunk")[0].content.text, "from a terminal");
});

test("the editor's folders choose the direction, and make no read-only root writable", async (t) => {
  const { world, agent } = createShop(t);
  const [vendor, extra] = [world.repo("vendor"), world.mkdir("extra")];
  world.ok(["project", "add", vendor, "--read-only", "-w", "shop"]);
  world.ok(["direction", "new", "pay", "-w", "shop"]);
  const worktree = world.json(["session", "new", "-w", "shop", "-d", "pay"]).roots[0].path;
  const editor = await Editor.start(world);
  const tracker = {
    name: "tracker",
    command: world.write("tools/tracker", "#!/bin/sh\necho up\n", { mode: 0o755 }),
    args: [],
    env: [{ name: "KEY", value: "k" }],
  };
  const remote = { type: "http", name: "remote", url: "http://example.invalid/", headers: [] };
  const { sessionId } = await editor.open(worktree, {
    additionalDirectories: [vendor, extra],
    mcpServers: [tracker, remote],
  });
  const { direction, roots } = world.json(["session", "show", sessionId]);
  assert.equal(direction, "pay");
  assert.deepEqual(
    roots.filter(({ access }) => access === "read-only").map(({ name }) => name),
    ["vendor"],
  );
  assert.equal(roots.at(-1).path, extra);

  assert.deepEqual(agent.received("session/new")[0].mcpServers.slice(1), [tracker]);
  await editor.prompt(script({ shell: tracker.command }));
  assert.match(editor.said, /remote is left out[^]*shell: up/);
});
