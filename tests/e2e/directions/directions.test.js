// `direction new`, `list` and `remove`.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { interruptEachStep, sampled } from "../support/crash.js";
import { createDirectionShop, keptDirectories } from "../support/directions.js";
import { addSubmodule } from "../support/submodules.js";
import { eventually } from "../support/world.js";

const setup = (command) => ({ ".banyan.toml": `[commands]\nsetup = '''${command}'''\n` });

function assertNothingMade({ world, directionJson }, ...repositories) {
  assert.deepEqual(directionJson("list").directions, []);
  for (const repository of repositories) {
    assert.equal(world.git(repository, "branch", "--format=%(refname:short)"), "main");
    assert.equal(world.git(repository, "worktree", "list").split("\n").length, 1);
  }
  assert.deepEqual(keptDirectories(world), []);
}

test("links stand in for roots that are not copied, and the note follows the workspace without being work", (t) => {
  const shop = createDirectionShop(t);
  const { world } = shop;
  world.ok(["-w", "shop", "project", "add", world.mkdir("plain", { "p.txt": "p\n" })]);
  world.ok(["-w", "shop", "context", "add", world.mkdir("far/lib", { "l.txt": "l\n" }), "--role", "dependency"]);
  const { api } = shop.open("x", "--only", "api", "--only", "plain");
  const read = (relative) => fs.readFileSync(`${api}/${relative}`, "utf8");
  assert.equal(read("../web/README.md") + read("../plain/p.txt") + read("../far/lib/l.txt"), "# web\np\nl\n");
  world.ok(["-w", "shop", "context", "add", world.mkdir("late", { "t.txt": "t\n" }), "--role", "tooling"]);
  assert.equal(read("../late/t.txt"), "t\n");
  assert.match(read("AGENTS.md"), /\.\.\/far\/lib[^]*\.\.\/late/);
  const { projects } = shop.directionJson("show", "x");
  assert.deepEqual(
    projects.map(({ kind }) => kind),
    ["copied", "read-only", "shared"],
  );
  assert.deepEqual(projects[0].uncommitted, []);
  assert.match(shop.direction("list").stdout, /plain has no git.*collide/);
  shop.directionJson("remove", "x");
  assertNothingMade(shop, shop.api, shop.web);
  assert.ok(world.exists("plain/p.txt") && !world.exists("plain/.git"));
});

test("list follows commits and edits on every side", (t) => {
  const shop = createDirectionShop(t);
  const { world } = shop;
  const [x, y] = [shop.open("x"), shop.open("y")];
  const standing = () =>
    shop
      .directionJson("list")
      .directions.map(({ projects: [api] }) =>
        [api.ahead, api.behind, ...api.conflicts.map((each) => each.with)].join(),
      );
  assert.deepEqual(standing(), ["0,0", "0,0"]);
  shop.commit(x.api, { "README.md": "x\n" });
  world.write(`${y.api}/README.md`, "y\n");
  assert.deepEqual(standing(), ["1,0,y", "0,0,x"]);
  world.write(`${y.api}/README.md`, "x\n");
  assert.deepEqual(standing(), ["1,0", "0,0"]);
  shop.commit(shop.api, { "README.md": "mainline\n" });
  assert.deepEqual(standing(), ["1,1,mainline", "0,1,mainline"]);
  assert.match(
    shop.direction("list").stdout,
    /^mainline\n {2}api +main +clean[^]*conflicts with the mainline in README/,
  );
  const [first, second] = shop.directionJson("list").directions;
  assert.equal(second.port - first.port, 10);
});

test("what cannot work is refused before anything is made", (t) => {
  const shop = createDirectionShop(t);
  const { world } = shop;
  const refuses = (pattern, ...args) => assert.match(shop.direction("new", ...args).stderr, pattern);
  refuses(/Choose another name/, "mainline");
  refuses(/cannot be the name/, "a/b");
  refuses(/nope/, "x", "--only", "nope");
  world.git(shop.web, "branch", "banyan/x");
  refuses(/web already has a branch named banyan\/x/, "x");
  world.git(shop.web, "branch", "--delete", "banyan/x");
  world.git(world.mkdir("empty"), "init", "--quiet");
  world.ok(["-w", "shop", "project", "add", "empty"]);
  refuses(/empty has no commit/, "x");
  assertNothingMade(shop, shop.api, shop.web);
  assert.equal(world.git(shop.open("née 2..3", "--only", "api").api, "branch", "--show-current"), "banyan/née-2--3");
  refuses(/already has a direction/, "née 2..3");
});

