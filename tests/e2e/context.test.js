import assert from "node:assert/strict";
import { test } from "node:test";
import { createWorld } from "./support/world.js";

function createShop(t, files) {
  const world = createWorld(t);
  world.ok(["workspace", "create", "shop", world.mkdir("app", files)]);
  return world;
}

const mount = (world, dir, ...flags) =>
  world.run(["-w", "shop", "context", "add", world.mkdir(dir), "--role", "dependency", ...flags]);
const parents = (world) =>
  world.json(["-w", "shop", "context", "list"]).context_roots.map((root) => [root.name, root.parent]);

test("a context root is read-only unless asked, for tools and commands", (t) => {
  const world = createShop(t);
  world.write("lib/a.txt", "source\n");
  mount(world, "lib");
  mount(world, "gen", "--writable");
  const flags = ["-w", "shop"];
  assert.match(world.toolOk("read", { path: "lib:a.txt" }, { flags }), /source/);
  assert.match(world.tool("write", { path: "lib:b", content: "" }, { flags }).stderr, /read-only/);
  assert.notEqual(world.run([...flags, "run", "--", "touch", "../lib/b"]).status, 0);
  assert.ok(!world.exists("lib/b"));
  world.ok([...flags, "run", "--", "touch", "../gen/b"]);
  assert.match(world.toolOk("roots", {}, { flags }), /lib: .*\(dependency, read-only/);
});

test("context roots form a tree without cycles, and children outlive their parent", (t) => {
  const world = createShop(t);
  mount(world, "a", "--parent", "app");
  mount(world, "b", "--parent", "a");
  mount(world, "c", "--parent", "b");
  assert.match(world.ok(["-w", "shop", "context", "list"]), /\n {2}app .*\n {2}└ a .*\n {4}└ b .*\n {6}└ c /);
  assert.match(mount(world, "a", "--parent", "c").stderr, /cycle/);
  assert.match(mount(world, "a", "--parent", "a").stderr, /cycle/);
  assert.match(mount(world, "d", "--parent", "nope").stderr, /no root named nope/);
  assert.match(mount(world, "app").stderr, /twice/);
  world.ok(["-w", "shop", "context", "remove", "b"]);
  assert.deepEqual(parents(world), [
    ["a", "app"],
    ["c", "a"],
  ]);
  assert.match(world.run(["-w", "shop", "context", "remove", "app"]).stderr, /is a project/);
});

test("64 context roots fit beside 16 projects, and a 65th is refused", (t) => {
  const world = createWorld(t);
  const many = (count, prefix) => Array.from({ length: count }, (_, i) => world.mkdir(`${prefix}${i}`));
  world.ok(["workspace", "create", "shop", ...many(16, "p"), ...many(64, "c").flatMap((dir) => ["--dependency", dir])]);
  assert.match(mount(world, "more").stderr, /at most 64/);
  assert.equal(world.json(["-w", "shop", "tool", "roots"]).roots.length, 80);
  world.ok(["-w", "shop", "run", "--", "ls", "../c63"]);
});

test("local path dependencies are suggested", (t) => {
  const world = createShop(t, {
    "package.json": `\uFEFF${JSON.stringify({ dependencies: { a: "file:../ui kit", b: "^1.0.0", c: "file:./inner" }, devDependencies: { d: "link:../gone" } })}`,
    "inner/x": "",
    "Cargo.toml":
      '[lib]\r\npath = "../not-a-dependency"\r\n[target.\'cfg(unix)\'.dependencies]\r\ncore = { path = "../cœur" }\r\n',
    "go.mod":
      "module x\r\nreplace (\r\n\texample.invalid/a => ../gomod // why\r\n\texample.invalid/b => example.invalid/c v1.0.0\r\n)\r\n",
  });
  for (const dir of ["ui kit", "cœur", "gomod", "not-a-dependency"]) world.mkdir(dir);
  const suggested = () => world.json(["-w", "shop", "context", "list"]).suggestions.map(({ path }) => path);
  assert.deepEqual(
    suggested(),
    ["ui kit", "cœur", "gomod"].map((dir) => world.path(dir)),
  );
  assert.match(
    world.ok(["-w", "shop", "context", "list"]),
    /banyan context add '.*ui kit' --role dependency --parent app/,
  );
  mount(world, "gomod");
  world.write("app/Cargo.toml", "[broken");
  assert.deepEqual(suggested(), [world.path("ui kit")]);
  assert.match(world.run(["-w", "shop", "context", "list"]).stderr, /app:Cargo.toml/);
});

test("a command for projects says what to do with a context root", (t) => {
  const world = createShop(t);
  mount(world, "lib");
  const flags = ["-w", "shop"];
  assert.match(world.run([...flags, "project", "add", "lib"]).stderr, /context root lib\nhint: .*context remove/);
  assert.match(world.run([...flags, "project", "remove", "lib"]).stderr, /context root.*\nhint: .*context remove/);
  assert.match(world.tool("write", { path: "lib:a", content: "" }, { flags }).stderr, /context add --writable/);
  assert.match(world.run([...flags, "context", "add", "lib"]).stderr, /--role dependency\|tooling DIR/);
  assert.match(world.run(["-w", "a.code-workspace", "context", "remove", "lib"]).stderr, /create NAME --from/);
});
