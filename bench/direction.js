// A direction from opening to removal, beside the same work with plain git: in three small repositories, and on the
// corpus. BANYAN_WORKSPACES=small or =corpus runs one of the two, and BANYAN_ROUNDS sets the number of rounds.
import assert from "node:assert/strict";
import fs from "node:fs";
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
  shellWords,
  timeCommand,
  withScratch,
} from "./support.js";

const PATTERN = "EXPORT_SYMBOL_GPL";
const MOST_MEGABYTES = 300;
const BARE_SANDBOX = "bwrap --unshare-all --ro-bind / / --dev /dev --proc /proc true".split(" ");
const inWorkspace = [banyan, "-w", "bench"];
const direction = [...inWorkspace, "direction"];

/** The figures of one round, by name. @typedef {Record<string, number>} Round */
/** The work, the figure of Banyan's, the peer, its figure, and the largest share that meets the target.
 * @typedef {[string, string, string, string, number?]} Row */

/** @type {Record<string, Row[]>} */
const ROWS = {
  small: [
    ["`direction merge` of one new file each", "merge", "`add`, `commit` and `merge`", "gitMerge", 2],
    ["`direction new`", "new", "`worktree add`", "gitAdd", 1],
    ["`direction new`, with a spare", "spareNew", "`worktree add`", "gitAdd", 1],
    ["`direction list` after an edit", "list", "`status` in each checkout", "gitStatus", 3],
    ["`direction remove`", "remove", "`worktree remove` and `branch -d`", "gitRemove", 2],
    ["`run -- true`", "run", "a bare bubblewrap start", "bareSandbox", 3],
  ],
  corpus: [
    ["`direction new` and its first turn, with a spare", "spareOpening", "`worktree add`", "gitAdd", 1 / 20],
    ["The same, after a commit in each mainline", "movedOpening", "`worktree add`", "gitAdd", 1 / 20],
    ["The same, without a spare", "opening", "`worktree add`", "gitAdd", 0.9],
    ["`direction new` alone, without a spare", "new", "`worktree add`", "gitAdd", 0.75],
    ["`direction merge` of one new file each", "merge", "`add`, `commit` and `merge`", "gitMerge", 1 / 2],
    ["Its dry run", "dryRun", "`add`, `commit` and `merge`", "gitMerge", 1 / 2],
    ["`direction list` after an edit", "list", "`status` in each checkout", "gitStatus"],
    ["`direction remove`", "remove", "`worktree remove` and `branch -d`", "gitRemove", 1 / 10],
    ["A direction's first `grep`, a second after its first turn", "firstSearch", "on the mainline", "search"],
  ],
};

/** Both sides run in one shell, so that each pays the same for being started.
 * @param {string[][]} commands */
const timeInOrder = (...commands) =>
  timeCommand(["sh", "-ec", commands.map(shellWords).join("\n")], { runs: 1, warmup: 0 });

/** @type {(cwd: string, ...args: string[]) => string[]} */
const git = (cwd, ...args) => ["git", "-C", cwd, ...args];

/** @type {(cwd: string) => string[][]} */
const commitAll = (cwd) => [git(cwd, "add", "--all"), git(cwd, "commit", "--quiet", "--message", "Add a file")];

/** @type {(checkouts: string[], name: string) => void} */
const addFiles = (checkouts, name) => checkouts.forEach((cwd) => fs.writeFileSync(`${cwd}/${name}.txt`, `${name}\n`));

/** @type {(scratch: string, size: string) => string[]} */
function makeRepositories(scratch, size) {
  return (size === "corpus" ? CORPUS_ROOTS : ["api", "web", "lib"]).map((name) => {
    const cwd = path.join(scratch, name);
    // Clones, so that the corpus gets no branches and no worktrees.
    if (size === "corpus") run(["git", "-c", "checkout.workers=0", "clone", "--quiet", path.join(corpus(), name), cwd]);
    else run(["git", "init", "--quiet", "--initial-branch=main", cwd]);
    const settings = { "user.name": "Bench", "user.email": "bench@example.invalid", "commit.gpgSign": "false" };
    for (const [key, value] of Object.entries({ ...settings, "gc.auto": "0" })) run(git(cwd, "config", key, value));
    if (size === "corpus") return cwd;
    for (let number = 0; number < 200; number++) {
      const file = path.join(cwd, `src/part${number % 10}/file${number}.js`);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, `export const ${name}${number} = ${number};\n`.repeat(40));
    }
    commitAll(cwd).forEach((command) => run(command));
    return cwd;
  });
}

/** Spares are on only while one is wanted, so that none is made behind another measurement.
 * @param {boolean} on */
function switchSpares(on) {
  const config = path.join(process.env.BANYAN_HOME ?? "", "config");
  fs.mkdirSync(config, { recursive: true });
  fs.writeFileSync(path.join(config, "config.toml"), `directions.spare = ${on}\n`);
}

/** Waits until nothing is being deleted, indexed or written out. */
async function settle() {
  const folder = path.join(process.env.BANYAN_HOME ?? "", "data/directions");
  while (fs.existsSync(folder) && fs.readdirSync(folder).some((name) => name.startsWith("."))) await setTimeout(50);
  run([...inWorkspace, "index"]);
  run(["sync"]);
}

