import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { createProjects, isRoot, toolsIn } from "../support/tools.js";
import { createWorld } from "../support/world.js";

const content = (tools, path) => tools.data("read", { path }).content;

test("each form of a path names the same file, and results print one that is accepted back", (t) => {
  const shop = createProjects(t, {
    api: { "src/a.ts": "api\n", "a:b": "colon\n" },
    "home/web": { "src/a.ts": "web\n" },
  });
  const absolute = shop.world.path("home/web/src/a.ts");
  for (const path of [
    "web:src/a.ts",
    "web:/src/a.ts",
    "@web:/src/a.ts",
    absolute,
    "~/web/src/a.ts",
    "../home/web/src/a.ts",
  ]) {
    const read = shop.data("read", { path });
    assert.deepEqual([read.path, read.content], ["web:src/a.ts", "web\n"], path);
  }
  assert.equal(content(shop, "src/a.ts"), "api\n");
  assert.equal(shop.data("read", { path: "./a:b" }).path, "api:a:b");
  assert.equal(content(shop, "api:a:b"), "colon\n");
  shop.refused("read", { path: "web/src/a.ts" }, /does not exist[^]*write web:PATH/);
  shop.refused("read", { path: "a\0b" }, /NUL/);
  shop.refused("read", { path: "" }, /path is empty/);
});

test("an unknown root falls back to the primary project for a read, and is refused for a change", (t) => {
  const shop = createProjects(t, { api: { "a.txt": "api\n" }, web: {} });
  const inWeb = toolsIn(shop.world, { cwd: "web" });
  assert.match(
    inWeb.ok("read", { path: "nope:a.txt" }),
    /^note: No root is named nope, so the primary project api.*\n.*1\tapi\n/,
  );
  shop.refused("read", { path: "nope:b.txt" }, /api:b.txt does not exist[^]*No root is named nope/);
  const roots = /no root is named nope[^]*api, web/;
  shop.refused("write", { path: "nope:a.txt", content: "" }, roots);
  shop.refused("edit", { path: "nope:a.txt", old_text: "api", new_text: "" }, roots);
  shop.refused("move", { from: "nope:a.txt", to: "b.txt" }, roots);
  shop.refused("remove", { path: "nope:a.txt" }, roots);
  assert.equal(shop.world.read("api/a.txt"), "api\n");
});

test("tools tell projects with one directory name apart", (t) => {
  const shop = createProjects(t, { "x/app": { "a.txt": "x\n" }, "y/app": { "a.txt": "y\n" } });
  const paths = shop.lines("glob", { pattern: "a.txt" });
  assert.deepEqual(
    paths.map((path) => content(shop, path)),
    ["x\n", "y\n"],
  );
  shop.ok("write", { path: paths[1], content: "new\n" });
  assert.deepEqual([shop.world.read("x/app/a.txt"), shop.world.read("y/app/a.txt")], ["x\n", "new\n"]);
});

test("a sibling whose name begins like a root's is outside, whether or not the file exists", (t) => {
  const shop = createProjects(t, { app: { "a.txt": "a\n" } });
  const old = shop.world.mkdir("app-old", { "a.txt": "old\n" });
  for (const path of [`${old}/a.txt`, `${old}/none`, `${old}/a.txt/x`, "../app-old/a.txt", "app:../app-old/a.txt"]) {
    shop.refused("read", { path }, /is outside the scope/);
    shop.refused("write", { path, content: "" }, /is outside the scope/);
    shop.refused("remove", { path }, /is outside the scope/);
    shop.refused("move", { from: "a.txt", to: path }, /is outside the scope/);
  }
  shop.refused("list_dir", { path: ".." }, /is outside the scope/);
  shop.refused("grep", { pattern: "old", path: old }, /is outside the scope/);
  shop.refused("glob", { pattern: `${old}/*` }, /is outside the scope/);
  assert.deepEqual(fs.readdirSync(old), ["a.txt"]);
});

