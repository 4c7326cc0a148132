// From a direction's start to its push: where it starts, its diff, reverting, committing, and what others push.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { addScriptedAgent } from "../support/agents.js";
import { interruptEachStep, sampled } from "../support/crash.js";
import { createDirectionShop } from "../support/directions.js";
import { eventually } from "../support/world.js";

const LINES = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join("");

function sharedShop(t) {
  const shop = createDirectionShop(t, { api: { "a.txt": LINES }, web: { "b.txt": "b\n" } });
  const { world } = shop;
  world.git("web", "branch", "--move", "master");
  for (const name of ["api", "web"]) {
    world.git(".", "clone", "--quiet", "--bare", name, `${name}.git`);
    world.git(name, "remote", "add", "origin", world.path(`${name}.git`));
    world.git(name, "push", "--quiet", "--set-upstream", "origin", "HEAD");
    world.git(".", "clone", "--quiet", `${name}.git`, `theirs/${name}`);
  }
  function teammatePushes(name, branch, files) {
    const theirs = world.path("theirs", name);
    world.git(theirs, "fetch", "--quiet");
    if (world.exec("git", ["switch", "--quiet", branch], { cwd: theirs }).status !== 0) world.git(theirs, "switch", "--quiet", "--create", branch);
    const commit = shop.commit(theirs, files, "Theirs");
    world.git(theirs, "push", "--quiet", "origin", branch);
    return commit;
  }
  return { ...shop, teammatePushes, banyan: (...args) => world.run(["-w", "shop", ...args]) };
}

test("--from fetches and starts there, and the diff has none of what it fetched", (t) => {
  const { world, direction, open, teammatePushes } = sharedShop(t);
  const tips = [teammatePushes("api", "main", { t: "t\n" }), teammatePushes("web", "master", { t: "t\n" })];
  const before = world.git("api", "rev-parse", "HEAD");
  assert.match(direction("new", "x", "--from", "origin/nothing").stderr, /no project has origin\/nothing/);
  const copy = open("x", "--from", "origin/main");
  assert.deepEqual([copy.api, copy.web].map((path) => world.git(path, "rev-parse", "HEAD")), tips);
  assert.deepEqual([world.git("api", "rev-parse", "HEAD"), world.git("api", "rev-parse", "origin/main")], [before, tips[0]]);
  assert.equal(direction("diff", "x").stdout, "");
  assert.match(direction("push", "x").stdout, /api: unchanged\nweb: unchanged/);
  assert.equal(direction("remove", "x").status, 0);

  teammatePushes("api", "release", { r: "r\n" });
  assert.match(direction("new", "y", "--from", "origin/release").stderr, /api now has a branch release[^]*web has no origin\/release/);
  assert.equal(world.git("api", "rev-parse", "--abbrev-ref", "release@{upstream}"), "origin/release");

  world.run(["run", "--", "git", "remote", "set-url", "origin", "https://example.invalid/a.git"], { cwd: "api" });
  assert.match(direction("new", "z", "--from", "origin").stderr, /a session gave the remote origin the address https/);
});

test("a teammate's conflicting push shows in a dry run, the hint resolves it, and fetching leaves no refs", (t) => {
  const { world, banyan, direction, open, teammatePushes } = sharedShop(t);
  const copy = open("x", "--from", "origin");
  world.write(`${copy.api}/note.txt`, "first\n");
  assert.equal(banyan("-d", "x", "commit", "-m", "First").status, 0);
  assert.equal(direction("push", "x").status, 0);
  const theirs = teammatePushes("api", "banyan/x", { "note.txt": "theirs\n" });
  world.write(`${copy.api}/note.txt`, "mine\n");
  const preview = direction("sync", "x", "--dry-run");
  assert.match(preview.stdout + preview.stderr, /note.txt[^]*pushed to origin\/banyan\/x/);
  assert.match(direction("sync", "x", "--no-mediator").stderr, RegExp(`conflicts with origin/banyan/x[^]*git merge ${theirs}`));
  assert.doesNotMatch(world.git("api", "for-each-ref", "--format=%(refname)"), /^refs\/(?!heads|remotes|banyan)/m);
});

test("an environment that git does not ignore is carried, and is no change to take", (t) => {
  const { world, open } = sharedShop(t);
  world.mkdir("api", { ".venv/pyvenv.cfg": "home = /usr/bin\n", ".venv/bin/tool": "", "mine.txt": "mine\n" });
  const copy = open("x", "--take-changes");
  assert.equal(world.git(copy.api, "status", "--porcelain"), "?? mine.txt");
  assert.ok(world.exists(`${copy.api}/.venv/bin/tool`) && world.exists("api/.venv/bin/tool"));
});

