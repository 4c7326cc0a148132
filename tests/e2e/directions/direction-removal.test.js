// `direction remove` keeps everything that git holds for a direction.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { killDaemon } from "../support/daemon.js";
import { createDirectionShop } from "../support/directions.js";
import { addSubmodule } from "../support/submodules.js";
import { eventually } from "../support/world.js";

function oneProject(t, files = { "a.txt": "a\n", "b.txt": "b\n" }) {
  const shop = createDirectionShop(t, { api: files });
  const { world, api } = shop;
  /** Removes `x`, has git drop all that no ref holds, and returns what was kept of the worktree. */
  const remove = (...flags) => {
    const [worktree] = shop.directionJson("remove", "x", ...flags).worktrees;
    world.git(api, "reflog", "expire", "--expire=now", "--all");
    world.git(api, "gc", "--quiet", "--prune=now");
    return { ...worktree, ref: (name) => worktree.recovery_refs.find((ref) => ref.endsWith(`/${name}`)) };
  };
  const inside = (script) => {
    const { status, stderr } = shop.inside("x", script);
    assert.equal(status, 0, stderr);
  };
  return { ...shop, remove, inside };
}

test("commits that were reset, amended, or left on a detached HEAD or a deleted branch are kept", (t) => {
  const { world, api, open, commit, inside, remove } = oneProject(t);
  const copy = open("x");
  commit(copy.api, { "a.txt": "outside\n" }, "reset outside");
  world.git(copy.api, "reset", "--quiet", "--hard", "HEAD~");
  const empty = "git commit -q --allow-empty";
  inside(`${empty} -m amended; ${empty} --amend -m 'reset inside'; git reset -q --hard HEAD~
    git switch -q --detach; ${empty} -m detached; git switch -q banyan/x
    git branch gone $(git commit-tree -m deleted HEAD^{tree}); git branch -f gone HEAD`);
  const subjects = world.git(api, "log", "--format=%s", `${remove().ref("reflog")}^@`, "^main").split("\n");
  assert.deepEqual(subjects.sort(), ["amended", "deleted", "detached", "reset inside", "reset outside"]);
});

test("a direction that only had merged commits leaves no recovery ref", (t) => {
  const { world, api, open, commit, direction, directionJson, inside, remove } = oneProject(t);
  commit(api, { "b.txt": "in the mainline's reflog\n" });
  world.git(api, "commit", "--quiet", "--amend", "--message", "Amended");
  commit(open("x").api, { "a.txt": "work\n" });
  assert.match(direction("remove", "x").stderr, /hint: Run `banyan direction merge x -w shop` first/);
  directionJson("merge", "x");
  inside("git tag aside $(git commit-tree -m Aside HEAD^{tree})");
  assert.match(direction("remove", "x").stderr, /hint: Pass --force/);
  inside("git tag -d aside");
  assert.deepEqual(remove().recovery_refs, []);
});

test("any number of tags costs a removal the same few gits, and only those that the mainline lacks are kept", (t) => {
  const { world, api, open, commit, directionJson, inside, remove } = oneProject(t);
  commit(api, { "b.txt": "second\n" });
  commit(api, { "b.txt": "third\n" });
  open("x");
  inside(`git tag -m Merged annotated HEAD~; git tag light HEAD~2; git tag blob HEAD:a.txt
    for n in $(seq 30); do git tag own-$n $(git commit-tree -m $n HEAD^{tree}); done`);
  world.write("bin/git", `#!/bin/sh\necho >> ${world.path("gits")}\nexec /usr/bin/git "$@"\n`, { mode: 0o755 });
  world.prependPath(world.path("bin"));
  assert.equal(directionJson("remove", "x", "--dry-run", "--no-sandbox").obstacles.length, 31);
  assert.ok(world.read("gits").length < 12);
  const { ref } = remove("--force");
  assert.equal(world.git(api, "log", "--format=%s", ref("own-30")), "30");
  assert.ok(ref("blob") && !ref("annotated") && !ref("light"));
});

test("what only the sandbox's git ignores is kept", (t) => {
  const { world, open, inside, remove } = oneProject(t);
  open("x");
  inside(`common=$(git rev-parse --git-common-dir); mkdir -p $common/info
    echo notes.txt >> $common/info/exclude; echo mine > notes.txt`);
  assert.equal(world.read(`${remove().kept_in}/notes.txt`), "mine\n");
});

test("a stopped rebase is refused, and forcing keeps its autostash, its index, the branch and the notes", (t) => {
  const { world, api, open, commit, inside, direction, remove } = oneProject(t);
  const copy = open("x");
  const tip = commit(copy.api, { "a.txt": "direction\n" });
  commit(api, { "a.txt": "mainline\n" });
  inside(`git notes add -m remark; echo uncommitted > b.txt; ! git rebase --autostash main
    echo staged > c.txt; git add c.txt; echo edited > c.txt`);
  assert.match(direction("remove", "x").stderr, /is in the middle of a rebase/);
  const { ref } = remove("--force");
  assert.equal(world.git(api, "show", `${ref("autostash")}:b.txt`, `${ref("index")}:c.txt`), "uncommitted\nstaged");
  assert.equal(world.git(api, "rev-parse", ref("branch")), tip);
  assert.equal(world.git(api, "show", `${ref("notes/commits")}:${tip}`), "remark");
});

