// Search, glob and the index on the corpus, beside ripgrep.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import {
  CORPUS_ROOTS,
  banyan,
  corpus,
  daemonMemory,
  formatTime,
  median,
  printTable,
  run,
  speedUp,
  timeCommand,
  timeOnce,
  withScratch,
} from "./support.js";

const WITH_LITERAL = [
  ["tcp_v4_syn_recv_sock"],
  ["ext4_mb_regular_allocator"],
  ["PM_RESUME"],
  ["Linus Torvalds"],
  ["EXPORT_SYMBOL_GPL"],
  ["mutex_lock"],
  ["kmalloc"],
  ["TODO"],
  ["-i", "deadlock"],
  ["-i", "pm_resume"],
  ["ERR_SYS|PME_TURN_OFF|LINK_REQ_RST|CFG_BME_EVT"],
  ["TODO|FIXME"],
  ["[A-Z]+_RESUME"],
  ["static int \\w+_probe\\("],
];
const WITHOUT_LITERAL = ["([A-Za-z]{5}\\s+){5}"];
const RIPGREP = ["rg", "--no-config", "--hidden", "--glob=!.git"];

/** @param {string} output */
const sortedLines = (output) => output.split("\n").filter(Boolean).sort();

/**
 * Times both programs, once it is sure that they print the same.
 * @param {string[]} peer
 * @param {string[]} ours
 */
function compare(peer, ours) {
  const cwd = corpus();
  const expected = sortedLines(run(peer, { cwd }).replace(/^(\w+)\//gm, "$1:"));
  // Like git, and unlike ripgrep, Banyan lists links.
  const printed = sortedLines(run(ours)).filter(
    (line) => !ours.includes("glob") || !fs.lstatSync(path.join(cwd, line.replace(":", "/"))).isSymbolicLink(),
  );
  assert.deepEqual(printed, expected, ours.join(" "));
  return {
    results: expected.length,
    peer: timeCommand(peer, { cwd, runs: 3 }),
    ours: timeCommand(ours, { runs: ours.includes(WITHOUT_LITERAL[0]) ? 3 : 11 }),
  };
}

/** @param {string[]} pattern */
const compareGrep = (pattern) =>
  compare([...RIPGREP, "-n", ...pattern, ...CORPUS_ROOTS], [banyan, "-w", "linux", "grep", ...pattern]);

/** @type {(name: string, times: ReturnType<typeof compare>) => string[]} */
const row = (name, { results, peer, ours }) => [
  `\`${name.replaceAll("|", "\\|")}\``,
  `${results}`,
  formatTime(peer),
  formatTime(ours),
  speedUp(peer, ours),
];

/**
 * Indexes a workspace from nothing, in a new daemon.
 * @param {string} name
 * @param {string[]} folders
 * @param {string} home
 */
function buildIndex(name, folders, home) {
  run([banyan, "daemon", "stop"]);
  process.env.BANYAN_HOME = home;
  run([banyan, "workspace", "create", name, ...folders.map((folder) => path.join(corpus(), folder))]);
  const time = timeOnce(() => run([banyan, "-w", name, "index"]));
  const files = run([banyan, "-w", name, "glob", "**"]).split("\n").length - 1;
  const bytes = Number(run(["du", "-scb", "--exclude=.git", ...folders], { cwd: corpus() }).match(/(\d+)\ttotal/)?.[1]);
  const search = timeCommand([banyan, "-w", name, "grep", "mutex_lock"]);
  return {
    time,
    row: [
      folders.join(", "),
      `${files}`,
      `${(bytes / 1e6).toFixed(0)} MB`,
      formatTime(time),
      `${daemonMemory().toFixed(0)} MB`,
      formatTime(search),
    ],
  };
}

await withScratch((scratch) => {
  run([...RIPGREP, "--count", "fills the page cache|PM_RESUME", ...CORPUS_ROOTS], { cwd: corpus() });
  const builds = [["arch"], ["core", "arch", "docs"], CORPUS_ROOTS].map((folders, i) =>
    buildIndex("linux", folders, path.join(scratch, `home-${i}`)),
  );

  const literal = WITH_LITERAL.map(compareGrep);
  const mean = Math.exp(literal.reduce((sum, { peer, ours }) => sum + Math.log(peer / ours), 0) / literal.length);
  printTable("Search", [
    ["Pattern", "Results", "ripgrep", "Banyan", "Speed-up"],
    ...literal.map((times, i) => row(WITH_LITERAL[i].join(" "), times)),
    ["Geometric mean of the above", "", "", "", speedUp(mean, 1)],
    row(WITHOUT_LITERAL[0], compareGrep(WITHOUT_LITERAL)),
    row(
      "glob **/*.dts",
      compare([...RIPGREP, "--files", "--glob=**/*.dts", ...CORPUS_ROOTS], [banyan, "-w", "linux", "glob", "**/*.dts"]),
    ),
  ]);

  printTable("Index", [
    ["Roots", "Files", "Size", "Build", "Daemon resident", "`grep mutex_lock`"],
    ...builds.map((build) => build.row),
  ]);
  const oneSearch = median(literal.map(({ peer }) => peer));
  console.log(
    `\nThe full build takes as long as ${(builds[2].time / oneSearch).toFixed(1)} ripgrep searches of ${formatTime(oneSearch)}.`,
  );
  console.log(`After all the searches above the daemon has ${daemonMemory().toFixed(0)} MB resident.`);
  run([banyan, "daemon", "stop"]);
  const restart = timeOnce(() => run([banyan, "-w", "linux", "grep", "PM_RESUME"]));
  console.log(`The first search after a restart takes ${formatTime(restart)}.`);
});