test("--branch makes a missing branch or goes on with a remote's, and a setting names the others", (t) => {
  const { world, direction, open, teammatePushes } = sharedShop(t);
  const tip = teammatePushes("api", "feature/T-1", { t: "t\n" });
  world.git("api", "fetch", "--quiet");
  const copy = open("x", "--branch", "feature/T-1");
  assert.deepEqual([world.git(copy.api, "rev-parse", "HEAD"), world.git(copy.web, "branch", "--show-current")], [tip, "feature/T-1"]);
  assert.match(direction("new", "y", "--branch", "feature").stderr, /beside which git cannot keep feature/);
  assert.match(direction("new", "y", "--branch", "a..b").stderr, /no name that git allows/);
  world.configure('directions.branch = "{user}/{name}"');
  world.env.USER = "dev";
  assert.equal(world.git(open("y").api, "branch", "--show-current"), "dev/y");
});

test("--take-changes moves the uncommitted work, an undo brings it back, and a conflict moves nothing", (t) => {
  const { world, banyan, direction, open, teammatePushes } = sharedShop(t);
  const status = (path) => world.git(path, "status", "--porcelain");
  world.mkdir("api", { "a.txt": LINES.replace("line 2\n", "mine\n"), "staged.txt": "one\n", "new/ü.txt": "new\n" });
  world.git("api", "add", "staged.txt");
  world.write("api/staged.txt", "two\n");
  fs.rmSync(world.path("web/b.txt"));
  const before = [status("api"), status("web")];

  const copy = open("x", "--take-changes");
  assert.deepEqual([status(copy.api), status(copy.web)], before);
  assert.deepEqual([status("api"), status("web")], ["", ""]);
  assert.equal(banyan("undo", "--yes").status, 0);
  assert.deepEqual([status("api"), status("web"), world.git("api", "show", ":staged.txt")], [...before, "one"]);

  teammatePushes("api", "main", { "a.txt": LINES.replace("line 2\n", "theirs\n") });
  assert.match(direction("new", "y", "--take-changes", "--from", "origin").stderr, /conflict with where the direction starts: a.txt/);
  assert.deepEqual([status("api"), status("web")], before);
  teammatePushes("api", "main", { "a.txt": LINES.replace("line 29\n", "theirs\n") });
  assert.match(world.read(`${open("y", "--take-changes", "--from", "origin").api}/a.txt`), /mine[^]*theirs/);
});

test("the editor and an export get the direction's folders", async (t) => {
  const { world, direction, open } = createDirectionShop(t);
  const copy = open("x", "--only", "web");
  const folders = (text) => JSON.parse(text).folders.map(({ path }) => path);
  assert.deepEqual(folders(world.ok(["workspace", "export", "shop", "-d", "x"])), [world.path("api"), copy.web]);
  assert.match(direction("open", "x").stderr, /no editor/);
  world.prependPath(world.mkdir("bin"));
  world.write("bin/code", `#!/bin/sh\ncp "$1" ${world.path("draft")} && mv ${world.path("draft")} ${world.path("opened")}\n`, { mode: 0o755 });
  assert.equal(direction("open", "x").status, 0);
  await eventually(() => world.exists("opened"));
  assert.deepEqual(folders(world.read("opened")), [world.path("api"), copy.web]);
});

test("the diff has all the work, and a hunk or a file of any kind is reverted undoably", (t) => {
  const crlf = LINES.replaceAll("\n", "\r\n");
  const files = { ".gitattributes": "*.bat text eol=crlf\n", "a b.bat": crlf, "old.txt": LINES, "gone.bin": "\0gone", "run.sh": "echo\n" };
  const { world, direction, inside, open } = createDirectionShop(t, { api: files, web: undefined });
  const copy = open("x");
  const edited = crlf.replace("line 2\r", "two\r").replace("line 29\r", "late\r");
  inside("x", "git mv old.txt moved.txt; git rm -q gone.bin; git commit -qm Move; chmod +x run.sh; echo new > ../web/new.txt");
  world.write(`${copy.api}/a b.bat`, edited);
  const stat = direction("diff", "x", "--stat");
  assert.match(
    stat.stdout + stat.stderr,
    /^api:a b.bat +\+2 -2\napi:gone.bin +binary\napi:old.txt => api:moved.txt .*\napi:run.sh .*\nweb:new.txt +\+1 -0\n5 files changed, \+3 -2\n$/,
  );
  assert.match(direction("diff", "x", "web").stdout, /^diff --git web:new.txt web:new.txt\nnew file mode 100644\n--- \/dev\/null\n.*\n@@.*\n\+new\n$/);
  assert.match(direction("diff", "x", "wbe:new.txt").stderr, /wbe/);

  assert.match(direction("revert", "x", "a b.bat", "--hunk", "3").stderr, /has 2 hunks/);
  assert.match(direction("revert", "x", "a b.bat", "--digest", "0").stderr, /has changed since it was shown/);
  assert.equal(direction("revert", "x", "a b.bat", "--hunk", "2").status, 0);
  assert.equal(world.read(`${copy.api}/a b.bat`), crlf.replace("line 2\r", "two\r"));
  world.ok(["-w", "shop", "-d", "x", "undo", "--yes"]);
  assert.equal(world.read(`${copy.api}/a b.bat`), edited);

  for (const path of ["api:a b.bat", "api:gone.bin", "api:moved.txt", "api:run.sh", "web:new.txt"]) {
    const { status, stderr } = direction("revert", "x", path);
    assert.equal(status, 0, stderr);
  }
  assert.equal(direction("diff", "x").stdout, "");
});

