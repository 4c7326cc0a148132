import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { createDirectionShop } from "../support/directions.js";
import { assertRefused, gitState } from "../support/merges.js";

const FILES = { "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n", ".gitignore": ".env\n" };
const twoProjects = (t) => createDirectionShop(t, { api: FILES, web: FILES });

test("work that is all uncommitted is previewed without a change, and merged", (t) => {
  const { world, api, web, open, directionJson } = twoProjects(t);
  const copy = open("fix", "--no-start", "--goal", "Fix the total");
  world.write(`${copy.api}/a.txt`, "edited\n");
  world.write(`${copy.web}/new dir/é "x".txt`, "new\n");
  fs.rmSync(`${copy.web}/b.txt`);
  const look = () => [gitState(world, api, web, copy.api, copy.web), world.git(api, "for-each-ref")];

  const before = look();
  const preview = directionJson("merge", "fix", "--dry-run");
  assert.equal(preview.outcome, "clean");
  assert.deepEqual(preview.repositories[1].files, ["b.txt", 'new dir/é "x".txt']);
  assert.deepEqual(look(), before);

  assert.equal(directionJson("merge", "fix").outcome, "merged");
  assert.equal(world.read("api/a.txt"), "edited\n");
  assert.equal(world.read('web/new dir/é "x".txt'), "new\n");
  assert.ok(!world.exists("web/b.txt"));
  assert.equal(world.git(api, "log", "-1", "--format=%an: %s"), "Test User: Fix the total");
  assert.equal(world.git(api, "rev-parse", "HEAD"), world.git(copy.api, "rev-parse", "HEAD"));
  for (const directory of [api, web, copy.api, copy.web]) assert.equal(world.git(directory, "status", "-s"), "");
  assert.equal(directionJson("merge", "fix").outcome, "unchanged");
});

test("unrelated edits in the mainline survive, staged or not", (t) => {
  const { world, api, open, commit, directionJson } = twoProjects(t);
  commit(open("fix").api, { "a.txt": "merged\n" });
  commit(api, { "later.txt": "later\n" });
  world.write("api/b.txt", "staged\n");
  world.git(api, "add", "b.txt");
  world.mkdir("api", { "b.txt": "staged, then edited\n", "c.txt": "edited\n", "draft.txt": "draft\n" });

  directionJson("merge", "fix");
  assert.equal(world.read("api/a.txt"), "merged\n");
  assert.equal(world.git(api, "status", "-s"), "MM b.txt\n M c.txt\n?? draft.txt");
  assert.equal(world.git(api, "show", ":b.txt"), "staged");
  assert.equal(world.read("api/b.txt"), "staged, then edited\n");
  assert.match(world.git(api, "log", "-1", "--format=%s"), /^Merge branch '\S*fix'$/);
});

test("an edit or an ignored file in the way is refused before any repository changes", (t) => {
  const { world, api, web, open, direction, directionJson } = twoProjects(t);
  const copy = open("fix");
  world.write(`${copy.api}/a.txt`, "merged\n");
  world.mkdir(copy.web, { "a.txt": "merged\n", ".env": "EXAMPLE=1\n" });
  world.git(copy.web, "add", "--force", ".env");
  const refused = (pattern) =>
    assertRefused(world, [api, web, copy.api, copy.web], () => direction("merge", "fix"), pattern);

  world.write("web/a.txt", "mine\n");
  refused(/mainline of web has uncommitted changes that the merge would overwrite: a\.txt/);
  assert.equal(directionJson("merge", "fix", "--dry-run").outcome, "refused");
  world.git(web, "checkout", "a.txt");

  world.write("web/.env", "SECRET=1\n");
  refused(/ignored files that the merge would overwrite: \.env/);
  fs.rmSync(world.path("web/.env"));
  world.write("web/.env/inner", "SECRET=1\n");
  refused(/\.env\/inner/);
  fs.rmSync(world.path("web/.env"), { recursive: true });

  world.git(web, "update-index", "--assume-unchanged", "a.txt");
  world.write("web/a.txt", "hidden from git status\n");
  refused(/a\.txt/);
});

