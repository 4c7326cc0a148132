// The user's hooks, for the commits that Banyan makes and for `direction push`.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { addScriptedAgent } from "../support/agents.js";
import { killDaemon } from "../support/daemon.js";
import { createDirectionShop } from "../support/directions.js";
import { configureGit } from "../support/keys.js";
import { assertRefused, gitState, seenByMerge } from "../support/merges.js";
import { checkout, eventually } from "../support/world.js";

const FILES = { "a.txt": "a\n", "b.txt": "b\n" };
const MODULES = fs.realpathSync(path.join(checkout, "node_modules"));
const FORBID = "! git diff --cached | grep '^+.*FORBIDDEN'";

const addHook = (world, repository, event, body) =>
  world.write(`${repository}/.git/hooks/${event}`, `#!/bin/sh\n${body}\n`, { mode: 0o755 });

function run(world, cwd, program, ...args) {
  const { status, stdout, stderr } = world.exec(program, args, { cwd });
  assert.equal(status, 0, stdout + stderr);
}

test("husky, lefthook and pre-commit run, can format the work, and can stop a merge in all repositories", (t) => {
  const { world, api, web, lib, open, direction, directionJson } = createDirectionShop(t, {
    api: { ...FILES, ".husky/commit-msg": 'echo "by husky" > "$1"' },
    web: {
      ...FILES,
      "lefthook.yml": "pre-commit:\n  jobs:\n    - run: sed -i s/ugly/neat/ {staged_files}\n      stage_fixed: true\n",
    },
    lib: {
      ...FILES,
      ".pre-commit-config.yaml":
        "repos: [{repo: local, hooks: [{id: secret, name: secret, language: pygrep, entry: 'SECRE[T]'}]}]\n",
    },
  });
  world.prependPath(world.mkdir("home/bin"));
  fs.copyFileSync(`${MODULES}/lefthook-linux-${process.arch}/bin/lefthook`, world.path("home/bin/lefthook"));
  fs.chmodSync(world.path("home/bin/lefthook"), 0o755);
  run(world, api, process.execPath, `${MODULES}/husky/bin.js`);
  run(world, web, "lefthook", "install");
  run(world, lib, "pre-commit", "install");
  const copy = open("fix");
  const all = [api, web, lib, copy.api, copy.web, copy.lib];
  world.write(`${copy.api}/a.txt`, "work\n");
  world.write(`${copy.web}/a.txt`, "ugly\n");
  world.write(`${copy.lib}/new.txt`, "SECRET\n");
  assertRefused(world, all, () => direction("merge", "fix"), /new.txt:1:SECRET.*pre-commit hook of lib failed.*--no-verify/s);

  world.write(`${copy.lib}/new.txt`, "public\n");
  directionJson("merge", "fix");
  assert.equal(world.read("web/a.txt") + world.read(`${copy.web}/a.txt`), "neat\nneat\n");
  assert.equal(world.git(copy.web, "status", "-s"), "");
  assert.equal(world.git(lib, "log", "-1", "--format=%B"), "Add new.txt\n");
  assert.equal(world.git(api, "log", "-1", "--format=%s"), "by husky");
});

test("hooks that a session has switched off still stop a merge, and its name does not sign the commit", (t) => {
  const { world, api, web, open, direction, directionJson } = createDirectionShop(t, { api: FILES, web: FILES });
  addHook(world, api, "pre-commit", FORBID);
  world.mkdir("web/.hooks", { ".gitignore": "*\n" });
  world.write("web/.hooks/pre-commit", `#!/bin/sh\n${FORBID}\n`, { mode: 0o755 });
  world.git(web, "config", "core.hooksPath", ".hooks");
  const copy = open("fix");
  const disable = `echo true > "$(git rev-parse --git-common-dir)/hooks/pre-commit"; git config user.name Agent
    git config core.hooksPath /dev/null; git -C ${copy.web} config core.hooksPath /dev/null`;
  for (const name of ["api", "web"]) {
    world.ok(["-d", "fix", "run", "--", "sh", "-ec", disable], { cwd: copy.api });
    world.write(`${copy[name]}/a.txt`, "FORBIDDEN\n");
    assert.match(direction("merge", "fix").stderr, new RegExp(`pre-commit hook of ${name} failed`));
    world.write(`${copy[name]}/a.txt`, "allowed\n");
  }
  world.ok(["-d", "fix", "run", "--", "sh", "-ec", disable], { cwd: copy.api });
  directionJson("merge", "fix");
  assert.equal(world.git(api, "log", "-1", "--format=%an %cn"), "Test User Test User");
});