test("a submodule's commits are kept though only its reflog has them, or it was emptied", (t) => {
  const { world, api, open, commit, direction, remove } = oneProject(t);
  addSubmodule(world, api, world.repo("lib"), "lib");
  world.git(api, "commit", "--quiet", "--message", "Add lib");
  const copy = open("x");
  const made = commit(`${copy.api}/lib`, { "new.txt": "only here\n" });
  world.git(`${copy.api}/lib`, "reset", "--quiet", "--hard", "HEAD~");
  assert.match(direction("remove", "x").stderr, /has commits in the submodule lib/);
  world.git(copy.api, "submodule", "--quiet", "deinit", "lib");
  assert.match(direction("remove", "x").stderr, /commits in its former submodule lib/);
  const kept = `--git-dir=${remove("--force").kept_in}.modules/lib`;
  assert.equal(world.git(".", kept, "--work-tree=.", "show", `${made}:new.txt`), "only here");
});

test("what a clean filter strips is kept", (t) => {
  const { world, api, open, remove } = oneProject(t, { ".gitattributes": "*.nb filter=strip\n", "a.nb": "code\n" });
  world.git(api, "config", "filter.strip.clean", "sed /^output/d");
  world.write(`${open("x").api}/a.nb`, "code\noutput of a night\n");
  assert.equal(world.read(`${remove().kept_in}/a.nb`), "code\noutput of a night\n");
});

test("a lock that Banyan's git had at a kill is cleared, and one that was there before is not", async (t) => {
  const { world, api, open, direction, directionJson } = oneProject(t);
  open("x");
  // Git locks the branch, and then waits for this one.
  const theirs = world.write("api/.git/packed-refs.lock", "");
  world.git(api, "config", "core.packedRefsTimeout", "60000");
  const killDuringRemoval = async (command, prepare = () => {}) => {
    const removal = world.start(["-w", "shop", "direction", ...command]);
    await eventually(() => world.exists("api/.git/refs/heads/banyan/x.lock"), { timeout: 50_000 });
    await killDaemon(world);
    await removal.done;
    prepare();
  };
  await killDuringRemoval(["remove", "x"]);
  world.ok(["workspace", "list"]);
  assert.ok(world.exists(theirs) && !world.exists("api/.git/refs/heads/banyan/x.lock"));

  // As if git had just got it.
  await killDuringRemoval(["list"], () => {
    fs.rmSync(theirs);
    world.write(theirs, "");
  });
  assert.doesNotMatch(direction("list").stderr, /could not be deleted/);
  assert.deepEqual(directionJson("list").directions, []);
  assert.equal(world.exec("find", [`${api}/.git`, "-name", "*.lock"]).stdout, "");
});

test("kept work is listed and reopened where it left the mainline, after its project was renamed", (t) => {
  const { world, api, direction, directionJson, open, commit } = createDirectionShop(t, undefined, { spares: true });
  const base = commit(api, { "gone.txt": "gone\n", ".gitignore": "*.dat\n" });
  const old = open("x");
  const head = commit(old.api, { "done.txt": "done\n" });
  world.write(`${old.api}/half.txt`, "half\n");
  world.mkdir(old.api, { "forced.dat": "added by force\n", "local.dat": "ignored\n" });
  world.git(old.api, "add", "--force", "forced.dat");
  fs.rmSync(`${old.api}/gone.txt`);
  const { reopen } = directionJson("remove", "x", "--force");
  open("x");
  direction("remove", "x");
  commit(api, { "later.txt": "later\n" });
  world.ok(["-w", "shop", "project", "rename", "api", "server"]);
  assert.deepEqual(directionJson("removed").directions.map(({ id, unmerged }) => [id, unmerged]), [[reopen, ["api"]]]);
  assert.match(direction("new", "y", "--reopen", "z").stderr, /no unmerged work of z was kept/);
  assert.match(direction("new", "y", "--reopen", "x", "--only", "web").stderr, /none of these projects still has/);

  assert.equal(direction("spare", "--make").status, 0);
  assert.match(direction("new", "y", "--reopen", "x").stderr, /More of server was kept, .*: \/.*removed\//);
  const server = direction("path", "y", "server").stdout.trim();
  assert.equal(world.git(server, "rev-parse", "HEAD"), head);
  assert.equal(world.git(server, "status", "--porcelain").trim(), "A  forced.dat\n D gone.txt\n?? half.txt");
  const [shown] = directionJson("show", "y").projects;
  assert.deepEqual([shown.base_commit, shown.ahead, shown.behind], [base, 1, 1]);
  assert.equal(direction("merge", "y", "--yes").status, 0);
  assert.deepEqual([world.read("api/half.txt"), world.exists("api/gone.txt")], ["half\n", false]);
});
