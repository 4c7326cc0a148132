// Random sequences of everyday git commands must have the same outcome outside, on the mainline and in a direction.
// BANYAN_GIT_SEEDS says how many sequences to play.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { directionCommands } from "./support/directions.js";
import { needsMounts } from "./support/sandbox.js";
import { createWorld } from "./support/world.js";

const SEEDS = Number(process.env.BANYAN_GIT_SEEDS ?? 1);
const ROUNDS = 8;
const COMMANDS_IN_A_ROUND = 7;
const DATE = "2024-01-01T00:00:00Z";
const ENV = { GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE, GIT_EDITOR: "true" };

function randomSource(seed) {
  let state = seed * 2654435761;
  return (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((state / 2 ** 32) * choices.length)];
  };
}

/** They leave `main` alone, which a direction cannot move, and never delete `work`, which is its branch. */
function randomCommand(pick, count) {
  const file = pick(["a", "b", "dir/c"]);
  const side = pick(["one", "two", "one/deep"]);
  const branch = pick([side, "work"]);
  const edit = `mkdir -p dir; echo ${count} >> ${file}`;
  return pick([
    edit,
    `${edit}; git add -A`,
    `${edit}; git add -A; git commit -m c${count}`,
    `${edit}; git commit -am c${count}`,
    `${edit}; git stash -u`,
    `git commit --amend -m amended${count}`,
    `git rm -f ${file}`,
    `git mv ${file} moved${count}`,
    `git restore --staged ${file}`,
    `git reset ${pick(["--hard", "--soft", "--mixed"])} ${pick(["HEAD", "HEAD~", "ORIG_HEAD"])}`,
    `git stash ${pick(["push", "pop", "drop", "drop stash@{1}"])}`,
    `git switch -c ${side}`,
    `git switch ${pick([branch, "-", "--detach"])}`,
    `git switch ${branch}`,
    `git branch ${pick([side, `-D ${side}`, `-m ${side} ${pick(["one", "two", "one/deep"])}`])}`,
    `git ${pick(["merge", "rebase", "cherry-pick", "merge --squash"])} ${pick([branch, "origin/theirs"])}`,
    `git add -A; git ${pick(["merge", "rebase", "cherry-pick"])} ${pick(["--continue", "--abort"])}`,
    "git revert --no-edit HEAD",
    `git tag ${pick(["v1", "-d v1", "-f -a v2 -m two"])}`,
    `git notes add -f -m n${count}`,
    pick(["git push -f -u origin HEAD", "git push", "git pull --rebase", "git fetch --prune", "git switch theirs"]),
    pick(["git gc", "git pack-refs --all", "git repack -ad", "git update-index --split-index", "git status"]),
  ]);
}

const INDEX = "git ls-files --stage";
const STATE = `git show-ref --dereference --head; git symbolic-ref -q HEAD; ${INDEX}; git stash list
  git status --porcelain=v2 --branch; git config --get-regexp '^branch'; git log -g -3 --format='%H %gs' work --
  for name in MERGE_HEAD CHERRY_PICK_HEAD REBASE_HEAD; do git rev-parse -q --verify $name; done
  test -d "$(git rev-parse --git-path rebase-merge)" && echo rebasing
  find . -name .git -prune -o -type f -print | sort | xargs -r sha1sum`;

for (let seed = 1; seed <= SEEDS; ++seed) {
  test(`sequence ${seed} ends alike outside, on the mainline and in a direction`, needsMounts, (t) => {
    const world = createWorld(t);
    Object.assign(world.env, ENV);
    // A git that knows no reftable passes over this.
    if (seed % 2 === 1) world.env.GIT_DEFAULT_REF_FORMAT = "reftable";
    const origin = world.repo("origin", { a: "a\n", b: "b\n" });
    world.git(origin, "switch", "-qc", "theirs");
    directionCommands(world).commit(origin, { a: "theirs\n" });
    world.git(origin, "switch", "-q", "main");
    const [plain, mainline, api] = ["plain", "mainline", "api"].map((name) => {
      world.git(".", "clone", "-q", "--bare", origin, `${name}-remote/origin.git`);
      world.git(".", "clone", "-q", `${name}-remote/origin.git`, name);
      world.git(name, "branch", "work");
      world.configure(name === "plain" ? "[sandbox]\nwrite = [" : `"${world.path(`${name}-remote`)}",`);
      return world.path(name);
    });
    world.configure("]");
    world.ok(["workspace", "create", "shop", api]);
    const copy = directionCommands(world).open("x", "--branch", "work").api;
    // So that `git switch -` has the same past everywhere.
    for (const cwd of [plain, mainline, copy]) world.exec("sh", ["-c", "git switch work; git switch work"], { cwd });

    const outside = (cwd, script) => world.exec("bash", ["-c", script], { cwd }).stdout;
    const inside = (cwd, script) => world.run(["run", "--no-checkpoints", "--", "bash", "-c", script], { cwd }).stdout;
    const pick = randomSource(seed);
    let history = "";
    for (let round = 0; round < ROUNDS; ++round) {
      const commands = Array.from({ length: COMMANDS_IN_A_ROUND }, (_, at) => randomCommand(pick, `${round}${at}`));
      const script = `${commands.map((command) => `{ ${command}; } >&2; echo "${command}: $?"`).join("\n")}\n${STATE}`;
      history += `${commands.join("\n")}\n\n`;
      const same = (actual, expected, where) => assert.deepEqual({ where, history, actual }, { where, history, actual: expected });
      const expected = outside(plain, script).split("\n");
      // Now and then the user takes over, and the sandbox must carry on from there.
      const [act, look] = pick([[inside, outside], [inside, outside], [outside, inside]]);
      same(act(mainline, script).split("\n"), expected, "mainline");
      same(look(mainline, STATE).split("\n"), expected.slice(COMMANDS_IN_A_ROUND), "mainline, from the other side");
      same(inside(copy, script).split("\n"), expected, "direction");
      const carried = `git rev-parse work main; ${INDEX}`;
      same(outside(copy, carried), outside(plain, carried), "direction, from outside");
    }
    for (const repository of [mainline, api]) {
      const files = fs.readdirSync(`${repository}/.git`, { recursive: true });
      assert.deepEqual(files.filter((file) => /\.lock$|draft|tmp_/.test(file)), []);
    }
    world.git(mainline, "fsck", "--full");
  });
}
