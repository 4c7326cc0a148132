import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { createProjects, toolsIn } from "./support/tools.js";
import { checkout, createWorld } from "./support/world.js";

const empty = (...names) => Object.fromEntries(names.map((name) => [name, ""]));

function allPages(tools, name, input, key) {
  const items = [];
  for (let offset = 0; offset !== null;) {
    const page = tools.data(name, { limit: 2000, ...input, offset });
    items.push(...page[key]);
    offset = page.next_offset;
  }
  return items;
}

function filesIn(tools, root) {
  const labels = allPages(tools, "glob", { pattern: "**" }, "files").filter((label) => label.startsWith(`${root}:`));
  return labels.map((label) => label.slice(root.length + 1)).sort();
}

const gitFiles = (world, dir) =>
  world.git(dir, "ls-files", "-z", "--others", "--exclude-standard").split("\0").slice(0, -1).sort();

test("the files are those that git does not ignore, from the top and from a subfolder", (t) => {
  const world = createWorld(t);
  const repo = world.mkdir("repo", {
    ".gitignore":
      "\uFEFF*.log\r\n!keep.log\r\n/top\r\nbuild/\r\n!build/back\r\npkg/**/gen\r\nspace\\ \r\n\\#hash  \r\n!*.kept",
    "pkg/.gitignore": "!debug.log\n/local\n",
    ...empty("a.log", "keep.log", "top", "build/back", "space ", "#hash", ".hidden", "a.tmp", "a.bak", "a.kept"),
    ...empty(
      "pkg/top",
      "pkg/build",
      "pkg/debug.log",
      "pkg/b.log",
      "pkg/local",
      "pkg/x/local",
      "pkg/x/gen/a",
      "pkg/b.tmp",
    ),
  });
  world.git(repo, "init", "--quiet");
  world.write("repo/.git/info/exclude", "*.tmp\n*.kept\n");
  world.write("home/.config/git/ignore", "*.bak\n");
  world.symlink("../.gitignore", "repo/linked/.gitignore");
  world.write("repo/linked/local", "");
  assert.deepEqual(filesIn(toolsIn(world, { cwd: repo }), "repo"), gitFiles(world, repo));
  assert.deepEqual(gitFiles(world, "repo/pkg"), [".gitignore", "build", "debug.log", "top", "x/local"]);
  assert.deepEqual(filesIn(toolsIn(world, { cwd: "repo/pkg" }), "pkg"), gitFiles(world, "repo/pkg"));
});

test("core.excludesFile and core.ignoreCase are found wherever git finds them", (t) => {
  const world = createWorld(t);
  const repo = world.mkdir("repo", empty("a", "b", "c", "C", "d"));
  world.git(repo, "init", "--quiet");
  world.mkdir("home", {
    "ignore a": "a",
    "ignore-b": "b",
    "ignore-c": "c",
    work: "[core] excludesfile=~/ignore-b ; note",
  });
  const append = (text) => fs.appendFileSync(world.path("home/.gitconfig"), text);
  const check = (expected) => {
    assert.deepEqual(gitFiles(world, repo), expected);
    assert.deepEqual(filesIn(toolsIn(world, { cwd: repo }), "repo"), expected);
  };
  append('[Core]\r\n\texcludesFile = "~/ignore a" # note\r\n[includeIf "gitdir:elsewhere/"]\n\tpath = work\n');
  check(["C", "b", "c", "d"]);
  append('[includeIf "gitdir:repo/"]\n\tpath = work\n');
  check(["C", "a", "c", "d"]);
  world.git(repo, "config", "core.excludesFile", world.path("home/ignore-c"));
  check(["C", "a", "b", "d"]);
  world.git(repo, "config", "core.ignoreCase", "true");
  check(["a", "b", "d"]);
});