test("both spellings of a root that was registered through a link work", (t) => {
  const world = createWorld(t);
  const real = world.mkdir("disk/app", { "a.txt": "a\n" });
  const link = world.symlink("disk/app", "app");
  world.ok(["workspace", "create", "shop", link]);
  const shop = toolsIn(world, { flags: ["-w", "shop"] });
  shop.ok("write", { path: `${link}/b.txt`, content: "b\n" });
  for (const dir of [real, link]) assert.equal(shop.data("read", { path: `${dir}/b.txt` }).path, "app:b.txt");
});

test("a link that leads outside is refused for reading and writing, and search does not follow it", (t) => {
  const { world, ...shop } = createProjects(t, { api: {} });
  const outside = world.mkdir("outside", { "a.txt": "private\n" });
  world.symlink(outside, "api/dir");
  world.symlink("../outside/a.txt", "api/file");
  world.symlink("../outside/new.txt", "api/dangling");
  for (const path of ["dir/a.txt", "file", "dangling", "dir/new/b.txt", "dir/../outside/a.txt"]) {
    shop.refused("read", { path }, /link that leads outside the scope/);
    shop.refused("write", { path, content: "x" }, /link that leads outside the scope/);
  }
  shop.refused("remove", { path: "dir/a.txt" }, /outside the scope/);
  assert.equal(shop.ok("grep", { pattern: "private" }), "No matches.\n");
  assert.equal(shop.ok("glob", { pattern: "a.txt" }), "No files.\n");
  assert.match(shop.ok("remove", { path: "dir" }), /the link only/);
  assert.deepEqual(fs.readdirSync(outside), ["a.txt"]);
  assert.equal(world.read("outside/a.txt"), "private\n");

  world.symlink("loop", "api/loop");
  shop.refused("read", { path: "loop" }, /loop of links/);
});

test("a link into another root works with that root's access, and stays a link", (t) => {
  const { world, ...shop } = createProjects(t, { api: {}, web: { "a.txt": "web\n" } });
  world.ok(["-w", "shop", "project", "add", world.mkdir("lib", { "a.txt": "lib\n" }), "--read-only"]);
  world.symlink("../web/a.txt", "api/to-web");
  world.symlink(world.path("lib"), "api/to-lib");
  assert.match(shop.ok("edit", { path: "to-web", old_text: "web", new_text: "new" }), /web:a.txt/);
  assert.equal(world.read("web/a.txt"), "new\n");
  assert.ok(fs.lstatSync(world.path("api/to-web")).isSymbolicLink());
  assert.equal(content(shop, "to-lib/a.txt"), "lib\n");
  shop.refused("write", { path: "to-lib/a.txt", content: "" }, /lib:a.txt is read-only/);
});

test("nothing outside is read or written while a directory and a link swap places", async (t) => {
  const { world, ...shop } = createProjects(t, { api: { "real/a.txt": "inside\n" } });
  const outside = world.mkdir("outside", { "a.txt": "private\n" });
  world.symlink(outside, "api/link");
  const swap = `for (;;) for (const name of ["real", "link"]) try {
    fs.renameSync(name, "dir"); fs.renameSync("dir", name);
  } catch { fs.rmSync("dir", { recursive: true, force: true, maxRetries: 9 }); }`;
  const swapper = spawn(process.execPath, ["-e", swap], { cwd: world.path("api"), stdio: "ignore" });
  try {
    for (let round = 0; round < 40; round++) {
      assert.doesNotMatch((await shop.start("read", { path: "dir/a.txt" })).stdout, /private/);
      assert.doesNotMatch((await shop.start("grep", { pattern: "." })).stdout, /private/);
      await shop.start("edit", { path: "dir/a.txt", old_text: "i", new_text: "I", replace_all: true });
    }
    assert.equal(swapper.exitCode, null);
  } finally {
    if (swapper.kill()) await once(swapper, "exit");
  }
  assert.deepEqual(fs.readdirSync(outside), ["a.txt"]);
  assert.equal(world.read("outside/a.txt"), "private\n");
});

