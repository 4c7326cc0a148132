import assert from "node:assert/strict";
import { test } from "node:test";
import { Client as StatelessClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as StatelessTransport } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import Ajv from "ajv/dist/2020.js";
import { clientInfo, shopTransport } from "./support/mcp.js";
import { createWorld, eventually } from "./support/world.js";

const clients = {
  "2025-06-18": (world) => {
    // The SDK always offers its latest version, so the offer is changed on its way out.
    const transport = shopTransport(world);
    const send = transport.send.bind(transport);
    transport.send = (message) => {
      if (message.method === "initialize") message.params.protocolVersion = "2025-06-18";
      return send(message);
    };
    return [new Client(clientInfo), transport];
  },
  "2025-11-25": (world) => [new Client(clientInfo), shopTransport(world)],
  "2026-07-28": (world) => [
    new StatelessClient(clientInfo, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    shopTransport(world, StatelessTransport),
  ],
};

function createShop(t) {
  const world = createWorld(t);
  world.ok(["workspace", "create", "shop", world.mkdir("api"), world.mkdir("web", { "cart.ts": "price\n" })]);
  return world;
}

async function withClient(world, version, work) {
  const [client, transport] = clients[version](world);
  let agreed;
  transport.setProtocolVersion = (value) => (agreed = value);
  await client.connect(transport);
  try {
    assert.equal(agreed, version);
    await work(client);
  } finally {
    await client.close();
  }
}

const call = (client, name, args) => client.callTool({ name, arguments: args });

const lineOf = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });
const toolCall = (name, args) => ({ method: "tools/call", params: { name, arguments: args } });
const stateless = (version) => ({
  _meta: { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {} },
});

/** The answers of one server to these lines, in no order. */
function exchange(world, lines) {
  return world
    .ok(["mcp", "-w", "shop"], { input: lines.join("\r\n") })
    .split("\n")
    .slice(0, -1)
    .map(JSON.parse);
}

