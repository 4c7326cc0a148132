// Ignored files and git's state, as a turn in the sandbox destroys them and undo brings them back.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { createHistory, treeOf } from "../support/checkpoints.js";
import { interruptEachStep, sampled } from "../support/crash.js";
import { createDirectionShop } from "../support/directions.js";
import { assertSound, historyOf } from "../support/history.js";
import { addSubmodule } from "../support/submodules.js";
import { createWorld, eventually } from "../support/world.js";

/** Runs a script as a turn in api, undoes it, and asserts that all is as it was. Returns the turn's summary. */
function assertUndone({ world, api, web, run, ok }, script, ...flags) {
  const state = () => [api, web].map((repository) => [treeOf(repository), historyOf(world, repository)]);
  const before = state();
  const { stderr } = run("run", ...flags, "--", "sh", "-c", script);
  ok("undo", "--yes");
  assert.deepEqual(state(), before, script);
  assertSound(world, api, web);
  return stderr;
}

test("what git clean removes comes back, and logs do not drown the summary", (t) => {
  const history = createHistory(t);
  history.world.mkdir("api", { ".gitignore": "notes/\nlocal.yml\n*.log\n", "notes/plan.md": "1\n", "local.yml": "2\n" });
  const summary = assertUndone(history, "git clean -qfdx; echo 1 > a.txt; for n in $(seq 99); do echo > $n.log; done");
  assert.match(summary, /Changed 1 file:\n.*\n.*a\.txt\nIgnored files deleted: api:local\.yml, api:notes\/plan\.md\./);
  assert.match(summary, /Ignored files added: .* and 94 more\./);
});

test("an emptied database comes back with its log, and never under a process that has it open", async (t) => {
  const { world, api, shell, run, ok } = createHistory(t);
  world.write("api/.gitignore", "dev.db*\n");
  const sql = (...commands) => world.exec("sqlite3", ["dev.db", ...commands], { cwd: api }).stdout;
  sql(".dbconfig no_ckpt_on_close on", "PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (7)");
  assert.ok(fs.statSync(world.path("api/dev.db-wal")).size > 0);
  assert.match(shell("sqlite3 dev.db 'DELETE FROM t'; echo 1 > a.txt"), /api:dev\.db/);

  const holder = spawn("sh", ["-c", "exec 3<>dev.db; echo; read _"], { cwd: api });
  t.after(() => holder.kill());
  await once(holder.stdout, "data");
  assert.match(run("undo", "--yes").stderr, /api:dev\.db: a process has dev\.db open/);
  assert.deepEqual([world.read("api/a.txt"), world.exists("api/dev.db-wal")], ["one\n", false]);
  holder.stdin.end();
  await once(holder, "exit");
  ok("undo", "--yes");
  assert.equal(sql("SELECT n FROM t"), "7\n");
});

test("a database that was open during the turn comes back once it is closed", async (t) => {
  const { world, api, shell, run, ok } = createHistory(t);
  world.write("api/.gitignore", "dev.db*\n");
  const server = spawn("sqlite3", ["dev.db"], { cwd: api });
  t.after(() => server.kill());
  server.stdin.write("PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (7); SELECT 'ready';\n");
  let output = "";
  server.stdout.on("data", (text) => (output += text));
  await eventually(() => output.includes("ready"));
  shell("sqlite3 dev.db 'DELETE FROM t'");
  assert.match(run("undo", "--yes").stderr, /has dev\.db open[^]*can be put back now/);
  server.stdin.end();
  await once(server, "exit");
  ok("undo", "--yes");
  assert.equal(world.exec("sqlite3", ["dev.db", "SELECT n FROM t"], { cwd: api }).stdout, "7\n");
});

for (const [what, own] of [["edits", "echo 1 > a.txt"], ["commits too", "echo 1 > a.txt; git commit -qam Turn"]]) {
  test(`what the user commits, branches and stashes stays, while a run ${what}`, async (t) => {
    const { world, api, run, openShell } = createHistory(t);
    const turn = openShell();
    await turn.send(`${own}; git tag turn; sleep 0.1`);
    const mine = "git commit -q --allow-empty -m Mine; git tag mine; echo 1 > src/b.txt; git stash -q -- src; sleep 0.1";
    world.exec("sh", ["-ec", mine], { cwd: api });
    await turn.close();
    const head = world.git(api, "rev-parse", "HEAD");
    const { status, stderr } = run("undo", "--yes");
    assert.equal(status, 0, stderr);
    assert.match(stderr, /Only files are restored/);
    assert.deepEqual([world.git(api, "rev-parse", "HEAD"), world.read("api/a.txt")], [head, "one\n"]);
    assert.equal(world.git(api, "rev-parse", "mine"), head);
    assert.match(world.git(api, "stash", "list"), /stash@\{0\}/);
  });
}