test("an includeIf holds where HOME or the config file is a link", (t) => {
  const world = createWorld(t);
  const repo = world.mkdir("home/work/repo", empty("a", "b", "c"));
  world.git(repo, "init", "--quiet");
  world.env.HOME = world.symlink("home", "linked-home");
  for (const name of ["a", "b"]) {
    world.mkdir("home", { [`ignore-${name}`]: name, [`use-${name}`]: `[core] excludesFile = ~/ignore-${name}` });
  }
  const check = (expected) => {
    assert.deepEqual(gitFiles(world, repo), expected);
    assert.deepEqual(filesIn(toolsIn(world, { cwd: repo }), "repo"), expected);
  };
  world.write("home/.gitconfig", '[includeIf "gitdir:~/work/"]\n\tpath = ~/use-a\n');
  check(["b", "c"]);
  world.write("home/work/config", '[includeIf "gitdir:./"]\n\tpath = ~/use-b\n');
  world.write("home/.gitconfig", "[include]\n\tpath = elsewhere/config\n");
  world.symlink("../work/config", "home/elsewhere/config");
  check(["a", "c"]);
});

test("core.ignoreCase holds in an ignored folder that is named", (t) => {
  const world = createWorld(t);
  const repo = world.repo("repo", {
    ".gitignore": "out\n",
    "out/.gitignore": "*.log\n",
    ...empty("out/a.LOG", "out/b"),
  });
  world.git(repo, "config", "core.ignoreCase", "true");
  const found = toolsIn(world, { cwd: repo }).lines("glob", { pattern: "[ab]*", path: "out" });
  assert.deepEqual(found, ["repo:out/b"]);
});

test("a plain folder has ignore rules too, a repository in it starts afresh, and a named path is searched", (t) => {
  const files = { ".gitignore": "*.log\nout\n", ...empty("a.log", "out/a.js", "inner/a.log", "inner/b.tmp") };
  const shop = createProjects(t, { api: files });
  shop.world.git("api/inner", "init", "--quiet");
  shop.world.write("api/inner/.git/info/exclude", "*.tmp\n");
  assert.deepEqual(filesIn(shop, "api"), [".gitignore", "inner/a.log"]);
  assert.deepEqual(shop.lines("glob", { pattern: "*", path: "out" }), ["api:out/a.js"]);
});

