// Opening, seeing and removing directions in the situations that are easy to get wrong.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { createDirectionShop, directionCommands } from "../support/directions.js";
import { assertFails } from "../support/failures.js";
import { addSubmodule } from "../support/submodules.js";
import { createWorld } from "../support/world.js";

const card = (shop, name, project) => shop.directionJson("show", name).projects.find((each) => each.name === project);

function commitSubmodule(world, directory, name) {
  const source = world.repo(`origin-${name}`, { "lib.txt": `${name}\n` });
  addSubmodule(world, directory, source, name);
  world.git(directory, "commit", "--quiet", "--message", `Add ${name}`);
  return source;
}

test("projects whose mainlines have different branch names each record their own base", (t) => {
  const shop = createDirectionShop(t);
  shop.world.git(shop.web, "switch", "--quiet", "--create", "trunk");
  const tip = shop.commit(shop.web, { "a.txt": "a\n" });
  shop.open("x");
  const [api, web] = shop.directionJson("show", "x").projects;
  assert.deepEqual([api.base_branch, web.base_branch, web.base_commit, web.branch], ["main", "trunk", tip, "banyan/x"]);
});

test("the copy gets .env and what .worktreeinclude names, and no other ignored file", (t) => {
  const shop = createDirectionShop(t, {
    api: { ".gitignore": ".env\n*.key\nnode_modules/\n", ".worktreeinclude": "\uFEFFcerts/*.key\r\n" },
  });
  const { world } = shop;
  world.mkdir("api", { ".env": "A=1\n", "config/.env": "B=2\n", "other.key": "no", "node_modules/m/.env": "no" });
  world.mkdir("api", { "new/a.txt": "no", "new/deep/.env": "C=3\n", "only/node_modules/.env": "no" });
  world.write("api/certs/dev é.key", "key", { mode: 0o600 });
  const { api } = shop.open("x");
  assert.equal(world.read(`${api}/new/deep/.env`), "C=3\n");
  assert.ok(!world.exists(`${api}/new/a.txt`) && !world.exists(`${api}/only`));
  assert.equal(world.read(`${api}/.env`) + world.read(`${api}/config/.env`), "A=1\nB=2\n");
  assert.equal(fs.statSync(`${api}/certs/dev é.key`).mode & 0o777, 0o600);
  assert.ok(!world.exists(`${api}/other.key`) && !world.exists(`${api}/node_modules`));
});

test("submodules are filled from the mainline's copies, or the gap is stated", (t) => {
  const shop = createDirectionShop(t, { api: undefined });
  const { world } = shop;
  const origin = commitSubmodule(world, shop.api, "lib");
  commitSubmodule(world, shop.api, "absent");
  world.git(shop.api, "submodule", "--quiet", "deinit", "absent");
  fs.rmSync(origin, { recursive: true });
  const { status, stderr } = shop.direction("new", "x");
  assert.equal(status, 0, stderr);
  assert.match(stderr, /submodule api:absent is empty/);
  const api = card(shop, "x", "api").path;
  assert.equal(world.read(`${api}/lib/lib.txt`), "lib\n");
  assert.equal(world.git(`${api}/lib`, "remote", "get-url", "origin"), origin);
  assert.equal(world.git(api, "status", "--porcelain"), "");

  const only = shop.commit(`${api}/lib`, { "new.txt": "only here\n" });
  assertFails(shop.direction("remove", "x"), /commits in the submodule lib/);
  const [{ kept_in: kept }] = shop.directionJson("remove", "x", "--force").worktrees;
  assert.equal(world.read(`${kept}/lib/new.txt`), "only here\n");
  assert.equal(world.git(".", `--git-dir=${kept}.modules/lib`, "--work-tree=.", "rev-parse", "HEAD"), only);
});

