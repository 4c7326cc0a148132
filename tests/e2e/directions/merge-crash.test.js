import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { interruptEachStep, sampled } from "../support/crash.js";
import { killDaemon } from "../support/daemon.js";
import { createDirectionShop } from "../support/directions.js";
import { copiesOf, gitState, verifyWith } from "../support/merges.js";
import { eventually } from "../support/world.js";

// A merge has some hundred steps.
const [WIDE_STRIDE, CLOSE_STRIDE] = [sampled(167), sampled(43)];

function threeProjects(t) {
  const files = { "a.txt": "old\n", "m.txt": "old\n", "z.txt": "old\n", "mine.txt": "old\n" };
  const shop = createDirectionShop(t, { api: files, web: files, lib: files });
  const mainlines = ["api", "web", "lib"].map((name) => shop.world.path(name));
  const copies = Object.values(shop.open("fix"));
  for (const directory of mainlines) shop.world.write(`${directory}/mine.txt`, "uncommitted\n");
  const edit = (text) =>
    copies.forEach((copy) => shop.world.mkdir(copy, { "a.txt": text, "m.txt": text, "z.txt": text }));
  const assertMerged = (text) => {
    const states = gitState(shop.world, ...mainlines, ...copies);
    assert.deepEqual(
      states.flatMap((state) => state.leftovers),
      [],
    );
    for (const directory of mainlines) {
      assert.equal(shop.world.read(`${directory}/z.txt`), text);
      assert.equal(shop.world.git(directory, "status", "-s"), " M mine.txt");
    }
    for (const copy of copies) assert.equal(shop.world.git(copy, "status", "-s"), "");
  };
  return { ...shop, mainlines, copies, edit, assertMerged };
}

for (const errno of [undefined, "ENOSPC"]) {
  test(`${errno ?? "a kill"} at any step ends with three repositories merged or none`, async (t) => {
    const { world, mainlines, copies, edit, assertMerged, commit, direction } = threeProjects(t);
    const outcomes = new Set();
    let round = 0;
    commit(mainlines[0], verifyWith("echo verified > a.txt; rm m.txt; touch junk"));
    const calls = await interruptEachStep(world, {
      errno,
      // A merge gets past some failures, so those are sampled closely until one has stopped it.
      stride: () => ((errno ? !outcomes.has(false) : outcomes.has(true)) ? CLOSE_STRIDE : WIDE_STRIDE),
      hasSeenEnough: () => outcomes.size === 2,
      prepare: () => {
        edit(`round ${++round}\n`);
        commit(mainlines[1], { "later.txt": `${round}\n` });
        return gitState(world, ...mainlines, ...copies);
      },
      act: () => direction("merge", "fix"),
      check: ({ result, prepared }) => {
        assert.doesNotMatch(world.ok(["inbox"]), /unfinished/);
        // A branch that could not be carried out of the sandbox follows at the next command in the direction.
        if (/could not be (exchanged|brought in step)/.test(result.stderr)) world.ok(["-w", "shop", "-d", "fix", "status"]);
        const merged = world.read("api/a.txt") === `round ${round}\n`;
        if (merged) assertMerged(`round ${round}\n`);
        else assert.deepEqual(gitState(world, ...mainlines, ...copies), prepared);
        assert.ok(merged || result.status !== 0);
        outcomes.add(merged);
      },
    });
    t.diagnostic(`interrupted at ${calls.length} steps`);
    assert.equal(outcomes.size, 2);
  });
}

/** Kills the daemon when `api` has moved and git is between two files of `web`. */
async function killDuringCheckout(t) {
  const shop = threeProjects(t);
  const { world } = shop;
  world.write("web/.git/info/attributes", "m.txt filter=slow\n");
  // A name whose deletion the sandbox's view carries out.
  const smudge = "if [ -e .git/STALL_HEAD ]; then rm .git/STALL_HEAD; sleep 60; fi; cat";
  world.git("web", "config", "filter.slow.smudge", smudge);
  world.write("web/.git/STALL_HEAD", "");
  shop.edit("new\n");
  const merge = world.start(["-w", "shop", "direction", "merge", "fix"]);
  await eventually(() => !world.exists("web/.git/STALL_HEAD") && world.git("api", "show", "HEAD:z.txt") === "new", { timeout: 50_000 });
  await killDaemon(world);
  await merge.done;
  assert.ok(world.exists("web/.git/index.lock"));
  assert.equal(["api/z.txt", "web/a.txt", "web/z.txt"].map((file) => world.read(file)).join(""), "new\nnew\nold\n");
  return shop;
}

test("a kill in the middle of git's checkout is finished, with a copy of an edit made since", async (t) => {
  const { world, assertMerged } = await killDuringCheckout(t);
  world.write("web/z.txt", "edited after the crash\n");
  assert.match(world.run(["workspace", "list"]).stderr, /z\.txt had changes.*Finished the interrupted merge of fix/s);
  assertMerged("new\n");
  assert.deepEqual(copiesOf(world, "z.txt"), ["edited after the crash\n"]);
});

test("a merge that recovery finished is one turn, without what the user edited since the kill", async (t) => {
  const { world, mainlines } = await killDuringCheckout(t);
  world.write("api/mine.txt", "edited after the crash\n");
  world.ok(["-w", "shop", "--yes", "undo"]);
  for (const directory of mainlines) {
    assert.equal(world.git(directory, "log", "--format=%s"), "Initial commit");
    assert.equal(world.git(directory, "status", "-s"), " M mine.txt");
  }
  assert.equal(world.read("api/mine.txt"), "edited after the crash\n");
});

test("if a mainline has moved since the kill, the others go back", async (t) => {
  const { world, mainlines, copies, commit } = await killDuringCheckout(t);
  // The mainlines move side by side, so this one may be at any step.
  fs.rmSync(world.path("lib/.git/index.lock"), { force: true });
  world.git("lib", "update-ref", "HEAD", world.git("lib", "rev-list", "--max-parents=0", "HEAD"));
  world.git("lib", "restore", "--source=HEAD", "--staged", "--worktree", "--", ".", ":!mine.txt");
  commit("lib", { "later.txt": "later\n" });
  assert.match(world.run(["workspace", "list"]).stderr, /Took back the interrupted merge of fix.*lib has moved/);
  for (const directory of mainlines) {
    assert.equal(world.read(`${directory}/a.txt`), "old\n");
    assert.equal(world.git(directory, "status", "-s"), " M mine.txt");
  }
  for (const copy of copies) assert.equal(world.read(`${copy}/a.txt`), "new\n");
});

test("a recovery that cannot go on says so once in its workspace, and in the inbox until it is abandoned", async (t) => {
  const { world, direction } = await killDuringCheckout(t);
  world.write("lib/.git/index.lock", "another git's");
  world.ok(["workspace", "create", "other", world.repo("other")]);
  const elsewhere = () => world.run(["-w", "other", "direction", "list"]).stderr;
  assert.equal(elsewhere(), "");
  assert.match(direction("list").stderr, /still unfinished: another git has locked/);
  assert.equal(direction("list").stderr + elsewhere(), "");
  assert.match(world.ok(["inbox"]), /merge of fix is unfinished.*another git has locked/s);
  assert.match(direction("merge", "fix").stderr, /still unfinished/);
  assert.match(direction("merge", "fix", "--abandon", "--yes").stdout, /web: .* main was to move from/);
  assert.deepEqual(world.json(["inbox"]).items, []);
  assert.equal(world.read("lib/.git/index.lock"), "another git's");
});
