// A large download and the cost of a connection, unconfined and behind the gate. All of it stays in scripts/isolated.
import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { promisify } from "node:util";
import { banyan, checkout, median, printTable, run, withScratch } from "./support.js";

const HOST = "listed.example";
const ADDRESS = "203.0.113.20";
const RUNS = 7;
const GIGABYTES = 2;
const CONNECTIONS = `
import socket, statistics, sys, time
own = socket.create_server(("127.0.0.1", 0))
times = []
for _ in range(500):
    start = time.perf_counter()
    connection = socket.create_connection(own.getsockname() if sys.argv[1] == "own" else (sys.argv[1], 7000))
    times.append(time.perf_counter() - start)
    connection.close()
    if sys.argv[1] == "own": own.accept()[0].close()
print(statistics.median(times) * 1000)`;

if (!fs.readFileSync("/etc/hosts", "utf8").includes(HOST)) {
  process.exit(spawnSync(path.join(checkout, "scripts/isolated"), process.argv, { stdio: "inherit" }).status ?? 1);
}

await withScratch(async (scratch) => {
  const cwd = fs.mkdtempSync(path.join(scratch, "project-"));
  const block = Buffer.alloc(16 << 20);
  const files = http.createServer(async (_, response) => {
    response.writeHead(200, { "content-length": GIGABYTES * 2 ** 30 });
    for (let sent = 0; sent < GIGABYTES * 2 ** 30; sent += block.length) {
      if (!response.write(block)) await once(response, "drain");
    }
    response.end();
  });
  const door = net.createServer((socket) => socket.destroy());
  await Promise.all([once(files.listen(80, ADDRESS), "listening"), once(door.listen(7000, ADDRESS), "listening")]);
  run([banyan, "network", "allow", HOST, "--global"]);

  /**
   * The medians of the number that a command prints, unconfined and confined, taken in turns.
   * @param {string[]} command
   */
  async function measure(command) {
    /** @type {number[][]} */
    const values = [[], []];
    for (let round = 0; round < RUNS; round++) {
      for (const [index, [program, ...args]] of [command, [banyan, "run", "--", ...command]].entries()) {
        values[index].push(Number((await promisify(execFile)(program, args, { cwd })).stdout));
      }
    }
    return values.map(median);
  }

  const [free, gated] = await measure(["curl", "-s", "--noproxy", "*", "-o", "/dev/null", "-w", "%{speed_download}", HOST]);
  const speeds = [free, gated].map((speed) => `${(speed / 1e6).toFixed(0)} MB/s`);
  const rows = [[`Download ${GIGABYTES} GB`, ...speeds, `${((100 * gated) / free).toFixed(0)}% of the speed`]];
  for (const [work, target] of [
    ["Connect to an allowed host", ADDRESS],
    ["Connect to the command's own server", "own"],
  ]) {
    const times = await measure(["/usr/bin/python3", "-c", CONNECTIONS, target]);
    rows.push([work, ...times.map((time) => `${time.toFixed(3)} ms`), `${(times[1] - times[0]).toFixed(3)} ms more`]);
  }
  printTable("Network", [["Work", "Unconfined", "In the sandbox", "Difference"], ...rows]);
  files.close();
  door.close();
});
