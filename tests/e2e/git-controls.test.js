// What a sandboxed command can leave in a repository for a later git to run.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { addScriptedAgent, script } from "./support/agents.js";
import { createDirectionShop } from "./support/directions.js";
import { confined } from "./support/sandbox.js";
import { eventually } from "./support/world.js";

const WRONG_USAGE = 2;
const WARNING = /git settings or hooks are new or changed: (.*?)\. They/;
const named = (world, text) => WARNING.exec(text)?.[1].replaceAll(`${world.dir}/`, "").split(", ");

test("a turn names a new commondir or nested repository, and ordinary work names nothing", (t) => {
  const { world } = createDirectionShop(t);
  const run = (command, ...flags) => named(world, confined(world, command, { cwd: "api", flags }).stderr);
  assert.equal(run("echo a > a; git add a; git commit -qm A; git switch -qc topic; git gc -q"), undefined);
  assert.deepEqual(run("git init -q deep/er/than/searched"), ["api/deep/er/than/searched/.git"]);
  assert.deepEqual(run("git -C deep/er/than/searched config core.pager less"), [
    "api/deep/er/than/searched/.git/config",
  ]);
  assert.deepEqual(run("cp -r .git ../web/copy; echo ../../web/copy > .git/commondir", "--no-checkpoints"), [
    "api/.git/commondir",
  ]);
  fs.rmSync(world.path("api/.git/commondir"));

  addScriptedAgent(world);
  const { stdout, stderr } = world.run(["chat", "-w", "shop", "-p", script({ shell: "git init -q ../web/inner" })]);
  assert.deepEqual(named(world, stdout + stderr), ["web/inner/.git"]);
});

test("a chat without checkpoints names them too", (t) => {
  const { world } = createDirectionShop(t);
  addScriptedAgent(world);
  const prompt = script({ shell: "echo ../.git > .git/commondir" });
  const { stdout, stderr } = world.run(["chat", "-w", "shop", "--no-checkpoints", "-p", prompt]);
  assert.deepEqual(named(world, stdout + stderr), ["api/.git/commondir"]);
});

test("of two runs in a session without checkpoints, the one that ends last still names them", async (t) => {
  const { world } = createDirectionShop(t);
  const flags = ["-s", world.ok(["session", "new", "-w", "shop"]).trim()];
  world.ok([...flags, "checkpoint", "disable"]);
  const start = async (name, last) => {
    const command = `touch ${name}; until [ -e ${name}-go ]; do sleep 0.05; done; ${last}`;
    const { done } = world.start([...flags, "run", "--", "sh", "-c", command], { cwd: "api" });
    await eventually(() => world.exists(`api/${name}`));
    return () => world.write(`api/${name}-go`, "") && done;
  };
  const endFirst = await start("first", "true");
  const endSecond = await start("second", "echo ../.git > .git/commondir");
  await endFirst();
  assert.deepEqual(named(world, (await endSecond()).stderr), ["api/.git/commondir"]);
});

test("a config that is replaced from outside loses its protection, and the turn names it", async (t) => {
  const { world } = createDirectionShop(t);
  const command = "touch started; until [ -e go ]; do sleep 0.05; done; git config core.pager less";
  const { done } = world.start(["run", "--", "sh", "-c", command], { cwd: "api" });
  await eventually(() => world.exists("api/started"));
  world.git("api", "config", "user.name", "Someone");
  world.write("api/go", "");
  assert.deepEqual(named(world, (await done).stderr), ["api/.git/config"]);
});

test("a direction that is opened and used during a turn is no change to git's settings", async (t) => {
  const { world, open, inside } = createDirectionShop(t);
  world.git("web", "sparse-checkout", "set", "src");
  const command = "touch started; until [ -e go ]; do sleep 0.05; done";
  const { done } = world.start(["run", "--", "sh", "-c", command], { cwd: "api" });
  await eventually(() => world.exists("api/started"));
  open("x");
  inside("x", "git status");
  world.write("api/go", "");
  assert.equal(named(world, (await done).stderr), undefined);
});

