import { eventually } from "./world.js";

/** Nothing if no daemon runs. */
export const daemonPid = (world) => world.json(["daemon", "status"]).pid;

export async function killDaemon(world) {
  const pid = daemonPid(world);
  process.kill(pid, "SIGKILL");
  await eventually(() => daemonPid(world) !== pid);
}
