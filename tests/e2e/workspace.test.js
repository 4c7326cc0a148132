import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertFails } from "./support/failures.js";
import { createWorld } from "./support/world.js";

const projectsOf = (world, name = "shop") => world.json(["workspace", "show", name]).projects;
const namesOf = (world, name) => projectsOf(world, name).map((project) => project.name);

function createShop(t, dirs = ["api", "web"]) {
  const world = createWorld(t);
  world.ok(["workspace", "create", "shop", ...dirs.map((dir) => world.mkdir(dir))]);
  return world;
}

test("a workspace keeps its projects in order, the first being primary, across a restart", (t) => {
  const world = createShop(t, ["web", "api"]);
  world.ok(["daemon", "stop"]);
  assert.deepEqual(
    projectsOf(world).map(({ name, path, primary, access }) => [name, path, primary, access]),
    [
      ["web", world.path("web"), true, "read-write"],
      ["api", world.path("api"), false, "read-write"],
    ],
  );
});

test("ids survive renaming and relocation, and removing and adding again", (t) => {
  const world = createShop(t);
  const ids = projectsOf(world).map((project) => project.id);
  fs.renameSync(world.path("web"), world.path("front"));
  world.ok(["-w", "shop", "project", "relocate", "web", "front"]);
  world.ok(["project", "rename", "api", "backend", "-w", "shop"]);
  world.ok(["workspace", "rename", "shop", "store"]);
  world.ok(["project", "-w", "store", "remove", "web"]);
  world.ok(["project", "add", "--workspace=store", "front"]);
  assert.deepEqual(
    projectsOf(world, "store").map((project) => project.id),
    ids,
  );
  assert.deepEqual(namesOf(world, "store"), ["backend", "front"]);
});

test("a new directory at a relocated project's old place is another project", (t) => {
  const world = createShop(t);
  world.ok(["workspace", "create", "other", "web"]);
  world.ok(["-w", "shop", "project", "relocate", "web", world.mkdir("front")]);
  world.ok(["-w", "shop", "project", "add", "web", "--name", "old"]);
  assert.equal(new Set(projectsOf(world).map((project) => project.id)).size, 3);
});

test("reordering and the primary project are independent", (t) => {
  const world = createShop(t, ["a", "b", "c"]);
  world.ok(["-w", "shop", "project", "reorder", "c", "b"]);
  assert.deepEqual(namesOf(world), ["c", "b", "a"]);
  assert.equal(projectsOf(world).find((project) => project.primary).name, "a");
  world.ok(["-w", "shop", "project", "primary", "b"]);
  assert.equal(projectsOf(world).find((project) => project.primary).name, "b");
  world.ok(["-w", "shop", "project", "remove", "b"]);
  assert.equal(projectsOf(world).find((project) => project.primary).name, "c");
  assertFails(world.run(["-w", "shop", "project", "reorder", "a", "a"]), /named twice/);
  assert.deepEqual(namesOf(world), ["c", "a"]);
});

test("a 17th project is refused whole", (t) => {
  const dirs = Array.from({ length: 17 }, (_, i) => `p${i}`);
  const world = createShop(t, dirs.slice(0, 16));
  world.mkdir("p16");
  assertFails(world.run(["-w", "shop", "project", "add", "p16"]), /at most 16/);
  assertFails(world.run(["workspace", "create", "big", ...dirs]), /at most 16/);
  assert.deepEqual(namesOf(world), dirs.slice(0, 16));
  assert.equal(world.json(["workspace", "list"]).workspaces.length, 1);
});

test("a duplicate is refused whole, however it is spelled", (t) => {
  const world = createShop(t);
  world.symlink("api", "link");
  world.mkdir("docs");
  for (const again of ["api", "api/", "./web/../api", "link"]) {
    assertFails(world.run(["workspace", "create", "twice", "docs", "api", again]), /twice/);
    assertFails(world.run(["-w", "shop", "project", "add", again]), /twice/);
  }
  assertFails(world.run(["-w", "shop", "project", "relocate", "web", "link"]), /twice/);
  assertFails(world.run(["-w", "shop", "project", "add", "docs", "--name", "web"]), /already has a root named web/);
  assertFails(world.run(["-w", "shop", "project", "rename", "api", "web"]), /already has a root named web/);
  assertFails(world.run(["workspace", "create", "shop", "docs"]), /already exists/);
  assert.deepEqual(namesOf(world), ["api", "web"]);
  assert.equal(world.json(["workspace", "list"]).workspaces.length, 1);
});