test("names with spaces, accents and emoji work in roots and paths", (t) => {
  const shop = createProjects(t, { api: {} });
  shop.world.ok(["-w", "shop", "project", "add", shop.world.mkdir("other"), "--name", "Mon café"]);
  const path = "Mon café:mes notes/été 🌳.md";
  shop.ok("write", { path, content: "arbre\n" });
  assert.equal(shop.world.read("other/mes notes/été 🌳.md"), "arbre\n");
  assert.deepEqual(shop.lines("glob", { pattern: "?t? ?.md" }), [path]);
  assert.deepEqual(shop.lines("grep", { pattern: "arbre" }), [`${path}:1:arbre`]);
});

test("the innermost root owns a file, so a read-only one cannot go with its parent", (t) => {
  const { world, ...shop } = createProjects(t, { api: { "vendor/lib/a.txt": "lib\n", "vendor/b.txt": "b\n" } });
  world.ok(["-w", "shop", "project", "add", world.path("api/vendor/lib"), "--read-only"]);
  assert.deepEqual(shop.lines("grep", { pattern: "lib" }), ["lib:a.txt:1:lib"]);
  assert.deepEqual(shop.lines("glob", { pattern: "lib/*", path: "vendor" }), ["lib:a.txt"]);
  shop.refused("write", { path: "api:vendor/lib/a.txt", content: "" }, /lib:a.txt is read-only/);
  shop.refused("move", { from: "vendor/lib/a.txt", to: "a.txt" }, /read-only/);
  shop.refused("move", { from: "vendor/b.txt", to: "vendor/lib/b.txt" }, /read-only/);
  shop.refused("remove", { path: "vendor/lib" }, /read-only/);
  shop.refused("remove", { path: "vendor" }, /holds the read-only root lib/);
  shop.refused("move", { from: "vendor", to: "elsewhere" }, /holds the read-only root lib/);
  shop.refused("remove", { path: "api:" }, /is a root itself/);
  assert.equal(world.read("api/vendor/lib/a.txt"), "lib\n");
  shop.ok("remove", { path: "vendor/b.txt" });
});

test("nothing in a .git is changed, however it is reached", (t) => {
  const world = createWorld(t);
  const api = world.repo("api");
  world.repo("api/vendor/inner");
  world.symlink(".git/hooks", "api/hooks");
  const tools = toolsIn(world, { cwd: api });
  for (const path of [".git/config", "hooks/pre-commit", "vendor/inner/.git/HEAD", "new/.git", "new/.GIT/config"]) {
    tools.refused("write", { path, content: "" }, /\.git, which tools never change/);
    tools.refused("move", { from: "README.md", to: path }, /\.git, which tools never change/);
  }
  tools.refused("remove", { path: ".git" }, /\.git, which tools never change/);
  tools.refused("remove", { path: "vendor" }, /api:vendor\/inner holds a \.git/);
  tools.refused("move", { from: "vendor", to: "other" }, /holds a \.git/);
  assert.match(tools.ok("read", { path: ".git/HEAD" }), /refs\/heads\/main/);
  tools.ok("write", { path: ".github/.gitignore", content: "" });

  world.git(world.mkdir("apart"), "init", "--quiet", "--separate-git-dir", "data");
  toolsIn(world, { cwd: "apart" }).refused("write", { path: "data/hooks/pre-commit", content: "" }, /\.git/);
});

test("a worktree inside its bare repository can be written", (t) => {
  const world = createWorld(t);
  world.git(".", "clone", "--quiet", "--bare", world.repo("origin"), "api.git");
  world.git("api.git", "worktree", "add", "--quiet", "main");
  toolsIn(world, { cwd: "api.git/main" }).ok("write", { path: "a.txt", content: "a" });
  assert.equal(world.read("api.git/main/a.txt"), "a");
});

