import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { addSubmodule } from "./support/submodules.js";
import { createWorld } from "./support/world.js";

const statusOf = (world, cwd) => world.json(["status"], { cwd }).repositories[0];

/** With a `GIT_` variable that it has not seen, the daemon has no earlier answer to build on. */
let asked = 0;
const freshStatusOf = (world, cwd) =>
  world.json(["status"], { cwd, env: { GIT_UNSEEN: `${++asked}` } }).repositories[0];

const listedIn = ({ changes }) => changes.map(({ path, staged, unstaged }) => [path.split(":")[1], staged !== "unchanged", unstaged !== "unchanged"]);

function listedByGit(world, cwd) {
  const { stdout } = world.exec("git", ["--no-optional-locks", "status", "--porcelain", "-z", "-uall", "."], { cwd });
  const entries = [...stdout.matchAll(/([^RC][^R]) ([^\0]+)\0|(..) ([^\0]+)\0[^\0]+\0/gy)].map((found) => found.filter(Boolean));
  return entries.map(([, code, path]) => [path.slice(cwd.length - "app".length), !" ?".includes(code[0]), code[1] !== " "]);
}

/** An answer is kept only once git's files have been still for a moment. */
async function settle(world, cwd) {
  await sleep(70);
  statusOf(world, cwd);
}

/** Of a large index, git gets only a part. */
const FILLER = Object.fromEntries(Array.from({ length: 600 }, (_, number) => [`many/${"n".repeat(200)}${number}`, ""]));

for (const [seed, cwd, more] of [
  [1, "app"],
  [2, "app/a"],
  [3, "app", FILLER],
  [2, "app/a", FILLER],
]) {
  test(`through random changes the status in ${cwd}${more ? " of many files" : ""} is what git says when asked afresh`, async (t) => {
    const world = createWorld(t);
    world.repo("app", { "a/x": "1", "a/b/y": "2", "a.log": "3", z: "4", ...more });
    let state = seed;
    const pick = (items) => items[(state = (state * 48271) % 0x7fffffff) % items.length];
    const name = () => pick(["a/x", "a/b", "a/b/y", "a/b/new", "a/n.log", "a/é *", "a.log", "z"]);
    const git = (...args) => world.exec("git", args, { cwd: "app" });
    const edit = () => world.write(`app/${name()}`, pick(["1", "2", "other"]));
    const changes = [
      edit,
      edit,
      edit,
      () => fs.rmSync(world.path("app", name()), { recursive: true }),
      () => fs.renameSync(world.path("app", name()), world.path("app", name())),
      () => fs.chmodSync(world.path("app", name()), 0o755),
      () =>
        world.write(pick(["app/.gitignore", "app/a/.gitignore", "app/.git/info/exclude"]), pick(["*.log", "b/", ""])),
      () => git("add", pick(["--force", "--intent-to-add"]), name()),
      () => git("mv", name(), name()),
      () => git("commit", "--message", "Change"),
      () => git("update-index", pick(["--chmod=+x", "--assume-unchanged", "--no-assume-unchanged"]), name()),
      () => git("status"),
    ];
    const seen = new Set();
    for (let round = 0; round < 60; round++) {
      await settle(world, cwd);
      try {
        pick(changes)();
      } catch (impossible) {
        assert.ok(impossible.code);
      }
      const status = statusOf(world, cwd);
      assert.deepEqual(status, freshStatusOf(world, cwd), `round ${round}`);
      assert.deepEqual(listedIn(status), listedByGit(world, cwd), `round ${round}`);
      seen.add(JSON.stringify(status));
    }
    assert.ok(seen.size > 10);
  });
}

test("git is not run while nothing changes, and is for each kind of change outside the file table", async (t) => {
  const world = createWorld(t);
  world.repo("origin", { ".gitignore": "out/\n", "a.txt": "" });
  world.repo("lib");
  world.git(".", "clone", "--quiet", "origin", "app");
  world.write("app/out/kept", "");
  world.git("app", "add", "--force", "out/kept");
  addSubmodule(world, "app", world.path("lib"), "lib");
  world.git("app", "commit", "--quiet", "--message", "More");
  world.write("app/scratch.tmp", "");
  const commit = (dir) => world.git(dir, "commit", "--quiet", "--allow-empty", "--message", "Empty");
  const changes = [
    () => world.write("app/out/kept", "tracked though ignored"),
    () => world.write("app/lib/README.md", "in a submodule"),
    () => world.git("app/lib", "checkout", "--quiet", "README.md"),
    () => commit("app/lib"),
    () => (commit("origin"), world.git("app", "fetch", "--quiet")),
    () => world.git("app", "switch", "--quiet", "--create", "topic"),
    () => world.write("home/.config/git/ignore", "*.tmp\n"),
  ];
  for (const change of changes) {
    await settle(world, "app");
    const before = statusOf(world, "app");
    change();
    assert.notDeepEqual(statusOf(world, "app"), before, `${change}`);
  }

  await settle(world, "app");
  world.write("bin/git", "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  world.prependPath(world.path("bin"));
  assert.equal(world.run(["status"], { cwd: "app" }).status, 0);
  world.write("app/a.txt", "edited");
  assert.equal(world.run(["status"], { cwd: "app" }).status, 1);
});

test("a file that exists only while git is looking does not stay in the status", async (t) => {
  const world = createWorld(t);
  world.repo("app", { a: "1" });
  await sleep(70);
  const churn = "i=0; while [ ! -e ../stop ]; do i=$((i+1)); touch t$i; rm -f t$((i-1)); done; rm -f t$i";
  const ended = once(spawn("sh", ["-c", churn], { cwd: world.path("app") }), "exit");
  try {
    await sleep(20);
    statusOf(world, "app");
  } finally {
    world.write("stop", "");
    await ended;
  }
  assert.deepEqual(statusOf(world, "app"), freshStatusOf(world, "app"));
});