test("names come out unique and typeable, and stay when a namesake joins", (t) => {
  const world = createShop(t, ["x/app", "y/app", "My Café (old)", "a:b", ".config", "-rf"]);
  world.ok(["-w", "shop", "project", "add", world.mkdir("z/app")]);
  world.ok(["-w", "shop", "project", "add", world.mkdir("w/app")]);
  assert.deepEqual(namesOf(world), ["x-app", "y-app", "My-Café-old", "a-b", "config", "rf", "app", "w-app"]);
});

test("bad input is refused with its cause", (t) => {
  const world = createShop(t, ["api"]);
  world.write("file", "");
  assertFails(world.run(["workspace", "create", "w", "missing"]), /missing: No such file/);
  assertFails(world.run(["workspace", "create", "w", "file"]), /not a directory/);
  assertFails(world.run(["workspace", "create", "w", "/"]), /cannot be a root/);
  for (const name of ["a/b", "a:b", "", "..", "x".repeat(101), "a\nb"]) {
    assertFails(world.run(["workspace", "create", name, "api"]), /cannot be the name/);
  }
  assertFails(world.run(["-w", "shop", "project", "remove", "api"]), /at least one project/);
  assertFails(world.run(["-w", "shop", "project", "remove", "nope"]), /Its projects are: api/);
  assertFails(world.run(["-w", "shpo", "session", "new"]), /The workspaces are: shop/);
  assertFails(world.run(["project", "add", "api"]), /in no saved workspace/);
});

test("misuse of the command line exits with 2", (t) => {
  const world = createWorld(t);
  assertFails(world.run(["workspace", "create"]), /name is missing/, 2);
  assertFails(world.run(["workspace", "list", "extra"]), /unexpected argument extra/, 2);
  assertFails(world.run(["workspace", "list", "--nope"]), /unknown option --nope/, 2);
  assertFails(world.run(["workspace", "list", "-w"]), /needs a value/, 2);
  assertFails(world.run(["session", "new", "-w", ""]), /--workspace is empty/, 2);
  assertFails(world.run(["workspace", "frob"]), /unknown command: workspace frob/, 2);
  assertFails(world.run(["workspace"]), /workspace create/, 2);
  assert.match(world.ok(["project", "add", "--help"]), /--read-only/);
  assert.match(world.ok(["help", "all"]), /session fork/);
});

test("deleting a workspace that has sessions asks first, and leaves the files", (t) => {
  const world = createShop(t);
  world.write("api/kept", "kept");
  world.ok(["-w", "shop", "session", "new"]);
  assertFails(world.run(["workspace", "delete", "shop"]), /--yes/);
  world.ok(["workspace", "delete", "shop", "--yes"]);
  assert.deepEqual(world.json(["workspace", "list"]).workspaces, []);
  assert.equal(world.read("api/kept"), "kept");
});

test("a rename takes the settings along, and points out those that it cannot", (t) => {
  const world = createWorld(t);
  world.ok(["workspace", "create", "shop", world.mkdir("api")]);
  world.configure("[workspaces.shop.sandbox]\nnetwork = false");
  world.ok(["workspace", "rename", "shop", "store"]);
  assert.equal(world.read("banyan-home/config/config.toml"), "[workspaces.store.sandbox]\nnetwork = false\n");
  world.configure("[workspaces.mall]");
  assert.match(world.run(["workspace", "rename", "store", "mall"]).stderr, /\[workspaces.store\] no longer apply/);
  assert.match(world.ok(["doctor"]), /warning +\[workspaces.store\] names no saved workspace/);
});
