import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { createWorld } from "../support/world.js";

function createShop(t, files = {}) {
  const world = createWorld(t);
  world.ok(["workspace", "create", "shop", world.repo("app", files)]);
  return world;
}

const tryMount = (world, dir, ...flags) =>
  world.run(["-w", "shop", "context", "add", world.mkdir(dir), "--role", "dependency", ...flags]);
const mount = (...args) => assert.equal(tryMount(...args).status, 0);
const unmount = (world, name) => world.ok(["-w", "shop", "context", "remove", name]);

test("the note gives each root's place and role, and is updated in place", (t) => {
  const world = createShop(t, { "CLAUDE.md": "# Mine\n" });
  mount(world, "lib", "--parent", "app");
  fs.appendFileSync(world.path("app/CLAUDE.md"), "Added below.\n");
  mount(world, "tools/gen", "--role", "tooling", "--parent", "lib", "--writable");
  const tree =
    "- `app` at `.`: this project\n  - `lib` at `../lib`: dependency, read-only\n    - `gen` at `../tools/gen`: tooling\n";
  assert.ok(world.read("app/AGENTS.md").includes(tree));
  assert.ok(world.read("app/CLAUDE.md").endsWith(`${tree}<!-- banyan:context end -->\nAdded below.\n`));

  unmount(world, "lib");
  unmount(world, "gen");
  assert.equal(world.read("app/CLAUDE.md"), "# Mine\nAdded below.\n");
  assert.ok(!world.exists("app/AGENTS.md"));
});

test("a tracked note holds no absolute path, and leaves git as it was when it goes", (t) => {
  const world = createShop(t, { "CLAUDE.md": "no final newline", "AGENTS.md": "" });
  mount(world, "lib");
  assert.ok(!world.read("app/CLAUDE.md").includes(world.dir));
  unmount(world, "lib");
  assert.equal(world.git("app", "status", "--porcelain"), "");
});

const savedForms = {
  "CRLF and a BOM": Buffer.from("\uFEFF# Café\r\n\r\ntext"),
  "Windows-1252": Buffer.from("# Caf\xe9\n", "latin1"),
  "UTF-16": Buffer.from("\uFEFF# Café\r\n", "utf16le"),
};
for (const [form, bytes] of Object.entries(savedForms)) {
  test(`a file saved with ${form} gets the note and is restored`, (t) => {
    const world = createShop(t, { "AGENTS.md": bytes });
    mount(world, "lïb");
    const noted = world.readBytes("app/AGENTS.md");
    assert.deepEqual(noted.subarray(0, bytes.length), bytes);
    const text = noted.toString(form === "UTF-16" ? "utf16le" : "utf8");
    assert.match(text, /`..\/lïb`: dependency/);
    assert.equal(/[^\r]\n/.test(text), form === "Windows-1252");
    unmount(world, "lïb");
    assert.deepEqual(world.readBytes("app/AGENTS.md"), bytes);
  });
}

test("with CLAUDE.md a link to AGENTS.md there is one note, and the link stays", (t) => {
  const world = createShop(t, { "AGENTS.md": "# Mine\n" });
  world.symlink("AGENTS.md", "app/CLAUDE.md");
  mount(world, "lib");
  assert.equal(world.read("app/AGENTS.md").split("banyan:context start").length, 2);
  unmount(world, "lib");
  assert.equal(fs.readlinkSync(world.path("app/CLAUDE.md")), "AGENTS.md");
  assert.equal(world.read("app/AGENTS.md"), "# Mine\n");
});

test("a link that leaves the project is not written through", (t) => {
  const world = createShop(t);
  world.symlink(world.write("home/.bashrc", "mine\n"), "app/CLAUDE.md");
  assert.match(tryMount(world, "lib").stderr, /not kept in CLAUDE.md/);
  assert.equal(world.read("home/.bashrc"), "mine\n");
  assert.match(world.read("app/AGENTS.md"), /lib/);
});

test("a start marker without its end changes nothing, and the user is told", (t) => {
  const broken = "# Mine\n<!-- banyan:context start v1 gap=1 -->\nMy own words.\n";
  const world = createShop(t, { "CLAUDE.md": broken });
  const { status, stderr } = tryMount(world, "lib");
  assert.equal(status, 1);
  assert.match(stderr, /CLAUDE.md:2: the note's start marker has no end marker/);
  assert.equal(world.git("app", "status", "--porcelain"), "");
  assert.deepEqual(world.json(["-w", "shop", "context", "list"]).context_roots, []);
});

test("the note follows the primary project, and goes with the workspace", (t) => {
  const world = createShop(t);
  mount(world, "lib");
  world.ok(["-w", "shop", "project", "add", world.mkdir("deep/web")]);
  world.ok(["-w", "shop", "project", "primary", "web"]);
  assert.ok(!world.exists("app/AGENTS.md"));
  assert.match(world.read("deep/web/AGENTS.md"), /`..\/..\/lib`/);
  world.ok(["workspace", "delete", "shop"]);
  assert.deepEqual(fs.readdirSync(world.path("deep/web")), []);
});

test("two workspaces with one primary project share the note", (t) => {
  const world = createShop(t);
  mount(world, "lib");
  world.ok(["workspace", "create", "other", "app", "--tooling", world.mkdir("gen")]);
  assert.match(world.read("app/AGENTS.md"), /gen[^]*lib/);
  world.ok(["workspace", "delete", "other"]);
  assert.match(world.read("app/AGENTS.md"), /lib/);
  assert.doesNotMatch(world.read("app/AGENTS.md"), /`gen`/);
});
