// A merge that fails, is cancelled or is cut off leaves the direction as it was, and nothing of the user's goes with it.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { interruptEachStep, sampled } from "../support/crash.js";
import { killDaemon } from "../support/daemon.js";
import { createDirectionShop } from "../support/directions.js";
import { assertRefused, gitDirOf, gitState, seenByMerge, verifyWith } from "../support/merges.js";
import { eventually } from "../support/world.js";

const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
const FILES = { "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n", "long.txt": LINES, ".gitignore": ".env\n*.local\n" };
const twoProjects = (t) => createDirectionShop(t, { api: FILES, web: FILES });

/** Starts a merge of `fix`, and returns once its verify command has run `script`. `end` lets that exit. */
async function pausedInVerify({ world }, directory, script = "true") {
  const command = `${script}; touch paused; until [ -s go ]; do sleep 0.05; done; exit $(cat go)`;
  world.mkdir(directory, verifyWith(command));
  const merge = world.start(["-w", "shop", "direction", "merge", "fix"]);
  await eventually(() => world.exists(`${directory}/paused`), { timeout: 50_000 });
  const end = (status) => {
    world.write(`${directory}/go`, `${status}`);
    return merge.done;
  };
  return { ...merge, end };
}

test("a required filter that fails is an error, and the daemon lives on", (t) => {
  const { world, api, open, direction } = twoProjects(t);
  world.write(`${open("fix").api}/a.txt`, "b\n");
  world.write("api/.git/info/attributes", "a.txt filter=broken\n");
  world.git(api, "config", "filter.broken.clean", "false");
  world.git(api, "config", "filter.broken.required", "true");
  const { pid } = world.json(["daemon", "status"]);
  for (const command of [["merge"], ["merge", "--dry-run"], ["sync"]]) {
    assert.match(direction(...command, "fix").stderr, /clean filter 'broken' failed/);
  }
  assert.equal(world.json(["daemon", "status"]).pid, pid);
});

test("what a failing verify command did to files, the index and the branch is taken back", (t) => {
  const { world, api, web, open, commit, direction, directionJson } = twoProjects(t);
  const copy = open("fix");
  commit(api, { "c.txt": "mainline\n" });
  const havoc = "echo x > a.txt; rm draft.txt .env notes.local ../web/b.txt; mkdir d; touch d/junk new.local; git add -A; git commit -qm x";
  world.mkdir(copy.api, { "a.txt": "mine\n", "draft.txt": "draft\n", ".env": "A=1\n", "notes.local": "notes\n", ...verifyWith(`${havoc}; false`) });
  const all = [api, web, copy.api, copy.web];
  const said = assertRefused(world, all, () => direction("merge", "fix"), /as they were/);

  directionJson("merge", "fix", "--no-verify");
  assert.equal(world.read("api/a.txt") + world.read("api/draft.txt"), "mine\ndraft\n");
  assert.ok(!world.exists("api/d"));
  const [, checkpoint] = /Put back .*api:d\/junk.*checkpoint restore (c-\w+)/.exec(said);
  world.ok(["-w", "shop", "-d", "fix", "--yes", "checkpoint", "restore", checkpoint, "api:d/junk"]);
  assert.ok(world.exists(`${copy.api}/d/junk`));
});

test("what a passing verify command wrote is in neither this merge nor the next", (t) => {
  const { world, api, open, directionJson } = twoProjects(t);
  const copy = open("fix");
  const writes = "echo x > a.txt; rm b.txt; touch junk ../web/junk; git add -A; git commit -qm x";
  world.mkdir(copy.api, { "a.txt": "mine\n", ...verifyWith(writes) });
  directionJson("merge", "fix");
  assert.equal(world.git(api, "show", "HEAD:a.txt", "HEAD:b.txt"), "mine\nb");
  for (const directory of [copy.api, copy.web]) assert.equal(world.git(directory, "status", "-s"), "");
  assert.equal(directionJson("merge", "fix").outcome, "unchanged");
});

/** Uncommitted files that git's view cannot rebuild and the merge rewrites, under an index with every kind of mark. */
function workBeyondGitsView({ world, api, open, commit }) {
  const names = ["notebook.txt", "crlf.txt", "private.txt"];
  world.git(api, "config", "filter.strip.clean", "sed /^output/d");
  const attributes = { ".gitattributes": "notebook.txt filter=strip\ncrlf.txt text\n" };
  commit(api, { ...attributes, ...Object.fromEntries(names.map((name) => [name, LINES])) });
  const copy = open("fix");
  commit(api, Object.fromEntries(names.map((name) => [name, `${LINES}mainline\n`])));
  world.mkdir(copy.api, { "a.txt": "staged\n", "intended.txt": "new\n" });
  world.git(copy.api, "add", "a.txt");
  world.git(copy.api, "add", "--intent-to-add", "intended.txt");
  world.git(copy.api, "update-index", "--assume-unchanged", "b.txt");
  world.git(copy.api, "update-index", "--skip-worktree", "c.txt");
  world.mkdir(copy.api, {
    "a.txt": "edited\n",
    "notebook.txt": `mine\noutput of a night\n${LINES}`,
    "crlf.txt": `mine\n${LINES}`.replaceAll("\n", "\r\n"),
  });
  world.write(`${copy.api}/private.txt`, `mine\n${LINES}`, { mode: 0o600 });
  return copy;
}

