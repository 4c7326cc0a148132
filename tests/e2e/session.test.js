import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { createWorld } from "./support/world.js";

function createShop(t) {
  const world = createWorld(t);
  world.ok(["workspace", "create", "shop", world.mkdir("api", { "src/a": "" }), world.mkdir("web", { "lib/b": "" })]);
  return world;
}

const newSession = (world, ...flags) => world.ok(["session", "new", "-w", "shop", ...flags]).trim();
const show = (world, id) => world.json(["session", "show", id]);
const summary = (roots) =>
  roots.map((root) =>
    [root.name, root.access, root.primary && "primary", root.active && "active"].filter(Boolean).join(" "),
  );
const scopeFrom = (world, cwd, ...flags) => world.json(["session", "new", ...flags], { cwd });

test("`session new` prints the id alone, and the scope on stderr", (t) => {
  const { stdout, stderr } = createShop(t).run(["session", "new", "-w", "shop"]);
  assert.match(stdout, /^s-\w+\n$/);
  assert.match(stderr, /api .* read-write +primary\n +web /);
});

test("no edit of the workspace changes a session, nor does a restart", (t) => {
  const world = createShop(t);
  const id = newSession(world);
  const before = show(world, id);
  for (const edit of [
    ["rename", "web", "front"],
    ["primary", "front"],
    ["reorder", "front"],
    ["add", world.mkdir("docs")],
  ]) {
    world.ok(["-w", "shop", "project", ...edit]);
  }
  world.ok(["daemon", "stop"]);

  const after = show(world, id);
  assert.deepEqual(after.roots, before.roots);
  assert.deepEqual(after.differences, [
    "web was renamed to front",
    `docs (${world.path("docs")}) is in the workspace and not in this session`,
    "the order is front, api",
    "the primary project is front",
  ]);
  assert.equal(after.stale, null);
  assert.deepEqual(summary(world.json(["-s", id, "tool", "roots"]).roots), [
    "api read-write primary active",
    "web read-write",
  ]);
  assert.match(world.run(["-s", id, "tool", "roots", "--add-dir", "docs"]).stderr, /frozen/);
});

const causes = {
  "was removed": {
    cause: (world) => world.ok(["-w", "shop", "project", "remove", "web"]),
    undo: (world) => world.ok(["-w", "shop", "project", "add", "web"]),
    message: /web was removed from shop\nhint: .*banyan project add .*session fork/,
  },
  "was relocated": {
    cause: (world) => world.ok(["-w", "shop", "project", "relocate", "web", world.mkdir("elsewhere")]),
    undo: (world) => world.ok(["-w", "shop", "project", "relocate", "web", "web"]),
    message: /web was relocated from .*\nhint: .*banyan project relocate web .*session fork/,
  },
  "has gone": {
    cause: (world) => fs.renameSync(world.path("web"), world.path("away")),
    undo: (world) => fs.renameSync(world.path("away"), world.path("web")),
    message: /web is no longer at .*\nhint: Put the directory back/,
  },
  "became a link to another directory": {
    cause: (world) => {
      fs.renameSync(world.path("web"), world.path("away"));
      world.symlink(world.mkdir("secret"), "web");
    },
    undo: (world) => {
      fs.unlinkSync(world.path("web"));
      fs.renameSync(world.path("away"), world.path("web"));
    },
    message: /web is no longer at/,
  },
};
for (const [name, { cause, undo, message }] of Object.entries(causes)) {
  test(`a session whose project ${name} refuses all work, and heals`, (t) => {
    const world = createShop(t);
    const id = newSession(world);
    cause(world);
    for (const work of [["tool", "write", '{"path":"new","content":""}'], ["run", "--", "touch", "new"], ["mcp"]]) {
      const result = world.run(["-s", id, ...work]);
      assert.equal(result.status, 1);
      assert.match(result.stderr, message);
    }
    assert.ok(!world.exists("api/new"));
    assert.match(show(world, id).stale.cause, /web/);
    assert.equal(world.json(["session", "list"]).sessions[0].state, "stale");
    undo(world);
    world.toolOk("write", { path: "new", content: "" }, { flags: ["-s", id] });
    assert.ok(world.exists("api/new"));
  });
}

