// Encodings that git's attributes or .editorconfig declare.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";

import { toolsIn } from "./support/tools.js";
import { createWorld } from "./support/world.js";

const iconv = (to, text) => execFileSync("iconv", ["-f", "UTF-8", "-t", to], { input: text });
const bytes = (text) => Buffer.from(text, "latin1");

function project(t, files) {
  const world = createWorld(t);
  const api = world.repo("api", { "README.md": "" });
  world.mkdir("api", files);
  world.ok(["workspace", "create", "shop", api]);
  const saved = (name) => fs.readFileSync(`${api}/${name}`);
  return { world, api, saved, ...toolsIn(world, { flags: ["-w", "shop"] }) };
}

test("a declared encoding holds in reading, search, edits and new files, and git agrees", (t) => {
  const forms = {
    "SHIFT-JIS": ["SHIFT-JIS", "表示", "変更"],
    "ISO-2022-JP": ["ISO-2022-JP", "表示", "変更"],
    "windows-1251": ["CP1251", "Привет", "Пока"],
    "UTF-16BE": ["UTF-16BE", "é🌳", "ü"],
    "UTF-16LE-BOM": ["UTF-16LE", "é🌳", "ü", "\uFEFF"],
    "UTF-32": ["UTF-32LE", "é🌳", "ü", "\uFEFF"],
    IBM1047: ["IBM1047", "été", "für"],
  };
  const attributes = Object.keys(forms).map((name) => `${name}/*.c working-tree-encoding=${name}\n`);
  const { world, saved, ok, data } = project(t, { ".gitattributes": attributes.join("") });
  const source = (word) => `/* ${word} */\r\nint shown(void) { /* ${word}! */\r\n}\r\n`;
  for (const [name, [charset, word, other, bom = ""]] of Object.entries(forms)) {
    const path = `${name}/a.c`;
    world.write(`api/${path}`, iconv(charset, bom + source(word)));
    assert.equal(data("read", { path }).content, source(word).replaceAll("\r", ""), name);
    assert.ok(ok("grep", { pattern: word }).includes(`api:${path}:1:/* ${word} */`), name);
    ok("edit", { path, old_text: word, new_text: other, replace_all: true });
    assert.deepEqual(saved(path), iconv(charset, bom + source(other)), name);
    ok("write", { path: `${name}/new.c`, content: `${word}\n` });
    assert.deepEqual(saved(`${name}/new.c`), iconv(charset, `${bom}${word}\n`), name);
    world.exec("git", ["add", name], { cwd: "api" });
    assert.equal(world.exec("git", ["show", `:${name}/new.c`], { cwd: "api" }).stdout, `${word}\n`, name);
  }
  const { definitions } = data("find_definition", { symbol: "shown" });
  assert.equal(definitions.filter(({ text }) => /(変更|Пока|ü|für)!/.test(text)).length, 7);
});

test("attributes count wherever git reads them, in git's order, as soon as they change", (t) => {
  const names = ["a.txt", "sub/a.txt", "sub/b.txt", "sub/my file.txt"];
  const { world, ok, data, refused } = project(t, Object.fromEntries(names.map((name) => [name, iconv("KOI8-R", "да\n")])));
  for (const [file, text] of [
    ["home/.config/git/attributes", "*.txt working-tree-encoding=KOI8-R\n"],
    ["api/.gitattributes", '\uFEFF# ours\r\n[attr]koi text working-tree-encoding=KOI8-R\r\n*.txt -working-tree-encoding\r\n"sub/my file.txt"\tkoi\r\n'],
    ["api/sub/.gitattributes", "/b.txt koi\n"],
    ["api/.git/info/attributes", "a.txt working-tree-encoding=KOI8-R\nb.txt !working-tree-encoding\n"],
  ]) {
    world.write(file, text);
    const said = world.exec("git", ["check-attr", "working-tree-encoding", ...names], { cwd: "api" }).stdout;
    const declared = names.filter((name) => said.split("\n").includes(`${name}: working-tree-encoding: KOI8-R`));
    assert.notDeepEqual(declared, []);
    assert.deepEqual(ok("grep", { pattern: "да" }).match(/(?<=^api:)[^:]+/gm), declared, file);
    assert.deepEqual(names.filter((path) => data("read", { path }).encoding === "KOI8-R"), declared, file);
  }
  world.write("api/.git/info/attributes", "a.txt working-tree-encoding=KLINGON\n");
  refused("read", { path: "a.txt" }, /does not know.*KLINGON/);
  refused("write", { path: "a.txt", content: "x" }, /does not know.*KLINGON/);
});

test("untouched bytes stay, a character that does not fit is refused, and diffs are readable", (t) => {
  // ED 40 is a second spelling of a character, and FF is none.
  const line = (word) => Buffer.concat([bytes("\xED\x40 "), iconv("CP932", word), bytes(" \xFF\n")]);
  const { world, saved, ok, refused } = project(t, {
    ".gitattributes": "*.txt working-tree-encoding=CP932\n",
    "odd.txt": line("表示"),
    "long.txt": iconv("CP932", `a${"表".repeat(40_000)}\n終\n`),
    "a.txt": iconv("CP932", "表示\n"),
  });
  ok("edit", { path: "odd.txt", old_text: "表示", new_text: "変更" });
  refused("edit", { path: "odd.txt", old_text: "変更", new_text: "🌳" }, /CP932, which has no character 🌳/);
  assert.deepEqual(saved("odd.txt"), line("変更"));
  refused("write", { path: "new/b.txt", content: "🌳" }, /no character 🌳/);
  assert.ok(!fs.existsSync(world.path("api/new")));
  assert.match(ok("read", { path: "long.txt", column: 90_002 }), /^1\t表{10000}\n2\t終\n/);

  const { id } = world.json(["checkpoint", "create", "-w", "shop"]);
  ok("edit", { path: "a.txt", old_text: "表示", new_text: "変更" });
  assert.match(world.ok(["diff", "-w", "shop"]), /^\+変更$/m);
  assert.match(world.ok(["checkpoint", "diff", "--patch", "-w", "shop", String(id)]), /^-表示\n\+変更$/m);
});

test(".editorconfig's charset counts where a file's bytes show none", (t) => {
  const { saved, ok } = project(t, {
    ".editorconfig": "root = true\r\n[*]\r\ncharset = utf-8\r\n[**.{properties,ini}]\r\nCharset = Latin1\r\n[*.rc]\r\ncharset=utf-16le\r\n",
    "own/.editorconfig": "root = true\n",
    "res/ascii.properties": "a=b\n",
    "utf8.properties": "a=b\nc=ü\n",
    "own/a.properties": "a=b\n",
  });
  for (const [path, expected] of [
    ["res/ascii.properties", bytes("a=é\n")],
    ["utf8.properties", Buffer.from("a=é\nc=ü\n")],
    ["own/a.properties", Buffer.from("a=é\n")],
  ]) {
    ok("edit", { path, old_text: "b", new_text: "é" });
    assert.deepEqual(saved(path), expected, path);
  }
  ok("write", { path: "a.rc", content: "é\n" });
  assert.deepEqual(saved("a.rc"), Buffer.from("\uFEFFé\n", "utf16le"));
});
