// The private git view: what is done in a sandbox lasts, and nothing done there harms the user's own git.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { directionCommands } from "./support/directions.js";
import { confined, confinedOk, needsMounts } from "./support/sandbox.js";
import { checkout, createWorld, eventually } from "./support/world.js";

const COMMIT = "echo new >> new.txt; git add -A; git commit -qm Inside";

/** A clone named app, whose origin the sandbox may write. */
function createClone(t, ...flags) {
  const world = createWorld(t);
  const source = world.repo("source", { "a/f": "a\n", "b/f": "b\n" });
  directionCommands(world).commit(source, { "a/f": "second\n" });
  world.git(source, "branch", "theirs");
  world.git(".", "clone", "-q", "--bare", source, "remotes/origin.git");
  world.git("remotes/origin.git", "config", "uploadpack.allowFilter", "true");
  world.configure(`[sandbox]\nwrite = ["${world.path("remotes")}"]`);
  world.git(".", "config", "--global", "protocol.file.allow", "always");
  world.git(".", "clone", "-q", ...flags, `file://${world.path("remotes/origin.git")}`, "app");
  return world;
}

/** Opens a direction of app, and returns its worktree. */
function openDirection(world) {
  world.ok(["workspace", "create", "shop", "app"]);
  return directionCommands(world).open("x").app;
}

const subject = (world, cwd, ref = "HEAD") => world.git(cwd, "log", "-1", "--format=%s", ref);

/** Starts a shell, and returns a function that runs a script in it and waits for that. */
function startShell(world, cwd = "app") {
  const shell = world.start(["run", "--", "bash", "-e"], { cwd, input: null });
  let count = 0;
  const run = async (script) => {
    const mark = `done ${++count}\n`;
    shell.child.stdin.write(`${script}\nprintf '${mark}'\n`);
    await eventually(() => shell.output.stdout.includes(mark) || shell.child.exitCode !== null);
    assert.equal(shell.child.exitCode, null, shell.output.stderr);
  };
  return Object.assign(run, { shell });
}

test("upstreams, remotes and renamed branches last, and are undone", needsMounts, (t) => {
  const world = createClone(t);
  fs.appendFileSync(world.path("app/.git/config"), "# mine\r\n[User]\r\n\tname=Me ; too\r\n");
  const work = (name) => [
    `git switch -qc ${name}; ${COMMIT}; git push -qu origin ${name}; git remote add ${name} https://example.invalid/a`,
    `${COMMIT}; git push -q; git branch -m ${name}-renamed; git switch -q theirs`,
    `git pull -q; git rev-parse --abbrev-ref ${name}-renamed@{u}; git remote get-url ${name}`,
  ];
  const copy = openDirection(world);
  const inDirection = work("one").map((script) => confinedOk(world, script, { cwd: copy }));
  assert.equal(inDirection[2], "origin/one\nhttps://example.invalid/a");
  assert.equal(world.git("app", "remote"), "origin");
  confinedOk(world, "git switch -q banyan/x; git push -qu origin HEAD", { cwd: copy });
  assert.equal(world.git("app", "config", "branch.banyan/x.remote"), "origin");

  for (const script of work("two")) confinedOk(world, script);
  assert.equal(world.git("app", "rev-parse", "--abbrev-ref", "two-renamed@{u}", "@{u}"), "origin/two\norigin/theirs");
  assert.match(world.git("app", "reflog", "two-renamed"), /renamed[^]*commit: Inside[^]*Created from/);
  const config = world.read("app/.git/config");
  assert.ok(config.includes("# mine\r\n[User]\r\n\tname=Me ; too\r\n"));
  assert.equal(world.read("app/.git/banyan-remotes"), "https://example.invalid/a\0");

  confinedOk(world, "git remote remove two");
  assert.equal(world.git("app", "remote"), "origin");
  world.ok(["undo", "--yes"], { cwd: "app" });
  assert.equal(world.read("app/.git/config"), config);
  assert.equal(confinedOk(world, "git remote"), "origin\ntwo");
});