test("a fork takes today's workspace, keeps added roots and can add one", (t) => {
  const world = createShop(t);
  const id = newSession(world, "--add-dir", world.mkdir("extra"));
  world.ok(["-w", "shop", "project", "remove", "web"]);
  world.ok(["-w", "shop", "project", "add", world.mkdir("docs"), "--read-only"]);
  const fork = show(world, world.ok(["session", "fork", "-s", id, "--add-dir", world.mkdir("more")]).trim());
  assert.equal(fork.forked_from, id);
  assert.deepEqual(summary(fork.roots), [
    "api read-write primary active",
    "docs read-only",
    "extra read-write",
    "more read-write",
  ]);
  assert.equal(world.json(["workspace", "show", "shop"]).projects.length, 2);
});

test("a missing secondary project is left out with a warning; a missing primary is an error", (t) => {
  const world = createShop(t);
  fs.rmSync(world.path("web"), { recursive: true });
  const { stdout, stderr } = world.run(["session", "new", "-w", "shop"]);
  assert.match(stderr, /web is left out/);
  assert.deepEqual(summary(show(world, stdout.trim()).roots), ["api read-write primary active"]);
  fs.rmSync(world.path("api"), { recursive: true });
  assert.match(world.run(["session", "new", "-w", "shop"]).stderr, /primary project of shop, is missing/);
});

test("the launch directory selects the workspace and the active project", (t) => {
  const world = createShop(t);
  assert.deepEqual(summary(scopeFrom(world, "web/lib").roots), ["api read-write primary", "web read-write active"]);
  assert.deepEqual(summary(scopeFrom(world, "web/lib", "-w", "shop").roots), [
    "api read-write primary active",
    "web read-write",
  ]);
  assert.deepEqual(summary(scopeFrom(world, world.mkdir("web-old")).roots), ["web-old read-write primary active"]);
  world.ok(["workspace", "create", "blog", "web"]);
  assert.match(world.run(["session", "new"], { cwd: "web" }).stderr, /several workspaces: blog, shop/);
  assert.equal(scopeFrom(world, "web", "-w", ".").roots.length, 1);
});

test("a directory widens the boundary and leaves the active project", (t) => {
  const world = createWorld(t);
  const app = world.mkdir("code/app");
  const place = ({ roots, boundary }) => [roots.map((root) => root.path), boundary];
  assert.deepEqual(place(scopeFrom(world, app, "-w", "..")), [[app], world.path("code")]);
  assert.deepEqual(place(scopeFrom(world, app, "-w", "/")), [[app], "/"]);
  assert.deepEqual(place(scopeFrom(world, app, "-w", world.mkdir("other"))), [[world.path("other")], null]);
});

test("the rest of a project's repository is a read-only root, unless that is the home directory", (t) => {
  const world = createWorld(t);
  world.repo("mono", { "app/a": "", "lib/b": "" });
  assert.deepEqual(summary(scopeFrom(world, "mono/app").roots), ["app read-write primary active", "mono read-only"]);
  world.repo("home", { "notes/a": "" });
  const { stdout, stderr } = world.run(["--json", "session", "new"], { cwd: "home/notes" });
  assert.equal(JSON.parse(stdout).roots.length, 1);
  assert.match(stderr, /holds your home directory/);
});

test("the model is told each root's version control and commit", (t) => {
  const world = createWorld(t);
  world.ok([
    "workspace",
    "create",
    "shop",
    world.repo("api"),
    world.mkdir("old", { ".hg/x": "" }),
    world.mkdir("plain"),
  ]);
  const text = world.toolOk("roots", {}, { flags: ["-w", "shop"] });
  assert.ok(
    text.includes(`api: ${world.path("api")} (primary, read-write, git at ${world.git("api", "rev-parse", "HEAD")})`),
  );
  assert.match(text, /old: .*hg\)\n- plain: .*no version control/);
});

test("a session is named by the start of its id, and can be deleted", (t) => {
  const world = createShop(t);
  const id = newSession(world);
  assert.equal(show(world, id.slice(0, 6)).id, id);
  world.ok(["session", "delete", id]);
  assert.match(world.run(["session", "show", id]).stderr, /there is no session/);
});

test("a forgotten -w is pointed out, and so is a session on the home directory", (t) => {
  const world = createWorld(t);
  world.ok(["workspace", "create", "shop", world.repo("code/api"), world.repo("code/web")]);
  const said = (cwd, ...args) => world.run(args, { cwd }).stderr;
  assert.match(said("code", "run", "--", "true"), /warning: all of \S+code can be read and written.*add `-w shop`/);
  assert.match(said("code", "direction", "list"), /in no saved workspace\nhint: .*add `-w shop`/);
  assert.match(said("home", "run", "--", "true"), /warning: all of \S+home .*your keys/);
  assert.doesNotMatch(said("code", "run", "-w", ".", "--", "true") + said("code", "grep", "x"), /warning: all of/);
});
