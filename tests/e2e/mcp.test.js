import assert from "node:assert/strict";
import { test } from "node:test";
import { Client as StatelessClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as StatelessTransport } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { banyanBin, createWorld, eventually } from "./support/world.js";

const info = { name: "test", version: "1" };

const clients = {
  "2025-06-18": (server) => {
    // The SDK always offers its latest version, so the offer is changed on its way out.
    const transport = new StdioClientTransport(server);
    const send = transport.send.bind(transport);
    transport.send = (message) => {
      if (message.method === "initialize") message.params.protocolVersion = "2025-06-18";
      return send(message);
    };
    return [new Client(info), transport];
  },
  "2025-11-25": (server) => [new Client(info), new StdioClientTransport(server)],
  "2026-07-28": (server) => [
    new StatelessClient(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    new StatelessTransport(server),
  ],
};

function createShop(t) {
  const world = createWorld(t);
  world.ok(["workspace", "create", "shop", world.mkdir("api"), world.mkdir("web", { "cart.ts": "price\n" })]);
  return world;
}

async function withClient(world, version, work) {
  const server = { command: banyanBin, args: ["mcp", "-w", "shop"], env: world.env, stderr: "ignore" };
  const [client, transport] = clients[version](server);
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
      assert.ok(JSON.stringify(tools).length < 20_000);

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
  const stateless = (version) => ({
    _meta: { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {} },
  });
  const requests = [
    { id: "future", method: "tools/list", params: stateless("2099-01-01") },
    { id: "unknown", method: "resources/list" },
    { id: "old", method: "initialize", params: { protocolVersion: "2024-11-05" } },
    { id: "ping", method: "ping" },
  ].map((request) => JSON.stringify({ jsonrpc: "2.0", ...request }));
  const input = ["{oops", "[".repeat(10_000), "42", "x".repeat(65 << 20), "", ...requests].join("\r\n");
  const answers = world.ok(["mcp", "-w", "shop"], { input }).trim().split("\n").map(JSON.parse);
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