test("submodules, worktrees and sparse checkouts last", needsMounts, (t) => {
  const world = createClone(t);
  const lib = world.repo("lib");
  const flags = ["--add-dir", lib];
  confinedOk(world, `git submodule -q add ${lib} libs/lib; git commit -qm lib; cd libs/lib; ${COMMIT}`, { flags });
  assert.equal(world.git("app/libs/lib", "log", "--format=%s"), "Inside\nInitial commit");
  assert.ok(!world.exists("app/.git/modules/libs/lib/objects/info/alternates"));
  confinedOk(world, "git submodule -q deinit -f libs/lib");
  assert.match(world.git("app", "submodule", "status"), /^-/);
  confinedOk(world, `git submodule -q update --init; git clone -q ${lib} copy`, { flags });
  assert.equal(subject(world, "app/libs/lib"), "Initial commit");
  confinedOk(world, "git -C copy log", { flags });
  fs.renameSync(lib, `${lib}-gone`);
  world.git("app/copy", "fsck");
  fs.rmSync(world.path("app/copy"), { recursive: true });

  confinedOk(world, `git worktree add -q trees/side; git worktree add -q /tmp/brief; cd trees/side; ${COMMIT}`);
  assert.equal(subject(world, "app/trees/side"), "Inside");
  assert.equal(world.git("app/trees/side", "status", "--porcelain"), "");
  confinedOk(world, "git worktree remove trees/side; git worktree prune");
  assert.equal(world.git("app", "worktree", "list").split("\n").length, 1);

  for (const cwd of [openDirection(world), "app"]) {
    confinedOk(world, "git sparse-checkout set --sparse-index a", { cwd });
    assert.equal(world.git(cwd, "sparse-checkout", "list"), "a");
    assert.equal(world.git(cwd, "status", "--porcelain"), "");
    assert.ok(!fs.existsSync(path.join(world.path(cwd), "b")));
  }
});

const CLONES = {
  "a clone that borrows its objects": [["--reference", "source"], "true"],
  "a sparse, blobless clone": [["--filter=blob:none", "--sparse"], "true"],
  "a shallow clone": [["--depth=1"], "git fetch -q --deepen=1"],
};
for (const [name, [flags, fetching]] of Object.entries(CLONES)) {
  test(`git works in ${name}`, needsMounts, (t) => {
    const world = createClone(t, ...flags);
    for (const cwd of [openDirection(world), "app"]) {
      confinedOk(world, `${fetching}; git show HEAD~:a/f; ${COMMIT}; git gc -q; git fsck`, { cwd });
      assert.equal(subject(world, cwd), "Inside");
    }
    fs.rmSync(world.path("remotes/origin.git"), { recursive: true });
    assert.equal(world.git("app", "show", "HEAD~2:a/f"), "a");
    world.git("app", "fsck", "--full");
  });
}

/** Links a refusing hook and a list of ignored files to the user's dotfiles. */
function linkDotfiles(world) {
  world.write("home/dotfiles/pre-push", "#!/bin/sh\necho Never >&2; false\n", { mode: 0o755 });
  world.write("home/dotfiles/exclude", "private.txt\n");
  fs.rmSync(world.path("app/.git/info/exclude"), { force: true });
  world.symlink(`${world.home}/dotfiles/pre-push`, "app/.git/hooks/pre-push");
  world.symlink(`${world.home}/dotfiles/exclude`, "app/.git/info/exclude");
  world.mkdir("app", { "private.txt": "private\n", "new.txt": "new\n" });
}

test("hooks and excludes that are links to elsewhere hold", (t) => {
  const world = createClone(t);
  linkDotfiles(world);
  assert.match(confined(world, "git push origin HEAD:other").stderr, /Never/);
  world.ok(["commit", "-m", "New"], { cwd: "app" });
  assert.equal(world.git("app", "show", "--name-only", "--format="), "new.txt");
});

