// The checks against the protocols' schemas see what Banyan sends, and can fail.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertValidAcp } from "./support/acp-schema.js";
import { addScriptedAgent } from "./support/agents.js";
import { assertValidMcp } from "./support/mcp-schema.js";
import { connectToShop } from "./support/mcp.js";
import { World } from "./support/world.js";

const lines = (messages) => messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
const wire = (input, output) => ({ input: lines(input), output: lines(output) });

test("MCP's check refuses what the version in use does not allow", () => {
  const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28" };
  const list = { id: 1, method: "tools/list" };
  const listed = { id: 1, result: { tools: [] } };
  const failed = { id: 1, error: { code: -32022, message: "" } };
  const serverInfo = { name: "banyan" };
  assertValidMcp(wire([list], [listed]));
  for (const [input, output, cause] of [
    [[list], [{ id: 1, result: { tools: [{ name: "read" }] } }], /inputSchema/],
    [[{ ...list, params: { _meta } }], [listed], /resultType/],
    [[{ ...list, params: { _meta } }], [failed], /UnsupportedProtocolVersionError/],
    [
      [{ id: 1, method: "initialize" }],
      [{ id: 1, result: { protocolVersion: "2025-06-18", capabilities: {}, serverInfo } }],
      /serverInfo .*version/,
    ],
    [[list], [listed, listed], /no request waits/],
    [[list], [{ ...listed, ...failed }], /result and error/],
    [[], [{ error: { code: "-32700", message: "" } }], /code must be integer/],
  ]) {
    assert.throws(() => assertValidMcp(wire(input, output)), cause);
  }
});

test("ACP's check refuses what a client may not send", () => {
  const cancel = { method: "session/cancel", params: { sessionId: "1" } };
  assertValidAcp(wire([], [cancel]));
  for (const [input, output, cause] of [
    [[], [{ id: 1, method: "session/new", params: { cwd: "/" } }], /mcpServers/],
    [[], [{ ...cancel, params: { ...cancel.params, reason: "" } }], /unevaluated/],
    [[], [{ method: "session/update", params: {} }], /no such message/],
    [[{ id: 1, method: "fs/read_text_file" }], [{ id: 1, result: {} }], /content/],
    [[], [{ id: 1, result: {} }], /no request waits/],
  ]) {
    assert.throws(() => assertValidAcp(wire(input, output)), cause);
  }
});

/** Runs `work`, spoiling one member of the messages as they are recorded, and expects the world's end to fail. */
async function assertCaught(t, cause, work) {
  const world = new World();
  try {
    world.ok(["workspace", "create", "shop", world.mkdir("api")]);
    const checked = world.checkedMcpWire.bind(world);
    t.mock.method(world, "checkedMcpWire", () => {
      const { input, output } = checked();
      return { input, output: (chunk) => output(chunk.toString().replace('"tools":[', '"fools":[')) };
    });
    await work(world);
  } finally {
    assert.throws(() => world.destroy(), cause);
  }
}

test("each way to speak MCP from a test is checked", async (t) => {
  const input = lines([{ id: 1, method: "tools/list" }]);
  for (const work of [
    (world) => world.ok(["mcp", "-w", "shop"], { input }),
    (world) => world.ok(["run", "-w", "shop", "--", "sh", "-c", "banyan mcp"], { input }),
    (world) => world.start(["mcp", "-w", "shop"], { input }).done,
    async (world) => {
      const client = await connectToShop(world);
      await client.listTools().finally(() => client.close());
    },
  ]) {
    await assertCaught(t, /ListToolsResult/, work);
  }
});

for (const [protocol, member, cause] of [
  ["acp", "mcpServers", /NewSessionRequest/],
  ["mcp", "serverInfo", /InitializeResult/],
]) {
  test(`the scripted agent's ${protocol} is checked`, (t) =>
    assertCaught(t, cause, (world) => {
      const { dir } = addScriptedAgent(world);
      world.ok(["chat", "-w", "shop", "-p", "hello"]);
      const file = `${dir}/${fs.readdirSync(dir).find((name) => name.endsWith(`.${protocol}.output`))}`;
      world.write(file, world.read(file).replace(`"${member}":`, '"spoilt":'));
    }));
}
