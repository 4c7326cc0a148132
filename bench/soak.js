// Many sessions at once while processes are killed: whether anything acknowledged is lost, and whether the daemon grows.
// The daemon is killed in the first five minutes only, since a new one each time would hide a leak. Clients are killed throughout.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { addScriptedAgent, banyan, daemonMemory, median, printTable, run, withScratch } from "./support.js";

const PROJECTS = 16;
const SESSIONS = 32;
const CHATS = 8;
const DURATION_MS = Number(process.env.BANYAN_MINUTES ?? 10) * 60_000;
const WATCHED_MS = DURATION_MS - Math.min(DURATION_MS / 2, 5 * 60_000);
// The daemon has a record of each file, so only with a limit here does any growth show a leak.
const KEPT_FILES = Number(process.env.BANYAN_KEPT_FILES ?? Infinity);

/** @type {Set<import("node:child_process").ChildProcess>} */
const clients = new Set();
/** @type {{files: [string, string][], messages: Map<string, string[]>, checkpoints: Map<string, [number, number]>}} Each
 * checkpoint has the range of files that stood from before it was asked for until it was acknowledged. */
const acknowledged = { files: [], messages: new Map(), checkpoints: new Map() };
/** @type {boolean[]} Whether each of the files that were deleted so far was intact. */
const deleted = [];
const kills = { daemon: 0, client: 0 };
/** @type {{memory: number, descriptors: number}[]} */
const samples = [];

/**
 * Its output if it succeeded.
 * @param {string[]} args
 * @returns {Promise<string | undefined>}
 */
function attempt(...args) {
  return new Promise((resolve) => {
    const child = execFile(banyan, args, (error, stdout) => {
      clients.delete(child);
      resolve(error ? undefined : stdout);
    });
    child.stdin?.end();
    clients.add(child);
  });
}

/**
 * @param {string} scratch
 * @param {string} session
 * @param {number} number
 * @param {number} end
 */
async function work(scratch, session, number, end) {
  /** @type {string[]} */
  const messages = [];
  acknowledged.messages.set(session, messages);
  for (let step = 0; performance.now() < end; step++) {
    const text = `Step ${step} of ${session}.`;
    const file = path.join(scratch, `p${(number + step) % PROJECTS}`, `${session}-${step}.txt`);
    if (number < CHATS) {
      if ((await attempt("chat", "-s", session, "-p", text)) !== undefined) messages.push(text);
    } else if (step % 4 === 3) {
      const filesBefore = acknowledged.files.length;
      const made = await attempt("-s", session, "checkpoint", "create", "--json");
      if (made) acknowledged.checkpoints.set(JSON.parse(made).id, [deleted.length, filesBefore]);
    } else if (
      (await attempt("-s", session, "tool", "write", JSON.stringify({ path: file, content: text }))) !== undefined
    ) {
      acknowledged.files.push([file, text]);
      deleteAllBut(KEPT_FILES);
    }
    await setTimeout(Math.random() * 10_000);
  }
}

/** @param {number} end */
async function disturb(end) {
  while (performance.now() < end) {
    await setTimeout(Math.random() * 2000);
    if ([...clients].at(Math.random() * clients.size)?.kill("SIGKILL")) kills.client++;
    const { pid } = JSON.parse((await attempt("daemon", "status", "--json")) ?? "{}");
    if (!pid) continue;
    if (end - performance.now() < WATCHED_MS) {
      samples.push({ memory: daemonMemory(), descriptors: fs.readdirSync(`/proc/${pid}/fd`).length });
    } else if (Math.random() < 0.1) {
      process.kill(pid, "SIGKILL");
      kills.daemon++;
    }
  }
}

/** @param {[string, string]} written */
function isOnDisk([file, text]) {
  return fs.existsSync(file) && fs.readFileSync(file, "utf8") === text;
}

/** @param {number} newest */
function deleteAllBut(newest) {
  while (acknowledged.files.length - deleted.length > newest) {
    const oldest = acknowledged.files[deleted.length];
    deleted.push(isOnDisk(oldest));
    fs.rmSync(oldest[0], { force: true });
  }
}

await withScratch(async (scratch) => {
  const projects = Array.from({ length: PROJECTS }, (_, number) => path.join(scratch, `p${number}`));
  for (const project of projects) run(["git", "init", "--quiet", project]);
  run([banyan, "workspace", "create", "shop", ...projects]);
  addScriptedAgent(scratch, {}, "[checkpoints]\nkeep_count = 1000000");
  const sessions = Array.from({ length: SESSIONS }, () => run([banyan, "-w", "shop", "session", "new"]).trim());
  const end = performance.now() + DURATION_MS;
  await Promise.all([disturb(end), ...sessions.map((session, number) => work(scratch, session, number, end))]);
  run([banyan, "daemon", "stop"]);
  const fifths = [0, 1, 2, 3, 4].map((fifth) =>
    samples.slice((fifth * samples.length) / 5, ((fifth + 1) * samples.length) / 5),
  );
  printTable("The last daemon, as the median of each fifth of its time", [
    ["Measure", "1", "2", "3", "4", "5"],
    ["Resident MB", ...fifths.map((some) => median(some.map(({ memory }) => memory)).toFixed(1))],
    ["Descriptors", ...fifths.map((some) => `${median(some.map(({ descriptors }) => descriptors))}`)],
  ]);

  const messages = [...acknowledged.messages].slice(0, CHATS).flatMap(([session, texts]) => {
    const transcript = run([banyan, "session", "attach", session, "--json"]);
    // Once as the prompt, and once as the agent's echo.
    return texts.map((text) => transcript.split(text).length > 2);
  });
  const checkpoints = [];
  // From here on the files can only come from the store.
  deleteAllBut(0);
  for (const [id, range] of acknowledged.checkpoints) {
    const restored = (await attempt("-w", "shop", "checkpoint", "restore", id, "--yes")) !== undefined;
    checkpoints.push(restored && acknowledged.files.slice(...range).every(isOnDisk));
  }
  printTable(`Soak, with ${kills.daemon} daemons and ${kills.client} clients killed`, [
    ["What", "Acknowledged", "Lost"],
    ...Object.entries({ Writes: deleted, Messages: messages, Checkpoints: checkpoints }).map(([name, kept]) => [
      name,
      `${kept.length}`,
      `${kept.filter((each) => !each).length}`,
    ]),
  ]);
  assert.ok([deleted, messages, checkpoints].every((kept) => kept.length > 0 && kept.every(Boolean)));
});