test("such links need a grant if a session may have made them", needsMounts, (t) => {
  const world = createClone(t);
  confinedOk(world, "true");
  linkDotfiles(world);
  const { stdout, stderr } = confined(world, "cat .git/info/exclude");
  assert.equal(stdout, "");
  assert.match(stderr, /git cannot read \S+pre-push, a link.*banyan grant read \S+dotfiles\/pre-push/);
  const refusal = world.run(["commit", "-m", "New"], { cwd: "app" }).stderr;
  world.ok([.../`banyan (.*)` lets git read it/.exec(refusal)[1].split(" "), "--yes"]);
  world.ok(["commit", "-m", "New"], { cwd: "app" });
  assert.equal(world.git("app", "show", "--name-only", "--format="), "new.txt");
});

test("objects that are a link can be read, are written with a grant, and allow no direction", needsMounts, (t) => {
  const world = createClone(t);
  fs.renameSync(world.path("app/.git/objects"), world.path("objects"));
  world.symlink(world.path("objects"), "app/.git/objects");
  const { stdout, stderr } = confined(world, "git show HEAD:b/f");
  assert.equal(stdout, "b\n");
  world.ok([.../git cannot write .*`banyan (.*)`/.exec(stderr)[1].split(" "), "--yes"]);
  confinedOk(world, COMMIT);
  assert.equal(subject(world, "app"), "Inside");
  assert.throws(() => openDirection(world), /has a link for its config, objects/);
});

test("alternates that a session writes bring no repository in", (t) => {
  const world = createWorld(t);
  const other = world.repo("other");
  world.mkdir("app");
  confinedOk(world, `git init -q; echo ${other}/.git/objects > .git/objects/info/alternates`);
  const { status, stderr } = confined(world, `git cat-file -p ${world.git(other, "rev-parse", "HEAD")}`);
  assert.notEqual(status, 0);
  assert.match(stderr, /banyan grant read \S*other/);
});

test("a .bare folder works with its worktrees", needsMounts, (t) => {
  const world = createWorld(t);
  world.git(".", "clone", "-q", "--bare", world.repo("source", { "a/f": "a\n", "b/f": "b\n" }), "app/.bare");
  world.write("app/.git", "gitdir: ./.bare\n");
  world.git("app", "worktree", "add", "-q", "main");
  confinedOk(world, `git worktree add -q side; cd side; ${COMMIT}; git sparse-checkout set a`);
  confinedOk(world, `git merge -q side; ${COMMIT}; git config core.pager less`, { cwd: "app/main" });
  assert.equal(world.git("app/main", "log", "--format=%s"), "Inside\nInside\nInitial commit");
  assert.equal(world.git("app/side", "status", "--porcelain"), "");
  assert.equal(world.git("app", "rev-parse", "--is-bare-repository"), "true");
  assert.doesNotMatch(world.read("app/.bare/config"), /pager/);
});

test("LFS and git-crypt find what they keep in the git directory, and add to it", needsMounts, (t) => {
  const world = createClone(t);
  world.git("app", "lfs", "install");
  world.git("app", "crypt", "init");
  const attributes = "*.bin filter=lfs -text\n*.key filter=git-crypt diff=git-crypt\n";
  const { commit } = directionCommands(world);
  commit("app", { ".gitattributes": attributes, "a.bin": "first\n", "a.key": "secret\n" });
  commit("app", { "a.bin": "second\n" });
  const script = "git checkout -q HEAD~ -- a.bin; cat a.bin; rm a.key; git checkout -q a.key; cat a.key";
  assert.equal(confinedOk(world, `git push -q >&2; ${script}`), "first\nsecret");
  confinedOk(world, `echo third > a.bin; echo more > a.key; ${COMMIT}`);
  assert.equal(world.git("app", "cat-file", "--filters", "HEAD:a.bin"), "third");
  assert.match(world.git("app", "cat-file", "blob", "HEAD:a.key"), /^\0GITCRYPT/);
  assert.equal(world.git("app", "status", "--porcelain"), "");
});

