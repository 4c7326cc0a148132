// Being in a direction: its sandbox, its boundary and its refs.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { addScriptedAgent } from "../support/agents.js";
import { createDirectionShop, directionCommands } from "../support/directions.js";
import { parseEvents } from "../support/shop.js";
import { addSubmodule } from "../support/submodules.js";
import { createWorld, eventually } from "../support/world.js";

const IN_X = ["-w", "shop", "-d", "x"];

function output({ status, stdout, stderr }) {
  assert.equal(status, 0, stdout + stderr);
  return stdout.trim();
}

function openShop(t, projects) {
  const shop = createDirectionShop(t, projects);
  const copy = shop.open("x");
  const branch = shop.world.git(copy.api, "branch", "--show-current");
  return { ...shop, copy, branch, sh: (script) => output(shop.inside("x", script)) };
}

/** Starts a shell in the direction, and returns once `script` has run. It then waits for a line, and runs `rest`. */
async function startShell(world, script, rest = "") {
  const shell = world.start([...IN_X, "run", "--", "sh", "-ec", `${script}; echo waiting; read line; ${rest}`], {
    input: null,
  });
  await eventually(() => shell.output.stdout.includes("waiting"));
  return shell;
}

test("commit, amend, rebase, stash and config work, through a gc outside", (t) => {
  const { world, api, copy, branch, commit, sh } = openShop(t);
  sh("echo a > a; git add a; git commit -qm one; git commit -q --amend -m two; git config user.name Inside");
  assert.equal(world.git(api, "log", "-1", "--format=%s", branch), "two");

  commit(api, { b: "b\n" }, "mainline");
  sh("echo stashed > a; git stash -q; git switch -qc side; git commit -q --allow-empty -m aside; git switch -q -");
  world.git(api, "reflog", "expire", "--expire=now", "--all");
  world.git(api, "gc", "--quiet", "--prune=now");
  sh("git rebase -q main; git stash pop -q; git commit -qam three; git gc -q");

  assert.equal(world.git(api, "log", "--format=%s", branch), "three\ntwo\nmainline\nInitial commit");
  assert.equal(world.git(api, "log", "-1", "--format=%an", branch), "Inside");
  assert.equal(sh("git log -1 --format=%s side"), "aside");
  assert.equal(world.git(copy.api, "status", "--porcelain"), "");
  assert.equal(world.git(api, "config", "user.name"), "Test User");
  assert.equal(world.git(api, "branch", "--list", "side"), "");
  world.git(api, "fsck");
});

test("the mainline and other directions cannot be changed", (t) => {
  const { world, api, copy, open, inside, sh } = openShop(t);
  const other = open("y");
  const gitDir = world.git(copy.api, "rev-parse", "--absolute-git-dir");
  const own = ["commondir", "gitdir", "locked"].map((name) => path.join(gitDir, name));
  const state = () => [world.git(api, "for-each-ref", "refs/heads"), ...[...own, "api/.git/config"].map(world.read, world)];
  const before = state();
  for (const file of own) inside("x", `echo x >> ${file}`);
  for (const file of [
    ...["README.md", "new"].map((name) => path.join(api, name)),
    path.join(copy.api, ".git"),
    path.join(other.api, "README.md"),
  ]) {
    assert.notEqual(inside("x", `echo x >> ${file}`).status, 0, file);
  }
  sh("git update-ref refs/heads/main $(git commit-tree -m other HEAD^{tree}); git config core.fsmonitor false");
  sh("git worktree prune");
  assert.deepEqual(state(), before);
  assert.equal(sh("git rev-parse main"), world.git(api, "rev-parse", "main"));
  world.git(other.api, "status");
});

test("a mainline session cannot change a direction or drop its worktree", (t) => {
  const { world, copy, sh } = openShop(t);
  const onMainline = (script, ...flags) => world.run(["-w", "shop", "run", ...flags, "--", "sh", "-ec", script]);
  assert.notEqual(onMainline(`echo x > ${copy.api}/README.md`).status, 0);
  output(onMainline("rm -r .git/worktrees/*"));
  output(onMainline("git worktree prune; git gc -q"));
  assert.match(onMainline("true", "--add-dir", copy.api).stderr, /belongs to the direction x/);
  assert.match(world.run(["-w", world.dir, "status"], { cwd: copy.api }).stderr, /belongs to the direction x/);
  assert.equal(sh("git status --porcelain"), "");
});