/** @type {(repositories: string[], name: string) => Promise<Round>} */
async function withGit(repositories, name) {
  const worktrees = repositories.map((cwd) => `${cwd}-${name}`);
  await settle();
  const gitAdd = timeInOrder(...repositories.map((cwd, at) => git(cwd, "worktree", "add", "-qb", name, worktrees[at])));
  addFiles(worktrees, name);
  await settle();
  const gitStatus = timeInOrder(...[...repositories, ...worktrees].map((cwd) => git(cwd, "status", "--porcelain")));
  const gitMerge = timeInOrder(
    ...repositories.flatMap((cwd, at) => [...commitAll(worktrees[at]), git(cwd, "merge", "--quiet", name)]),
  );
  const gitRemove = timeInOrder(
    ...repositories.flatMap((cwd, at) => [git(cwd, "worktree", "remove", worktrees[at]), git(cwd, "branch", "-d", name)]),
  );
  return { gitAdd, gitStatus, gitMerge, gitRemove };
}

/** @type {(name: string) => Promise<{opened: number, withTurn: number}>} */
async function timeOpening(name) {
  await settle();
  const opened = timeInOrder([...direction, "new", name]);
  return { opened, withTurn: opened + timeInOrder([...inWorkspace, "-d", name, "run", "--", "true"]) };
}

/** @type {(repositories: string[], name: string) => Promise<Round>} */
async function withoutSpare(repositories, name) {
  const { opened, withTurn } = await timeOpening(name);
  await setTimeout(1000);
  const firstSearch = timeInOrder([...inWorkspace, "-d", name, "grep", repositories.length > 3 ? PATTERN : "api7 "]);
  run([...direction, "list"]);
  const copies = repositories.map((cwd) => run([...direction, "path", name, path.basename(cwd)]).trim());
  addFiles(copies, name);
  await settle();
  const list = timeInOrder([...direction, "list"]);
  // Anew, so that neither finds an answer that the command before has left.
  copies.forEach((cwd) => fs.appendFileSync(`${cwd}/${name}.txt`, "more\n"));
  const dryRun = timeInOrder([...direction, "merge", name, "--dry-run"]);
  addFiles(copies, name);
  const merge = timeInOrder([...direction, "merge", name, "--yes"]);
  for (const cwd of repositories) assert.equal(run(git(cwd, "show", `HEAD:${name}.txt`)), `${name}\n`);
  const remove = timeInOrder([...direction, "remove", name]);
  return { new: opened, opening: withTurn, firstSearch, list, dryRun, merge, remove };
}

/** @type {(name: string, meanwhile: () => void) => Promise<{opened: number, withTurn: number, memory: number}>} */
async function withSpare(name, meanwhile) {
  switchSpares(true);
  const { directory } = JSON.parse(run([...direction, "spare", "--make", "--json"]));
  meanwhile();
  await settle();
  const memory = daemonMemory();
  const times = await timeOpening(name);
  switchSpares(false);
  assert.ok(run([...direction, "path", name]).startsWith(directory));
  run([...direction, "remove", name]);
  return { ...times, memory };
}

/** @type {(rounds: Round[], row: Row) => string[]} */
function shownRow(rounds, [work, ours, peer, theirs, target]) {
  const [banyans, peers] = [ours, theirs].map((name) => median(rounds.map((round) => round[name])));
  const verdict = target === undefined ? "" : `${target}: ${banyans / peers <= target ? "met" : "missed"}`;
  return [work, peer, formatTime(peers), formatTime(banyans), (banyans / peers).toFixed(2), verdict];
}

for (const size of process.env.BANYAN_WORKSPACES?.split(",") ?? Object.keys(ROWS)) {
  await withScratch(async (scratch) => {
    const repositories = makeRepositories(scratch, size);
    switchSpares(false);
    run([banyan, "workspace", "create", "bench", ...repositories]);
    await settle();
    const once = {
      run: timeCommand([...inWorkspace, "run", "--", "true"]),
      bareSandbox: timeCommand(BARE_SANDBOX),
      search: size === "corpus" ? timeCommand([...inWorkspace, "grep", PATTERN]) : 0,
    };
    /** @type {Round[]} */
    const rounds = [];
    while (rounds.length < Number(process.env.BANYAN_ROUNDS ?? (size === "corpus" ? 3 : 11))) {
      const number = rounds.length;
      const plain = { ...(await withGit(repositories, `g${number}`)), ...(await withoutSpare(repositories, `d${number}`)) };
      const current = await withSpare(`s${number}`, () => {});
      const moved = await withSpare(`m${number}`, () => {
        addFiles(repositories, `m${number}`);
        repositories.flatMap(commitAll).forEach((command) => run(command));
      });
      rounds.push({
        ...once,
        ...plain,
        spareNew: current.opened,
        spareOpening: current.withTurn,
        movedOpening: moved.withTurn,
        memory: Math.max(current.memory, moved.memory),
      });
    }
    printTable(`Directions ${size === "corpus" ? "on the corpus" : "in three repositories of 200 files"}`, [
      ["Work", "Beside", "Its time", "Banyan", "Share", "Target"],
      ...ROWS[size].map((row) => shownRow(rounds, row)),
    ]);
    const memory = Math.max(...rounds.map((round) => round.memory));
    console.log(`\nMedians of ${rounds.length} rounds. With a spare the daemon took at most ${memory.toFixed(0)} MB`);
    console.log(`(target ${MOST_MEGABYTES}: ${memory <= MOST_MEGABYTES ? "met" : "missed"}).`);
  });
}
