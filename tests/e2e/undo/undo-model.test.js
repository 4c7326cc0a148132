// Random turns, a user's work, undo, restore, failing merges and `kill -9`, against pictures taken with git itself.
// BANYAN_KILLS=1000 runs it until the daemon has been killed so often; BANYAN_SEED chooses another history.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { treeOf } from "../support/checkpoints.js";
import { buildShim, interruptAt } from "../support/crash.js";
import { assertSound, historyOf } from "../support/history.js";
import { createRandom, IGNORED, randomScript } from "../support/random-work.js";
import { World } from "../support/world.js";

const KILLS = Number(process.env.BANYAN_KILLS ?? 30);
const FIRST_SEED = Number(process.env.BANYAN_SEED ?? 1);
const ROUNDS_OF_A_WORLD = 16;

class Model {
  kills = 0;
  log = [];

  constructor(world, seed) {
    this.world = world;
    this.random = createRandom(seed);
    this.shim = buildShim(world);
    this.repositories = ["api", "web"].map((name) => world.repo(name, { ".gitignore": IGNORED, a: "1\n", "d/c": "2\n" }));
    world.ok(["workspace", "create", "shop", ...this.repositories]);
  }

  picture(directories = this.repositories) {
    return directories.map((directory) => ({ files: treeOf(directory), git: historyOf(this.world, directory) }));
  }

  banyan(...args) {
    this.log.push(`banyan ${args.join(" ")}`);
    const result = this.world.run(["-w", "shop", ...args]);
    this.log.push(result.stderr.replace(/^Session .*\n( {2}.*\n)*/, "") + result.stdout.slice(0, 2000));
    return result;
  }

  /** Three times in four, the daemon is killed at one of the command's first `steps`. The next one has then recovered. */
  async perhapsKilled(steps, ...args) {
    if (this.random.below(4) === 0) return { killed: false, ...this.banyan(...args) };
    const step = 1 + this.random.below(steps);
    const { call, result } = await interruptAt(this.world, this.shim, { step, act: () => this.banyan(...args) });
    if (call) this.kills++;
    this.log.push(`killed at step ${step}: ${call || "none"}`);
    assert.equal(this.banyan("checkpoint", "list", "--limit", "1").status, 0);
    return { killed: call !== "", ...result };
  }

  /** Returns the pictures from before and after it. Each turn changes something, so that undo picks it. */
  async turn(options) {
    const before = this.picture();
    const script = `${randomScript(this.random, this.repositories, options)}; echo ${this.log.length} > turn`;
    await this.perhapsKilled(36, "run", "--", "sh", "-c", `(${script}) >/dev/null 2>&1`);
    const after = this.picture();
    return after[0].files.turn === before[0].files.turn ? this.turn(options) : { before, after };
  }

  /** A command that a kill must leave done in all repositories or in none. In that case it is repeated. */
  async allOrNothing(...args) {
    const before = this.picture();
    const { killed, status, stderr } = await this.perhapsKilled(110, ...args, "--yes");
    if (!killed) assert.equal(status, 0, stderr);
    if (killed && JSON.stringify(this.picture()) === JSON.stringify(before)) {
      assert.equal(this.banyan(...args, "--yes").status, 0);
    }
    assertSound(this.world, ...this.repositories);
  }

  async undoSeveralTurns() {
    const turns = [];
    for (let left = 1 + this.random.below(3); left > 0; left--) turns.push(await this.turn({ ruinous: left === 1 }));
    for (const { before } of turns.reverse()) {
      await this.allOrNothing("undo");
      assert.deepEqual(this.picture(), before);
    }
  }

  async undoAnUndo() {
    const { before, after } = await this.turn();
    const [, redo] = this.banyan("undo", "--yes").stdout.match(/--turn (\d+)/);
    assert.deepEqual(this.picture(), before);
    await this.allOrNothing("undo", "--turn", redo);
    assert.deepEqual(this.picture(), after);
  }

  async undoBesideTheUsersEdit() {
    const { before } = await this.turn();
    const name = `mine-${this.log.length}`;
    this.world.write(`web/${name}`, "mine\n");
    await this.allOrNothing("undo");
    assert.equal(this.world.read(`web/${name}`), "mine\n");
    fs.rmSync(this.world.path("web", name));
    assert.deepEqual(this.picture(), before);
  }

