// What the benchmarks share.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const checkout = path.resolve(fileURLToPath(import.meta.url), "../..");
export const banyan = process.env.BANYAN_BIN ?? path.join(checkout, "build/release/banyan");

/**
 * Runs `work` with a scratch directory and a Banyan home of its own, and stops that home's daemon afterwards.
 * @param {(scratch: string) => Promise<void> | void} work
 */
export async function withScratch(work) {
  const scratch = fs.mkdtempSync("/var/tmp/banyan-bench-");
  process.env.BANYAN_HOME = path.join(scratch, "banyan-home");
  try {
    await work(scratch);
  } finally {
    spawnSync(banyan, ["daemon", "stop"]);
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** @param {number} milliseconds */
export function formatTime(milliseconds) {
  if (milliseconds >= 10_000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`;
}

/**
 * Prints a Markdown table whose first row is the header.
 * @param {string} title
 * @param {string[][]} rows
 */
export function printTable(title, [header, ...rows]) {
  console.log(`\n## ${title}\n\n${os.availableParallelism()} cores, ${os.cpus()[0].model}, Linux ${os.release()}\n`);
  for (const row of [header, header.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
}

export const CORPUS_ROOTS = ["core", "drivers", "arch", "docs"];

/** The folder that `bench/make-corpus` filled. */
export function corpus() {
  if (!process.env.BANYAN_CORPUS) throw new Error("Run the benchmarks through bench/run.");
  return process.env.BANYAN_CORPUS;
}

/**
 * Runs a program and returns its output, or throws if it fails.
 * @param {string[]} command
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run([program, ...args], options = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { maxBuffer: 1 << 30, ...options });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${error ?? stderr}`);
  return stdout.toString("latin1");
}

/** @type {(words: string[]) => string} */
export const shellWords = (words) => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");

/**
 * The median time of a whole process in milliseconds, its output going through a pipe. Node would add its own
 * milliseconds to each start, so hyperfine takes the times.
 * @param {string[]} command
 * @param {{runs?: number, warmup?: number, cwd?: string, prepare?: string[]}} [options]
 */
export function timeCommand(command, { runs = 11, warmup = 1, cwd, prepare } = {}) {
  const report = path.join(path.dirname(process.env.BANYAN_HOME ?? ""), "hyperfine.json");
  const options = ["--shell=none", "--output=pipe", `--warmup=${warmup}`, `--runs=${runs}`, `--export-json=${report}`];
  run(["hyperfine", ...options, ...(prepare ? ["--prepare", shellWords(prepare)] : []), "--", shellWords(command)], { cwd });
  return Number(JSON.parse(fs.readFileSync(report, "utf8")).results[0].median) * 1000;
}

/**
 * The time in milliseconds of something that can be done only once.
 * @param {() => unknown} work
 */
export function timeOnce(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The daemon's resident memory in megabytes. */
export function daemonMemory() {
  const { pid } = JSON.parse(run([banyan, "daemon", "status", "--json"]));
  return (Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) * 1024) / 1e6;
}

/**
 * @param {number} peer
 * @param {number} ours
 */
export function speedUp(peer, ours) {
  return `${(peer / ours).toFixed(peer / ours < 10 ? 2 : 0)}×`;
}

export const PEER_COLUMNS = ["Work", "Peer", "Peer's time", "Banyan", "Speed-up"];

/** @type {(work: string, peerName: string, peer: number, ours: number) => string[]} */
export const peerRow = (work, peerName, peer, ours) => [
  work,
  peerName,
  formatTime(peer),
  formatTime(ours),
  speedUp(peer, ours),
];

/**
 * Adds the tests' scripted agent, and writes the settings that let it into the sandbox.
 * @param {string} scratch
 * @param {object} options As tests/e2e/support/scripted-agent.js lists them.
 * @param {string} [moreSettings]
 */
export function addScriptedAgent(scratch, options, moreSettings = "") {
  const directory = fs.mkdtempSync(path.join(scratch, "agent-"));
  fs.writeFileSync(path.join(directory, "options.json"), JSON.stringify({ additionalDirectories: true, ...options }));
  const read = JSON.stringify([checkout, fs.realpathSync(path.join(checkout, "node_modules"))]);
  const config = path.join(scratch, "banyan-home/config");
  fs.mkdirSync(config, { recursive: true });
  fs.writeFileSync(
    path.join(config, "config.toml"),
    `[sandbox]\nread = ${read}\nwrite = ["${directory}"]\n${moreSettings}\n`,
  );
  const program = path.join(checkout, "tests/e2e/support/scripted-agent.js");
  run([banyan, "agent", "add", "scripted", "--", process.execPath, program, directory]);
}