test("LFS files come from local objects, or the gap is stated", (t) => {
  const shop = createDirectionShop(t, { api: undefined });
  const { world } = shop;
  if (world.exec("git", ["lfs", "version"]).status !== 0) return t.skip("git-lfs is not installed");
  world.git(shop.api, "lfs", "install");
  const attributes = "*.bin filter=lfs diff=lfs merge=lfs -text\n";
  shop.commit(shop.api, { ".gitattributes": attributes, "here.bin": "here\n", "gone.bin": "gone\n" });
  const id = /sha256:(\w+)/.exec(world.git(shop.api, "show", "HEAD:gone.bin"))[1];
  fs.rmSync(path.join(shop.api, ".git/lfs/objects", id.slice(0, 2), id.slice(2, 4), id));
  fs.writeFileSync(path.join(shop.api, "gone.bin"), world.git(shop.api, "show", "HEAD:gone.bin") + "\n");
  const { status, stderr } = shop.direction("new", "x");
  assert.equal(status, 0, stderr);
  assert.match(stderr, /only a pointer for 1 LFS file/);
  assert.equal(world.read(`${shop.direction("path", "x").stdout.trim()}/here.bin`), "here\n");
});

test("work that is all uncommitted is shown as work, and takes force to remove", (t) => {
  const shop = createDirectionShop(t);
  const { world } = shop;
  const { api } = shop.open("x");
  assert.deepEqual(card(shop, "x", "api").uncommitted, []);
  world.mkdir(api, { "README.md": "staged\n", "new.txt": "new\n" });
  world.git(api, "add", "README.md");
  world.write(`${api}/README.md`, "edited\n");
  assert.deepEqual(card(shop, "x", "api").uncommitted, ["README.md", "new.txt"]);
  assertFails(shop.direction("remove", "x"), /api has 2 uncommitted files/);
  assert.equal(shop.directionJson("remove", "x", "--dry-run").removed, false);
  assert.equal(world.git(shop.api, "for-each-ref", "refs/banyan/removed"), "");

  const [index, work] = shop.directionJson("remove", "x", "--force").worktrees[0].recovery_refs;
  world.git(shop.api, "gc", "--quiet", "--prune=now");
  assert.equal(world.git(shop.api, "show", `${work}:new.txt`, `${work}:README.md`), "new\nedited");
  assert.equal(world.git(shop.api, "show", `${index}:README.md`), "staged");
  assert.ok(!world.exists(api));
  assert.equal(world.git(shop.api, "branch", "--format=%(refname:short)"), "main");
});

test("forcing keeps unmerged commits, and stashes that were made in the sandbox", (t) => {
  const shop = createDirectionShop(t, { api: undefined });
  shop.open("x");
  const made = shop.inside("x", "echo c > c; git add c; git commit -qm c; echo stashed > README.md; git stash -q");
  assert.equal(made.status, 0, made.stderr);
  assertFails(shop.direction("remove", "x"), /1 unmerged commit.*stash/);
  const [stash, work] = shop.directionJson("remove", "x", "--force").worktrees[0].recovery_refs;
  assert.equal(shop.world.git(shop.api, "show", `${work}:c`, `${stash}:README.md`), "c\nstashed");
});

test("a direction on the user's own branch takes force to remove, and the branch stays", (t) => {
  const shop = createDirectionShop(t);
  const { world } = shop;
  assertFails(shop.direction("new", "x", "--branch", "main"), /checked out at/);
  world.git(shop.api, "branch", "mine");
  const { api, web } = shop.open("x", "--branch", "mine");
  assert.deepEqual(
    [api, web].map((each) => world.git(each, "branch", "--show-current")),
    ["mine", "mine"],
  );
  assertFails(shop.direction("remove", "x"), /your own branch mine/);
  const tip = shop.commit(api, { "a.txt": "a\n" });
  shop.directionJson("remove", "x", "--force");
  assert.equal(world.git(shop.api, "rev-parse", "mine"), tip);
});