test("the repository's hooks run inside, but a link in its git directory is not followed", (t) => {
  const { world, inside } = openShop(t);
  world.write("api/.git/hooks/pre-commit", "#!/bin/sh\necho hooked\n", { mode: 0o755 });
  fs.rmSync(world.path("api/.git/lfs"), { recursive: true, force: true });
  world.symlink(world.mkdir("elsewhere", { file: "x" }), "api/.git/lfs");
  const result = inside("x", 'git commit -q --allow-empty -m x; ! ls "$(git rev-parse --git-common-dir)/lfs/"');
  assert.equal(output(result), "");
  assert.match(result.stderr, /hooked/);
});

test("a mainline path is refused, naming the matching path in the direction", (t) => {
  const { world, api, copy } = openShop(t);
  addScriptedAgent(world);
  const file = path.join(api, "README.md");
  for (const result of [
    world.tool("read", { path: file }, { flags: IN_X }),
    world.tool("write", { path: file, content: "x" }, { flags: IN_X }),
    world.run([...IN_X, "chat", "-p", `Look at @${file}`]),
  ]) {
    assert.notEqual(result.status, 0);
    assert.ok((result.stdout + result.stderr).includes(path.join(copy.api, "README.md")), result.stderr);
  }
  assert.equal(world.read(file), "# api\n");
});

test("a live session whose worktree vanishes stops", async (t) => {
  const { world, copy } = openShop(t);
  const shell = await startShell(world, "true");
  fs.rmSync(copy.api, { recursive: true });
  const { status, signal, stderr } = await shell.done;
  assert.ok(status !== 0 && signal !== "SIGKILL");
  assert.match(stderr, /stale: its root api is no longer at/);
  assert.match(world.run([...IN_X, "status"]).stderr, /the worktree of api in x is missing/);
});

test("refs are exchanged while a command runs", async (t) => {
  const { world, api, copy, branch, commit } = openShop(t);
  const shell = await startShell(
    world,
    "git commit -q --allow-empty -m inside",
    "until git log -1 --format=%s | grep outside; do sleep 0.1; done",
  );
  await eventually(() => world.git(api, "log", "-1", "--format=%s", branch) === "inside");
  commit(copy.api, { a: "a\n" }, "outside");
  shell.child.stdin.end("\n");
  output(await shell.done);
});

/** Commits inside while the daemon is frozen, and kills the daemon, so that nothing has been carried. */
async function commitUncarried(world) {
  const shell = await startShell(world, "true", "echo in > in; git add in; git commit -qm inside; echo committed");
  const { pid } = world.json(["daemon", "status"]);
  process.kill(pid, "SIGSTOP");
  try {
    shell.child.stdin.end("\n");
    await eventually(() => shell.output.stdout.includes("committed"));
  } finally {
    // The client too, or it may start a new daemon, which carries the commit as it closes the turn.
    shell.child.kill("SIGKILL");
    process.kill(pid, "SIGKILL");
  }
  await shell.done;
}

test("a commit survives a kill and a gc before it is carried", async (t) => {
  const { world, api, branch, sh } = openShop(t);
  await commitUncarried(world);
  world.git(api, "gc", "--quiet", "--prune=now");
  assert.equal(sh("git show HEAD:in"), "in");
  assert.equal(world.git(api, "log", "-1", "--format=%s", branch), "inside");
});

test("a branch that moved on both sides loses nothing, and the user is told", async (t) => {
  const { world, api, copy, branch, commit, sh } = openShop(t);
  await commitUncarried(world);
  const outside = commit(copy.api, { out: "out\n" }, "outside");
  const { stderr } = world.run([...IN_X, "status"]);
  const [, rescue] = /commits made inside are on the branch (\S+)\. /.exec(stderr) ?? assert.fail(stderr);
  assert.equal(world.git(api, "log", "-1", "--format=%s", rescue), "inside");
  assert.equal(world.git(api, "rev-parse", branch), outside);
  assert.equal(sh("git rev-parse HEAD; cat in out"), `${outside}\nin\nout`);
});

test("commits made inside on the mainline's branch keep a branch when that is put back", (t) => {
  const { world, api, branch, inside, sh } = openShop(t);
  world.git(api, "switch", "-qc", "elsewhere");
  sh("git commit -q --allow-empty -m own; git branch -f main HEAD; git commit -q --allow-empty -m more");
  assert.equal(sh("git branch --list 'main-*'"), "");

  sh("git switch -q main; git commit -q --allow-empty -m astray");
  const { stderr } = inside("x", `git switch -q ${branch}`);
  const [, rescue] = /commits made on it are on the branch (\S+) there/.exec(stderr) ?? assert.fail(stderr);
  world.git(api, "reflog", "expire", "--expire=now", "--all");
  world.git(api, "gc", "--quiet", "--prune=now");
  assert.equal(sh(`git log -1 --format=%s ${rescue}`), "astray");
  assert.equal(sh("git rev-parse main"), world.git(api, "rev-parse", "main"));
  assert.equal(world.git(api, "branch", "--list", rescue), "");
});