for (const ending of ["fails", "is cancelled", "is cut off by a crash"]) {
  test(`a merge that ${ending} leaves filtered files, line ends, modes and the index as they were`, async (t) => {
    const shop = twoProjects(t);
    const { world, api } = shop;
    const copy = workBeyondGitsView(shop);
    const look = () => {
      const state = gitState(world, api, copy.api);
      delete state[1].files[`${copy.api}/.banyan.toml`];
      return { state, index: world.readBytes(`${gitDirOf(world, copy.api)}/index`) };
    };
    world.mkdir(copy.api, verifyWith(""));
    const before = look();
    const merge = await pausedInVerify(shop, copy.api, "git reset -q; touch $(git rev-parse --git-dir)/index.lock");
    assert.match(world.read(`${copy.api}/crlf.txt`), /mainline/);
    world.ok(["-w", "shop", "-d", "fix", "--yes", "checkpoint", "prune", "--keep", "0"]);
    if (ending === "fails") {
      fs.rmSync(`${gitDirOf(world, copy.api)}/index.lock`, { force: true });
      await merge.end(1);
    } else if (ending === "is cancelled") {
      merge.child.kill("SIGINT");
    } else {
      await seenByMerge(world, `${copy.api}/paused`);
      await killDaemon(world);
    }
    await merge.done;
    await eventually(() => shop.direction("merge", "fix", "--dry-run").status === 0);
    assert.deepEqual(look(), before);
  });
}

test("a kill at any step of a merge that fails leaves the direction as it was", async (t) => {
  const shop = createDirectionShop(t, { api: FILES });
  const { world, api } = shop;
  const copy = workBeyondGitsView(shop);
  world.mkdir(copy.api, verifyWith("echo x > crlf.txt; rm intended.txt; touch junk; git commit -qam x; false"));
  const before = gitState(world, api, copy.api);
  await interruptEachStep(world, {
    stride: () => sampled(37),
    act: () => shop.direction("merge", "fix"),
    check() {
      assert.doesNotMatch(world.ok(["inbox"]), /unfinished|stay|left as it is/);
      assert.deepEqual(gitState(world, api, copy.api), before);
    },
  });
});

test("after a crash, an edit to a merged file stays and the merge's lines in it go", async (t) => {
  const shop = twoProjects(t);
  const { world, api, commit } = shop;
  const copy = shop.open("fix");
  commit(api, { "long.txt": `${LINES}mainline\n` });
  const merge = await pausedInVerify(shop, copy.api);
  await seenByMerge(world, `${copy.api}/paused`);
  await killDaemon(world);
  await merge.done;
  world.write(`${copy.api}/long.txt`, `mine\n${LINES}mainline\n`);
  assert.match(world.ok(["inbox"]), /edited since.*api:long\.txt/);
  assert.equal(world.read(`${copy.api}/long.txt`), `mine\n${LINES}`);
});

test("a commit that the user makes during a merge stays, with its files", async (t) => {
  const shop = twoProjects(t);
  const copy = shop.open("fix");
  const merge = await pausedInVerify(shop, copy.api);
  const mine = shop.commit(copy.web, { "b.txt": "mine\n" });
  assert.match((await merge.end(0)).stderr, /left as it is.*branch in web moved meanwhile/s);
  assert.equal(shop.world.git(copy.web, "rev-parse", "HEAD"), mine);
  assert.equal(shop.world.read(`${copy.web}/b.txt`), "mine\n");
});

test("the user's index.lock in a worktree outlasts a merge, whether that lands or fails", async (t) => {
  const shop = twoProjects(t);
  const { world, direction } = shop;
  const copy = shop.open("fix");
  const lock = `${gitDirOf(world, copy.api)}/index.lock`;
  let merge = await pausedInVerify(shop, copy.api);
  world.write(lock, "the user's");
  assert.match((await merge.end(1)).stderr, /could not be taken back: another git has locked/);
  assert.match(direction("list").stderr, /still unfinished/);
  assert.equal(world.read(lock), "the user's");
  fs.rmSync(lock);
  assert.match(direction("list").stderr, /Its work is as it was/);
  assert.equal(world.git(copy.api, "status", "-s"), "?? .banyan.toml");

  merge = await pausedInVerify(shop, copy.api);
  world.write(lock, "the user's");
  assert.equal((await merge.end(0)).status, 0);
  assert.equal(world.read(lock), "the user's");
});

test("a branch that is locked as a merge ends is said to be behind, and follows later", async (t) => {
  const shop = twoProjects(t);
  const { world, api, direction } = shop;
  const copy = shop.open("fix");
  const merge = await pausedInVerify(shop, copy.api);
  const lock = world.write("api/.git/refs/heads/banyan/fix.lock", "");
  assert.match((await merge.end(0)).stderr, /branches are behind.*fix\.lock/s);
  fs.rmSync(lock);
  assert.match(direction("list").stderr, /Finished the interrupted merge of fix/);
  assert.equal(world.git(copy.api, "rev-parse", "HEAD"), world.git(api, "rev-parse", "HEAD"));
  assert.equal(shop.inside("fix", "git status -s").stdout, "");
});

test("a kill while the merged files are put in the direction is taken back exactly", async (t) => {
  const shop = twoProjects(t);
  const { world, api } = shop;
  const copy = workBeyondGitsView(shop);
  const stalled = `${gitDirOf(world, copy.api)}/STALLED_HEAD`; // a name that the sandbox's view carries out
  world.git(api, "config", "filter.strip.smudge", `test -e ${stalled} || { echo > ${stalled}; sleep 60; }; cat`);
  const before = gitState(world, api, copy.api);
  const merge = world.start(["-w", "shop", "direction", "sync", "fix"]);
  await eventually(() => world.exists(stalled), { timeout: 50_000 });
  await killDaemon(world);
  await merge.done;
  assert.match(world.read(`${copy.api}/crlf.txt`), /mainline/);
  assert.match(world.run(["workspace", "list"]).stderr, /Took back the interrupted sync of fix. Its work is as it was/);
  assert.deepEqual(gitState(world, api, copy.api), before);
});