test("a branch that was squash-merged elsewhere counts as merged", (t) => {
  const shop = createDirectionShop(t);
  const { api } = shop.open("x");
  shop.commit(api, { "a.txt": "1\n" });
  const tip = shop.commit(api, { "a.txt": "2\n" });
  assert.equal(shop.directionJson("show", "x").merged, false);
  shop.world.git(shop.api, "merge", "--quiet", "--squash", "banyan/x");
  shop.world.git(shop.api, "commit", "--quiet", "--message", "Squashed");
  shop.commit(shop.api, { "a.txt": "3\n" });
  assert.equal(shop.directionJson("show", "x").merged, true);
  const [commits] = shop.directionJson("remove", "x").worktrees[0].recovery_refs;
  assert.equal(shop.world.git(shop.api, "rev-parse", commits), tip);
});

test("removal keeps ignored files of any size, apart from rebuildable folders", (t) => {
  const shop = createDirectionShop(t, { api: { ".gitignore": ".env*\nresults/\nnode_modules/\n", "package.json": "{}" } });
  const { world } = shop;
  world.mkdir("api", { ".env": "A=1\n", ".env.same": "B=1\n" });
  const { api } = shop.open("x");
  world.mkdir(api, { ".env": "A=2\n", "results/big": "", "node_modules/lib/index.js": "" });
  fs.truncateSync(`${api}/results/big`, 30e6);
  world.git(world.repo(`${api}/results/clone`), "gc", "--quiet");
  const { worktrees, not_kept: notKept } = shop.directionJson("remove", "x");
  const [{ kept_files: files, kept_in: kept }] = worktrees;
  const outsideClone = files.filter((file) => !file.startsWith("results/clone/"));
  assert.deepEqual([outsideClone, notKept], [[".env", "results/big"], ["api:node_modules/"]]);
  assert.equal(world.read(`${kept}/.env`), "A=2\n");
  assert.equal(fs.statSync(`${kept}/results/big`).size, 30e6);
  assert.equal(world.git(`${kept}/results/clone`, "log", "--format=%s"), "Initial commit");
});

test("a direction whose worktree has vanished is still shown, and can be removed", (t) => {
  const shop = createDirectionShop(t);
  const { api, web } = shop.open("x");
  const tip = shop.commit(api, { "a.txt": "a\n" });
  shop.world.write(`${web}/b.txt`, "b\n");
  fs.rmSync(api, { recursive: true });
  shop.world.git(shop.api, "worktree", "prune");
  assert.match(card(shop, "x", "api").problem, /worktree is missing/);
  assert.deepEqual(card(shop, "x", "web").uncommitted, ["b.txt"]);
  assertFails(shop.direction("remove", "x"), /api has unmerged commits/);
  const [ref] = shop.directionJson("remove", "x", "--force").worktrees[0].recovery_refs;
  assert.equal(shop.world.git(shop.api, "rev-parse", ref), tip);
});

test("subfolders share a worktree, and nested and linked repositories get their own", (t) => {
  const world = createWorld(t);
  const mono = world.repo("mono", { "a/f": "a\n", "b/f": "b\n" });
  world.repo("mono/inner");
  world.git(world.repo("elsewhere/main"), "worktree", "add", "--quiet", "--detach", world.path("linked"));
  world.ok(["workspace", "create", "shop", "mono/inner", "mono/a", "mono/b", "linked"]);
  const shop = directionCommands(world);
  assertFails(shop.direction("new", "x"), /inner lies in a, which neither ignores it/);
  shop.commit(mono, { ".gitignore": "/inner/\n" });
  const { a, b, inner, linked } = shop.open("x");
  assert.deepEqual(
    [b, inner, linked].map((each) => path.relative(a, each)),
    ["../b", "../inner", "../../linked"],
  );
  assert.equal(world.read(`${inner}/README.md`) + world.read(`${linked}/README.md`), "# inner\n# main\n");
  world.write(`${b}/f`, "changed\n");
  assert.deepEqual(card(shop, "x", "b").uncommitted, ["b/f"]);
  assert.deepEqual(card(shop, "x", "inner").uncommitted, []);
  world.write(`${b}/f`, "b\n");
  assert.ok(shop.directionJson("remove", "x").worktrees.every((tree) => tree.kept_in === ""));
});
