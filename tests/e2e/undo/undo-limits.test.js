// An undo does what it says, no more and no less, wherever the files, the daemon or the store changed around a turn.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { createHistory, labels, treeOf } from "../support/checkpoints.js";
import { killDaemon } from "../support/daemon.js";
import { withMcpClient } from "../support/mcp.js";
import { eventually } from "../support/world.js";

/** Runs `work` with a function that runs a shell command as a tool call of one MCP connection. */
const overMcp = (world, work) =>
  withMcpClient(world, (client) => work((command) => client.callTool({ name: "run_command", arguments: { command } })));

function openLongRun({ world, json, openShell }, settings = "") {
  world.configure(`[checkpoints]\nlong_run = 1\n${settings}`);
  const latest = () => json("checkpoint", "list").checkpoints.find(({ turn }) => turn?.kind === "run")?.turn.id;
  const open = openShell();
  return {
    ...open,
    async burst(line) {
      const earlier = latest();
      await open.send(line);
      await eventually(() => latest() !== earlier);
    },
  };
}

test("--whole leaves what the user did between the bursts", async (t) => {
  const { world, ok, run, trees } = createHistory(t);
  const expected = trees();
  await overMcp(world, async (agent) => {
    await agent("echo 1 > a.txt; echo 1 > ../web/c.txt; mkdir made; touch made/x passing; rm -r src");
    world.write("notes/d.txt", "mine\n");
    world.write("api/made/mine", "mine\n");
    world.write("web/c.txt", "mine\n");
    const { api, notes } = trees();
    Object.assign(expected.api, { "made/": api["made/"], "made/mine": api["made/mine"] });
    expected.notes = notes;
    await agent("echo 2 > a.txt; echo 2 >> ../web/c.txt; rm -r passing made; echo file > src");
  });
  expected.web = trees().web;
  assert.deepEqual(labels(JSON.parse(run("undo", "--whole", "--yes", "--json").stdout).conflicts), ["web:c.txt"]);
  ok("undo", "--whole", "--yes", "--except-changed");
  assert.deepEqual(trees(), expected);
});

test("retention keeps the start of a run that outgrew the count, and undo points to it", async (t) => {
  const history = createHistory(t);
  const { world, ok, run } = history;
  world.write("api/a.txt", "uncommitted\n");
  const open = openLongRun(history, "keep_count = 3");
  for (const n of [1, 2, 3]) await open.burst(`echo ${n} > a.txt`);
  await open.close();
  ok("checkpoint", "prune");
  const [, start] = run("undo", "--whole", "--yes").stderr.match(/no longer kept.* restore (c-\w+)/);
  ok("checkpoint", "restore", start, "--yes");
  assert.equal(world.read("api/a.txt"), "uncommitted\n");
});

test("a change to .env alone is a burst", async (t) => {
  const history = createHistory(t);
  const { world, ok } = history;
  world.write("api/.env", "KEY=mine\n");
  const open = openLongRun(history);
  await open.burst("echo KEY=lost > .env");
  ok("undo", "--whole", "--yes");
  assert.equal(world.read("api/.env"), "KEY=mine\n");
  await open.close();
});

for (const undoMeanwhile of [false, true]) {
  test(`what a run does after its daemon died is undone${undoMeanwhile ? ", after an undo too" : ""}`, async (t) => {
    const { world, ok, openShell, trees } = createHistory(t);
    const before = trees();
    const open = openShell();
    await open.send("echo 1 > a.txt");
    await killDaemon(world);
    ok(...(undoMeanwhile ? ["undo", "--yes"] : ["checkpoint", "list"]));
    await open.send("rm src/b.txt");
    await open.close();
    ok("undo", "--yes");
    assert.deepEqual(trees(), before);
  });
}

test("rebuildable folders that a turn removed or made are named", (t) => {
  const { world, shell, run } = createHistory(t);
  world.mkdir("api", { "package.json": "{}", "build/results": "1\n", "app/package.json": "{}" });
  assert.match(shell("mv build out; mkdir app/build; touch app/build/x"), /not covered by checkpoints: api:build\./);
  const { stderr } = run("undo", "--dry-run");
  assert.match(stderr, /not brought back.*: api:build\. If the turn only moved one/);
  assert.match(stderr, /Not removed.*: api:app\/build\./);
  assert.match(run("tool", "run_command", '{"command": "rm -r app/build"}').stdout, /not covered.*: api:app\/build\./);
});

test("a root that a turn deleted comes back", (t) => {
  const { world, web, shell, run, ok } = createHistory(t);
  shell("echo earlier > a.txt");
  const before = treeOf(web);
  ok("run", "--no-sandbox", "--", "rm", "-r", web);
  assert.match(run("undo", "--yes").stderr, /web is missing, and is made anew/);
  assert.deepEqual([treeOf(web), world.read("api/a.txt")], [before, "earlier\n"]);
});

test("turns outlast the loss of a root that they did not change, and follow one that moved", (t) => {
  const { world, web, notes, shell, ok, create } = createHistory(t);
  const start = create();
  shell("echo 1 > ../web/c.txt");
  shell("echo 2 > ../web/c.txt");
  fs.rmSync(notes, { recursive: true });
  fs.renameSync(web, world.path("frontend"));
  ok("project", "relocate", "web", world.path("frontend"));
  ok("undo", "--yes");
  assert.equal(world.read("frontend/c.txt"), "1\n");
  ok("checkpoint", "restore", start, "--yes");
  assert.deepEqual(
    [world.read("frontend/c.txt"), world.exists("web"), world.exists("notes")],
    ["three\n", false, false],
  );
});

test("a later file in a folder that must become a file again stops the undo", (t) => {
  const { world, shell, ok, refused } = createHistory(t);
  shell("rm a.txt; mkdir a.txt; touch a.txt/x");
  world.write("api/a.txt/mine", "mine\n");
  refused(["undo", "--yes"], /nothing was undone[^]*api:a\.txt/);
  fs.rmSync(world.path("api/a.txt/mine"));
  ok("undo", "--yes");
  assert.equal(world.read("api/a.txt"), "one\n");
});

test("a mistyped or rebuildable path is not reported as unchanged", (t) => {
  const { world, create, refused } = createHistory(t);
  world.mkdir("api", { "package.json": "{}", "build/out": "1\n" });
  const start = create();
  world.write("api/build/out", "2\n");
  refused(["checkpoint", "restore", start, "b.txt", "--yes"], /neither side has .*api\/b\.txt/);
  refused(["checkpoint", "diff", start, "--path", "b.txt"], /neither side has/);
  refused(["checkpoint", "restore", start, "build/out", "--yes"], /do not cover .*build\/out/);
});

test("an agent is told of an undo that took its change for an overlapping run's", async (t) => {
  const { world, ok, openShell } = createHistory(t);
  await overMcp(world, async (agent) => {
    const call = agent("touch waiting; until [ -e go ]; do sleep 0.05; done; echo agent > a.txt");
    await eventually(() => world.exists("api/waiting"));
    const open = openShell();
    await open.send("touch go");
    await call;
    await open.close();
    ok("undo", "--yes");
    assert.match(JSON.stringify(await agent("true")), /The user undid.*api:a\.txt/);
  });
});