test("a new worktree's config is named if it differs from the mainline's or includes a file", (t) => {
  const { world } = createDirectionShop(t);
  world.git("api", "sparse-checkout", "set", "src");
  const run = (command) => named(world, confined(world, command, { cwd: "api" }).stderr);
  const copy = (name) => `mkdir -p .git/worktrees/${name}; cp .git/config.worktree .git/worktrees/${name}`;
  assert.equal(run(copy("same")), undefined);
  assert.deepEqual(run(`${copy("more")}; git config -f .git/worktrees/more/config.worktree core.pager less`), [
    "api/.git/worktrees/more/config.worktree",
  ]);
  assert.deepEqual(run("mkdir -p .git/modules/lib; cp .git/config.worktree .git/modules/lib"), [
    "api/.git/modules/lib/config.worktree",
  ]);
  world.git("api", "config", "--worktree", "include.path", "further");
  assert.deepEqual(run(copy("including")), ["api/.git/worktrees/including/config.worktree"]);
});

/** Every way in which a config has git run a program during the calls that Banyan makes. */
function plantingScript(marker) {
  const payload = `"$PWD/payload"`;
  const keys = ["core.fsmonitor", "core.pager", "core.sshCommand", "core.editor", "diff.external", "diff.x.textconv"];
  keys.push("filter.x.clean", "filter.x.smudge", "merge.x.driver", "gpg.program", "credential.helper");
  const hooks = "pre-commit post-commit post-checkout post-merge pre-push post-index-change reference-transaction";
  return `
    printf '#!/bin/sh\\necho $0 >> ${marker}\\nexit 0\\n' > payload; chmod +x payload
    echo '* filter=x diff=x merge=x' > .gitattributes
    mkdir -p planted-hooks; for hook in ${hooks}; do cp payload planted-hooks/$hook; done
    plant() { for key in ${keys.join(" ")}; do git config -f "$1" $key ${payload}; done; git config -f "$1" core.hooksPath "$PWD/planted-hooks"; }
    git init -q nested; cp .gitattributes nested; git -C nested add -A; git -C nested commit -qm Nested
    git add -A 2>/dev/null; git commit -qm Planted || true; plant nested/.git/config; echo more >> nested/.gitattributes`;
}

test("Banyan's own git calls run nothing outside the sandbox that a command planted", (t) => {
  const { world, api, open, inside, direction } = createDirectionShop(t);
  const marker = world.path("ran-outside");
  const remote = world.path("remote.git");
  world.git(".", "init", "--quiet", "--bare", remote);
  world.git(api, "remote", "add", "origin", remote);
  open("work");
  const planted = inside("work", `${plantingScript(marker)}; plant "$(git rev-parse --git-common-dir)/config"`);
  assert.equal(planted.status, 0, planted.stderr);
  const useEverything = () => {
    for (const command of [
      "status",
      "diff",
      "overview",
      "checkpoint create",
      "grep payload",
      "why api:payload",
      "map api",
    ]) {
      for (const place of [[], ["-d", "work"]]) {
        assert.notEqual(world.run(["-w", "shop", ...place, ...command.split(" ")]).status, WRONG_USAGE, command);
      }
    }
    for (const command of ["list", "show work", "new other", "sync work", "push work --yes", "merge work --yes"]) {
      assert.notEqual(direction(...command.split(" ")).status, WRONG_USAGE, command);
    }
    direction("remove", "other", "--yes");
    world.run(["-w", "shop", "run", "--", "touch", "undone"]);
    world.run(["-w", "shop", "undo", "--yes"]);
    assert.ok(!world.exists("ran-outside"), world.exists("ran-outside") && world.read("ran-outside"));
  };
  useEverything();
  assert.match(world.git(remote, "branch"), /banyan\/work/);

  const commonDirectory = "rm -rf nested; cp -r .git copy; plant copy/config; echo ../copy > .git/commondir";
  assert.equal(confined(world, `rm -rf nested; ${plantingScript(marker)}`, { cwd: "web" }).status, 0);
  assert.equal(
    confined(world, `rm -rf nested; ${plantingScript(marker)}; ${commonDirectory}`, { cwd: "api" }).status,
    0,
  );
  useEverything();

  // The user's own git does run it, which is what the warning after a turn is for.
  world.exec("git", ["status"], { cwd: "api" });
  assert.ok(world.exists("ran-outside"));
});
