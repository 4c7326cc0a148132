import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { picture } from "../support/checkpoints.js";
import { interruptEachStep } from "../support/crash.js";
import { createWorld } from "../support/world.js";

/** A repository and a plain folder with a checkpoint, and a change to both that needs every kind of step to undo. */
function twoRoots(t) {
  const world = createWorld(t);
  const roots = [world.repo("api", { edited: "old", "folder/inner": "old" }), world.mkdir("notes", { file: "old" })];
  world.ok(["workspace", "create", "shop", ...roots]);
  const args = (...rest) => ["-w", "shop", "--yes", "checkpoint", ...rest];
  const first = world.ok(args("create")).trim();
  const old = picture(...roots);
  const change = () => {
    for (const name of ["api/folder", "notes/file"]) fs.rmSync(world.path(name), { recursive: true, force: true });
    world.write("api/edited", "new", { mode: 0o755 });
    world.symlink("edited", "api/folder");
    world.write("notes/file/added", "new");
    return picture(...roots);
  };
  return { world, args, first, old, change, files: () => picture(...roots) };
}

test("a kill at any step of a checkpoint leaves a whole one or none", async (t) => {
  const { world, args, first, old, files } = twoRoots(t);
  const calls = await interruptEachStep(world, {
    prepare: (step) => {
      world.write("api/edited", `at ${step}`);
      world.write("notes/added", `at ${step}`);
      return files();
    },
    act: () => world.run(args("create", "--message", "interrupted")),
    check: ({ result, prepared }) => {
      assert.deepEqual(files(), prepared);
      const [newest] = world.json(args("list")).checkpoints;
      if (result.status === 0) assert.equal(newest.id, result.stdout.trim());
      const id = newest.label === "interrupted" ? newest.id : world.ok(args("create")).trim();
      world.ok(args("restore", first));
      assert.deepEqual(files(), old);
      world.ok(args("restore", id));
      assert.deepEqual(files(), prepared);
    },
  });
  assert.ok(calls.includes("write") && calls.some((call) => call.endsWith("sync")), `${calls}`);
});

test("a kill at any step of a restore leaves the old files or the new after the next start", async (t) => {
  const { world, args, first, old, change, files } = twoRoots(t);
  const outcomes = new Set();
  await interruptEachStep(world, {
    prepare: change,
    act: () => world.run(args("restore", first)),
    check: ({ result, prepared }) => {
      const { stderr } = world.run(args("list"));
      const completed = /interrupted and has now been completed/.test(stderr);
      const restored = world.read("api/edited") === "old";
      assert.deepEqual(files(), restored ? old : prepared);
      if (completed || result.status === 0) assert.ok(restored);
      outcomes.add(completed ? "completed" : restored);
    },
  });
  assert.equal(outcomes.size, 3);
});

test("edits made between a crash and the next start survive", async (t) => {
  const { world, args, first } = twoRoots(t);
  let told = 0;
  await interruptEachStep(world, {
    prepare: () => ["api/edited", "notes/added"].forEach((name) => world.write(name, "new")),
    act: () => world.run(args("restore", first)),
    check: () => {
      world.write("api/edited", "mine");
      world.write("notes/added", "mine");
      if (/Left alone: .*api:edited/.test(world.run(args("list")).stderr)) told++;
      assert.deepEqual([world.read("api/edited"), world.read("notes/added")], ["mine", "mine"]);
      assert.deepEqual(Object.keys(picture(world.path("api"), world.path("notes"))).length, 5);
    },
  });
  assert.ok(told > 0);
});

test("a full disk at any step of a restore changes all files or none, and says which", async (t) => {
  const { world, args, first, old, change, files } = twoRoots(t);
  let takenBack = 0;
  await interruptEachStep(world, {
    errno: "ENOSPC",
    prepare: change,
    act: () => world.run(args("restore", first)),
    check: ({ result, prepared }) => {
      const restored = world.read("api/edited") === "old";
      assert.deepEqual(files(), restored ? old : prepared);
      if (result.status === 0) assert.ok(restored);
      if (!/nothing was restored/.test(result.stderr)) return;
      assert.ok(!restored);
      takenBack++;
    },
  });
  assert.ok(takenBack > 0);
});
