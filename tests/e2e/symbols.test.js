import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { createProjects, toolsIn } from "./support/tools.js";
import { createWorld } from "./support/world.js";

const placesIn = (tools) => (symbol) =>
  tools.data("find_definition", { symbol }).definitions.map(({ path, line }) => `${path}:${line}`);
const cacheOf = (world) =>
  world.path(fs.readdirSync(world.path(), { recursive: true }).find((name) => name.endsWith("symbols/records")));

test("definitions in all roots, by plain and qualified names, before declarations", (t) => {
  const tools = createProjects(t, {
    api: {
      "a.h": "namespace ns {\nint price(int);\n}\nLICENSE(name);\n",
      "billing.py": "import os as total\nclass Cart:\n    def total(self): pass\ndef total(): pass\n",
      "README.md": "# total\n",
    },
    web: {
      "a.cpp": "int ns::price(int n) { return n; }\nbool operator==(A, A) { return true; }\n",
      "cart.tsx": "export class Cart {\n  total(): number { return 1; }\n}\n",
      "cart.go": "package shop\nfunc (b *Basket) Total() {}\n",
      "cart.rs": "impl Bag {\n  fn weigh() {}\n}\n",
    },
  });
  const places = placesIn(tools);
  assert.deepEqual(places("total"), ["api:billing.py:3", "api:billing.py:4", "web:cart.tsx:2"]);
  assert.deepEqual(places("Cart.total()"), ["api:billing.py:3", "web:cart.tsx:2"]);
  assert.deepEqual(places("billing.total"), ["api:billing.py:4"]);
  assert.deepEqual(places("ns::price"), ["web:a.cpp:1", "api:a.h:2"]);
  assert.deepEqual(places("LICENSE"), []);
  assert.deepEqual(places("operator=="), ["web:a.cpp:2"]);
  assert.deepEqual(places("Basket.Total"), ["web:cart.go:2"]);
  assert.deepEqual(tools.lines("find_definition", { symbol: "Bag::weigh" }), [
    "web:cart.rs:2: fn weigh() {} [method in Bag]",
  ]);
  assert.match(tools.ok("find_definition", { symbol: "other::price" }), /^No definitions/);
  assert.equal(
    tools.lines("find_definition", { symbol: "total", limit: 2 })[2],
    "[Showing 1-2 of 3 definitions. Continue with offset 2.]",
  );
  tools.refused("find_definition", { symbol: " :: " }, /has no name/);
});

test("each write, move and removal shows in the next answer", (t) => {
  const padding = Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`other/${n}.c`, `int other${n};\n`]));
  const tools = createProjects(t, { api: { "lib/a.c": "", ...padding } });
  const { world } = tools;
  const places = placesIn(tools);
  for (let round = 0; round < 10; round++) {
    assert.deepEqual(places(`f${round}`), []);
    world.write("api/lib/a.c", `int f${round}(void) {}\n`);
    assert.deepEqual(places(`f${round}`), ["api:lib/a.c:1"]);
    assert.deepEqual(places(`f${round - 1}`), []);
  }
  assert.deepEqual(places("other7"), ["api:other/7.c:1"]);
  fs.renameSync(world.path("api/lib"), world.path("api/src"));
  assert.deepEqual(places("f9"), ["api:src/a.c:1"]);
  world.write("api/.gitignore", "src\n");
  assert.deepEqual(places("f9"), []);
});

test("any file name and any way to save it, whatever option files say", (t) => {
  const names = ["--languages=-C.c", 'a "b"\n\t.c', "größe.c"];
  const tools = createProjects(t, {
    api: {
      ...Object.fromEntries(names.map((name) => [name, "int odd(void) {}\n"])),
      "windows.py": "\uFEFFdef größe():\r\n    pass\r\n",
      "latin.c": Buffer.from("/* \xe9 */\nint latin(void) {}\n", "latin1"),
      "wide.c": Buffer.from("\uFEFFint wide(void) {}\n", "utf16le"),
      ".ctags.d/off.ctags": "--languages=-all\n",
    },
  });
  tools.world.write("home/.ctags.d/off.ctags", "--languages=-all\n");
  tools.world.write("api/deploy", "#!/bin/sh\nship() { :; }\n", { mode: 0o755 });
  const places = placesIn(tools);
  assert.deepEqual(
    places("odd"),
    names.map((name) => `api:${name}:1`),
  );
  assert.equal(tools.data("find_definition", { symbol: "größe" }).definitions[0].text, "def größe():");
  assert.deepEqual(places("latin"), ["api:latin.c:2"]);
  assert.deepEqual(places("ship"), ["api:deploy:2"]);
  assert.deepEqual(places("wide"), ["api:wide.c:1"]);
});

