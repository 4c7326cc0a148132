import { spawn } from "node:child_process";
import { once } from "node:events";

import { banyanBin, eventually } from "./world.js";

/** Nothing if no daemon runs. */
export const daemonPid = (world) => world.json(["daemon", "status"]).pid;

export async function killDaemon(world) {
  const pid = daemonPid(world);
  process.kill(pid, "SIGKILL");
  await eventually(() => daemonPid(world) !== pid);
}

/** Replaces the daemon by one with more variables, which starts after the shell commands `before`. Returns its id. */
export async function restartDaemon(world, { env = {}, before = ":" }) {
  world.ok(["daemon", "stop"]);
  const daemon = spawn("sh", ["-ec", `${before}; exec "$0" daemon serve`, banyanBin], {
    env: { ...world.env, ...env },
    stdio: ["ignore", "pipe", "ignore"],
  });
  await once(daemon.stdout.resume(), "end"); // It closes its stdout once it listens.
  return daemon.pid;
}