  async undoAfterTheUsersCommit() {
    const { before } = await this.turn();
    const [, web] = this.repositories;
    const name = `mine-${this.log.length}`;
    this.world.write(`web/${name}`, "mine\n");
    // Git refuses this in the middle of a merge, which leaves the file staged.
    const { status } = this.world.exec("sh", ["-ec", `git add ${name}; git commit -qm Mine ${name}`], { cwd: web });
    const head = this.world.git(web, "rev-parse", "HEAD");
    this.log.push(`the user commits ${name}: ${status}`);
    await this.allOrNothing("undo");
    if (status === 0) assert.equal(this.world.git(web, "rev-parse", "HEAD"), head);
    assert.equal(this.world.git(web, "show", `:${name}`), "mine");
    const [apiFiles, { [name]: mine, ...webFiles }] = this.repositories.map((repository) => treeOf(repository));
    assert.deepEqual([apiFiles, webFiles, mine], [before[0].files, before[1].files, "644 mine\n"]);
  }

  async restore() {
    const id = this.banyan("checkpoint", "create").stdout.trim();
    const { before, after } = await this.turn();
    await this.allOrNothing("checkpoint", "restore", id);
    // Ignored files that came since stay.
    this.picture().forEach(({ files }, i) => assert.deepEqual({ ...files, ...before[i].files }, files));
    await this.allOrNothing("undo");
    assert.deepEqual(this.picture(), after);
  }

  async failAMerge() {
    for (const cwd of this.repositories) {
      const settle = "git merge --abort; git rebase --abort; git cherry-pick --abort; git reset -q; git switch -C main";
      this.world.exec("sh", ["-c", `${settle}; git add -A; git commit -qm Mine`], { cwd });
    }
    const name = `x${this.log.length}`;
    const paths = JSON.parse(this.banyan("--json", "direction", "new", name).stdout).projects.map(({ path }) => path);
    const verify = `${randomScript(this.random, paths)}; rm -f work; exit 1`;
    for (const path of paths) this.world.mkdir(path, { work: "uncommitted\r\n", "local.yml": "mine\n" });
    this.world.write(`${paths[0]}/.banyan.toml`, `[commands]\nverify = ${JSON.stringify(verify)}\n`);
    const inside = (script) => this.banyan("-d", name, "run", "--", "sh", "-c", script).stdout;
    inside("git branch one; echo 1 > a; git stash");
    const ownRefs = () => inside("git stash list; git for-each-ref refs/heads refs/tags");
    const before = [this.picture([...this.repositories, ...paths]), ownRefs()];
    this.log.push(verify);
    const { killed, status, stderr } = await this.perhapsKilled(200, "direction", "merge", name, "--yes");
    if (!killed) assert.deepEqual([status, /verify command/.test(stderr)], [1, true], stderr);
    // After a crash, a ref that the command made cannot be told from one of the user's, and stays.
    const refs = killed ? before[1] : ownRefs();
    assert.deepEqual([this.picture([...this.repositories, ...paths]), refs], before);
    assertSound(this.world, ...this.repositories);
    assert.equal(this.banyan("direction", "remove", name, "--force", "--yes").status, 0);
  }

  round() {
    const { undoSeveralTurns, undoAnUndo, undoBesideTheUsersEdit, undoAfterTheUsersCommit, restore, failAMerge, turn } = this;
    const choices = [undoSeveralTurns, undoSeveralTurns, undoAnUndo, undoBesideTheUsersEdit, undoAfterTheUsersCommit];
    const chosen = this.random.pick([...choices, restore, failAMerge, turn]);
    this.log.push(`== ${chosen.name}`);
    return chosen.call(this);
  }
}

test("whatever turns do and wherever the daemon dies, undo leads back and the user's work stays", async (t) => {
  let kills = 0;
  let seed = FIRST_SEED;
  for (; kills < KILLS; seed++) {
    const world = new World();
    let model;
    try {
      model = new Model(world, seed);
      for (let round = 0; round < ROUNDS_OF_A_WORLD; round++) await model.round();
      kills += model.kills;
    } catch (cause) {
      const round = model?.log.slice(model.log.findLastIndex((line) => line.startsWith("==")));
      throw new Error(`with seed ${seed}, after:\n${round?.join("\n")}\n${cause.stack}`, { cause });
    } finally {
      world.destroy();
    }
  }
  t.diagnostic(`${kills} kills in ${(seed - FIRST_SEED) * ROUNDS_OF_A_WORLD} rounds`);
});