test("no session damages the objects, or changes what the user's git runs", needsMounts, (t) => {
  const world = createClone(t);
  world.git("app", "submodule", "-q", "add", world.repo("lib"), "lib");
  world.git("app", "config", "include.path", "../shared.gitconfig");
  directionCommands(world).commit("app", { "shared.gitconfig": "", ".gitignore": "nested\n" });
  world.repo("app/nested");
  world.write("app/.git/hooks/post-commit", "#!/bin/sh\n", { mode: 0o755 });
  const copy = openDirection(world);
  const kept = ["config", "hooks/post-commit", "modules/lib/config", "../nested/.git/config", "../shared.gitconfig"];
  const state = () => [fs.readdirSync(world.path("app/.git/hooks")), kept.map((name) => world.read(`app/.git/${name}`))];
  const before = state();
  for (const cwd of [copy, "app"]) {
    const { stderr } = confined(
      world,
      `common=$(git rev-parse --git-common-dir)
      git config core.pager 'touch ran'; git config remote.origin.uploadpack 'touch ran'; git -C lib config alias.st '!true'
      git config remote.a.url 'ext::touch ran'; git config submodule.lib.update '!touch ran'; git config remote.b.url ./made
      git -C nested config core.editor true || true; echo '[alias]' >> shared.gitconfig || true
      echo 'echo hooked' | tee -a $common/hooks/post-commit > $common/hooks/pre-push
      git checkout -q .; ${COMMIT}; GIT_SEQUENCE_EDITOR='sed -i 1ibreak' git rebase -qi -x 'touch ran' HEAD~`,
      { cwd },
    );
    assert.match(stderr, /hooked/);
    if (cwd === "app") assert.match(stderr, /changed only in the sandbox.*core\.pager/);
    assert.equal(confinedOk(world, "git config core.pager", { cwd }), "touch ran");
    world.git(cwd, "rebase", "--continue");
    assert.ok(!fs.existsSync(path.join(world.path(cwd), "ran")));
    assert.doesNotMatch(confinedOk(world, "git status", { cwd }), /rebas/);

    const planted = confinedOk(world, "echo planted | git hash-object --stdin", { cwd });
    const loose = (id) => `$objects/${id.slice(0, 2)}/${id.slice(2)}`;
    const real = confinedOk(world, "echo real | git hash-object --stdin", { cwd });
    confined(
      world,
      `objects=$(git rev-parse --git-path objects); echo real | git hash-object -w --stdin
      mkdir -p $(dirname ${loose(planted)}); cp ${loose(real)} ${loose(planted)}; mkfifo $objects/../MERGE_MSG`,
      { cwd },
    );
    assert.notEqual(world.exec("git", ["cat-file", "-e", planted], { cwd }).status, 0);
    confined(world, 'cd "$(git rev-parse --git-common-dir)"; rm -rf $(cat objects/info/alternates) objects', { cwd });
    confinedOk(world, 'echo /tmp > "$(git rev-parse --absolute-git-dir)/commondir"', { cwd });
    assert.equal(confinedOk(world, "git log -1 --format=%s", { cwd }), "Inside");
    world.git("app", "fsck", "--full");
  }
  assert.ok(!world.exists("app/.git/commondir"));
  assert.deepEqual(state(), before);
});

