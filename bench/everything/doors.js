// The three ways to an operation, and the list of operations as the binary declares it.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { banyan, run } from "../support.js";

export const WORKSPACE = "bench";

/** @typedef {Record<string, any>} Arguments */
/** @typedef {{operation: string, tool?: boolean, arguments?: Arguments, session?: string, workspace?: string}} Call */
/** @typedef {(call: Call) => Promise<any>} Door */

/** The names of all operations and tools, and each command's usage by its words joined with dots. */
export function declared() {
  const types = run([banyan, "--page-types"]);
  /** @param {string} list */
  const names = (list) => {
    const body = types.split(`export interface ${list} {`)[1].split("\n}")[0];
    return [...body.matchAll(/^ {2}"(.+)": \{$/gm)].map(([, name]) => name);
  };
  const commands = [...run([banyan, "reference"]).matchAll(/^- `banyan ([a-z]+(?: [a-z]+)?)(.*?)`/gm)];
  const usages = new Map(commands.map(([, words, usage]) => [words.replace(" ", "."), usage]));
  return { operations: names("Operations"), tools: names("Tools"), usages };
}

/**
 * A call whose `arguments` has `words` is a command that is no single operation, and they follow its name.
 * @param {Map<string, string>} usages
 * @returns {Door}
 */
export function commandLine(usages) {
  return async ({ operation, tool, arguments: given = {}, session, workspace = WORKSPACE }) => {
    const words = ["--yes", ...(session ? ["-s", session] : ["-w", workspace])];
    if (tool) {
      words.push("tool", operation, JSON.stringify(given));
    } else {
      const usage = (usages.get(operation) ?? "").replace(/\[-\w \w+\]/g, "");
      const positional = [...usage.matchAll(/[A-Z_]{2,}/g)].map(([name]) => name.toLowerCase());
      words.push(...operation.split("."));
      for (const [name, value] of Object.entries(given)) {
        if (positional.includes(name) || name === "words") continue;
        const option = `--${name.replaceAll("_", "-")}`;
        for (const each of [value].flat()) words.push(each === true ? option : `${option}=${each}`);
      }
      const rest = given.words ?? positional.flatMap((name) => given[name] ?? []);
      words.push(...(given.command ? [rest[0], "--", ...rest.slice(1)] : rest));
    }
    const { status, stderr, stdout } = spawnSync(banyan, words, { maxBuffer: 1 << 30 });
    if (status !== 0) throw new Error(`${stderr}${stdout}`);
  };
}

/** @param {string} session */
export async function connectMcp(session) {
  const client = new Client({ name: "bench", version: "1" });
  const env = /** @type {Record<string, string>} */ (process.env);
  const server = { command: banyan, args: ["mcp", "-s", session], env };
  await client.connect(new StdioClientTransport({ ...server, stderr: "ignore" }));
  /** @type {Door} */
  const call = async ({ operation, arguments: given }) => {
    const result = await client.callTool({ name: operation, arguments: given });
    if (result.isError) throw new Error(JSON.stringify(result.content));
  };
  return { call, close: () => client.close() };
}

/** The page's WebSocket. Its calls return the `--json` data, and come one at a time. */
export async function connectPage() {
  const url = new URL(JSON.parse(run([banyan, "ui", "--no-open", "--json"])).url);
  const headers = {
    connection: "Upgrade",
    upgrade: "websocket",
    origin: url.origin,
    "sec-websocket-version": "13",
    "sec-websocket-key": Buffer.alloc(16).toString("base64"),
    "sec-websocket-protocol": `banyan.v1, ${new URLSearchParams(url.hash.slice(1)).get("key")}`,
  };
  const upgrade = await once(http.request(`${url.origin}/api/socket`, { headers }).end(), "upgrade");
  const socket = /** @type {import("node:net").Socket} */ (upgrade[1]).setNoDelay();

  /** @type {(size: number) => Promise<Buffer>} */
  const take = async (size) => {
    const pieces = [];
    while (size > 0) {
      const piece = socket.read(Math.min(size, socket.readableLength || size));
      if (piece) pieces.push(piece);
      else await once(socket, "readable");
      size -= piece?.length ?? 0;
    }
    return Buffer.concat(pieces);
  };
  const receive = async () => {
    for (const pieces = []; ;) {
      const [kind, short] = await take(2);
      let size = short;
      if (short === 126) size = (await take(2)).readUInt16BE();
      if (short === 127) size = Number((await take(8)).readBigUInt64BE());
      const payload = await take(size);
      if (kind & 0x08) continue;
      pieces.push(payload);
      if (kind & 0x80) return JSON.parse(Buffer.concat(pieces).toString());
    }
  };
  /** @param {object} message */
  const send = (message) => {
    const payload = Buffer.from(JSON.stringify({ jsonrpc: "2.0", ...message }));
    const { length } = payload;
    const size = length < 126 ? [0x80 | length] : [0xfe, length >> 8, length & 0xff];
    // A mask of zeros leaves the payload as it is.
    socket.write(Buffer.concat([Buffer.from([0x81, ...size, 0, 0, 0, 0]), payload]));
  };

  let id = 0;
  /** @type {Door} */
  const call = async (wanted) => {
    const target = wanted.session ? {} : { workspace: wanted.workspace ?? WORKSPACE };
    send({ id: ++id, method: "call", params: { yes: true, arguments: {}, ...wanted, ...target } });
    for (;;) {
      const { method, result, error } = await receive();
      if (method) continue;
      if (error || result.exit_status !== 0) throw new Error(`${wanted.operation}: ${error?.message ?? result.text}`);
      return result.data;
    }
  };
  return { call, close: () => socket.destroy() };
}
