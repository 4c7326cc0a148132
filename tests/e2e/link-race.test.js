// The boundary, while links are swapped beneath the calls that it checks.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import readline from "node:readline";
import test from "node:test";
import { createWorld } from "./support/world.js";

const CALLS = Number(process.env.BANYAN_RACE_CALLS ?? 10_000);
const AT_ONCE = 16;

// A directory also trades places with a link, atomically (RENAME_EXCHANGE), which no check by name could notice.
const SWAPPER = `
import ctypes, time
exchange = ctypes.CDLL(None).renameat2
while True:
    for first, second in [(b"file", b"file-out"), (b"link", b"link-out"), (b"folder", b"folder-out")]:
        exchange(-100, first, -100, second, 2)
    time.sleep(0.0001)`;

function callNumbered(number) {
  const path = ["file", "link/a.txt", "folder/a.txt"][number % 3];
  // A write is synced and takes a checkpoint, so there are few.
  if (number % 200 === 0) return ["write", { path, content: "inside\n" }];
  if (number % 200 === 100) return ["edit", { path, old_text: "side", new_text: "side " }];
  if (number % 10 === 1) return ["list_dir", { path: number % 20 === 1 ? "link" : "folder" }];
  return ["read", { path }];
}

test(`${CALLS} tool calls read and write nothing outside while links are swapped`, async (t) => {
  const world = createWorld(t);
  const outside = world.mkdir("outside", { "a.txt": "outside SECRET\n", "SECRET.txt": "" });
  const app = world.mkdir("app", { "real/a.txt": "inside\n", "folder/a.txt": "inside\n" });
  const links = {
    file: "real/a.txt",
    "file-out": "../outside/a.txt",
    link: "real",
    "link-out": outside,
    "folder-out": "../outside",
  };
  for (const [name, target] of Object.entries(links)) world.symlink(target, `app/${name}`);
  const before = fs.statSync(`${outside}/a.txt`);
  const swapper = spawn("python3", ["-c", SWAPPER], { cwd: app, stdio: "inherit" });
  const server = world.start(["mcp"], { cwd: app, input: null, timeout: 600_000 }).child;
  const send = (id, method, params) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);

  const seen = { answers: 0, read: 0, written: 0, refused: 0 };
  let sent = 0;
  try {
    send("start", "initialize", {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "race", version: "1" },
    });
    for await (const line of readline.createInterface(server.stdout)) {
      assert.doesNotMatch(line, /SECRET/);
      const { id, result } = JSON.parse(line);
      if (id !== "start") {
        seen[result.isError ? "refused" : id % 100 === 0 ? "written" : "read"]++;
        if (++seen.answers === CALLS) break;
      }
      for (; sent < Math.min(CALLS, seen.answers + AT_ONCE); sent++) {
        const [name, input] = callNumbered(sent);
        send(sent, "tools/call", { name, arguments: input });
      }
    }
  } finally {
    swapper.kill();
    server.kill();
  }
  t.diagnostic(JSON.stringify(seen));
  assert.equal(seen.answers, CALLS);
  assert.ok(seen.read > CALLS / 10 && seen.refused > CALLS / 10 && seen.written > 0, JSON.stringify(seen));
  assert.deepEqual(fs.readdirSync(outside), ["SECRET.txt", "a.txt"]);
  assert.equal(fs.statSync(`${outside}/a.txt`).ctimeMs, before.ctimeMs);
});