test("a commit that could not go back is offered again once it can", (t) => {
  const { world, api, shell, run, ok } = createHistory(t);
  const start = world.git(api, "rev-parse", "--short=10", "HEAD");
  shell("git commit -q --allow-empty -m Turn");
  world.git(api, "switch", "--quiet", "--detach");
  assert.match(run("undo", "--yes").stderr, new RegExp(`api:\\.git: before the turn, main was at ${start}`));
  world.git(api, "switch", "--quiet", "main");
  ok("undo", "--yes");
  assert.equal(world.git(api, "rev-parse", "--short=10", "HEAD"), start);
});

test("a dropped stash and an unmerged branch are listed and come back", (t) => {
  const history = createHistory(t);
  const script = "git switch -qc idea; git commit -q --allow-empty -m Idea; git switch -q main; echo 1 > a.txt; git stash -qm half";
  history.world.exec("sh", ["-ec", script], { cwd: "api" });
  const summary = assertUndone(history, "git stash drop; git branch -D idea; git gc -q --prune=now");
  assert.match(summary, /deleted {3}branch idea, which was at \w+\n {4}deleted {3}stash "On main: half"/);
});

for (const script of [
  "git reset --hard HEAD~1; git reflog expire --expire=now --all; git gc -q --prune=now",
  "rm -rf .git ../web/.git",
  "rm -rf .git; git init -q; git add -A; git commit -qm Fresh",
]) {
  test(`history comes back after ${script}`, (t) => {
    const history = createHistory(t);
    const { world, api } = history;
    world.git(api, "gc", "--quiet");
    world.write("api/a.txt", "second\n");
    world.git(api, "commit", "--quiet", "--all", "--message", "Second");
    // A sandbox that can mount would keep this from the repository.
    assertUndone(history, script, "--no-sandbox");
  });
}

test("what a turn staged is not in the user's next commit", (t) => {
  const { world, api, shell, ok } = createHistory(t);
  shell("echo turn > a.txt; echo turn > new.txt; git add -A");
  ok("undo", "--yes");
  world.write("api/mine.txt", "mine\n");
  world.git(api, "add", "mine.txt");
  world.git(api, "commit", "--quiet", "--message", "Mine");
  assert.equal(world.git(api, "show", "--name-only", "--format="), "mine.txt");
});

test("a turn's commits are listed, go back in every repository, and return when the undo is undone", (t) => {
  const history = createHistory(t);
  const { world, api, web, ok } = history;
  const summary = assertUndone(history, "for at in . ../web; do echo 1 > $at/n; git -C $at add n; git -C $at commit -qm 'Add n'; done");
  assert.match(summary, /web:\n {4}commit {4}\w{10} Add n\n {4}moved {5}branch main from/);
  ok("undo", "--turn", "2", "--yes");
  for (const repository of [api, web]) {
    assert.deepEqual([world.git(repository, "log", "-1", "--format=%s"), world.git(repository, "status", "-s")], ["Add n", ""]);
  }
});

test("after a push or a later commit, only files change, and undo says so", (t) => {
  const { world, api, web, shell, run } = createHistory(t);
  world.git(".", "clone", "--quiet", "--bare", api, "origin.git");
  world.git(api, "remote", "add", "origin", world.path("origin.git"));
  for (const [later, cause] of [
    [[api, "push", "--quiet", "origin", "main"], /a commit on main in api is on a remote/],
    [[web, "commit", "--quiet", "--allow-empty", "--message", "Mine"], /has moved in web since/],
  ]) {
    shell("for at in . ../web; do echo 1 >> $at/n; git -C $at add n; git -C $at commit -qm Turn; done");
    world.git(...later);
    const heads = () => [api, web].map((repository) => world.git(repository, "rev-parse", "HEAD"));
    const before = heads();
    const { status, stderr } = run("undo", "--yes");
    assert.equal(status, 0, stderr);
    assert.match(stderr, cause);
    assert.deepEqual([heads(), world.exists("api/n"), world.exists("web/n")], [before, false, false]);
    for (const repository of [api, web]) world.git(repository, "commit", "--quiet", "--all", "--message", "Without n");
  }
});

test("a bare folder with its worktrees is never taken for project files", (t) => {
  const world = createWorld(t);
  world.git(".", "clone", "--quiet", "--bare", world.repo("origin"), "project/.bare");
  world.write("project/.git", "gitdir: ./.bare\n");
  world.git("project", "worktree", "add", "--quiet", "main");
  const inProject = { cwd: "project" };
  const before = historyOf(world, "project/main");
  const { stderr } = world.run(["run", "--", "sh", "-ec", "cd main; echo 1 > n; git add n; git commit -qm Turn"], inProject);
  assert.match(stderr, /Changed 1 file:/);
  world.ok(["undo", "--yes"], inProject);
  assert.deepEqual(historyOf(world, "project/main"), before);
  assertSound(world, "project/main");
});

test("a commit in a submodule goes back, as does one of a project that is a subfolder", (t) => {
  const history = createHistory(t);
  const { world, api } = history;
  addSubmodule(world, api, world.repo("lib"), "lib");
  const inner = historyOf(world, "api/lib");
  assertUndone(history, "cd lib; echo 1 > n; git add n; git commit -qm Inner; cd ..; git commit -qam Outer");
  assert.deepEqual(historyOf(world, "api/lib"), inner);

  const mono = world.repo("mono", { "app/a.txt": "app\n" });
  const before = historyOf(world, mono);
  world.ok(["run", "--", "sh", "-ec", "echo 1 > a.txt; git commit -qam Turn"], { cwd: "mono/app" });
  world.ok(["undo", "--yes"], { cwd: "mono/app" });
  assert.deepEqual(historyOf(world, mono), before);
});

