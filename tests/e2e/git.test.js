// The git tools, `banyan status` and `banyan diff`.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { toolsIn } from "./support/tools.js";
import { createWorld } from "./support/world.js";

function createShop(t) {
  const world = createWorld(t);
  const api = world.repo("api", { "a.txt": "one\n", "b.txt": "two\n" });
  const web = world.repo("web", { "cart.ts": "price\n" });
  world.ok(["workspace", "create", "shop", api, web]);
  return { world, api, web, ...toolsIn(world, { flags: ["-w", "shop"] }) };
}

const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

test("status tells staged, unstaged, renamed and untracked files apart", (t) => {
  const { world, api, ok } = createShop(t);
  world.git(api, "branch", "base");
  world.git(api, "commit", "--allow-empty", "-m", "Ahead");
  world.git(api, "branch", "--set-upstream-to=base");
  world.git(api, "mv", "b.txt", "é b.txt");
  world.mkdir("api", { "a.txt": "changed\n", "new/deep/c.txt": "" });
  const [first, second] = world.json(["status", "-w", "shop"]).repositories;
  assert.deepEqual([first.branch, first.upstream, first.ahead, first.behind], ["main", "base", 1, 0]);
  assert.deepEqual(first.changes, [
    { path: "api:a.txt", staged: "unchanged", unstaged: "modified" },
    { path: "api:é b.txt", staged: "renamed", unstaged: "unchanged", from: "api:b.txt" },
    { path: "api:new/deep/c.txt", staged: "unchanged", unstaged: "untracked" },
  ]);
  assert.deepEqual(second.changes, []);
  assert.match(ok("git_status"), /^api {2}on main at \w+, 1 ahead and 0 behind base, 3 changed files\n/);
  assert.match(ok("git_status", { root: "web" }), /^web .* clean\n$/);
  assert.match(world.tool("git_status", { root: "nope" }, { flags: ["-w", "shop"] }).stderr, /mean api: or web:/);
});

test("a conflict is shown as one", (t) => {
  const { world, api, ok } = createShop(t);
  for (const branch of ["left", "right"]) {
    world.git(api, "switch", "-c", branch, "main");
    world.write("api/a.txt", `${branch}\n`);
    world.git(api, "commit", "-am", branch);
  }
  world.exec("git", ["merge", "left"], { cwd: api });
  assert.match(ok("git_status"), /conflicted +api:a.txt/);
  assert.match(ok("git_diff"), /\+<<<<<<< HEAD/);
});

test("diff holds untracked files and leaves the index alone", (t) => {
  const { world, api, ok } = createShop(t);
  world.git(api, "config", "color.ui", "always");
  world.git(api, "config", "diff.noprefix", "true");
  world.mkdir("api", { "a.txt": "uno\n", "née.txt": "x\ny", "blob.bin": "\0", "big.txt": "x".repeat(1_100_000) });
  world.symlink(world.write("outside.txt", "outside text"), "api/link");
  fs.utimesSync(world.path("api/b.txt"), 1, 1);
  world.write("web/cart.ts", "total\n");
  const index = world.readBytes("api/.git/index");
  const diff = world.ok(["diff", "-w", "shop"]);
  assert.match(diff, /--- api:a.txt\n\+\+\+ api:a.txt\n@@ -1 \+1 @@\n-one\n\+uno\n/);
  assert.match(diff, /\+\+\+ api:née.txt\n@@ -0,0 \+1,2 @@\n\+x\n\+y\n\\ No newline/);
  assert.match(diff, /Binary files .* api:blob.bin[^]*\+\+\+ web:cart.ts/);
  assert.match(diff, /api:big.txt is untracked and over/);
  assert.doesNotMatch(diff, /outside text|api:b.txt/);
  assert.deepEqual(world.readBytes("api/.git/index"), index);
  assert.doesNotMatch(ok("git_diff", { path: "née.txt" }), /a.txt|blob/);
  assert.equal(ok("git_diff", { staged: true }), "No changes in api, web.\n");
  assert.match(world.json(["diff", "-w", "shop"]).repositories[1].diff, /\+total/);
});

test("a repository without commits has a status, a diff and a first commit", (t) => {
  const world = createWorld(t);
  const app = world.mkdir("app", { "a.txt": "a\n", "b.txt": "b\n" });
  world.git(app, "init");
  world.git(app, "add", "a.txt");
  const { ok } = toolsIn(world, { cwd: app });
  assert.match(ok("git_status"), /no commits yet/);
  assert.match(ok("git_diff"), /\+a\n[^]*\+b\n/);
  assert.equal(ok("git_log"), "No commits in app.\n");
  assert.match(ok("git_commit", { message: "First", paths: ["b.txt"] }), /1 file\n {2}app:b.txt\n$/);
});

