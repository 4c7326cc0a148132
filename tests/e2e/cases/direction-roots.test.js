// A direction's files are no root of any other session.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";

import { createDirectionShop } from "../support/directions.js";

const REFUSED = /belongs to the direction pay/;

test("no way of adding or relocating a root takes a direction's files", (t) => {
  const { world, api, open } = createDirectionShop(t, { api: { "src/a.txt": "" } });
  const worktree = open("pay").api;
  world.ok(["workspace", "create", "other", world.mkdir("plain")]);
  const around = [path.dirname(worktree), world.path("banyan-home/data/directions")];
  const before = world.json(["workspace", "list"]);
  for (const place of [worktree, path.join(worktree, "src"), world.symlink(worktree, "link"), ...around]) {
    const file = world.write("a.code-workspace", JSON.stringify({ folders: [{ path: api }, { path: place }] }));
    for (const command of [
      ["-w", "shop", "project", "add", place, "--name", "copy"],
      ["-w", "other", "project", "add", place, "--read-only"],
      ["-w", "other", "project", "relocate", "plain", place],
      ["-w", "shop", "context", "add", place, "--role", "tooling", "--writable"],
      ["workspace", "create", "third", place],
      ["workspace", "create", "third", "--from", file],
      ["-w", file, "run", "--", "true"],
      ["-w", place, "run", "--", "true"],
      ["-w", "shop", "run", "--add-dir", place, "--", "true"],
    ]) {
      assert.match(world.run(command).stderr, REFUSED, command.join(" "));
    }
  }
  assert.deepEqual(world.json(["workspace", "list"]), before);
});

test("a stored workspace that has such a root starts no session until it is taken out", (t) => {
  const { world, open } = createDirectionShop(t);
  const worktree = open("pay").api;
  world.ok(["workspace", "create", "other", world.mkdir("plain"), world.mkdir("copy")]);
  const { id } = world.json(["-w", "other", "session", "new"]);
  world.ok(["daemon", "stop"]);
  const move = (table) => `UPDATE ${table} SET path = '${worktree}', spelling = '${worktree}' WHERE name = 'copy'`;
  const moved = world.exec("sqlite3", ["banyan-home/data/banyan.db", move("projects"), move("session_roots")]);
  assert.equal(moved.status, 0, moved.stderr);

  assert.match(world.run(["-w", "other", "run", "--", "true"]).stderr, REFUSED);
  assert.match(world.run(["-s", id, "run", "--", "true"]).stderr, REFUSED);
  world.ok(["-w", "other", "project", "remove", "copy"]);
  world.ok(["-w", "other", "run", "--", "true"]);
});