test("Banyan's settings cannot be changed where they are a link into a project", (t) => {
  const { world, ...shop } = createProjects(t, { dotfiles: { "banyan.toml": "" } });
  world.symlink(world.path("dotfiles/banyan.toml"), "banyan-home/config/config.toml");
  shop.refused("write", { path: "banyan.toml", content: "# changed" }, /out of reach/);
});

test("a widened boundary reaches further, while defaults stay on the active project", (t) => {
  const world = createWorld(t);
  world.mkdir("code", { "api/a.txt": "word\n", "other/b.txt": "word\n" });
  const tools = toolsIn(world, { cwd: "code/api", flags: ["-w", world.path("code")] });
  const other = world.path("code/other/b.txt");
  assert.deepEqual(tools.lines("grep", { pattern: "word" }), ["api:a.txt:1:word"]);
  assert.deepEqual(tools.lines("grep", { pattern: "word", path: ".." }), [`${other}:1:word`, "api:a.txt:1:word"]);
  tools.ok("write", { path: "../other/b.txt", content: "new\n" });
  assert.equal(content(tools, other), "new\n");
  tools.refused("read", { path: "~/.gitconfig" }, /outside the scope/);
  tools.refused("remove", { path: "../api" }, /is a root itself/);
});

test("Banyan's own directories and the kernel's are out of reach under any scope", (t) => {
  const world = createWorld(t);
  world.mkdir("api");
  world.configure("# private");
  world.symlink(world.banyanHome, "api/state");
  const settings = `${world.banyanHome}/config/config.toml`;
  for (const options of [{ cwd: "api", flags: ["-w", "/"] }, { cwd: "." }]) {
    const tools = toolsIn(world, options);
    for (const path of [settings, world.path("api/state/config/config.toml"), `${world.banyanHome}/data/new`]) {
      tools.refused("read", { path }, /out of reach/);
      tools.refused("write", { path, content: "" }, /out of reach/);
    }
    tools.refused("remove", { path: world.banyanHome }, /Banyan's own directories/);
    tools.refused("move", { from: world.banyanHome, to: world.path("moved") }, /Banyan's own directories/);
    assert.equal(tools.ok("grep", { pattern: "private", path: world.dir }), "No matches.\n");
  }
  const everywhere = toolsIn(world, { cwd: "api", flags: ["-w", "/"] });
  for (const path of ["/proc/version", "/proc/self/status", "/dev/null"])
    everywhere.refused("read", { path }, /out of reach/);
  assert.match(content(everywhere, "~/.gitconfig"), /Test User/);
});

test("a FIFO is refused without waiting for it", (t) => {
  const { world, ...shop } = createProjects(t, { api: {} });
  assert.equal(world.exec("mkfifo", ["api/pipe", "api/.gitignore"]).status, 0);
  const path = "pipe";
  shop.refused("read", { path }, /FIFO/);
  shop.refused("write", { path, content: "x" }, /FIFO/);
  shop.refused("edit", { path, old_text: "a", new_text: "b" }, /FIFO/);
  shop.refused("remove", { path }, /FIFO/);
  shop.refused("grep", { pattern: "a", path }, /FIFO/);
  assert.equal(
    shop.ok("grep", { pattern: "a" }),
    "No matches.\nnote: Skipped: api:.gitignore (it is not a regular file).\n",
  );
});

test("what cannot be read is named, not passed over", { skip: isRoot && "root reads everything" }, (t) => {
  const { world, ...shop } = createProjects(t, { api: { "a.txt": "x\n", "closed/b.txt": "x\n", "c.txt": "x\n" } });
  fs.chmodSync(world.path("api/closed"), 0);
  fs.chmodSync(world.path("api/c.txt"), 0);
  const result = shop.ok("grep", { pattern: "x" });
  assert.match(result, /^api:a.txt:1:x\n.*api:c.txt \(Permission denied\).*\n.*api:closed \(Permission denied\)/);
  shop.refused("read", { path: "c.txt" }, /cannot read api:c.txt: Permission denied/);
});