test("setup commands and filters cannot write the mainline, hooks do not run, and a failure leaves nothing", (t) => {
  const shop = createDirectionShop(t);
  const { world } = shop;
  world.write("api/.git/hooks/reference-transaction", `#!/bin/sh\ntouch ${shop.api}/hook\n`, { mode: 0o755 });
  world.git(shop.api, "config", "filter.f.smudge", `touch ${shop.api}/filter; cat`);
  shop.commit(shop.api, {
    ".gitattributes": "*.md filter=f\n",
    ...setup(`echo ran > made; touch ${shop.api}/setup; :`),
  });
  fs.rmSync(world.path("api/hook"));
  world.mkdir("web", setup("echo broken; exit 3"));
  assert.match(shop.direction("new", "x").stderr, /setup command of web exited with 3\nbroken/);
  assertNothingMade(shop, shop.api, shop.web);
  assert.equal(world.read(`${shop.open("x", "--only", "api").api}/made`), "ran\n");
  assert.ok(!world.exists(`${shop.open("y", "--no-setup").api}/made`));
  assert.equal(world.git(shop.api, "status", "--porcelain"), "");
});

test("an opening shows its progress, and Ctrl-C takes it back", async (t) => {
  const shop = createDirectionShop(t, { api: setup("sleep 600") });
  const opening = shop.world.start(["-w", "shop", "direction", "new", "x"]);
  await eventually(() => opening.output.stderr.includes("setting up api"));
  assert.match(shop.direction("list").stdout, /x {2}isolating: setting up api/);
  assert.match(shop.direction("remove", "x").stderr, /being opened/);
  opening.child.kill("SIGINT");
  await opening.done;
  await eventually(() => shop.directionJson("list").directions.length === 0);
  assertNothingMade(shop, shop.api);
});

test("a direction is not removed while a session runs there", async (t) => {
  const shop = createDirectionShop(t, { api: undefined });
  shop.open("x");
  const run = shop.world.start(["-w", "shop", "-d", "x", "run", "--", "sh", "-c", "echo up; cat"], { input: null });
  await eventually(() => run.output.stdout.includes("up"));
  assert.match(shop.direction("remove", "x", "--force").stderr, /1 session running/);
  run.child.stdin.end();
  await run.done;
  await eventually(() => shop.direction("remove", "x").status === 0);
});

test("a direction follows a moved repository, and keeps its project and workspace from being removed", (t) => {
  const shop = createDirectionShop(t);
  const { world } = shop;
  const { web } = shop.open("x");
  for (const change of [
    ["workspace", "delete"],
    ["project", "remove", "web"],
    ["project", "relocate", "web", world.repo("other")],
  ]) {
    assert.match(world.run(["-w", "shop", "--yes", ...change]).stderr, /direction remove x/);
  }
  fs.renameSync(shop.web, world.path("moved"));
  world.ok(["-w", "shop", "project", "relocate", "web", "moved"]);
  shop.commit(web, { "a.txt": "a\n" });
  assert.equal(shop.directionJson("show", "x").projects[1].ahead, 1);
  shop.directionJson("remove", "x", "--force");
  assertNothingMade(shop, shop.api, world.path("moved"));
  world.ok(["workspace", "delete", "shop"]);
});

test("stashes and submodules follow a moved repository", (t) => {
  const shop = createDirectionShop(t, { api: undefined });
  const { world } = shop;
  addSubmodule(world, shop.api, world.repo("lib"), "deps/lib");
  world.git(shop.api, "commit", "--quiet", "--message", "Add lib");
  const { api } = shop.open("x");
  assert.equal(shop.inside("x", "echo stashed > README.md; git stash -q").status, 0);
  fs.renameSync(shop.api, `${world.mkdir("deeper")}/moved`);
  world.ok(["-w", "shop", "project", "relocate", "api", "deeper/moved"]);
  assert.equal(world.git(`${api}/deps/lib`, "rev-parse", "--show-toplevel"), `${api}/deps/lib`);
  assert.equal(shop.inside("x", "git stash pop -q; git status -s; cat README.md").stdout, " M README.md\nstashed\n");
});