test("a commit is made in every changed repository or in none, with the hooks", (t) => {
  const { world, api, web } = createDirectionShop(t);
  const commit = (...args) => world.run(["-w", "shop", "commit", ...args]);
  const state = () => [api, web].map((path) => world.git(path, "log", "--format=%s") + world.git(path, "status", "--porcelain"));
  world.mkdir(api, { "README.md": "changed\n", "staged.txt": "one\n", "new.txt": "new\n" });
  world.git(api, "add", "staged.txt");
  world.write("web/new.txt", "new\n");
  world.write("web/.git/hooks/commit-msg", '#!/bin/sh\ngrep -q T- "$1" || { echo name a ticket; exit 1; }\n', { mode: 0o755 });
  const before = state();
  assert.match(commit().stderr, /needs a message/);
  assert.match(commit("-m", "Change").stderr, /in web, .*\nname a ticket\n.*Nothing is committed, in any repository/);
  assert.deepEqual(state(), before);
  assert.match(commit("-m", "T-1", "api:new.txt", "web:nothing").stderr, /web:nothing has nothing to commit/);

  assert.match(commit("-m", "T-1", "api:new.txt", "web").stdout, /^api: committed 1 file as \w+\nweb: committed 1 file/);
  assert.equal(world.git(api, "status", "--porcelain"), " M README.md\nA  staged.txt");
  world.ok(["-w", "shop", "undo", "--yes"]);
  assert.deepEqual(state(), before);
  assert.match(commit("-m", "Staged", "--staged").stdout, /^api: committed 1 file as \w+\n$/);

  const agent = addScriptedAgent(world, { otherwise: [{ say: "```\nDrafted\n\nWhy.\n```" }] });
  assert.equal(commit("--yes", "--no-verify").status, 0);
  assert.match(agent.prompts()[0], /Recent subjects:\nStaged[^]*\+changed[^]*web:new.txt/);
  assert.deepEqual([api, web].map((path) => world.git(path, "log", "-1", "--format=%B")), ["Drafted\n\nWhy.\n", "Drafted\n\nWhy.\n"]);
  assert.match(commit("-m", "Again").stderr, /no repository has anything to commit/);
  assert.deepEqual(world.json(["-w", "shop", "session", "list"]).sessions, []);
});