test("plain folders are named, their repositories found, and a broken one hides nothing", (t) => {
  const world = createWorld(t);
  const top = world.mkdir("top", { ".gitignore": "vendor/\n" });
  for (const name of ["bad", "deep/er/two", "one", "vendor/dep"]) world.repo(`top/${name}`);
  world.write("top/bad/.git/index", "garbage");
  world.write("top/deep/er/two/new.txt", "fresh\n");
  const { status, stdout } = world.run(["status"], { cwd: top });
  assert.equal(status, 1);
  assert.match(stdout, /^top {2}plain folder.*\ntop:bad {2}error: [^]*top:deep\/er\/two\/new.txt\ntop:one .*clean\n$/);
  const diff = world.run(["diff"], { cwd: top });
  assert.match(diff.stdout, /\+fresh/);
  assert.match(diff.stderr, /top:bad {2}error/);
  const { ok, refused } = toolsIn(world, { cwd: top });
  refused("git_log", {}, /plain folder[^]*top:one/);
  assert.match(ok("git_log", { root: "top:one" }), /Initial commit/);
  assert.match(ok("git_blame", { path: "one/README.md" }), /Test User 1\t# one/);
  assert.match(ok("git_commit", { root: "top:deep/er/two", message: "Add", paths: ["new.txt"] }), /1 file/);
});

test("a subfolder of a repository shows and commits only its own part", (t) => {
  const world = createWorld(t);
  const mono = world.repo("mono", { "a/x.txt": "x\n", "a/in/y.txt": "y\n", "b/x.txt": "x\n", "c/x.txt": "x\n" });
  world.ok(["workspace", "create", "shop", "mono/a", "mono/b", "mono/a/in"]);
  world.mkdir("mono", { "a/x.txt": "A\n", "a/in/y.txt": "Y\n", "b/new.txt": "B\n", "c/x.txt": "C\n" });
  world.git(mono, "add", "c");
  const changed = world.json(["status", "-w", "shop"]).repositories.flatMap((each) => each.changes.map((c) => c.path));
  assert.deepEqual(changed, ["a:in/y.txt", "a:x.txt", "b:new.txt"]);
  assert.deepEqual(world.ok(["diff", "-w", "shop"]).match(/^\+\w$/gm), ["+Y", "+A", "+B"]);
  const { ok, refused } = toolsIn(world, { flags: ["-w", "shop"] });
  assert.doesNotMatch(ok("git_show"), /b\/x.txt|c\/x.txt/);
  refused("git_commit", { message: "All" }, /mono:c\/x.txt is staged too/);
  refused("git_commit", { message: "Sibling", paths: ["x.txt", "mono:c/x.txt"] }, /read-only/);
  ok("git_commit", { message: "Both", paths: [".", "b:new.txt"] });
  assert.equal(world.git(mono, "status", "--short"), "M  c/x.txt");
});

test("log, show and blame follow revisions, and long results are paged", (t) => {
  const { world, web, ok, lines } = createShop(t);
  world.write("web/cart.ts", `price\n${numbered(3000)}`);
  world.git(web, "commit", "-am", "Grow the cart");
  assert.match(
    ok("git_log", { root: "web", limit: 1 }),
    /Grow the cart\n\[Showing commits 1-1 of 2. .* offset 1.\]\n$/,
  );
  assert.match(ok("git_log", { root: "web", offset: 1 }), /^\w{10} \S+ Test User: Initial commit\n$/);
  assert.equal(lines("git_log", { path: "web:cart.ts", revision: "HEAD~1..HEAD" }).length, 1);
  const [, total, offset] = ok("git_show", { root: "web" }).match(/of (\d+). Continue with offset (\d+).\]\n$/);
  const rest = lines("git_show", { root: "web", offset: Number(offset) });
  assert.deepEqual([rest.length, rest.at(-1)], [total - offset, "+line 3000"]);
  assert.equal(ok("git_show", { path: "web:cart.ts", revision: "HEAD~1", content: true }), "price\n");
  assert.match(ok("git_diff", { root: "web", revision: "HEAD~1..HEAD" }), /\+\+\+ web:cart.ts/);
  const blame = lines("git_blame", { root: "web", path: "cart.ts", limit: 2 });
  assert.ok(blame[0].startsWith(world.git(web, "rev-parse", "--short=10", "HEAD~1")));
  assert.ok(blame[1].startsWith(world.git(web, "rev-parse", "--short=10", "HEAD")));
  assert.match(blame[2], /of 3001/);
});

