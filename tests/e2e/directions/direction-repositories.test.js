// A direction's whole life in each kind of repository that people really have.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { directionCommands } from "../support/directions.js";
import { createWorld } from "../support/world.js";

const FILES = { "in/a.txt": "a\n", "in/b.txt": "b\n", "out/c.txt": "c\n" };
const LFS = { ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n" };

/** Runs `script` beside the repository `origin`, and makes a workspace of the `project` that it leaves. */
function shopAfter(t, script, project = "api") {
  const world = createWorld(t);
  const origin = world.repo("origin", FILES);
  world.git(origin, "config", "uploadpack.allowFilter", "true");
  const shell = (cwd, text) => {
    const { status, stdout, stderr } = world.exec("sh", ["-ec", text], { cwd });
    assert.equal(status, 0, stdout + stderr);
  };
  shell(".", script);
  world.ok(["workspace", "create", "shop", project]);
  return { world, shell, origin, api: world.path(project), ...directionCommands(world) };
}

/** Opens, commits inside, edits, lists, merges with a mainline that has moved, and removes. */
function assertWholeLife(shop, { mainline = shop.api, meanwhile = () => {} } = {}) {
  const { world } = shop;
  assert.doesNotMatch(world.ok(["-w", "shop", "status"]), /fatal|error|failed/);
  const [copy] = Object.values(shop.open("x"));
  assert.equal(world.read(`${copy}/in/a.txt`), "a\n");
  const committed = shop.inside("x", "echo committed > in/a.txt; git commit -qam Inside");
  assert.equal(committed.status, 0, committed.stderr);
  world.write(`${copy}/in/new.txt`, "uncommitted\n");
  shop.commit(mainline, { "in/b.txt": "mainline\n" });
  meanwhile(copy);
  assert.match(world.ok(["-w", "shop", "-d", "x", "status"]), /in\/new\.txt/);
  const [card] = shop.directionJson("list").directions[0].projects;
  assert.deepEqual([card.ahead, card.uncommitted, card.conflicts], [1, ["in/new.txt"], []], JSON.stringify(card));
  shop.directionJson("merge", "x");
  const contents = ["a", "b", "new"].map((name) => world.read(`${mainline}/in/${name}.txt`));
  assert.deepEqual(contents, ["committed\n", "mainline\n", "uncommitted\n"]);
  for (const tree of [mainline, copy]) assert.equal(world.git(tree, "status", "--porcelain"), "");
  assert.deepEqual(shop.directionJson("remove", "x").worktrees[0].kept_files, []);
  assert.equal(world.git(mainline, "branch", "--list", "banyan/*"), "");
}

test("worktrees with relative paths", (t) => {
  const script = "git clone -q origin first; git config --global worktree.useRelativePaths true";
  const shop = shopAfter(t, `${script}; git -C first worktree add -q ../api`);
  assertWholeLife(shop);
});

test("a clone made with --reference of one made with --shared", (t) => {
  const script = 'git clone -q --shared origin middle; git clone -q --reference middle "file://$PWD/origin" api';
  assertWholeLife(shopAfter(t, script));
});

test("a reftable", (t) => {
  if (createWorld(t).exec("git", ["init", "--ref-format=reftable"]).status !== 0) return t.skip("git is too old");
  assertWholeLife(shopAfter(t, "git clone -q --ref-format=reftable origin api"));
});

const SPARSE = `git clone -q --filter=blob:none --sparse "file://$PWD/origin" api
  git -C api sparse-checkout set --sparse-index in`;

test("a sparse, blobless clone whose remote is out of reach", (t) => {
  const shop = shopAfter(t, SPARSE);
  const { world } = shop;
  assertWholeLife(shop, {
    meanwhile(copy) {
      shop.commit(shop.origin, { "out/c.txt": "never fetched\n", "out/.gitattributes": "*.c text\n" });
      world.git(shop.api, "pull", "--quiet", "--no-rebase", "--no-stat", "--no-edit");
      fs.rmSync(shop.origin, { recursive: true });
      const settings = world.write("api/.banyan.toml", '[commands]\nverify = "echo taken back; false"\n');
      assert.match(shop.direction("merge", "x").stderr, /taken back/);
      fs.rmSync(settings);
      assert.ok(!world.exists(`${copy}/out`));
    },
  });
  assert.ok(!world.exists("api/out"));
});

test("a branch of a blobless clone is fetched, as far as it is checked out", (t) => {
  const old = "git switch -qc old; echo old > in/a.txt; echo far > out/c.txt; git commit -qam Old; git switch -q main";
  const shop = shopAfter(t, `(cd origin; ${old}); ${SPARSE}; git -C api branch -q old origin/old`);
  const { world } = shop;
  fs.renameSync(shop.origin, world.path("away"));
  assert.match(shop.direction("new", "x", "--branch", "old").stderr, /lacks 1 object of old[^]*hint: .*origin/);
  fs.renameSync(world.path("away"), shop.origin);
  assert.equal(world.read(`${shop.open("x", "--branch", "old").api}/in/a.txt`), "old\n");
  const missing = world.git(shop.api, "rev-list", "--objects", "--missing=print", "--no-walk", "old").match(/^\?.*/gm);
  assert.deepEqual(missing, [`?${world.git(shop.api, "rev-parse", "old:out/c.txt")}`]);
});

const BARE = `git clone -q --bare origin api/.bare; cd api; echo 'gitdir: ./.bare' > .git
  git worktree add -q feature; git worktree add -q main`;

test("a folder with .bare, a .git file and worktrees", (t) => {
  const shop = shopAfter(t, BARE);
  const { world } = shop;
  world.write("api/feature/in/a.txt", "edited\n");
  assert.match(world.ok(["-w", "shop", "status"]), /feature\/in\/a\.txt/);
  assertWholeLife(shop, { mainline: world.path("api/main") });
  assert.match(world.run(["direction", "new", "y"], { cwd: "api/feature/in" }).stderr, /feature stands for/);
});

test("a worktree of such a folder", (t) => assertWholeLife(shopAfter(t, BARE, "api/main")));

test("an unlocked git-crypt repository", (t) => {
  const shop = shopAfter(
    t,
    `git clone -q origin api; cd api; git-crypt init; echo 'in/* filter=git-crypt diff=git-crypt' > .gitattributes
     git add .gitattributes; git add --renormalize .; git commit -qm Encrypt`,
  );
  assertWholeLife(shop);
  for (const file of ["a", "new"]) assert.match(shop.world.git(shop.api, "show", `HEAD:in/${file}.txt`), /^\0GITCRYPT/);
});

test("filters that keep their state in the git directory and in the common one", (t) => {
  const shop = shopAfter(
    t,
    `git clone -q origin api; cd api; mkdir .git/crypt; echo 'exec tr a-z n-za-m' | tee .git/crypt/run > .git/rot.sh
     git config filter.rot.clean 'sh "$(git rev-parse --git-common-dir)/crypt/run"'
     git config filter.rot.smudge 'sh "$(git rev-parse --git-dir)/rot.sh"'; git config filter.rot.required true
     echo 'in/* filter=rot' > .gitattributes; git add .gitattributes; git add --renormalize .; git commit -qm Rotate`,
  );
  assertWholeLife(shop);
});

test("LFS files have their contents where the mainline's do, and pointers need no remote", (t) => {
  const shop = shopAfter(t, "git lfs install --skip-repo; git clone -q origin api");
  const { world } = shop;
  const files = ["whole.bin", "in/a [1].bin", "pointer.bin"];
  shop.commit(shop.origin, { ...LFS, ...Object.fromEntries(files.map((file) => [file, `${file}\n`])) });
  shop.shell("api", "GIT_LFS_SKIP_SMUDGE=1 git pull -q; git lfs fetch; git lfs checkout whole.bin in");
  const filled = (copy) => files.filter((file) => world.read(`${copy}/${file}`) === `${file}\n`);
  assert.deepEqual(filled(shop.api), files.slice(0, 2));
  assert.deepEqual(filled(shop.open("like").api), files.slice(0, 2));
  const skipping = world.json(["-w", "shop", "direction", "new", "skipping"], { env: { GIT_LFS_SKIP_SMUDGE: "1" } });
  assert.deepEqual(filled(skipping.projects[0].path), []);
  for (const name of ["like", "skipping"]) {
    assert.deepEqual(shop.directionJson("remove", name).worktrees[0].kept_files, []);
  }

  assertWholeLife(shop, {
    meanwhile() {
      shop.commit(shop.origin, { "late.bin": "late\n" });
      shop.shell("api", "GIT_LFS_SKIP_SMUDGE=1 git pull -q --no-rebase --no-edit");
      fs.rmSync(shop.origin, { recursive: true });
    },
  });
});
