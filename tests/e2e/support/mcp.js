import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { banyanBin } from "./world.js";

/** Runs `work` with the official client, on one MCP connection to the workspace "shop". */
export async function withMcpClient(world, work) {
  const client = new Client({ name: "test", version: "1" });
  const server = { command: banyanBin, args: ["mcp", "-w", "shop"], env: world.env, stderr: "ignore" };
  await client.connect(new StdioClientTransport(server));
  try {
    await work(client);
  } finally {
    await client.close();
  }
}
