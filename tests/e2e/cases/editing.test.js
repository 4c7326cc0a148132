import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { createProjects, isRoot } from "../support/tools.js";
import { banyanBin } from "../support/world.js";

const latin1 = (text) => Buffer.from(text, "latin1");
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

/** Each case is [bytes before, arguments, bytes after]. */
function checkChanges(t, tool, cases) {
  const { world, ok } = createProjects(t, { api: {} });
  for (const [before, input, after] of cases) {
    const file = world.write("api/file", before, { mode: 0o755 });
    ok(tool, { path: "file", ...input });
    assert.equal(world.readBytes(file).toString("latin1"), Buffer.from(after).toString("latin1"));
    assert.equal(fs.statSync(file).mode & 0o7777, 0o755);
  }
  assert.deepEqual(fs.readdirSync(world.path("api")), ["file"]);
}

const change = (old_text, new_text, replace_all = false) => ({ old_text, new_text, replace_all });

test("LF text replaces lines whatever their ends, which stay", (t) => {
  checkChanges(t, "edit", [
    ["a\r\nb\r\nc\r\n", change("a\nb\n", "a\nx\ny\n"), "a\r\nx\r\ny\r\nc\r\n"],
    ["a\r\nb\r\n", change("a\r\nb", "x\r\nb"), "x\r\nb\r\n"],
    ["a\nb\r\nc\nd\r\n", change("a\nb\nc\nd", "a\nB\nc\nD"), "a\nB\r\nc\nD\r\n"],
    ["x\nx\r\n", change("x", "y\nz", true), "y\nz\ny\r\nz\r\n"],
    ["a\rb\r", change("a\nb", "a\nx\nb"), "a\rx\rb\r"],
  ]);
});

test("a BOM, the final newlines and the mode are as before", (t) => {
  checkChanges(
    t,
    "edit",
    ["", "\n", "\n\n"].map((end) => [`\uFEFFa b${end}`, change("a", "é"), `\uFEFFé b${end}`]),
  );
});

test("Windows-1252 and UTF-16 files keep their encoding and their untouched bytes", (t) => {
  checkChanges(t, "edit", [
    [latin1("caf\xE9 \x81\nb\n"), change("b", "c"), latin1("caf\xE9 \x81\nc\n")],
    [latin1("caf\xE9\nb\n"), change("café\nb", "thé\n€"), latin1("th\xE9\n\x80\n")],
    [utf16("é\r\n🌳\r\n"), change("é\n", "a\nb\n"), utf16("a\r\nb\r\n🌳\r\n")],
    [utf16("a\n").swap16(), change("a", "é"), utf16("é\n").swap16()],
  ]);
});

test("write keeps the form of the file that it replaces", (t) => {
  checkChanges(t, "write", [
    ["\uFEFFa\r\nb\r\n", { content: "x\ny\nz" }, "\uFEFFx\r\ny\r\nz"],
    ["\uFEFFa\n", { content: "\uFEFFb\n" }, "\uFEFFb\n"],
    ["a\nb\r\nc\n", { content: "new\na\nb\nc\n" }, "new\na\nb\r\nc\n"],
    [latin1("caf\xE9\n"), { content: "café\nthé\n" }, latin1("caf\xE9\nth\xE9\n")],
    [utf16("a\r\n"), { content: "b\n" }, utf16("b\r\n")],
    ["", { content: "a\r\n" }, "a\r\n"],
    ["\0\r\n", { content: "a\n" }, "a\n"],
  ]);
});