test("a worktree that left its branch says so, and the branch stays", (t) => {
  const { world, api, branch, inside } = openShop(t);
  const copy = world.ok(["-w", "shop", "direction", "path", "x", "api"]).trim();
  const { stderr } = inside("x", "git switch -qc side; echo new > new; git add new; git commit -qm aside");
  assert.match(stderr, /api has left its branch/);
  // The user's git lacks that branch, and still sees its commit.
  assert.equal(world.git(copy, "log", "-1", "--format=%s"), "aside");
  assert.equal(world.git(copy, "status", "-s"), "");
  assert.equal(inside("x", "git branch --show-current").stdout, "side\n");
  inside("x", "git switch -q --detach");
  assert.match(world.run([...IN_X, "status"]).stderr, /api has left its branch/);
  assert.equal(world.git(api, "rev-parse", branch), world.git(api, "rev-parse", "main"));

  inside("x", "git switch -q side");
  const hint = /hint: Run `banyan (.*)` and `banyan (.*)` in (.*), then/;
  const [, ...words] = world.run(["-w", "shop", "direction", "merge", "x"]).stderr.match(hint);
  const cwd = words.pop();
  for (const command of words) world.ok(command.split(" "), { cwd });
  assert.equal(world.git(api, "log", "-1", "--format=%s", branch), "aside");
});

test("the user stays on a branch of theirs whose name the sandbox has used too", (t) => {
  const { world, inside } = openShop(t);
  const copy = world.ok(["-w", "shop", "direction", "path", "x", "api"]).trim();
  inside("x", "git switch -qc side; git commit -q --allow-empty -m aside");
  world.git(copy, "switch", "-qc", "side");
  world.git(copy, "commit", "-q", "--allow-empty", "-m", "mine");
  inside("x", "git status");
  assert.equal(world.git(copy, "log", "-1", "--format=%s %D"), "mine HEAD -> side");
});