for (const version of Object.keys(clients)) {
  test(`the official client lists and calls tools over ${version}`, async (t) => {
    const world = createShop(t);
    await withClient(world, version, async (client) => {
      assert.match(client.getInstructions(), /api: .*primary.*\n- web: /);
      const { tools } = await client.listTools();
      const hints = Object.fromEntries(tools.map((tool) => [tool.name, tool.annotations]));
      assert.equal(hints.read.readOnlyHint, true);
      assert.deepEqual(hints.remove, { readOnlyHint: false, destructiveHint: true, openWorldHint: false });
      assert.equal(hints.run_command.openWorldHint, true);
      for (const name of ["forget", "background_command"]) assert.equal(hints[name].destructiveHint, true);
      assert.equal(hints.remember.destructiveHint, false);
      assert.ok(JSON.stringify(tools).length < 20_000);
      assert.deepEqual(
        tools.filter((tool) => tool._meta?.["anthropic/alwaysLoad"]).map((tool) => tool.name),
        ["grep", "find_definition", "find_references", "test"],
      );

      assert.equal(
        (await call(client, "edit", { path: "web:cart.ts", old_text: "price", new_text: "cost" })).isError,
        false,
      );
      assert.equal(world.read("web/cart.ts"), "cost\n");
      const refused = await call(client, "read", { path: world.path("home/.gitconfig") });
      assert.equal(refused.isError, true);
      assert.match(refused.content[0].text, /^error: .*\nhint: /);
      assert.match(
        (await call(client, "read", { file: "a" })).content[0].text,
        /unknown argument file\nhint: .*read\(path/,
      );
      await assert.rejects(call(client, "workspace.delete", { name: "shop" }), { code: -32602 });
    });
  });

  test(`cancelling over ${version} ends the command and keeps the connection`, async (t) => {
    const world = createShop(t);
    await withClient(world, version, async (client) => {
      const cancel = new AbortController();
      const request = { name: "run_command", arguments: { command: "exec 9>lock; flock 9; touch held; sleep 600" } };
      const options = { signal: cancel.signal };
      const running =
        version === "2026-07-28" ? client.callTool(request, options) : client.callTool(request, undefined, options);
      await eventually(() => world.exists("api/held"));
      assert.equal((await call(client, "roots", {})).isError, false);
      cancel.abort();
      await assert.rejects(running);
      await eventually(() => world.exec("flock", ["--nonblock", "api/lock", "true"]).status === 0);
      assert.equal((await call(client, "roots", {})).isError, false);
    });
  });
}

test("a connection keeps its scope through workspace edits and a restart of the daemon", async (t) => {
  const world = createShop(t);
  await withClient(world, "2025-11-25", async (client) => {
    world.ok(["-w", "shop", "project", "add", world.mkdir("docs")]);
    world.ok(["daemon", "stop"]);
    await eventually(async () => !(await call(client, "roots", {})).isError);
    assert.equal((await call(client, "write", { path: "docs:new", content: "" })).isError, true);
    world.ok(["-w", "shop", "project", "remove", "web"]);
    assert.match((await call(client, "list_dir", {})).content[0].text, /stale: its project web was removed/);
  });
});

test("bad messages get the protocol's errors, and the server goes on", (t) => {
  const world = createShop(t);
  const requests = [
    { id: "future", method: "tools/list", params: stateless("2099-01-01") },
    { id: "unknown", method: "resources/list" },
    { id: "old", method: "initialize", params: { protocolVersion: "2024-11-05" } },
    { id: "ping", method: "ping" },
  ].map(lineOf);
  const answers = exchange(world, ["{oops", "[".repeat(10_000), "42", "x".repeat(65 << 20), "", ...requests]);
  const answerTo = (id) => answers.find((answer) => answer.id === id);

  assert.deepEqual(
    answers.filter((answer) => answer.id === undefined).map((answer) => answer.error.code),
    [-32700, -32700, -32600, -32600],
  );
  assert.equal(answerTo("future").error.code, -32022);
  assert.deepEqual(answerTo("future").error.data.supported, ["2026-07-28", "2025-11-25", "2025-06-18"]);
  assert.equal(answerTo("unknown").error.code, -32601);
  assert.equal(answerTo("old").result.protocolVersion, "2025-11-25");
  assert.deepEqual(answerTo("ping").result, {});
});

test("a malformed request gets the error that fits, with its id if that is usable", (t) => {
  const world = createShop(t);
  const cases = {
    "no method": [{}, -32600],
    "a number for a method": [{ method: 7 }, -32600],
    "another JSON-RPC": [{ jsonrpc: "1.0", method: "ping" }, -32600],
    "a list for params": [{ method: "tools/list", params: [] }, -32602],
    "a string for arguments": [toolCall("roots", "{}"), -32602],
    "an unknown cursor": [{ method: "tools/list", params: { cursor: "2" } }, -32602],
    "a number for a version": [{ method: "tools/list", params: stateless(2026) }, -32602],
    "capabilities without a version": [{ method: "tools/list", params: stateless(undefined) }, -32602],
    "a stateless ping": [{ method: "ping", params: stateless("2026-07-28") }, -32601],
  };
  const answers = exchange(
    world,
    Object.entries(cases).map(([id, [request]]) => lineOf({ id, ...request })),
  );
  assert.deepEqual(
    Object.fromEntries(answers.map(({ id, error }) => [id, error?.code])),
    Object.fromEntries(Object.entries(cases).map(([id, [, code]]) => [id, code])),
  );

  const ping = (id) => lineOf({ id, method: "ping" });
  assert.deepEqual(
    exchange(world, [ping(null), ping(1.5), ping({}), `[${ping(1)}]`]).map(({ id, error }) => [id, error?.code]),
    Array(4).fill([undefined, -32600]),
  );
});

test("notifications and stray responses get no answer, and what a request may add is passed over", (t) => {
  const answers = exchange(
    createShop(t),
    [
      { method: "notifications/unheard_of" },
      { method: "notifications/cancelled" },
      { method: "notifications/cancelled", params: { requestId: "never sent" } },
      { id: 9, result: {} },
      { id: 0, method: "tools/list", params: { cursor: "" } },
      { id: "", method: "tools/call", params: { name: "roots", task: {}, _meta: { progressToken: 1 } } },
    ].map(lineOf),
  );
  assert.equal(answers.length, 2);
  assert.equal(answers.find(({ id }) => id === "").result.isError, false);
  const ajv = new Ajv();
  for (const { name, inputSchema } of answers.find(({ id }) => id === 0).result.tools) {
    assert.match(name, /^[\w.-]{1,128}$/);
    assert.ok(ajv.validateSchema(inputSchema), `${name}: ${ajv.errorsText()}`);
  }
});

test("half of a surrogate pair does not make a request unreadable", (t) => {
  const world = createShop(t);
  const line = lineOf({ id: 1, ...toolCall("write", { path: "cut", content: "\ud83d PAIR \ude00\ud83d \\ud83d" }) });
  assert.equal(exchange(world, [line.replace("PAIR", "\\ud83d\\ude00")])[0].result.isError, false);
  assert.equal(world.read("api/cut"), "\ufffd \u{1f600} \ufffd\ufffd \\ud83d");
});

test("a ping is answered while no more calls are taken", async (t) => {
  const world = createShop(t);
  const { child, output, done } = world.start(["mcp", "-w", "shop"], { input: null });
  const post = (message) => child.stdin.write(`${lineOf(message)}\n`);
  const answerTo = (id) =>
    eventually(() =>
      output.stdout
        .split("\n")
        .slice(0, -1)
        .map(JSON.parse)
        .find((answer) => answer.id === id),
    );
  post({ id: "started", method: "ping" });
  await answerTo("started");

  const { pid } = world.json(["daemon", "status"]);
  process.kill(pid, "SIGSTOP");
  try {
    for (let id = 1; id <= 257; ++id) post({ id, ...toolCall("list_dir", {}) });
    post({ id: "alive", method: "ping" });
    assert.match((await answerTo(257)).error.message, /limit of 256/);
    assert.deepEqual((await answerTo("alive")).result, {});
  } finally {
    process.kill(pid, "SIGCONT");
  }
  child.stdin.end();
  assert.equal((await done).status, 0);
});

test("from inside a sandbox only the session's own tools can be reached", (t) => {
  const world = createShop(t);
  const other = world.ok(["session", "new"], { cwd: world.mkdir("secret") }).trim();
  const inside = (...args) => world.run(["-w", "shop", "run", "--", "banyan", ...args]);
  assert.match(inside("tool", "read", '{"path":"web:cart.ts"}').stdout, /price/);
  assert.match(inside("-w", "/", "tool", "roots").stderr, /bound to session/);
  assert.match(inside("-s", other, "tool", "roots").stderr, /bound to session/);
  assert.match(inside("project", "add", world.path("secret")).stderr, /only Banyan's tools/);
  assert.match(inside("daemon", "stop").stderr, /cannot be controlled/);
  assert.doesNotMatch(inside("tool", "roots", "--add-dir", world.path("secret")).stdout, /secret/);
});