test("read says what a file is, in valid JSON", (t) => {
  const files = {
    old: latin1("caf\xE9 \x80\r\n"),
    wide: utf16(`${"🌳".repeat(40_000)}\nend\n`),
    binary: "\0\x01",
    empty: "",
  };
  const { ok, data, refused } = createProjects(t, { api: files });
  assert.equal(ok("read", { path: "old" }), "1\tcafé €\n[Decoded from Windows-1252, which edits keep.]\n");
  assert.equal(data("read", { path: "old" }).content, "café €\n");
  assert.match(ok("read", { path: "wide", column: 60_001 }), /^1\t(🌳){12000}… .*\n\[Decoded from UTF-16/u);
  assert.match(ok("read", { path: "binary" }), /binary file of 2 B/);
  assert.match(ok("read", { path: "empty" }), /is empty/);
  refused("edit", { path: "binary", ...change("a", "b") }, /binary file/);
  refused("edit", { path: "old", ...change("café", "🌳") }, /Windows-1252, which has no character 🌳/);
  refused("read", { path: "." }, /is a directory/);
});

test("pages of a long file, and of a huge line, add up to it", (t) => {
  const long = Array.from({ length: 5000 }, (_, i) => `line ${i + 1} ${"-".repeat(i % 50)}\n`).join("");
  const huge = "é€x".repeat(30_000);
  const { ok, data } = createProjects(t, { api: { long, huge: `a\r\n${huge}\r\nb` } });
  let text = "";
  for (let offset = 1; offset;) {
    const page = data("read", { path: "long", offset });
    text += page.content;
    offset = page.next_offset;
  }
  assert.equal(text, long);
  assert.match(
    ok("read", { path: "long", offset: 2, limit: 1 }),
    /^2\tline 2 -\n.*lines 2-2 of 5000. Continue with offset 3/,
  );
  assert.match(ok("read", { path: "long", offset: 6000 }), /past the end: the file has 5000 lines/);

  assert.match(
    ok("read", { path: "huge" }),
    /^1\ta\n2\t.{1000,1010}… \[cut: continue with offset 2, column \d+\]\n3\tb\n$/,
  );
  let line = "";
  for (let column = 1; column;) {
    const page = data("read", { path: "huge", offset: 2, limit: 1, column });
    line += page.content.slice(0, -1);
    column = page.cut_lines[0]?.next_column;
  }
  assert.equal(line, huge);
});

test("a file of many gigabytes can be read, and is neither rewritten nor removed without a copy", (t) => {
  const { world, ok, refused } = createProjects(t, { api: { big: "line\n".repeat(5000) } });
  fs.truncateSync(world.path("api/big"), 20e9);
  assert.match(ok("read", { path: "big", limit: 2 }), /2\tline\n\[Showing lines 1-2 of 20.0 GB/);
  refused("write", { path: "big", content: "" }, /over the limit of 32.0 MB/);
  refused("remove", { path: "big" }, /no copy of it can be kept.*over the limit of 1.0 GB/);
  assert.match(ok("grep", { pattern: "line" }), /Skipped: api:big \(over 256.0 MB/);
  assert.equal(fs.statSync(world.path("api/big")).size, 20e9);
});

test("old_text that occurs twice or never is refused, with the lines or the nearest miss", (t) => {
  const source = "function total() {\n\treturn price * count;\n}\nlet price;\naaa\n";
  const { world, refused } = createProjects(t, { api: { "a.js": source } });
  const edit = (oldText, message) => refused("edit", { path: "a.js", ...change(oldText, "new") }, message);
  edit("price", /occurs 2 times in api:a.js, at lines 2, 4[^]*replace_all/);
  edit("aa", /occurs 2 times/);
  edit(
    "function total() {\n  return price * count;\n}",
    /does not occur[^]*line 2, in white space[^]*2\t\treturn price/,
  );
  edit("return prise * count", /differs at line 2\.[^]*2\t\treturn price/);
  edit("zzzz", /Nothing in the file is like it/);
  edit("", /old_text is empty/);
  edit("new", /are the same/);
  assert.equal(world.read("api/a.js"), source);
});

test("concurrent edits of one file lose none", async (t) => {
  const names = Array.from({ length: 16 }, (_, i) => `<${i}>`);
  const { world, start } = createProjects(t, { api: { list: names.join("\n") } });
  const results = await Promise.all(
    names.map((name) => start("edit", { path: "list", ...change(name, `${name} done`) })),
  );
  assert.deepEqual(
    results.map(({ status }) => status),
    names.map(() => 0),
  );
  assert.equal(world.read("api/list"), names.map((name) => `${name} done`).join("\n"));
});

test("new files and their directories follow the caller's umask, not the daemon's", (t) => {
  const { world } = createProjects(t, { api: {} });
  for (const [umask, modes] of [
    ["077", [0o700, 0o600]],
    ["002", [0o775, 0o664]],
  ]) {
    const input = JSON.stringify({ path: `${umask}/deep/a`, content: "a" });
    const script = `umask ${umask} && exec "$0" -w shop tool write "$1"`;
    assert.equal(world.exec("sh", ["-c", script, banyanBin, input]).status, 0);
    assert.deepEqual(
      ["deep", "deep/a"].map((name) => fs.statSync(world.path("api", umask, name)).mode & 0o777),
      modes,
    );
  }
});

test("the owner stays", { skip: !isRoot && "only root can give files away" }, (t) => {
  const { world, ok } = createProjects(t, { api: { a: "a" } });
  fs.chownSync(world.path("api/a"), 1234, 5678);
  ok("write", { path: "a", content: "b" });
  const { uid, gid } = fs.statSync(world.path("api/a"));
  assert.deepEqual([uid, gid], [1234, 5678]);
});

test("permissions hold, and a refused removal removes nothing", { skip: isRoot && "root may write anything" }, (t) => {
  const { world, refused } = createProjects(t, { api: { a: "a", "dir/locked/b": "b", "dir/z": "z" } });
  fs.chmodSync(world.path("api/a"), 0o444);
  fs.chmodSync(world.path("api/dir/locked"), 0o555);
  refused("write", { path: "a", content: "b" }, /cannot write api:a: Permission denied/);
  refused("remove", { path: "dir" }, /api:dir\/locked: Permission denied/);
  assert.deepEqual([world.read("api/a"), world.read("api/dir/z")], ["a", "z"]);
});

test("whatever a change destroys is copied first, to a place that the result names", (t) => {
  const { world, ok, data } = createProjects(t, { api: { ".env": "one\n", "dir/deep/run": "#!/bin/sh\n" } });
  assert.equal(world.read(data("edit", { path: ".env", ...change("one", "two") }).copy), "one\n");
  assert.equal(world.read(ok("write", { path: ".env", content: "three\n" }).match(/ at (\/.*)/)[1]), "two\n");
  fs.chmodSync(world.path("api/dir/deep/run"), 0o750);
  world.symlink("../.env", "api/dir/link");
  const { copy, files } = data("remove", { path: "dir" });
  assert.equal(files, 2);
  assert.ok(copy.endsWith(world.path("api/dir")));
  assert.equal(fs.statSync(`${copy}/deep/run`).mode & 0o777, 0o750);
  assert.equal(fs.readlinkSync(`${copy}/link`), "../.env");
  assert.deepEqual(fs.readdirSync(world.path("api")), [".env"]);
});

test("old copies make way, recent ones never do, and without a copy nothing changes", (t) => {
  const { world, ok, refused } = createProjects(t, { api: { a: "a" } });
  const store = world.path("banyan-home/data/copies/v1");
  const plant = (days, bytes) => {
    const stamp = new Date(Date.now() - days * 86_400_000).toISOString().replaceAll(":", "-");
    return world.mkdir(path.join(store, `${stamp}_k-0000000000_${bytes}`), { file: "kept" });
  };
  const [expired, large, small] = [plant(15, 1), plant(5, 4e9), plant(4, 1)];
  ok("write", { path: "a", content: "b" });
  assert.deepEqual([expired, large, small].map(fs.existsSync), [false, false, true]);

  const recent = plant(0.5, 4e9);
  refused("write", { path: "a", content: "c" }, /left as it is.*recent copies fill the limit/);
  refused("remove", { path: "a" }, /left as it is/);
  assert.ok(fs.existsSync(recent));
  assert.deepEqual(fs.readdirSync(world.path("api")), ["a"]);
  assert.equal(world.read("api/a"), "b");
});

test("move crosses roots and never overwrites", (t) => {
  const { world, ok, refused } = createProjects(t, { api: { a: "a", "dir/b": "b" }, web: { c: "c" } });
  refused("move", { from: "a", to: "web:c" }, /web:c already exists/);
  refused("move", { from: "a", to: "web:new/" }, /full new path, as in web:new\/a/);
  refused("move", { from: "dir", to: "dir/inner/dir" }, /into itself/);
  refused("move", { from: "none", to: "web:new/none" }, /api:none does not exist/);
  assert.deepEqual(fs.readdirSync(world.path("web")), ["c"]);
  assert.equal(ok("move", { from: "dir", to: "web:new/dir" }), "Moved api:dir to web:new/dir.\n");
  assert.deepEqual([world.read("web/new/dir/b"), world.read("web/c"), world.exists("api/dir")], ["b", "c", false]);
});

test("move crosses file systems with modes, times and links", (t) => {
  const { world, ok } = createProjects(t, { api: { "dir/deep/run": "run" } });
  const memory = fs.mkdtempSync("/dev/shm/banyan-test-");
  t.after(() => fs.rmSync(memory, { recursive: true }));
  assert.notEqual(fs.statSync(memory).dev, fs.statSync(world.dir).dev);
  world.ok(["-w", "shop", "project", "add", memory, "--name", "memory"]);
  fs.chmodSync(world.path("api/dir/deep/run"), 0o751);
  fs.utimesSync(world.path("api/dir/deep/run"), 1000, 1000);
  world.symlink("deep/run", "api/dir/link");
  ok("move", { from: "dir", to: "memory:moved" });
  const { mode, mtimeMs } = fs.statSync(`${memory}/moved/deep/run`);
  assert.deepEqual([mode & 0o777, mtimeMs, world.read(`${memory}/moved/link`)], [0o751, 1_000_000, "run"]);
  assert.deepEqual([fs.readdirSync(memory), fs.readdirSync(world.path("api"))], [["moved"], []]);
});