test("husky and lefthook install inside, and change nothing outside", needsMounts, (t) => {
  const world = createWorld(t);
  const tools = fs.realpathSync(path.join(checkout, "node_modules"));
  world.configure(`[sandbox]\nread = ["${tools}"]`);
  const husky = `node ${tools}/husky/bin.js`;
  world.repo("app", { ".husky/pre-commit": "echo husky ran\n" });
  assert.equal(world.exec("sh", ["-c", husky], { cwd: "app" }).status, 0);
  const original = world.read("app/.husky/_/pre-commit");
  const script = `${husky}; echo 'echo edited' >> .husky/pre-commit; ${COMMIT}; echo 'touch ran' > .husky/_/pre-commit`;
  assert.match(confinedOk(world, `{ ${script}; } 2>&1`), /husky ran\nedited/);
  assert.equal(world.read("app/.husky/_/pre-commit"), original);
  assert.match(world.read("app/.husky/pre-commit"), /edited/);

  const cwd = world.repo("web", { "lefthook.yml": "pre-commit:\n  commands:\n    a:\n      run: echo lefthook ran\n" });
  const hooks = fs.readdirSync(`${cwd}/.git/hooks`);
  confinedOk(world, `node ${tools}/lefthook/bin/index.js install`, { cwd });
  assert.match(confinedOk(world, `{ ${COMMIT}; } 2>&1`, { cwd }), /lefthook ran/);
  assert.deepEqual(fs.readdirSync(`${cwd}/.git/hooks`), hooks);
});

test("logins in a repository's config are withheld, and stay outside", needsMounts, (t) => {
  const world = createWorld(t);
  const other = world.repo("other");
  for (const repository of [world.repo("app"), other]) {
    world.git(repository, "remote", "add", "origin", "https://me:hunter2@example.invalid/a.git");
    world.git(repository, "config", "http.extraHeader", "Authorization: Bearer hunter2");
  }
  world.ok(["workspace", "create", "shop", "app"]);
  world.ok(["-w", "shop", "context", "add", other, "--role", "dependency"]);
  const script = `git remote rename origin up; git remote get-url up; grep -rs hunter2 .git ${other} $BANYAN_HOME || true`;
  assert.equal(confinedOk(world, script, { flags: ["-w", "shop"] }), "https://example.invalid/a.git");
  assert.equal(world.git("app", "remote", "get-url", "up"), "https://me:hunter2@example.invalid/a.git");
  assert.match(world.git("app", "config", "http.extraHeader"), /hunter2/);
});

test("the user and a running sandbox see each other's work, also in a new submodule", needsMounts, async (t) => {
  const world = createClone(t);
  const inside = startShell(world);
  await inside(COMMIT);
  await eventually(() => subject(world, "app") === "Inside");
  await eventually(() => world.git("app", "--no-optional-locks", "status", "--porcelain") === "");
  world.git("app", "submodule", "-q", "add", world.repo("lib"), "lib");
  world.git("app", "commit", "-qm", "Outside");
  await inside("until git log -1 | grep -q Outside && git -C lib log -1; do sleep 0.05; done");
});

test("nothing is lost when both sides have worked while the daemon was dead", needsMounts, async (t) => {
  const world = createClone(t);
  const inside = startShell(world);
  await inside("true");
  process.kill(world.json(["daemon", "status"]).pid, "SIGKILL");
  await inside(`${COMMIT}; echo s >> a/f; git stash -q; echo in > in; git add in; touch .git/index.lock`);
  inside.shell.child.kill("SIGKILL");
  await inside.shell.done;
  directionCommands(world).commit("app", { out: "out\n" }, "Outside");
  world.write("app/b/f", "stashed\n");
  world.git("app", "stash", "-q");

  const { stderr } = world.run(["status"], { cwd: "app" });
  const [, rescue] = /commits made inside are on the branch (\S+)\. /.exec(stderr) ?? assert.fail(stderr);
  assert.deepEqual([subject(world, "app"), subject(world, "app", rescue)], ["Outside", "Inside"]);
  assert.equal(world.git("app", "status", "--porcelain"), "A  in\nA  new.txt");
  assert.equal(world.git("app", "stash", "list").split("\n").length, 2);
  confinedOk(world, `git commit -qm both; git rev-parse ${rescue} stash@{1}`);
});