test("in a direction, its branch and its stash go back, and the mainline's commits stay", (t) => {
  const { world, api, open, inside, commit } = createDirectionShop(t);
  const paths = open("x");
  const seen = () => inside("x", "git log --format=%s; git stash list; git branch --list 'side*'; git status -s").stdout;
  inside("x", "echo 1 > README.md; git stash -qm kept; git branch side");
  const before = seen();
  inside("x", "git stash drop; git branch -m side side2; echo 1 > n; git add n; git commit -qm Turn");
  const mainline = commit(api, { "mine.txt": "mine\n" });
  world.ok(["-w", "shop", "-d", "x", "undo", "--yes"]);
  assert.equal(seen(), before);
  assert.deepEqual([world.git(paths.api, "log", "--format=%s"), world.git(api, "rev-parse", "main")], ["Initial commit", mainline]);
  assertSound(world, api);
});

test("a direction that is opened and worked in during a mainline turn is not that turn's", async (t) => {
  const { world, api, ok, openShell } = createHistory(t);
  const turn = openShell();
  await turn.send("git commit -q --allow-empty -m Turn");
  ok("direction", "new", "x");
  ok("-d", "x", "run", "--", "git", "commit", "-q", "--allow-empty", "-m", "Direction");
  await turn.close();
  ok("undo", "--yes");
  assert.deepEqual(["main", "banyan/x"].map((branch) => world.git(api, "log", "-1", "--format=%s", branch)), ["Initial commit", "Direction"]);
});

test("refs that are kept in a reftable go back", (t) => {
  const history = createHistory(t);
  const { world, api } = history;
  if (world.exec("git", ["refs", "migrate", "--ref-format=reftable"], { cwd: api }).status !== 0) {
    return t.skip("this git has no reftables");
  }
  world.exec("sh", ["-ec", "git branch idea; for n in 1 2; do echo $n > a.txt; git stash -qm $n; done"], { cwd: api });
  const summary = assertUndone(history, "git stash drop stash@{1}; git branch -D idea; git commit --allow-empty -m Turn");
  assert.match(summary, /commit {4}\w+ Turn\n[^]*deleted {3}branch idea.*\n {4}deleted {3}stash "On main: 1"/);
  assertUndone(history, "git tag -am One v1; echo 3 > a.txt; git commit -qam Three; git cherry-pick stash@{0} -m 1");
  assertUndone(history, "rm -rf .git", "--no-sandbox");

  // Only the turn's refs go back, in a direction and after a merge too.
  const { ok } = history;
  const stashes = () => world.git(api, "stash", "list", "--format=%gs");
  const inside = (script) => ok("-d", "x", "run", "--", "sh", "-ec", script);
  ok("direction", "new", "x");
  inside("echo 4 > a.txt; git commit -qam Four; echo 5 > a.txt; git stash -q; git branch side");
  world.exec("sh", ["-ec", "echo mine > a.txt; git stash -qm mine"], { cwd: api });
  const mine = stashes();
  ok("-d", "x", "undo", "--yes");
  assert.equal(stashes(), mine);
  inside(`test -z "$(git stash list; git branch --list side; git log main..)"; echo 6 > a.txt; git commit -qam Six`);
  ok("direction", "merge", "x", "--yes");
  world.git(api, "branch", "latest");
  ok("undo", "--yes");
  const tips = ["main", "latest", "banyan/x"].map((branch) => world.git(api, "log", "-1", "--format=%s", branch));
  assert.deepEqual(tips, ["Initial commit", "Six", "Six"]);
  world.git(api, "pack-refs");
  assertSound(world, api);
});

test("the drafts of a restore are invisible to git, wherever it is cut off", async (t) => {
  const { world, api, create, run } = createHistory(t);
  const start = create();
  await interruptEachStep(world, {
    prepare: () => world.mkdir("api", { "a.txt": "changed\n", "src/b.txt": "changed\n", "new/c.txt": "new\n" }),
    act: () => run("checkpoint", "restore", start, "--yes"),
    check: () => assert.doesNotMatch(world.git(api, "add", "--all", "--force", "--dry-run"), /banyan/),
    stride: () => sampled(3),
  });
});

test("a later edit to another part of the same file stays", (t) => {
  const { world, shell, ok } = createHistory(t);
  world.write("api/a.txt", "1\r\n2\r\n3\r\n4\r\n5");
  shell("sed -i s/1/turn/ a.txt");
  world.write("api/a.txt", "turn\r\n2\r\n3\r\n4\r\nmine");
  ok("undo", "--yes");
  assert.equal(world.read("api/a.txt"), "1\r\n2\r\n3\r\n4\r\nmine");
});
