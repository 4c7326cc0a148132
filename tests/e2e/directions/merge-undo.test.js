// A merge and a sync are turns.
import assert from "node:assert/strict";
import test from "node:test";

import { addScriptedAgent } from "../support/agents.js";
import { createDirectionShop, directionCommands } from "../support/directions.js";
import { gitState } from "../support/merges.js";
import { createWorld, eventually } from "../support/world.js";

const FILES = { "a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n" };
const twoProjects = (t) => createDirectionShop(t, { api: FILES, web: FILES });
const undo = (world, ...flags) => world.ok(["-w", "shop", "--yes", ...flags, "undo"]);

for (const flags of [[], ["--squash"]]) {
  test(`undo takes back ${["a merge", ...flags].join(" ")} on every mainline, and the direction can merge again`, (t) => {
    const { world, api, web, open, commit, directionJson } = twoProjects(t);
    const copy = open("fix");
    commit(copy.api, { "a.txt": "committed\n" });
    world.mkdir(copy.web, { "a.txt": "uncommitted\n", "new/file.txt": "new\n" });
    commit(api, { "later.txt": "later\n" });
    world.ok(["-w", "shop", "run", "--", "sh", "-c", "echo staged > b.txt; git add b.txt; echo an earlier turn > c.txt"]);
    const before = gitState(world, api, web);

    directionJson("merge", "fix", ...flags);
    const merged = gitState(world, copy.api, copy.web);
    undo(world);
    assert.deepEqual(gitState(world, api, web), before);
    assert.deepEqual(gitState(world, copy.api, copy.web), merged);
    assert.equal(directionJson("show", "fix").merged, false);

    assert.equal(directionJson("merge", "fix", ...flags).outcome, "merged");
    assert.equal(world.git(api, "show", "HEAD:a.txt") + world.git(web, "show", "HEAD:a.txt"), "committeduncommitted");
    assert.equal(world.git(api, "status", "-s"), "M  b.txt\n M c.txt");
  });
}

test("undo takes back a merge or a sync where the project is a subfolder", (t) => {
  const world = createWorld(t);
  const mono = world.repo("mono", { "app/a.txt": "a\n", "other/b.txt": "b\n" });
  world.ok(["workspace", "create", "shop", `${mono}/app`]);
  const { open, commit, directionJson } = directionCommands(world);
  const { app } = open("fix");
  commit(`${app}/..`, { "app/a.txt": "merged\n", "other/new.txt": "new\n" });
  commit(mono, { "other/b.txt": "later\n" });
  const before = gitState(world, mono, `${app}/..`);
  directionJson("sync", "fix");
  undo(world, "-d", "fix");
  assert.deepEqual(gitState(world, mono, `${app}/..`), before);
  directionJson("merge", "fix");
  undo(world);
  assert.deepEqual(gitState(world, mono)[0], before[0]);
});

test("undo of a mediated sync makes the work uncommitted again", (t) => {
  const { world, api, web, open, commit, directionJson } = twoProjects(t);
  const copy = open("fix");
  world.mkdir(copy.api, { "a.txt": "mine\n", "b.txt": "staged\n", "draft.txt": "draft\n" });
  world.git(copy.api, "add", "b.txt");
  for (const directory of [api, web]) commit(directory, { "a.txt": "theirs\n", "c.txt": "theirs\n" });
  addScriptedAgent(world, { otherwise: [{ shell: "echo both > a.txt" }] });
  const before = gitState(world, api, web, copy.api, copy.web);
  directionJson("sync", "fix");
  undo(world, "-d", "fix");
  assert.deepEqual(gitState(world, api, web, copy.api, copy.web), before);

  directionJson("merge", "fix");
  assert.match(world.run(["-w", "shop", "-d", "fix", "--yes", "undo"]).stderr, /nothing to undo/);
});

test("a merge that lands during a mainline turn stays when that turn is undone", async (t) => {
  const { world, api, open, commit, directionJson } = twoProjects(t);
  const merged = commit(open("fix").api, { "a.txt": "merged\n" });
  const script = "echo early > b.txt; until grep -q merged a.txt && read line; do sleep 0.05; done; echo late > c.txt";
  const turn = world.start(["-w", "shop", "run", "--", "sh", "-c", script], { input: null });
  await eventually(() => world.read("api/b.txt") === "early\n");
  directionJson("merge", "fix");
  turn.child.stdin.end("\n");
  await turn.done;
  undo(world);
  assert.equal(world.git(api, "rev-parse", "HEAD"), merged);
  assert.equal(world.git(api, "rev-parse", "banyan/fix"), merged);
  assert.equal(world.git(api, "status", "-s"), "");
});