test("a branch that was squash-merged elsewhere counts as merged", (t) => {
  const { world, api, open, commit, directionJson } = twoProjects(t);
  const branch = commit(open("fix").api, { "a.txt": "fixed\n" });
  world.git(api, "merge", "--squash", branch);
  world.git(api, "commit", "--quiet", "--message", "Squashed on the forge");
  assert.equal(directionJson("merge", "fix").outcome, "unchanged");
  commit(api, { "a.txt": "fixed again\n" });
  assert.equal(directionJson("merge", "fix").outcome, "unchanged");
});

test("each project merges into its own base branch", (t) => {
  const { world, api, web, open, commit, directionJson } = twoProjects(t);
  world.git(web, "branch", "--move", "trunk");
  const copy = open("fix");
  const commits = [commit(copy.api, { "a.txt": "1\n" }), commit(copy.web, { "a.txt": "2\n" })];
  directionJson("merge", "fix");
  assert.deepEqual([world.git(api, "rev-parse", "main"), world.git(web, "rev-parse", "trunk")], commits);
});

test("the managed note is not work and never blocks a merge", (t) => {
  const { world, api, open, commit, directionJson } = createDirectionShop(t, { api: { "AGENTS.md": "Rules\n" } });
  world.ok(["context", "add", world.repo("lib"), "--role", "dependency", "-w", "shop"]);
  const copy = open("fix");
  const noted = world.read("api/AGENTS.md");
  for (const name of ["AGENTS.md", "CLAUDE.md"]) world.write(`${copy.api}/${name}`, world.read(`api/${name}`));
  assert.equal(directionJson("merge", "fix").outcome, "unchanged");

  world.write(`${copy.api}/AGENTS.md`, noted.replace("Rules", "Better rules"));
  directionJson("merge", "fix");
  assert.equal(world.git(api, "show", "HEAD:AGENTS.md"), "Better rules");
  assert.equal(world.read("api/AGENTS.md"), noted.replace("Rules", "Better rules"));

  // Committed on both sides, and not the same.
  commit(api, { "AGENTS.md": world.read("api/AGENTS.md") });
  const other = world.read("api/AGENTS.md").replace("Better", "Best").replace("`lib`", "`other`");
  commit(copy.api, { "AGENTS.md": other, "CLAUDE.md": world.read("api/CLAUDE.md") });
  directionJson("merge", "fix", "--no-mediator");
  assert.equal(world.read("api/AGENTS.md"), noted.replace("Rules", "Best rules"));
  assert.equal(world.git(api, "status", "-s"), "");
});

test("a failure in the second repository takes the first back", (t) => {
  const { world, api, web, open, commit, direction, directionJson } = twoProjects(t);
  commit(web, { "locked/old.txt": "old\n" });
  const copy = open("fix");
  const changes = { "a.txt": "merged\n", "added/file.txt": "new\n", "locked/new.txt": "new\n", "z.txt": "z\n" };
  for (const directory of [copy.api, copy.web]) world.mkdir(directory, changes);
  fs.rmSync(`${copy.api}/b.txt`);
  world.write("api/c.txt", "unrelated\n");
  // Root ignores permissions, so for root a filter fails, in the mainline alone.
  if (process.getuid?.() === 0) {
    world.write("web/.git/info/attributes", "locked/new.txt filter=failing\n");
    const filter = { clean: "cat", smudge: "test -f .git && cat", required: "true" };
    for (const [key, value] of Object.entries(filter)) world.git(web, "config", `filter.failing.${key}`, value);
  }
  fs.chmodSync(world.path("web/locked"), 0o555);
  assertRefused(world, [api, web, copy.api, copy.web], () => direction("merge", "fix"), /locked\/new.*as they were/s);

  fs.chmodSync(world.path("web/locked"), 0o755);
  fs.rmSync(world.path("web/.git/info/attributes"), { force: true });
  assert.equal(directionJson("merge", "fix").outcome, "merged");
});
