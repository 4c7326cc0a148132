import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { test } from "node:test";
import { createHistory } from "../support/checkpoints.js";
import { createWorld } from "../support/world.js";

test("files changed by sed, rm or a generator are undone like any edit", (t) => {
  const { world, shell, ok, trees } = createHistory(t);
  world.write("api/untracked.txt", "never committed\n");
  const before = trees();
  const summary = shell(`sed -i s/one/1/ a.txt; rm -r src untracked.txt ../web/c.txt; chmod +x ../notes/d.txt
    mkdir -p gen/deep; for n in 1 2; do echo $n > gen/deep/$n.ts; done; ln -s a.txt link`);
  assert.match(summary, /Changed 8 files:\n {2}api: 6 files\n {4}modified {2}a\.txt\n/);
  assert.match(summary, /web: 1 file\n {4}deleted {3}c\.txt\n {2}notes: 1 file\n {4}mode {6}d\.txt/);
  ok("undo", "--yes");
  assert.deepEqual(trees(), before);
});

test("a folder that was ignored after the checkpoint and then filled is left", (t) => {
  const { world, ok, create } = createHistory(t);
  const id = create();
  world.write("api/.gitignore", "data/\n");
  world.write("api/data/results.csv", "a week of work\n");
  ok("checkpoint", "restore", id, "--yes");
  assert.equal(world.read("api/.gitignore"), "build/\n.env\n");
  assert.equal(world.read("api/data/results.csv"), "a week of work\n");
});

test("after commits, a restore changes files only and says that HEAD has moved", (t) => {
  const { world, api, run, create } = createHistory(t);
  const id = create();
  world.write("api/a.txt", "committed\n");
  world.git(api, "commit", "--quiet", "--all", "--message", "Later");
  const head = world.git(api, "rev-parse", "HEAD");
  const { status, stderr } = run("checkpoint", "restore", id, "--yes");
  assert.equal(status, 0, stderr);
  assert.match(stderr, /HEAD.*moved/);
  assert.equal(world.read("api/a.txt"), "one\n");
  assert.equal(world.git(api, "rev-parse", "HEAD"), head);
  assert.equal(world.git(api, "status", "--porcelain"), " M a.txt");
});

test("of two sessions, only the changes of the one that undoes go, and an overlap stops it", (t) => {
  const { world, shell, ok, refused, newSession, trees } = createHistory(t);
  const [first, second] = [newSession(), newSession()];
  shell("echo first > a.txt", "-s", first);
  shell("echo second > ../web/c.txt", "-s", second);
  ok("undo", "-s", first, "--yes");
  assert.deepEqual([world.read("api/a.txt"), world.read("web/c.txt")], ["one\n", "second\n"]);

  shell("echo first | tee a.txt src/b.txt", "-s", first);
  shell("echo second >> a.txt", "-s", second);
  const before = trees();
  assert.doesNotMatch(refused(["undo", "-s", first, "--yes"], /changes made since.*\n {2}api:a\.txt\n/), /api:src/);
  assert.deepEqual(trees(), before);
});

test("missing data is an error, and never evidence that a file did not exist", (t) => {
  const { world, shell, ok, refused, create, trees } = createHistory(t);
  const id = create();
  shell("echo changed > a.txt; echo new > new.txt");
  ok("daemon", "stop");
  fs.rmSync(world.path("banyan-home/data/checkpoints"), { recursive: true });
  const before = trees();
  refused(["checkpoint", "restore", id, "--yes"], /missing|damaged/);
  refused(["undo", "--yes"], /missing|damaged/);
  assert.deepEqual(trees(), before);
});

test("a huge untracked file is named as not covered, takes no space and is left alone", (t) => {
  const { world, run, ok, json } = createHistory(t);
  fs.truncateSync(world.write("api/dump.bin", "start"), 3e9);
  const { stdout, stderr } = run("checkpoint", "create");
  assert.match(stderr, /api:dump\.bin/);
  assert.match(stderr, /budget of 1\.0 GB/);
  assert.ok(json("checkpoint", "list").usage.used_bytes < 5e6);
  fs.truncateSync(world.path("api/dump.bin"), 2e9);
  world.write("api/a.txt", "changed\n");
  ok("checkpoint", "restore", stdout.trim(), "--yes");
  assert.equal(world.read("api/a.txt"), "one\n");
  assert.equal(fs.statSync(world.path("api/dump.bin")).size, 2e9);
});

test("a launch in the home directory has a stated cap and bounded disk use", (t) => {
  const world = createWorld(t);
  world.configure("[checkpoints]\nmax_root_mb = 2");
  for (let n = 0; n < 12; n++) world.write(`home/videos/${n}.mp4`, randomBytes(900_000));
  const { status, stderr } = world.run(["checkpoint", "create"], { cwd: "home" });
  assert.equal(status, 0, stderr);
  assert.match(stderr, /2(\.0)? MB/);
  assert.match(stderr, /videos\/\d+\.mp4/);
  assert.ok(world.json(["checkpoint", "list"], { cwd: "home" }).usage.used_bytes < 6e6);
});

test("a checkpoint triggers neither signing nor hooks", (t) => {
  const { world, api, shell, ok } = createHistory(t);
  const witness = `#!/bin/sh\ntouch '${api}/triggered'\n`;
  for (const hook of ["pre-commit", "post-commit", "post-checkout", "post-index-change", "reference-transaction"]) {
    world.write(`api/.git/hooks/${hook}`, witness, { mode: 0o755 });
  }
  world.git(api, "config", "commit.gpgSign", "true");
  world.git(api, "config", "gpg.program", world.write("api/.git/sign", witness, { mode: 0o755 }));
  shell("echo changed > a.txt");
  ok("undo", "--yes");
  assert.equal(world.read("api/a.txt"), "one\n");
  assert.ok(!world.exists("api/triggered"));
});
