// Opening a direction on the corpus, beside `git worktree add`, and what it costs the index.
import assert from "node:assert/strict";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import {
  CORPUS_ROOTS,
  banyan,
  corpus,
  daemonMemory,
  formatTime,
  median,
  printTable,
  run,
  timeCommand,
  timeOnce,
  withScratch,
} from "./support.js";

const ROUNDS = Number(process.env.BANYAN_ROUNDS ?? 5);
const PATTERN = "EXPORT_SYMBOL_GPL";
const inWorkspace = [banyan, "-w", "linux"];

/** @type {(measure: string, beside: string, format: (value: number) => string, theirs: number, ours: number) => string[]} */
const row = (measure, beside, format, theirs, ours) => [
  measure,
  beside,
  format(theirs),
  format(ours),
  (ours / theirs).toFixed(2),
];

await withScratch(async (scratch) => {
  // Clones, so that the corpus gets no branches and no worktrees.
  const repositories = CORPUS_ROOTS.map((name) => path.join(scratch, name));
  for (const name of CORPUS_ROOTS)
    run(["git", "-c", "checkout.workers=0", "clone", "--quiet", path.join(corpus(), name), name], { cwd: scratch });
  run([banyan, "workspace", "create", "linux", ...repositories]);
  const indexSize = () => Number(JSON.parse(run([...inWorkspace, "index", "--json"])).bytes) / 1e6;
  const before = {
    index: indexSize(),
    matches: run([...inWorkspace, "grep", PATTERN]),
    search: timeCommand([...inWorkspace, "grep", PATTERN]),
    resident: daemonMemory(),
  };

  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const name = `d${round}`;
    const resident = daemonMemory();
    run(["sync"]);
    const peer = timeOnce(() =>
      repositories.forEach((cwd) => run(["git", "worktree", "add", "--quiet", "-b", name, `${cwd}-${name}`], { cwd })),
    );
    run(["sync"]);
    const ours = timeOnce(() => run([...inWorkspace, "direction", "new", name]));
    await setTimeout(1000);
    const grep = [...inWorkspace, "-d", name, "grep", PATTERN];
    const search = timeOnce(() => assert.ok(run(grep) === before.matches));
    const { files_read: unread } = JSON.parse(run([...inWorkspace, "-d", name, "index", "--json"]));
    const added = daemonMemory() - resident;
    rounds.push({ peer, ours, search, later: timeCommand(grep), unread, added });
  }
  const [peer, ours, search, later, added] = [
    rounds.map((each) => each.peer),
    rounds.map((each) => each.ours),
    rounds.map((each) => each.search),
    rounds.map((each) => each.later),
    rounds.map((each) => each.added),
  ].map(median);
  /** @type {(value: number) => string} */
  const megabytes = (value) => `${value.toFixed(1)} MB`;
  const addedToIndex = (indexSize() - before.index) / ROUNDS;
  printTable("Directions", [
    ["Measure", "Beside", "Its figure", "Direction", "Share"],
    row("`direction new`", "four `git worktree add` in a row", formatTime, peer, ours),
    row("First `grep`, a second after `ready`", "the same on the mainline", formatTime, before.search, search),
    row("Later ones", "the same on the mainline", formatTime, before.search, later),
    row("Added to the text index", "its size before", megabytes, before.index, addedToIndex),
    row("Added to the daemon's resident memory", "its size before", megabytes, before.resident, added),
  ]);
  console.log(
    `\nBy round, the shares for \`direction new\` are ${rounds.map((each) => (each.ours / each.peer).toFixed(2)).join(", ")},`,
  );
  console.log(`and the first \`grep\` takes ${rounds.map((each) => formatTime(each.search)).join(", ")}.`);
  console.log(`Indexing was finished by its end in ${rounds.filter((each) => each.unread === 0).length} of ${ROUNDS}.`);
  console.log(
    `\`direction list\` with ${ROUNDS} unchanged takes ${formatTime(timeCommand([...inWorkspace, "direction", "list"], { runs: 3 }))}.`,
  );
});