test("grep finds and prints what ripgrep does", (t) => {
  const { world, ...shop } = createProjects(t, { api: { ".hidden": "Error\n\nlast", binary: "\0Error\n" } });
  for (const dir of ["scope", "files"])
    fs.cpSync(`${checkout}/src/${dir}`, world.path("api", dir), { recursive: true });
  const rg = (...args) =>
    world.exec("rg", ["--hidden", "-n", "--sort=path", ...args, "."], { cwd: "api" }).stdout.replace(/^\.\//gm, "api:");
  const queries = [
    [{ pattern: "Error" }, []],
    [{ pattern: "^$", glob: "*.h" }, ["-g", "*.h"]],
    [{ pattern: "location|boundary", ignore_case: true, glob: "!*.h" }, ["-i", "-g", "!*.h"]],
    [{ pattern: "path()", fixed: true }, ["-F"]],
    [{ pattern: "[A-Z]+_[A-Z]+|last$" }, []],
    [{ pattern: ";\\s+[^ ]" }, []],
    [{ pattern: "\\bthrow\\b|last", context: 2 }, ["-C2"]],
  ];
  assert.match(shop.ok("grep", { pattern: "Error", path: "binary" }), /Skipped: api:binary \(a binary file\)/);
  for (const [input, flags] of queries) {
    assert.equal(shop.ok("grep", { ...input, limit: 2000 }), rg(...flags, "-e", input.pattern), input.pattern);
  }
});

test("files give the same matches however they were saved", (t) => {
  const text = "café\nnext\n";
  const shop = createProjects(t, {
    api: {
      bom: `\uFEFF${text}`,
      cr: text.replaceAll("\n", "\r"),
      crlf: text.replaceAll("\n", "\r\n"),
      utf16: Buffer.from(`\uFEFF${text}`, "utf16le"),
      windows: Buffer.from(text, "latin1"),
    },
  });
  const expected = ["bom", "cr", "crlf", "utf16", "windows"].map((name) => `api:${name}:1:café`);
  assert.deepEqual(shop.lines("grep", { pattern: "^CAFÉ$", ignore_case: true }), expected);
  assert.deepEqual(shop.lines("grep", { pattern: "t\\r$", glob: "crlf" }), ["api:crlf:2:next"]);
});

test("no root or line crowds out the rest, and pages fit together", (t) => {
  const huge = `${"é".repeat(500_000)}hit${"x".repeat(500_000)}\n`;
  const shop = createProjects(t, {
    api: { huge, many: `hit ${"-".repeat(300)}\n`.repeat(900) },
    web: { few: "hit\nhit\n" },
  });
  const first = shop.lines("grep", { pattern: "hit" });
  assert.match(first[0], /^api:huge:1:…é+hitx+… \[cut: bytes 999901-1000300 of 1500003\]$/);
  assert.deepEqual(first.slice(-3), [
    "web:few:1:hit",
    "web:few:2:hit",
    "[Showing 1-100 of 903 matches. Continue with offset 100.]",
  ]);
  assert.ok(shop.ok("grep", { pattern: "hit", limit: 1e9 }).length < 101_000);
  for (const limit of [77, 2000]) {
    const places = allPages(shop, "grep", { pattern: "hit", limit }, "matches").map(
      ({ path, line }) => `${path}:${line}`,
    );
    assert.deepEqual([places.length, new Set(places).size], [903, 903]);
  }
  assert.match(shop.ok("grep", { pattern: "hit", offset: 903 }), /past the end of 903 matches/);
  assert.equal(toolsIn(shop.world, { cwd: "web" }).lines("grep", { pattern: "hit" })[0], "web:few:1:hit");
});

test("globs", (t) => {
  const shop = createProjects(t, {
    api: empty("a.ts", "src/b.tsx", "src/x/c.ts", "src/[id].js"),
    web: empty("src/d.ts"),
  });
  const expectations = {
    "*.ts": ["api:a.ts", "api:src/x/c.ts", "web:src/d.ts"],
    "./*.ts": ["api:a.ts"],
    "src/*.{ts,ts{x,y}}": ["api:src/b.tsx", "web:src/d.ts"],
    "src/**/[b-c].*": ["api:src/b.tsx", "api:src/x/c.ts"],
    "**/x/": ["api:src/x/c.ts"],
    "\\[id\\].js": ["api:src/[id].js"],
    "web:**/*.ts": ["web:src/d.ts"],
    [shop.world.path("api/src/*.tsx")]: ["api:src/b.tsx"],
  };
  for (const [pattern, files] of Object.entries(expectations))
    assert.deepEqual(shop.lines("glob", { pattern }), files, pattern);
});

test("a person who names a wrong path is not sent to an agent's tools", (t) => {
  const { world } = createProjects(t, { api: { "a.txt": "a\n" } });
  for (const path of ["none", "a.txt/none"]) {
    const { status, stderr } = world.run(["grep", "a", path], { cwd: "api" });
    assert.equal(status, 1);
    assert.match(stderr, /hint: Check the/);
    assert.doesNotMatch(stderr, /list_dir/);
  }
});

test("list_dir shows everything in one directory, in pages", (t) => {
  const shop = createProjects(t, { api: { ".gitignore": "out", "out/a": "" } });
  shop.world.symlink("out/a", "api/link");
  assert.deepEqual(shop.lines("list_dir", {}), ["api:.gitignore", "api:link -> out/a", "api:out/"]);
  assert.deepEqual(shop.lines("list_dir", { offset: 2 }), ["api:out/", "[Showing 3-3 of 3 entries.]"]);
  shop.refused("list_dir", { path: "link" }, /api:out\/a is not a directory/);
});

test("a malformed pattern is refused with its cause", (t) => {
  const shop = createProjects(t, { api: {} });
  shop.refused("grep", { pattern: "f(" }, /invalid pattern: missing \): f\(\n.*set fixed/);
  shop.refused("grep", { pattern: "a\nb" }, /within one line/);
  shop.refused("grep", { pattern: "a", path: "none" }, /api:none does not exist/);
  shop.refused("glob", { pattern: "*.{ts" }, /is not closed/);
  shop.refused("glob", { pattern: "[a" }, /malformed/);
  shop.refused("glob", { pattern: "{a,b}".repeat(40) }, /over 1000 alternatives/);
});