test("blame and log give a commit the same date, the author's", (t) => {
  const { world, api, ok } = createShop(t);
  for (const date of ["2024-03-05T00:10:00+05:30", "2024-03-05T23:50:00-03:30"]) {
    world.write("api/a.txt", `${date}\n`);
    world.git(api, "commit", "-am", "Date it", `--date=${date}`);
    assert.match(ok("git_log", { limit: 1 }), /^\w+ 2024-03-05 /);
    assert.match(ok("git_blame", { path: "a.txt" }), /^\w+ 2024-03-05 /);
  }
});

test("revisions and paths are never options or patterns", (t) => {
  const { world, api, ok, refused } = createShop(t);
  for (const tool of ["git_diff", "git_log", "git_show", "git_blame"]) {
    refused(tool, { revision: "--output=made", path: "a.txt" }, /not a revision/);
    refused(tool, { revision: "missing", path: "a.txt" }, /missing/);
    refused(tool, { path: "../home/.gitconfig" }, /outside the scope/);
  }
  assert.ok(!world.exists("api/made"));
  world.mkdir("api", { "--all": "dash\n", "*.txt": "star\n", "a.txt": "changed\n" });
  world.symlink("a.txt", "api/link");
  ok("git_commit", { message: "--amend", paths: ["--all", "*.txt", "link"] });
  assert.equal(world.git(api, "show", "--name-only", "--format=%s"), "--amend\n\n*.txt\n--all\nlink");
  assert.match(ok("git_blame", { path: "--all" }), /\tdash\n$/);
});

test("commit takes only what was asked for", (t) => {
  const { world, api, ok, refused } = createShop(t);
  refused("git_commit", { message: "Empty" }, /nothing is staged/);
  world.mkdir("api", { "a.txt": "staged\n", "new.txt": "new\n", "other.txt": "" });
  world.git(api, "add", "a.txt");
  fs.rmSync(world.path("api/b.txt"));
  refused("git_commit", { message: "Typo", paths: ["new.txt", "nwe.txt"] }, /api:nwe.txt has nothing to commit/);
  refused("git_commit", { message: "Two", paths: ["new.txt", "web:cart.ts"] }, /not in the repository of api/);
  refused("git_commit", { message: "Lost", root: "nope" }, /no root is named nope/);
  refused("git_commit", { message: "None", paths: [] }, /paths is empty/);
  ok("git_commit", { message: "Chosen", paths: ["new.txt", "b.txt"] });
  assert.equal(world.git(api, "status", "--short"), "M  a.txt\n?? other.txt");
  assert.match(ok("git_commit", { message: "Staged" }), /1 file\n {2}api:a.txt/);
});

test("commit refuses a read-only root", (t) => {
  const { world, ok, refused } = createShop(t);
  world.ok(["project", "add", world.repo("lib"), "--read-only", "-w", "shop"]);
  world.write("lib/new.txt", "new\n");
  refused("git_commit", { root: "lib", message: "No", paths: ["new.txt"] }, /read-only/);
  assert.match(ok("git_diff", { root: "lib" }), /\+new/);
});

test("hooks run in the sandbox, and one that refuses leaves the index as it was", (t) => {
  const { world, api, ok, refused } = createShop(t);
  const hook = (body) => world.write("api/.git/hooks/pre-commit", `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  world.write("api/new.txt", "new\n");
  hook("echo lint says no; exit 1");
  refused("git_commit", { message: "Add", paths: ["new.txt"] }, /lint says no/);
  assert.equal(world.git(api, "status", "--short"), "?? new.txt");
  hook(`touch ${world.mkdir("outside")}/made; echo "saw $(git diff --cached --name-only -- '*.txt')"`);
  assert.match(ok("git_commit", { message: "Add", paths: ["new.txt"] }), /saw new.txt/);
  assert.ok(!world.exists("outside/made"));
});

test("with -w / git means the launch project and follows the roots only", (t) => {
  const world = createWorld(t);
  const [app, other] = [world.repo("app"), world.repo("other")];
  const { ok, refused } = toolsIn(world, { cwd: app, flags: ["-w", "/"] });
  assert.match(ok("git_status"), /^app /);
  assert.match(world.ok(["status", "-w", "/"], { cwd: app }), /^app .*\n$/);
  refused("git_log", { root: other }, /roots only/);
  refused("git_blame", { path: `${other}/README.md` }, /roots only/);
});
