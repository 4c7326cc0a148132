// The time from starting an MCP server to its answer to `initialize`.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { banyan, checkout, formatTime, median, printTable, withScratch } from "./support.js";

const RUNS = 21;
const INITIALIZE = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } },
};

/**
 * @param {string[]} command
 * @param {string} cwd
 */
async function timeFirstAnswer([program, ...args], cwd) {
  const start = performance.now();
  const server = spawn(program, args, { cwd, stdio: ["pipe", "pipe", "ignore"] });
  server.stdin.write(`${JSON.stringify(INITIALIZE)}\n`);
  const [line] = await once(readline.createInterface(server.stdout), "line");
  const elapsed = performance.now() - start;
  if (!JSON.parse(line).result?.serverInfo) throw new Error(`${program} answered ${line}`);
  server.stdin.end();
  await once(server, "close");
  return elapsed;
}

await withScratch(async (scratch) => {
  const project = path.join(scratch, "project");
  fs.mkdirSync(project);
  const peer = [process.execPath, path.join(checkout, "node_modules/.bin/mcp-server-filesystem"), project];
  /** @type {Record<"peer" | "cold" | "warm", number[]>} */
  const times = { peer: [], cold: [], warm: [] };
  for (let run = 0; run < RUNS; run++) {
    times.peer.push(await timeFirstAnswer(peer, project));
    spawnSync(banyan, ["daemon", "stop"]);
    times.cold.push(await timeFirstAnswer([banyan, "mcp"], project));
    times.warm.push(await timeFirstAnswer([banyan, "mcp"], project));
  }
  /** @type {(name: string, values: number[]) => string[]} */
  const row = (name, values) => [name, formatTime(median(values)), (median(values) / median(times.peer)).toFixed(3)];
  printTable("MCP start", [
    ["Server", `First answer, median of ${RUNS}`, "Share of the peer's time"],
    row("`@modelcontextprotocol/server-filesystem`", times.peer),
    row("`banyan mcp`, daemon not running", times.cold),
    row("`banyan mcp`, daemon running", times.warm),
  ]);
});
