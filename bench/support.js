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
 * @param {string} [parent]
 */
export async function withScratch(work, parent = "/var/tmp") {
  const scratch = fs.mkdtempSync(path.join(parent, "banyan-bench-"));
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
