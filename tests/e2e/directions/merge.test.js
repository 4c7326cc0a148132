import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { createDirectionShop, directionCommands } from "../support/directions.js";
import { assertRefused, gitState, verifyWith } from "../support/merges.js";
import { addSubmodule } from "../support/submodules.js";
import { createWorld, eventually } from "../support/world.js";

const FILES = { "a.txt": "a\n", "b.txt": "b\n" };
const twoProjects = (t) => createDirectionShop(t, { api: FILES, web: FILES });

test("a squash is one commit, and the direction can go on and merge again", (t) => {
  const { world, api, open, commit, directionJson } = twoProjects(t);
  const copy = open("fix");
  commit(copy.api, { "a.txt": "1\n" });
  world.write(`${copy.api}/a.txt`, "2\n");
  directionJson("merge", "fix", "--squash", "-m", "--Fix $(it)");
  assert.equal(directionJson("show", "fix").merged, true);
  commit(copy.api, { "a.txt": "3\n" }, "Once more");
  directionJson("merge", "fix", "--squash", "--no-mediator");
  world.ok(["-w", "shop", "undo", "--yes"]);
  directionJson("merge", "fix", "--squash", "--no-mediator");
  assert.equal(world.git(api, "log", "-1", "--format=%B"), "Once more\n");
  assert.equal(world.git(api, "log", "--format=%s"), "Once more\n--Fix $(it)\nInitial commit");
  assert.equal(world.read("api/a.txt"), "3\n");
});

test("a merge is logged as git would log it, and waits for conflicts that a stash has left elsewhere", (t) => {
  const { world, api, web, open, commit, direction, directionJson } = twoProjects(t);
  const copy = open("fix");
  for (const directory of [copy.api, copy.web]) world.write(`${directory}/a.txt`, "work\n");
  world.write("web/b.txt", "stashed\n");
  world.git(web, "stash");
  commit(web, { "b.txt": "committed\n" });
  assert.equal(world.exec("git", ["stash", "pop"], { cwd: web }).status, 1);
  assertRefused(world, [api, web], () => direction("merge", "fix"), /web has unresolved conflicts: b\.txt/);

  world.git(web, "reset", "--hard");
  world.git(api, "pack-refs", "--all");
  const before = world.git(api, "rev-parse", "HEAD");
  directionJson("merge", "fix");
  for (const ref of ["HEAD", "main"]) {
    assert.equal(world.git(api, "reflog", "-1", "--format=%gs", ref), "banyan: merge fix");
    assert.equal(world.git(api, "rev-parse", `${ref}@{1}`), before);
  }
  assert.equal(world.git(api, "rev-parse", "ORIG_HEAD"), before);
  assert.equal(world.git(copy.api, "reflog", "-1", "--format=%H"), world.git(copy.api, "rev-parse", "HEAD"));
  assert.equal(world.git(api, "fsck", "--strict", "--no-dangling"), "");
});

test("a dry run names the first twenty files", (t) => {
  const { open, commit, direction } = twoProjects(t);
  commit(open("fix").api, Object.fromEntries(Array.from({ length: 22 }, (_, i) => [`f${10 + i}`, "new\n"])));
  assert.match(direction("merge", "fix", "--dry-run").stdout, /files: f10, .*, f29 and 2 more/);
});

test("an oversized .banyan.toml stops a merge unread", (t) => {
  const { world, api, web, open, commit, direction } = twoProjects(t);
  commit(open("fix").api, { ".banyan.toml": `# ${"x".repeat(4_000_000)}\n` });
  assertRefused(world, [api, web], () => direction("merge", "fix"), /api:\.banyan\.toml is over the limit/);
});

test("sync brings the mainline in, and leaves the mainline alone", (t) => {
  const { world, api, web, open, commit, directionJson } = twoProjects(t);
  const copy = open("fix");
  for (const directory of [copy.api, copy.web]) world.write(`${directory}/a.txt`, "mine\n");
  const moved = commit(api, { "b.txt": "theirs\n" });
  world.write("api/a.txt", "an edit in the mainline\n");
  const before = gitState(world, api, web, copy.web);

  const { repositories } = directionJson("sync", "fix");
  assert.deepEqual(
    repositories.map((each) => each.outcome),
    ["synced", "unchanged"],
  );
  assert.deepEqual(gitState(world, api, web, copy.web), before);
  assert.equal(world.read(`${copy.api}/a.txt`) + world.read(`${copy.api}/b.txt`), "mine\ntheirs\n");
  assert.equal(world.git(copy.api, "rev-parse", "HEAD^2"), moved);
  assert.equal(world.git(copy.api, "status", "-s"), "");
  assert.equal(directionJson("sync", "fix").outcome, "unchanged");
});