test("an uncopied root inside a repository gets a link where git ignores that, or the gap is stated", (t) => {
  const shop = createDirectionShop(t, { api: { ".gitignore": "vendor/\nsdk/\n" } });
  const { world } = shop;
  for (const root of [world.repo("api/vendor/dep", { "d.txt": "d\n" }), world.repo("api/sdk")]) {
    world.ok(["-w", "shop", "context", "add", root, "--role", "dependency"]);
  }
  assert.match(shop.direction("new", "x").stderr, /paths to sdk do not resolve.*ignores `\/sdk`/);
  const { stdout } = shop.inside("x", "cat vendor/dep/d.txt; touch vendor/dep/new || echo read-only");
  assert.equal(stdout, "d\nread-only\n");
  assert.deepEqual(shop.directionJson("remove", "x").worktrees[0].kept_files, []);
  assert.equal(world.read("api/vendor/dep/d.txt"), "d\n");
});

test("removal keeps edits that git is told to overlook", (t) => {
  const shop = createDirectionShop(t, { api: { "a.txt": "a\n", "b.txt": "b\n", "same.txt": "same\n" } });
  const { api } = shop.open("x");
  shop.world.git(api, "update-index", "--assume-unchanged", "a.txt", "same.txt");
  shop.world.git(api, "update-index", "--skip-worktree", "b.txt");
  shop.world.mkdir(api, { "a.txt": "mine\n", "b.txt": "mine too\n" });
  const [{ kept_files: files, kept_in: kept }] = shop.directionJson("remove", "x").worktrees;
  assert.deepEqual(files, ["a.txt", "b.txt"]);
  assert.equal(shop.world.read(`${kept}/a.txt`), "mine\n");
});

test("removal finds the work in repositories that git status passes over", (t) => {
  const shop = createDirectionShop(t, { api: undefined });
  const { world } = shop;
  for (const name of ["quiet", "unfilled"]) {
    const origin = world.repo(name, { ".gitignore": ".env\n" });
    addSubmodule(world, shop.api, origin, name);
  }
  world.git(shop.api, "config", "--file", ".gitmodules", "submodule.quiet.ignore", "all");
  world.git(shop.api, "commit", "--quiet", "--all", "--message", "Add submodules");
  world.git(shop.api, "submodule", "--quiet", "deinit", "unfilled");

  const { api } = shop.open("x");
  world.mkdir(api, { "quiet/.env": "A=1\n", "quiet/draft.txt": "draft\n", "unfilled/note.txt": "note\n" });
  assert.match(shop.direction("remove", "x").stderr, /has work in the repository quiet/);
  fs.rmSync(`${api}/quiet/draft.txt`);
  assert.deepEqual(shop.directionJson("remove", "x").worktrees[0].kept_files, ["quiet/.env", "unfilled/note.txt"]);

  const outer = shop.open("y").api;
  world.repo(`${outer}/undeclared`, { "only.txt": "only here\n" });
  world.git(outer, "add", "--no-warn-embedded-repo", "undeclared");
  world.git(outer, "commit", "--quiet", "--message", "Add all");
  const [{ kept_in: kept }] = shop.directionJson("remove", "y", "--force").worktrees;
  assert.equal(world.git(`${kept}/undeclared`, "show", "HEAD:only.txt"), "only here");
});

test("a kill at any step of opening leaves a whole direction or nothing", async (t) => {
  const shop = createDirectionShop(t, { api: undefined });
  const calls = await interruptEachStep(shop.world, {
    stride: () => sampled(7),
    act: () => shop.direction("new", "x"),
    check() {
      const [made] = shop.directionJson("list").directions;
      if (made) {
        assert.deepEqual([made.state, made.projects[0].uncommitted], ["ready", []]);
        shop.directionJson("remove", "x");
      }
      assertNothingMade(shop, shop.api);
    },
  });
  assert.ok(calls.length > 2);
});

test("a kill at any step of a forced removal loses no work", async (t) => {
  const shop = createDirectionShop(t, { api: undefined });
  const { world } = shop;
  await interruptEachStep(world, {
    stride: () => sampled(13),
    prepare: (step) => world.write(`${shop.open("x").api}/work.txt`, `step ${step}`),
    act: () => shop.direction("remove", "x", "--force"),
    check({ step }) {
      if (shop.directionJson("list").directions.length > 0) shop.directionJson("remove", "x", "--force");
      const ref = world.git(shop.api, "for-each-ref", "--format=%(refname)", "refs/banyan/removed");
      assert.equal(world.git(shop.api, "show", `${ref}:work.txt`), `step ${step}`);
      world.git(shop.api, "update-ref", "-d", ref);
      assertNothingMade(shop, shop.api);
    },
  });
});
