// The official MCP client on `banyan mcp -w shop`.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { tapTransport } from "./wire.js";
import { banyanBin } from "./world.js";

export const clientInfo = { name: "test", version: "1" };

/** A transport of either SDK, whose messages the world checks. */
export function shopTransport(world, Transport = StdioClientTransport) {
  const server = { command: banyanBin, args: ["mcp", "-w", "shop"], env: world.env, stderr: "ignore" };
  return tapTransport(new Transport(server), world.checkedMcpWire());
}

/** The caller closes it. */
export async function connectToShop(world) {
  const client = new Client(clientInfo);
  await client.connect(shopTransport(world));
  return client;
}

export async function withMcpClient(world, work) {
  const client = await connectToShop(world);
  await work(client).finally(() => client.close());
}