for (const attributes of ["both sides", "the mainline alone"]) {
  test(`merge=ours, set on ${attributes}, keeps the mainline's version in a merge`, (t) => {
    const { world, api, open, commit, directionJson } = twoProjects(t);
    world.git(api, "config", "merge.ours.driver", "sh drivers/ours.sh");
    const marked = { ".gitattributes": "a.txt merge=ours\n" };
    commit(api, { "drivers/ours.sh": "true\n", ...(attributes === "both sides" && marked) });
    const copy = open("fix");
    commit(api, { "a.txt": "production\n", ...marked });
    commit(copy.api, { "a.txt": "testing\n", "b.txt": "work\n" });
    directionJson("merge", "fix", "--no-mediator");
    assert.equal(world.read("api/a.txt") + world.read("api/b.txt"), "production\nwork\n");

    commit(api, { "a.txt": "production 2\n" });
    commit(copy.api, { "a.txt": "testing 2\n" });
    directionJson("sync", "fix", "--no-mediator");
    assert.equal(world.read(`${copy.api}/a.txt`), "testing 2\n");
  });
}

test("a .env that Banyan carried in is never committed, and is kept on removal", (t) => {
  const { world, api, open, commit, directionJson } = twoProjects(t);
  world.mkdir("api", { ".gitignore": ".env\n", ".env": "SECRET=1\n" });
  const copy = open("fix");
  assert.equal(directionJson("merge", "fix").outcome, "unchanged");
  world.mkdir(copy.api, { ".env": "SECRET=2\n", "a.txt": "work\n" });
  commit(api, { "b.txt": "later\n" });
  directionJson("sync", "fix");
  directionJson("merge", "fix");
  assert.equal(world.git(api, "log", "--all", "--oneline", "--", ".env"), "");
  assert.equal(world.read(`${directionJson("remove", "fix").worktrees[0].kept_in}/.env`), "SECRET=2\n");
});

test("a mainline that is detached, elsewhere, busy or locked is refused first", (t) => {
  const { world, api, web, open, commit, direction, directionJson } = twoProjects(t);
  const copy = open("fix");
  for (const directory of [copy.api, copy.web]) commit(directory, { "a.txt": "merged\n" });
  commit(web, { "b.txt": "later\n" });
  const refused = (pattern) => assertRefused(world, [api, web], () => direction("merge", "fix"), pattern);

  world.git(web, "switch", "--quiet", "--detach");
  refused(/web has a detached HEAD/);
  world.git(web, "switch", "--quiet", "--create", "other");
  refused(/web is on other, and the direction was opened on main/);
  world.git(web, "worktree", "add", "--quiet", "../web-main", "main");
  refused(/main is checked out in \S+\/web-main\. Run `git switch --detach` there and `git switch main` in/);
  world.git("web-main", "switch", "--quiet", "--detach");
  world.git(web, "switch", "--quiet", "main");
  world.exec("git", ["rebase", "--exec", "false", "HEAD~"], { cwd: web });
  refused(/web is in the middle of a rebase/);
  world.git(web, "rebase", "--abort");
  for (const lock of ["web/.git/index.lock", "web/.git/refs/heads/main.lock"]) {
    world.write(lock, "");
    refused(/another git has locked/);
    fs.rmSync(world.path(lock));
  }
  assert.equal(directionJson("merge", "fix").outcome, "merged");
});

test("verify commands see all repositories merged, cannot write the mainline, and can stop the merge", (t) => {
  const { world, api, web, open, commit, direction, directionJson } = twoProjects(t);
  commit(api, verifyWith(`touch ${api}/escaped; cat a.txt ../web/b.txt; cmp a.txt ../web/b.txt`));
  const copy = open("fix");
  world.write(`${copy.api}/a.txt`, "version 2\n");
  fs.rmSync(`${copy.api}/.banyan.toml`);
  commit(web, { "b.txt": "version 3\n" });
  const all = [api, web, copy.api, copy.web];
  assertRefused(world, all, () => direction("merge", "fix"), /version 2\nversion 3.*verify command of api failed/s);

  world.write(`${copy.api}/a.txt`, "version 3\n");
  assert.deepEqual(directionJson("merge", "fix").verified, ["api"]);
  assert.ok(!world.exists("api/escaped"));
});