test("each commit meets the hooks that git would run, and they see what git would show them", (t) => {
  const { world, api, open, commit, direction } = createDirectionShop(t, { api: FILES });
  const copy = open("fix", "--no-start", "--goal", "pls fix the thing");
  const log = world.write("hooks/log", "");
  world.configure(`[sandbox]\nwrite = ["${path.dirname(log)}"]`);
  const notes = {
    "pre-commit": "$(git diff --cached --name-only)",
    "pre-merge-commit": "$(git diff --cached --name-only)",
    "prepare-commit-msg": "$2",
    "commit-msg": '$(head -1 "$1"; printf "\\nChecked: yes\\n" >> "$1")',
    "post-commit": "",
    "post-merge": "$1 $(git diff --name-only ORIG_HEAD HEAD) $(pwd | grep -c directions)",
  };
  const heard = (...command) => {
    for (const [event, note] of Object.entries(notes)) addHook(world, api, event, `echo ${event} ${note} >> ${log}`);
    const { status, stderr } = direction(...command);
    assert.equal(status, 0, stderr);
    fs.rmSync(`${api}/.git/hooks`, { recursive: true });
    const lines = world.read(log).trim().split("\n");
    world.write(log, "");
    return lines;
  };

  commit(api, { "b.txt": "theirs\n" });
  world.write(`${copy.api}/a.txt`, "mine\n");
  assert.deepEqual(heard("merge", "fix"), [
    ...["pre-commit a.txt", "prepare-commit-msg message", "commit-msg Update a.txt"],
    ...["pre-merge-commit a.txt", "prepare-commit-msg merge", "commit-msg Merge branch 'banyan/fix'"],
    ...["post-merge 0 a.txt 0", "post-commit"],
  ]);
  assert.equal(world.git(api, "log", "-1", "--format=%B"), "Merge branch 'banyan/fix'\n\nChecked: yes\n");

  commit(copy.api, { "c.txt": "" }, "feat: one");
  commit(api, { "d.txt": "" });
  assert.deepEqual(heard("sync", "fix"), [
    ...["pre-merge-commit d.txt", "prepare-commit-msg merge", "commit-msg Merge branch 'main' into banyan/fix"],
    "post-merge 0 d.txt 1",
  ]);

  commit(copy.api, { "e.txt": "" }, "feat: two");
  assert.deepEqual(heard("merge", "fix", "--squash"), [
    ...["pre-commit c.txt e.txt", "prepare-commit-msg message", "commit-msg feat: one"],
    ...["post-merge 1 c.txt e.txt 0", "post-commit"],
  ]);
  assert.match(world.git(api, "log", "-1", "--format=%b"), /^\* feat: one\n\* feat: two\n/);
});

test("a convention names -m, a squash is formatted, and --no-verify goes past a refusal", (t) => {
  const { world, api, open, commit, direction, directionJson } = createDirectionShop(t, { api: FILES });
  const copy = open("fix");
  commit(copy.api, { "a.txt": "ugly\n" });
  addHook(world, api, "commit-msg", 'grep -q ^feat: "$1"');
  addHook(world, api, "pre-commit", `sed -i s/ugly/neat/ a.txt; git add a.txt; echo stray >> b.txt; ${FORBID}`);
  addHook(world, api, "post-merge", "false");
  const squash = (...flags) => direction("merge", "fix", "--squash", ...flags);
  assertRefused(world, [api, copy.api], squash, /commit-msg hook of api failed.*was "Change". Give another with -m/s);
  assert.match(squash("-m", "feat: a").stderr, /written during the merge: api:b.txt\..*warning: the post-merge hook/s);
  for (const side of [api, copy.api]) {
    assert.equal(world.read(`${side}/a.txt`) + world.read(`${side}/b.txt`), "neat\nb\n");
  }

  world.write(`${copy.api}/c.txt`, "FORBIDDEN\n");
  assert.equal(directionJson("merge", "fix", "--no-verify").outcome, "merged");
});

test("a mediator's work is formatted too, and a hook that stages everything commits no note", (t) => {
  const files = { ...FILES, "AGENTS.md": "Rules\n" };
  const { world, api, open, commit, directionJson } = createDirectionShop(t, { api: files });
  world.ok(["context", "add", world.repo("lib"), "--role", "dependency", "-w", "shop"]);
  const copy = open("fix");
  const noted = world.read("api/AGENTS.md");
  world.mkdir(copy.api, { "a.txt": "mine\n", "AGENTS.md": noted.replace("Rules", "ugly rules") });
  commit(api, { "a.txt": "theirs\n" });
  addHook(world, api, "pre-commit", "sed -i s/ugly/neat/ a.txt AGENTS.md; git add --all");
  addScriptedAgent(world, { otherwise: [{ shell: "echo ugly > a.txt" }] });
  directionJson("merge", "fix");
  assert.equal(world.git(api, "show", "HEAD:a.txt", "HEAD^2:AGENTS.md"), "neat\nneat rules");
  assert.equal(world.git(api, "ls-files"), "AGENTS.md\na.txt\nb.txt");
  for (const side of [api, copy.api]) {
    assert.equal(world.read(`${side}/AGENTS.md`), noted.replace("Rules", "neat rules"));
  }
});