test("links stand in for other roots, and each direction has its ports", (t) => {
  const { world, open, inside } = createDirectionShop(t, { api: undefined, lib: undefined });
  open("x", "--only", "api");
  open("y");
  assert.equal(output(inside("x", "cat ../lib/README.md")), "# lib");
  assert.match(world.toolOk("read", { path: "../lib/README.md" }, { flags: IN_X }), /# lib/);
  assert.notEqual(inside("x", "echo x > ../lib/README.md").status, 0);
  const port = output(inside("x", "echo $BANYAN_PORT"));
  assert.ok(Math.abs(Number(output(inside("y", "echo $PORT"))) - Number(port)) >= 10);
  assert.equal(world.ok([...IN_X, "run", "--no-sandbox", "--", "printenv", "BANYAN_PORT"]).trim(), port);
  assert.match(world.toolOk("run_command", { command: "echo port=$BANYAN_PORT" }, { flags: IN_X }), RegExp(`=${port}`));
});

test("projects in one repository share a worktree, the one left out read-only", (t) => {
  const world = createWorld(t);
  const mono = world.repo("mono", { "a/f": "a\n", "b/f": "b\n", top: "top\n" });
  world.ok(["workspace", "create", "shop", `${mono}/a`, `${mono}/b`]);
  const { open, inside } = directionCommands(world);
  const { a } = open("x", "--only", "a");
  world.write("mono/b/f", "mainline\n");
  assert.equal(output(inside("x", "echo x > f; git add -A; git commit -qm a; cat ../b/f ../top")), "b\ntop");
  assert.equal(world.git(a, "show", "--name-only", "--format="), "a/f");
  assert.notEqual(inside("x", "echo x > ../b/f").status, 0);
  assert.match(world.ok([...IN_X, "status"]), /^b +on banyan\/x .*clean$/m);
  const refusal = world.tool("read", { path: `${mono}/top` }, { flags: IN_X });
  assert.ok((refusal.stdout + refusal.stderr).includes(path.join(a, "../top")));
});

test("a shared or added folder does not open the mainline that it holds", (t) => {
  const world = createWorld(t);
  const api = world.repo("all/api", { "src/f": "needle\n" });
  const all = world.mkdir("all", { notes: "needle\n" });
  world.ok(["workspace", "create", "shop", api, all]);
  const { open, inside } = directionCommands(world);
  const copy = open("x");
  output(inside("x", `echo more >> ${all}/notes; git commit -q --allow-empty -m x`));
  for (const script of [`echo x > ${api}/src/f`, `echo x > ${api}/new`, `mv ${api} ${api}2`]) {
    assert.notEqual(inside("x", script).status, 0, script);
  }
  assert.equal(world.tool("write", { path: "all:api/src/f", content: "x" }, { flags: IN_X }).status, 1);
  assert.equal(world.ok([...IN_X, "grep", "needle"]), "api:src/f:1:needle\nall:notes:1:needle\n");

  const { roots } = world.json([...IN_X, "session", "new", "--add-dir", `${api}/src`]);
  assert.equal(roots.find(({ kind }) => kind === "added").path, `${copy.api}/src`);

  const checkpoint = world.ok([...IN_X, "checkpoint", "create"]).trim();
  world.write("all/api/src/f", "the user's\n");
  world.ok([...IN_X, "checkpoint", "restore", checkpoint, "--yes"]);
  assert.equal(world.read("all/api/src/f"), "the user's\n");
});

test("a command launched in a mainline that another root holds starts in the direction", (t) => {
  const { world, open } = createDirectionShop(t, { "code/api": undefined });
  world.ok(["-w", "shop", "context", "add", "code", "--role", "tooling"]);
  const { api } = open("x");
  assert.equal(world.ok(["-w", "shop", "-d", "x", "run", "--", "pwd"], { cwd: "code/api" }), `${api}\n`);
});

test("submodules and LFS files can be committed", (t) => {
  const { world, api, open, inside, commit } = createDirectionShop(t);
  addSubmodule(world, api, world.repo("lib"), "lib");
  const lfs = world.exec("git", ["lfs", "install"], { cwd: api }).status === 0;
  commit(api, { ".gitattributes": "*.bin filter=lfs -text\n" });
  const copy = open("x");
  output(inside("x", "git -C lib commit -q --allow-empty -m sub; echo big > a.bin; git add -A; git commit -qm both"));
  assert.equal(world.git(copy.api, "rev-parse", "HEAD:lib"), world.git(`${copy.api}/lib`, "rev-parse", "HEAD"));
  output(inside("x", "git -C lib config core.fsmonitor false"));
  assert.doesNotMatch(world.git(`${copy.api}/lib`, "config", "--list"), /fsmonitor/);
  assert.equal(world.git(api, "cat-file", "--filters", `${world.git(copy.api, "rev-parse", "HEAD")}:a.bin`), "big");
  if (lfs) assert.match(world.git(copy.api, "show", "HEAD:a.bin"), /^version https:/);
});

test("status, diff, grep, undo, sessions and memory follow -d", (t) => {
  const { world, copy, sh } = openShop(t);
  sh("echo needle >> README.md");
  assert.match(world.ok([...IN_X, "status"]), /README\.md/);
  assert.match(world.ok([...IN_X, "diff"]), /\+needle/);
  assert.equal(world.ok([...IN_X, "grep", "needle"]), "api:README.md:2:needle\n");
  assert.doesNotMatch(world.ok(["-w", "shop", "status"]), /README\.md/);
  world.run(["-w", "shop", "undo", "--yes"]);
  assert.match(world.read(`${copy.api}/README.md`), /needle/);
  world.ok([...IN_X, "undo", "--yes"]);
  assert.equal(world.read(`${copy.api}/README.md`), "# api\n");

  const mainline = world.ok(["-w", "shop", "session", "new"]).trim();
  const fork = world.ok(["session", "fork", mainline, "-d", "x"]).trim();
  const listed = world.json([...IN_X, "session", "list"]).sessions.map(({ id }) => id);
  assert.ok(listed.includes(fork) && !listed.includes(mainline));

  world.toolOk("remember", { text: "Prices are in cents." }, { flags: IN_X });
  assert.match(world.toolOk("recall", {}, { flags: ["-w", "shop"] }), /cents/);
});

test("a chat is briefed on its direction, and --continue stays in it", (t) => {
  const { world, branch } = openShop(t);
  const agent = addScriptedAgent(world, { load: true });
  const chat = (...flags) => parseEvents(world.ok(["-w", "shop", "chat", "--json", "-p", "hi", ...flags]))[0].session;
  const inDirection = chat("-d", "x");
  assert.match(agent.prompts()[0], new RegExp(`direction x[^]*api: branch ${branch}, from main[^]*BANYAN_PORT`));
  assert.match(agent.prompts()[0], new RegExp(`the ports ${agent.received("start")[0].env.BANYAN_PORT} to`));
  const onMainline = chat();
  assert.equal(chat("-d", "x", "--continue"), inDirection);
  assert.equal(chat("--continue"), onMainline);
});