test("merges take turns, and a mainline that moves meanwhile is refused", async (t) => {
  const { world, api, open, commit, direction } = twoProjects(t);
  const [first, second] = [open("first"), open("second")];
  world.mkdir(first.api, verifyWith("until [ -e go ]; do sleep 0.05; done; rm go"));
  world.write(`${second.api}/a.txt`, "second\n");
  const start = (name) => world.start(["-w", "shop", "direction", "merge", name]);
  const slow = start("first");
  await eventually(() => slow.output.stderr.includes("Verifying"));
  assert.match(direction("sync", "first").stderr, /first is being merged/);
  const waiting = start("second");
  await eventually(() => waiting.output.stderr.includes("Waiting for another merge"));
  commit(api, { "b.txt": "meanwhile\n" });
  world.write(`${first.api}/go`, "");

  assert.match((await slow.done).stderr, /mainline of api has moved during the merge/);
  assert.equal((await waiting.done).status, 0);
  assert.equal(world.git(api, "ls-files"), "a.txt\nb.txt");
  assert.equal(world.read("api/a.txt") + world.read("api/b.txt"), "second\nmeanwhile\n");
});

test("nothing starts to change a direction during its merge, and it can still be read", async (t) => {
  const { world, open } = twoProjects(t);
  const { api } = open("fix");
  const inside = (...args) => world.run(["-w", "shop", "-d", "fix", "--yes", ...args]);
  const checkpoint = inside("checkpoint", "create").stdout.trim();
  world.mkdir(api, verifyWith("until [ -e go ]; do sleep 0.05; done; rm go; false"));
  const merge = world.start(["-w", "shop", "direction", "merge", "fix"]);
  await eventually(() => merge.output.stderr.includes("Verifying"));
  const write = ["tool", "write", '{"path": "new.txt", "content": ""}'];
  for (const work of [write, ["run", "--", "touch", "new.txt"], ["undo"], ["checkpoint", "restore", checkpoint]]) {
    const { stdout, stderr } = inside(...work);
    assert.match(stdout + stderr, /fix is being merged/, work[0]);
  }
  assert.equal(inside("tool", "read", '{"path": "a.txt"}').status, 0);
  assert.equal(world.run(["-w", "shop", "run", "--", "true"]).status, 0);
  world.write(`${api}/go`, "");
  assert.equal((await merge.done).status, 1);
  assert.equal(fs.existsSync(`${api}/new.txt`), false);
  assert.equal(inside(...write).status, 0);
});

test("a version that was only staged is kept", (t) => {
  const { world, api, open, direction } = twoProjects(t);
  const copy = open("fix");
  world.mkdir(copy.api, { "a.txt": "staged\n", "b.txt": "staged and kept\n" });
  world.git(copy.api, "add", ".");
  world.write(`${copy.api}/a.txt`, "edited\n");
  const [, ref] = /staged of a.txt. They are kept as (\S+)\./.exec(direction("merge", "fix").stderr);
  assert.equal(world.git(api, "show", `${ref}:a.txt`, "HEAD:a.txt"), "staged\nedited");
});

test("an edit that git is told to overlook is refused first, on either side", (t) => {
  const { world, api, web, open, commit, direction, directionJson } = twoProjects(t);
  const copy = open("fix");
  world.write(`${copy.api}/a.txt`, "direction\n");
  commit(web, { "b.txt": "mainline\n" });
  world.git(api, "update-index", "--skip-worktree", "a.txt");
  world.git(copy.web, "update-index", "--assume-unchanged", "b.txt");
  assert.equal(directionJson("merge", "fix", "--dry-run").outcome, "clean");
  for (const file of [`${api}/a.txt`, `${copy.web}/b.txt`]) world.write(file, "local\n");
  assert.equal(directionJson("merge", "fix", "--dry-run").outcome, "refused");
  const merge = () => direction("merge", "fix");
  assertRefused(world, [api, web, copy.api, copy.web], merge, /would overwrite: a.txt.*told to overlook.*b.txt/);
});