test("a restart and a copy parse nothing again, and a damaged cache is made anew", (t) => {
  const world = createWorld(t);
  const files = { "a.c": "int one(void) {}\n", "b.c": "\nint one(void) {}\n" };
  const check = (name) =>
    assert.deepEqual(placesIn(toolsIn(world, { cwd: world.path(name) }))("one"), [`${name}:a.c:1`, `${name}:b.c:2`]);
  world.mkdir("first", files);
  world.mkdir("second", files);
  check("first");
  const cache = cacheOf(world);
  const sound = fs.readFileSync(cache);
  world.ok(["daemon", "stop"]);
  check("first");
  check("second");
  assert.deepEqual(fs.readFileSync(cache), sound);

  const flipped = Buffer.from(sound);
  flipped[flipped.length - 2] ^= 1;
  fs.writeFileSync(cache, flipped);
  check("first");
  for (const damaged of [flipped, sound.subarray(0, -3), sound.subarray(0, 25), Buffer.from("another format")]) {
    world.ok(["daemon", "stop"]);
    fs.writeFileSync(cache, damaged);
    check("first");
  }
});

test("nested roots give a definition once, and a widened boundary gives no more", (t) => {
  const source = { "a.py": "def run(): pass\n" };
  const tools = createProjects(t, { outer: source, "outer/inner": source });
  assert.deepEqual(placesIn(tools)("run"), ["outer:a.py:1", "inner:a.py:1"]);
  const wide = toolsIn(tools.world, { cwd: tools.world.mkdir("solo", source), flags: ["-w", "/"] });
  assert.deepEqual(placesIn(wide)("run"), ["solo:a.py:1"]);
});

test("another program under the name of Ctags is named, with the remedy", (t) => {
  const { world, refused } = createProjects(t, { api: { "a.c": "int a;\n" } });
  assert.match(world.run(["doctor"]).stdout, /ctags +ok +Universal Ctags/);
  world.write("tools/bin/ctags-universal", "#!/bin/sh\necho Exuberant Ctags 5.8\n", { mode: 0o755 });
  world.prependPath(world.path("tools/bin"));
  refused("find_definition", { symbol: "a" }, /is not Universal Ctags.*says: Exuberant[^]*apt install universal-ctags/);
  assert.match(world.run(["doctor"]).stdout, /ctags +broken/);
});

test("Ctags may be installed anywhere on PATH, and a file on which it crashes is named while the others are parsed", (t) => {
  const { world } = createProjects(t, {
    api: { "a.c": "int shared;\n", "b.c": "int shared; // CRASH\n", "c.c": "int shared;\n" },
  });
  const crashing = `#!/bin/bash
input=$(cat; echo x); input=\${input%x}
[[ $input == *CRASH* ]] || { printf %s "$input" | /usr/bin/ctags-universal "$@"; exit; }
before=\${input%%CRASH*}
printf %s "\${before%\\{*}" | /usr/bin/ctags-universal "$@"
kill -SEGV $$
`;
  world.write("tools/bin/ctags-universal", crashing, { mode: 0o755 });
  world.prependPath(world.path("tools/bin"));
  const { stdout, stderr } = world.tool("find_definition", { symbol: "shared" }, { flags: ["-w", "shop"] });
  assert.deepEqual(stdout.match(/^api:\w\.c:1/gm), ["api:a.c:1", "api:c.c:1"]);
  assert.match(stdout + stderr, /api:b.c \(ctags crashes or hangs on it\)/);
});