test("a commit leaves staged what a hook has reformatted, and a refused one leaves the index as it was", (t) => {
  const { world, api, commit: prepare } = createDirectionShop(t);
  const commit = (...paths) => world.run(["-w", "shop", "commit", "-m", "Change", ...paths]);
  prepare(api, { "folder/a.txt": "a\n", file: "file\n" });
  world.write("api/folder/a.txt", "staged\n");
  world.git(api, "add", "folder");
  for (const name of ["folder", "file"]) fs.rmSync(`${api}/${name}`, { recursive: true });
  world.mkdir(api, { folder: "now a file\n", "file/b.txt": "now in a folder\n", "README.md": "spaces  \n" });
  const hook = (script) => world.write("api/.git/hooks/pre-commit", `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  hook("exit 1");
  const before = world.git(api, "ls-files", "--stage");
  assert.match(commit().stderr, /refused the commit/);
  assert.equal(world.git(api, "ls-files", "--stage"), before);

  hook("sed -i 's/ *$//' README.md; git add README.md");
  assert.match(commit("api:README.md").stdout, /committed 1 file/);
  assert.doesNotMatch(world.git(api, "status", "--short"), /README/);
  world.write("api/README.md", "again  \n");
  assert.match(commit().stdout, /committed 5 files/);
  assert.deepEqual([world.git(api, "show", "HEAD:README.md"), world.git(api, "status", "--short")], ["again", ""]);
});

test("a lock of the user's git stops a commit everywhere, even one that is taken while a hook runs", async (t) => {
  const { world, banyan } = sharedShop(t);
  const state = () => ["api", "web"].map((name) => world.git(name, "status", "--porcelain=v2", "--branch"));
  for (const name of ["api", "web"]) world.write(`${name}/new`, "new\n");
  const before = state();
  for (const lock of ["web/.git/index.lock", "web/.git/refs/heads/master.lock"]) {
    world.write(lock, "");
    assert.match(banyan("commit", "-m", "Add").stderr, /another git has locked/);
    fs.rmSync(world.path(lock));
    assert.deepEqual(state(), before);
  }

  world.write("web/.git/hooks/pre-commit", "#!/bin/sh\ntouch waiting; while [ -e waiting ]; do sleep 0.05; done\n", { mode: 0o755 });
  const commit = world.start(["-w", "shop", "commit", "-m", "Add"]);
  await eventually(() => world.exists("web/waiting"));
  const lock = world.write("web/.git/refs/heads/master.lock", "");
  fs.rmSync(world.path("web/waiting"));
  assert.match((await commit.done).stderr, /another git has locked[^]*Nothing is committed/);
  fs.rmSync(lock);
  banyan("status");
  assert.deepEqual(state(), before);
});

test("a sync takes in what has made the first push fail, which --force does not replace unseen", (t) => {
  const { world, commit, direction, open, teammatePushes } = sharedShop(t);
  const copy = open("x");
  commit(copy.api, { mine: "mine\n" });
  teammatePushes("api", "banyan/x", { theirs: "theirs\n" });
  assert.match(direction("push", "x").stdout, /api: rejected/);
  assert.match(direction("push", "x", "--force").stdout, /api: rejected/);
  assert.equal(direction("sync", "x").status, 0);
  assert.ok(world.exists(`${copy.api}/theirs`));
  assert.match(direction("push", "x").stdout, /api: pushed/);
});

test("a kill at any step of a commit leaves it in all repositories or in none", async (t) => {
  const { world, api, web } = createDirectionShop(t);
  const calls = await interruptEachStep(world, {
    stride: () => sampled(47),
    prepare: (step) => [api, web].forEach((path) => world.write(`${path}/file.txt`, `${step}\n`)),
    act: () => world.run(["-w", "shop", "commit", "-m", "Both"]),
    check({ step }) {
      world.ok(["-w", "shop", "status"]);
      assert.equal(world.git(api, "rev-list", "--count", "HEAD"), world.git(web, "rev-list", "--count", "HEAD"));
      assert.deepEqual([world.read("api/file.txt"), world.read("web/file.txt")], [`${step}\n`, `${step}\n`]);
    },
  });
  assert.ok(calls.length > 2);
});

test("a push sets the upstream and sends no half, and a sync takes what a teammate pushed but not what was rewritten", (t) => {
  const { world, banyan, commit, direction, inside, open, teammatePushes } = sharedShop(t);
  const copy = open("x");
  commit(copy.api, { mine: "mine\n" }, "Mine");
  world.write(`${copy.web}/loose`, "loose\n");
  const half = direction("push", "x");
  assert.match(half.stdout + half.stderr, /web: uncommitted\n {2}loose\n[^]*half a change/);
  assert.equal(world.git("api.git", "branch", "--list", "banyan/x"), "");
  assert.equal(banyan("-d", "x", "commit", "-m", "Loose").status, 0);
  assert.equal(direction("push", "x").status, 0);
  assert.equal(world.git(copy.web, "rev-parse", "--abbrev-ref", "@{upstream}"), "origin/banyan/x");

  inside("x", "git commit -q --amend -m Reworded");
  assert.equal(direction("sync", "x").status, 0);
  assert.equal(world.git(copy.api, "log", "--format=%s"), "Reworded\nInitial commit");
  assert.equal(direction("push", "x", "--force").status, 0);

  teammatePushes("api", "banyan/x", { theirs: "theirs\n" });
  teammatePushes("web", "master", { upstream: "upstream\n" });
  commit(copy.api, { more: "more\n" });
  assert.match(direction("push", "x").stderr, /`banyan direction sync x -w shop` brings them in/);
  assert.match(direction("sync", "x", "--from", "origin").stderr, /api took in what was pushed to origin\/banyan\/x/);
  assert.ok(world.exists(`${copy.api}/theirs`) && world.exists(`${copy.web}/upstream`));
  assert.equal(direction("push", "x").status, 0);
  assert.doesNotMatch(direction("diff", "x").stdout, /upstream/);
});