test("hooks that the sandbox lacks are not passed over", (t) => {
  const { world, api, open, direction } = createDirectionShop(t, { api: FILES });
  const copy = open("fix");
  world.write("home/hooks/pre-commit", "#!/bin/sh\necho Never.; false\n", { mode: 0o755 });
  world.git(api, "config", "core.hooksPath", "~/hooks");
  world.write(`${copy.api}/a.txt`, "work\n");
  const commit = () => world.tool("git_commit", { message: "Work", paths: ["a.txt"] }, { cwd: copy.api });
  for (const { stdout, stderr } of [direction("merge", "fix"), commit()]) {
    assert.match(stdout + stderr, /outside the sandbox.*`banyan .*grant read .*\/hooks[` ]/s);
  }
  world.git(api, "config", "--unset", "core.hooksPath");
  world.symlink(`${world.home}/hooks/pre-commit`, "api/.git/hooks/pre-commit");
  const [, grant] = /`banyan (.*)` lets it run/.exec(direction("merge", "fix").stderr);
  world.ok([...grant.split(" "), "--yes"]);
  const { stdout, stderr } = commit();
  assert.match(stdout + stderr, /Never\./);
});

test("a crash in a hook leaves the direction as it was", async (t) => {
  const { world, api, open, direction } = createDirectionShop(t, { api: FILES });
  const copy = open("fix");
  world.write(`${copy.api}/a.txt`, "work\n");
  const before = gitState(world, api, copy.api);
  addHook(world, api, "pre-commit", "git stash -q; touch stashed; sleep 60");
  const merge = world.start(["-w", "shop", "direction", "merge", "fix"]);
  await eventually(() => world.exists(`${copy.api}/stashed`));
  await seenByMerge(world, `${copy.api}/stashed`);
  await killDaemon(world);
  await merge.done;
  assert.match(direction("list").stderr, /Took back the interrupted merge/);
  assert.deepEqual(gitState(world, api, copy.api), before);
});

test("hooks that are settings run for commits, and for nothing else", (t) => {
  const { world, api, open, direction, directionJson } = createDirectionShop(t, { api: FILES });
  if (!world.git(".", "help", "--config").includes("hook.<event>.enabled")) return t.skip("this git has none");
  const log = world.write("hooks/log", "");
  world.configure(`[sandbox]\nwrite = ["${path.dirname(log)}"]`);
  configureGit(world, { "hook.forbid.event": "pre-commit", "hook.forbid.command": FORBID });
  configureGit(world, { "hook.spy.command": `echo >> ${log}` });
  for (const event of ["reference-transaction", "post-checkout"]) {
    world.git(".", "config", "--global", "--add", "hook.spy.event", event);
  }
  const copy = open("fix");
  world.write(`${copy.api}/a.txt`, "FORBIDDEN\n");
  assertRefused(world, [api, copy.api], () => direction("merge", "fix"), /pre-commit hook of api failed/);
  directionJson("merge", "fix", "--no-verify");
  directionJson("remove", "fix");
  assert.equal(world.read(log), "");
});

test("every pre-push hook is asked before any repository is pushed, LFS's among them", (t) => {
  const { world, api, web, open, commit, direction } = createDirectionShop(t);
  for (const name of ["api", "web"]) {
    world.git(".", "clone", "--quiet", "--bare", name, `${name}.git`);
    world.git(name, "remote", "add", "origin", world.path(`${name}.git`));
  }
  world.git(api, "lfs", "install");
  const copy = open("fix");
  commit(copy.api, { ".gitattributes": "*.bin filter=lfs -text\n", "a.bin": "big\n" });
  const first = commit(copy.web, { "a.txt": "1\n" });
  addHook(world, web, "pre-push", `touch ${web}/escaped 2> /dev/null; echo "$@" $(cat); test -e allowed`);
  const pushed = () => ["api", "web"].map((name) => world.git(`${name}.git`, "branch", "--list", "banyan/fix") !== "");
  const ref = "refs/heads/banyan/fix";

  const refusal = direction("push", "fix");
  assert.equal(refusal.status, 1);
  assert.match(refusal.stdout, /web: refused.*\n {2}the pre-push hook of web failed/);
  assert.match(refusal.stderr, new RegExp(`origin \\S+/web.git ${ref} ${first} ${ref} 0{40}\n.*--no-verify`, "s"));
  assert.deepEqual(pushed(), [false, false]);
  assert.ok(!world.exists("web/escaped"));
  assert.equal(direction("push", "fix", "--no-verify").status, 0);
  assert.deepEqual(pushed(), [true, true]);

  const second = commit(copy.web, { allowed: "" });
  commit(copy.api, { "b.bin": "bigger\n" });
  const { status, stderr } = direction("push", "fix");
  assert.equal(status, 0, stderr);
  assert.match(stderr, new RegExp(`${second} ${ref} ${first}`));
});
