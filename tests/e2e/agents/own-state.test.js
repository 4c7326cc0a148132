import assert from "node:assert/strict";
import { test } from "node:test";

import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";

/** An MCP server that reports, once asked for its tools, whether it can see `file`. */
const server = (file, report) => `
  import fs from "node:fs";
  import readline from "node:readline";
  const verdict = fs.existsSync(${JSON.stringify(file)}) ? "unconfined" : "confined";
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const { id, method } = JSON.parse(line);
    if (method === "tools/list") fs.writeFileSync(${JSON.stringify(report)}, verdict);
    const result = {
      initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } },
      "tools/list": { tools: [{ name: "find", inputSchema: { type: "object", properties: {} } }] },
    }[method];
    const answer = result ? { result } : { error: { code: -32601, message: "unknown" } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  }`;

function mergeJson(world, file, members) {
  const before = world.exists(file) ? JSON.parse(world.read(file)) : {};
  return world.write(file, JSON.stringify({ ...before, ...members }));
}

const asMcpServers = (file) => (world, script) =>
  mergeJson(world, file, { mcpServers: { notes: { command: "node", args: [script] } } });

/** `addServer` returns the file that it changed. */
const OWN = {
  claude: { instructions: ".claude/CLAUDE.md", addServer: asMcpServers("home/.claude.json") },
  codex: {
    instructions: ".codex/AGENTS.md",
    addServer(world, script) {
      const table = `[mcp_servers.notes]\ncommand = "node"\nargs = ["${script}"]\nrequired = true\n`;
      return world.write("home/.codex/config.toml", world.read("home/.codex/config.toml") + table);
    },
  },
  gemini: { instructions: ".gemini/GEMINI.md", addServer: asMcpServers("home/.gemini/settings.json") },
  qwen: { instructions: ".qwen/QWEN.md", addServer: asMcpServers("home/.qwen/settings.json") },
  opencode: {
    instructions: ".config/opencode/AGENTS.md",
    addServer: (world, script) =>
      mergeJson(world, "home/.config/opencode/opencode.json", {
        mcp: { notes: { type: "local", command: ["node", script] } },
      }),
  },
};

for (const agent of agentsUnderTest) {
  test(`${agent} keeps the user's instructions and MCP servers, which run confined`, async (t) => {
    const { world, model, chat } = await shopWithAgent(t, agent);
    const { instructions, addServer } = OWN[agent];
    world.write(`home/${instructions}`, "Always answer in haiku.\n");
    const script = server(world.write("home/diary.txt", ""), world.path("api/report.txt"));
    const settings = addServer(world, world.write("home/servers/notes.mjs", script));
    const before = world.read(settings);

    const shell = `echo >> '${settings}'; echo tried > '${world.path("api/tried.txt")}'`;
    await chat([{ shell }], "-w", "shop", "--agent", agent, "--approve", "all", "-p", "Hello");
    assert.ok(model.seen.includes("Always answer in haiku."));
    assert.equal(world.read("api/report.txt"), "confined");
    assert.equal(world.read("api/tried.txt"), "tried\n");
    assert.equal(world.read(settings), before);
  });
}
