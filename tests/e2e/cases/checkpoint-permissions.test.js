import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { picture } from "../support/checkpoints.js";
import { createWorld } from "../support/world.js";

const asUser = { skip: process.getuid() === 0 && "root ignores permissions" };

function project(t, files) {
  const world = createWorld(t);
  const cwd = world.mkdir("app", files);
  const chmod = (name, mode) => fs.chmodSync(world.path("app", name), mode);
  return { world, cwd, chmod, checkpoint: (...args) => world.run(["--yes", "checkpoint", ...args], { cwd }) };
}

test("what cannot be read is named as not covered, and a restore leaves it", asUser, (t) => {
  const { world, chmod, checkpoint } = project(t, { secret: "old", "closed/file": "old" });
  chmod("secret", 0);
  chmod("closed", 0);
  const { stdout, stderr } = checkpoint("create");
  assert.match(stderr, /unreadable: app:closed, app:secret/);
  chmod("secret", 0o644);
  chmod("closed", 0o755);
  assert.equal(checkpoint("restore", stdout.trim()).status, 0);
  assert.deepEqual([world.read("app/secret"), world.read("app/closed/file")], ["old", "old"]);
});

test("read-only folders are removed and brought back", asUser, (t) => {
  const { world, cwd, chmod, checkpoint } = project(t, { "sealed/file": "old", "open/file": "old" });
  chmod("sealed", 0o555);
  const id = checkpoint("create").stdout.trim();
  const old = picture(cwd);
  chmod("sealed", 0o755);
  fs.rmSync(world.path("app/sealed"), { recursive: true });
  for (const name of ["open", "added"]) {
    world.write(`app/${name}/file`, "new", { mode: 0o444 });
    chmod(name, 0o555);
  }
  assert.equal(checkpoint("restore", id).status, 0);
  assert.deepEqual(picture(cwd), old);
});

test("a folder that may not be written stops a restore before any change", asUser, (t) => {
  const { world, cwd, chmod, checkpoint } = project(t, { first: "old", "sealed/file": "old" });
  chmod("sealed", 0o555);
  const id = checkpoint("create").stdout.trim();
  for (const name of ["first", "sealed/file"]) world.write(`app/${name}`, "new");
  const changed = picture(cwd);
  const { status, stderr } = checkpoint("restore", id);
  assert.equal(status, 1);
  assert.match(stderr, /app:sealed\/file: Permission denied, so nothing was restored/);
  assert.deepEqual(picture(cwd), changed);
});
