import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { createProjects, toolsIn } from "./support/tools.js";
import { createWorld } from "./support/world.js";

const empty = (...names) => Object.fromEntries(names.map((name) => [name, ""]));

test("the name, word starts and runs count; words combine; a capital asks for case", (t) => {
  const { lines, refused } = createProjects(t, {
    api: empty(
      "cart/index.ts",
      "src/cart.ts",
      "src/cartography.ts",
      "create/artist.ts",
      "src/UserProfile.ts",
      "soup.ts",
    ),
    web: empty("cart.ts", "größe.css"),
  });
  const find = (query) => lines("find_files", { query });
  assert.deepEqual(find("cart"), [
    "api:src/cart.ts",
    "web:cart.ts",
    "api:src/cartography.ts",
    "api:cart/index.ts",
    "api:create/artist.ts",
  ]);
  assert.equal(find("usp")[0], "api:src/UserProfile.ts");
  assert.deepEqual(find("UP"), ["api:src/UserProfile.ts"]);
  assert.deepEqual(find("index cart"), ["api:cart/index.ts"]);
  assert.equal(find("src/cart")[0], "api:src/cart.ts");
  assert.deepEqual(find("web:cart"), ["web:cart.ts"]);
  assert.deepEqual(find("web cart"), ["web:cart.ts"]);
  assert.deepEqual(find("größ"), ["web:größe.css"]);
  assert.deepEqual(find("zzz"), ["No files."]);
  refused("find_files", { query: "a".repeat(300) }, /over 256 bytes/);
});

test("changed files come first, and each write shows at once", (t) => {
  const world = createWorld(t);
  const cwd = world.repo("api", { ...empty("cart.ts", "lib/old_cart.ts"), ".gitignore": "*.log\n" });
  assert.equal(world.ok(["find", "cart"], { cwd }), "api:cart.ts\napi:lib/old_cart.ts\n");
  world.write("api/lib/old_cart.ts", "edited");
  world.write("api/cart.log", "");
  assert.equal(world.ok(["find", "cart"], { cwd }), "api:lib/old_cart.ts\napi:cart.ts\n");
  fs.renameSync(world.path("api/cart.ts"), world.path("api/my_cart.ts"));
  assert.deepEqual(world.json(["find", "cart", "my"], { cwd }).changed, ["api:my_cart.ts"]);
  world.write("api/cache/reports.ts", "new");
  assert.match(world.ok(["find", "cart"], { cwd }), /\napi:cache\/reports.ts\n$/);
  world.git(cwd, "add", "my_cart.ts");
  world.git(cwd, "commit", "-qm", "Rename");
  assert.match(world.ok(["find", "cart"], { cwd }), /my_cart.ts\n[^]*reports.ts/);
});

test("pages fit together and state the total", (t) => {
  const { lines, data } = createProjects(t, { api: empty(...Array.from({ length: 45 }, (_, n) => `file${n}.c`)) });
  assert.equal(lines("find_files", { query: "file" }).at(-1), "[Showing 1-20 of 45 files. Continue with offset 20.]");
  const paged = [0, 20, 40].flatMap((offset) => data("find_files", { query: "file", offset }).files);
  assert.deepEqual(paged, data("find_files", { query: "file", limit: 100 }).files);
  assert.equal(new Set(paged).size, 45);
});

test("nested roots offer a file once, and a widened boundary offers no more", (t) => {
  const { world, lines } = createProjects(t, { outer: empty("note.md"), "outer/inner": empty("note.md") });
  assert.deepEqual(lines("find_files", { query: "note" }), ["outer:note.md", "inner:note.md"]);
  const wide = toolsIn(world, { cwd: world.mkdir("solo", empty("note.md")), flags: ["-w", "/"] });
  assert.deepEqual(wide.lines("find_files", { query: "note" }), ["solo:note.md"]);
});