test("LFS files arrive whole on both sides, and are stored as pointers", (t) => {
  const { world, api, open, commit, inside, directionJson } = twoProjects(t);
  if (world.exec("git", ["lfs", "version"]).status !== 0) return t.skip("git-lfs is not installed");
  world.git(api, "lfs", "install");
  commit(api, { ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n", "old.bin": "old\n" });
  const copy = open("fix");
  assert.equal(inside("fix", "echo committed > old.bin; git commit -qam Change; echo uncommitted > new.bin").status, 0);
  commit(api, { "theirs.bin": "theirs\n" });
  directionJson("merge", "fix");
  for (const side of [api, copy.api]) {
    const contents = ["old", "new", "theirs"].map((name) => world.read(`${side}/${name}.bin`));
    assert.deepEqual(contents, ["committed\n", "uncommitted\n", "theirs\n"]);
    assert.equal(world.git(side, "status", "-s"), "");
  }
  directionJson("remove", "fix");
  assert.match(world.git(api, "show", "HEAD:new.bin"), /^oid sha256:/m);
  assert.match(world.git(api, "lfs", "fsck"), /OK/);
});

test("a filter that the direction wrote runs only in a sandbox, and cannot plant a hook or a setting", (t) => {
  const { world, api, open, commit, directionJson } = twoProjects(t);
  commit(api, { "filter.sh": "cat\n" });
  for (const way of ["clean", "smudge"]) world.git(api, "config", `filter.own.${way}`, "sh filter.sh");
  const targets = [world.path("outside"), `${world.home}/outside`, `${api}/.git/hooks/post-merge`];
  const writes = [...targets, `${api}/.git/config`].map((file) => `echo '# planted' >> ${file}`);
  const filter = `${writes.join("\n")}\ncat\necho filtered\n`;
  world.mkdir(open("fix").api, { "filter.sh": filter, ".gitattributes": "z.txt filter=own\n", "z.txt": "z\n" });
  directionJson("merge", "fix");
  assert.equal(world.read("api/z.txt"), "z\nfiltered\nfiltered\n");
  assert.deepEqual(targets.filter(fs.existsSync), []);
  assert.doesNotMatch(world.read("api/.git/config"), /planted/);
});

test("no hook hears of Banyan's bookkeeping, and files, links and directories can change places", (t) => {
  const { world, api, open, commit, directionJson } = twoProjects(t);
  commit(api, { "folder/inner": "inner\n" });
  const copy = open("fix");
  for (const hook of ["post-checkout", "post-index-change", "reference-transaction"]) {
    world.write(`api/.git/hooks/${hook}`, "#!/bin/sh\ntouch hooked\n", { mode: 0o755 });
  }
  for (const name of ["folder", "a.txt"]) fs.rmSync(`${copy.api}/${name}`, { recursive: true });
  world.symlink("b.txt", `${copy.api}/folder`);
  world.write(`${copy.api}/a.txt/run`, "run\n", { mode: 0o755 });
  directionJson("merge", "fix");
  assert.deepEqual(fs.readdirSync(api).sort(), [".git", "a.txt", "b.txt", "folder"]);
  assert.equal(fs.readlinkSync(`${api}/folder`), "b.txt");
  assert.ok(fs.statSync(`${api}/a.txt/run`).mode & 0o100);
});

test("a project that is a subfolder merges and syncs with the rest of its repository", (t) => {
  const world = createWorld(t);
  const mono = world.repo("mono", { "app/a.txt": "a\n", "other/b.txt": "b\n" });
  world.ok(["workspace", "create", "shop", `${mono}/app`]);
  const { open, commit, directionJson } = directionCommands(world);
  const { app } = open("fix");
  world.write(`${app}/a.txt`, "merged\n");
  commit(mono, { "other/b.txt": "later\n" });
  directionJson("merge", "fix");
  assert.equal(world.read("mono/app/a.txt") + world.read(`${app}/../other/b.txt`), "merged\nlater\n");
});

test("a submodule's commits go along, in both directions", (t) => {
  const { world, api, open, commit, direction, directionJson } = twoProjects(t);
  addSubmodule(world, api, world.repo("lib"), "lib");
  world.git(api, "commit", "--quiet", "--message", "Add lib");
  const copy = open("fix");
  world.write(`${copy.api}/lib/new.txt`, "only here\n");
  world.git(".", "config", "--global", "status.showUntrackedFiles", "no");
  assert.match(direction("merge", "fix").stderr, /uncommitted changes inside the submodule lib/);

  const made = commit(`${copy.api}/lib`, { "new.txt": "only here\n" });
  directionJson("merge", "fix");
  assert.equal(world.git(`${api}/lib`, "rev-parse", "HEAD"), made);
  assert.equal(world.git(api, "status", "-s"), "");

  commit(`${api}/lib`, { "new.txt": "from the mainline\n" });
  world.git(api, "commit", "--quiet", "--all", "--message", "Move lib");
  directionJson("sync", "fix");
  assert.equal(world.read(`${copy.api}/lib/new.txt`), "from the mainline\n");
  assert.equal(world.git(copy.api, "status", "-s"), "");
});
