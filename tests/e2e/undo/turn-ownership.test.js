// A turn belongs to one direction and owns only its own writes.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { addScriptedAgent, script } from "../support/agents.js";
import { createHistory, gapsIn, labels, saveWhileResting } from "../support/checkpoints.js";
import { eventually } from "../support/world.js";

const ANNOUNCED = { tool: { title: "Look around" } };

/** The shop with a scripted agent. A step from `until` holds the agent, with no process, until `release` names it. */
function createChats(t) {
  const history = createHistory(t);
  const { world } = history;
  const agent = addScriptedAgent(world);
  return {
    ...history,
    gaps: () => gapsIn(world),
    until: (name) => ({ waitForFile: `${agent.dir}/${name}` }),
    release: (name) => fs.writeFileSync(`${agent.dir}/${name}`, ""),
    startChat: (steps, ...flags) => world.start(["chat", "-w", "shop", ...flags, "-p", script(...steps)]),
  };
}

const withoutProbes = (files) => labels(files).filter((label) => !label.startsWith("web:probe-"));

test("a plain folder, which directions share, does not mix their turns", (t) => {
  const { world, ok, json, shell, refused } = createHistory(t);
  ok("direction", "new", "x");
  const inX = ["-w", "shop", "-d", "x"];
  shell("echo mainline | tee a.txt ../notes/d.txt");
  const [mainline] = json("checkpoint", "list").checkpoints;
  refused([...inX, "undo", "--yes"], /nothing to undo/);
  refused([...inX, "undo", "--yes", "--turn", String(mainline.turn.id)], /another direction: use `-d mainline`/);
  assert.equal(world.read("api/a.txt"), "mainline\n");

  shell(`echo x > ${world.path("notes/x.txt")}`, ...inX);
  const turnsIn = (...flags) => json(...flags, "checkpoint", "list").checkpoints.flatMap(({ turn }) => turn?.id ?? []);
  assert.deepEqual([turnsIn(), turnsIn(...inX)], [[mainline.turn.id], [mainline.turn.id + 1]]);
  assert.deepEqual(labels(json("undo", "--yes").files), ["api:a.txt", "notes:d.txt"]);
  assert.deepEqual(labels(json(...inX, "undo", "--yes").files), ["notes:x.txt"]);
});

test("what the user saves while the agent rests is named, and is not undone", async (t) => {
  const { world, ok, run, startChat, until, release } = createChats(t);
  const chat = startChat([{ shell: "echo 1 > a.txt" }, ANNOUNCED, until("go"), { shell: "echo 2 > ../web/c.txt" }]);
  await eventually(() => world.read("api/a.txt") === "1\n");
  await saveWhileResting(world, "api/src/b.txt", "mine\n");
  release("go");
  assert.match((await chat.done).stderr, /not by this turn: api:src\/b\.txt/);
  const preview = run("undo", "--dry-run", "--json");
  assert.match(preview.stderr, /not by this turn: api:src\/b\.txt/);
  assert.deepEqual(withoutProbes(JSON.parse(preview.stdout).files), ["api:a.txt", "web:c.txt"]);
  assert.deepEqual(world.json(["-w", "shop", "why", "api:src/b.txt"]).turns, []);
  ok("undo", "--yes");
  const files = ["api/a.txt", "api/src/b.txt", "web/c.txt"];
  assert.deepEqual(
    files.map((file) => world.read(file)),
    ["one\n", "mine\n", "three\n"],
  );
});

test("the user's line stays in a file that the turn edited before and after it", async (t) => {
  const { world, ok, startChat, until, release } = createChats(t);
  const lines = (first, middle, last) => `${first}\n2\n3\n4\n${middle}\n6\n7\n8\n${last}\n`;
  world.write("api/a.txt", lines("top", "middle", "end"));
  const [first, second] = ["top/TOP", "end/END"].map((change) => ({ shell: `sed -i s/${change}/ a.txt` }));
  const chat = startChat([first, ANNOUNCED, until("go"), second]);
  await eventually(() => world.read("api/a.txt").startsWith("TOP"));
  await saveWhileResting(world, "api/a.txt", lines("TOP", "mine", "end"));
  release("go");
  await chat.done;
  ok("undo", "--yes");
  assert.equal(world.read("api/a.txt"), lines("top", "mine", "end"));
});

test("a tool that waits for permission is not running", async (t) => {
  const { world, ok, json, startChat } = createChats(t);
  const chat = startChat([{ ask: { title: "Write", allowed: [{ shell: "echo 1 > a.txt" }] } }], "--inbox");
  const { id } = await eventually(() => json("inbox").items[0]);
  await saveWhileResting(world, "web/c.txt", "mine\n");
  ok("inbox", "approve", id);
  await chat.done;
  ok("undo", "--yes");
  assert.deepEqual([world.read("api/a.txt"), world.read("web/c.txt")], ["one\n", "mine\n"]);
});

const LATE_WRITERS = {
  "a command that it does not announce": [{ shell: "sleep 1; echo late > a.txt" }],
  "a command that it left in the background": [{ shell: "(sleep 1; echo late > a.txt; exec sleep 60) >&- 2>&- &" }],
  "a background command of Banyan's": [
    { mcp: { name: "run_command", input: { command: "sleep 1; echo late > a.txt", background: true } } },
  ],
  "a tool of Banyan's that it does not announce": [
    { mcp: { name: "run_command", input: { command: "sleep 1; echo late > a.txt" } } },
  ],
};
for (const [writer, steps] of Object.entries(LATE_WRITERS)) {
  test(`what an agent writes through ${writer} is its turn's`, async (t) => {
    const { world, json, gaps, startChat, until, release } = createChats(t);
    const chat = startChat([ANNOUNCED, ...steps, until("go")]);
    await eventually(() => world.read("api/a.txt") === "late\n");
    release("go");
    await chat.done;
    assert.deepEqual([labels(json("undo", "--yes").files), gaps()], [["api:a.txt"], []]);
  });
}

test("an undo and a restore that land during a turn are not the turn's", async (t) => {
  const { world, ok, json, shell, create, startChat, until, release } = createChats(t);
  const start = create();
  world.write("notes/d.txt", "draft\n");
  shell("echo earlier > ../web/c.txt");
  const chat = startChat([{ shell: "echo 1 > a.txt" }, until("go"), { shell: "echo 2 > src/b.txt" }]);
  await eventually(() => world.read("api/a.txt") === "1\n");
  ok("undo", "--yes");
  ok("checkpoint", "restore", start, "notes:d.txt", "--yes");
  release("go");
  assert.match((await chat.done).stderr, /Changed 2 files[^]*not by this turn: web:c\.txt, notes:d\.txt\./);
  const { files, overlaps } = json("undo", "--yes");
  assert.deepEqual([labels(files), overlaps], [["api:a.txt", "api:src/b.txt"], []]);
  assert.deepEqual([world.read("web/c.txt"), world.read("notes/d.txt")], ["three\n", "four\n"]);
});

for (const stopped of [false, true]) {
  test(`beside a server that ${stopped ? "was stopped" : "runs"}, undo takes the chat's turn whole`, async (t) => {
    const { world, run, json, openShell, startChat, until, release } = createChats(t);
    world.configure("[checkpoints]\nlong_run = 1");
    const server = openShell();
    await server.send("true");
    const chat = startChat([{ shell: "echo 1 > a.txt" }, until("go"), { shell: "echo 2 > ../web/c.txt" }]);
    await eventually(() => json("checkpoint", "list").checkpoints.some(({ reason }) => reason === "meanwhile"));
    release("go");
    await chat.done;
    world.write("api/src/b.txt", "mine\n");
    await eventually(() => json("checkpoint", "list").checkpoints[0].turn?.unsure);
    if (stopped) await server.close();

    const { stdout, stderr } = run("undo", "--yes", "--json");
    assert.deepEqual(labels(JSON.parse(stdout).files), ["api:a.txt", "web:c.txt"]);
    assert.equal(world.read("api/src/b.txt"), "mine\n");
    assert.match(stderr, /overlapped in time with turn 1 \(run/);
    const [, number] = stderr.match(/Passed over .*may be your own\. `--turn (\d+)`/);
    assert.deepEqual(labels(json("undo", "--turn", number, "--dry-run").files), ["api:src/b.txt"]);
    await server.close();
  });
}

test("plain undo takes neither a run that had to be interrupted nor the turn before it", async (t) => {
  const { world, ok, shell, refused } = createHistory(t);
  shell("echo earlier > a.txt");
  const serve = "trap 'exit 0' INT; echo ready; while :; do sleep 0.1; done";
  const { child, output, done } = world.start(["run", "--", "sh", "-c", serve], { cwd: "api" });
  await eventually(() => output.stdout.includes("ready"));
  world.write("web/c.txt", "mine\n");
  child.kill("SIGINT");
  await done;
  refused(["undo", "--yes"], /may be your own\n.*`--turn 2`.*`--turn 1`/);
  assert.deepEqual([world.read("api/a.txt"), world.read("web/c.txt")], ["earlier\n", "mine\n"]);
  ok("undo", "--yes", "--turn", "2");
  assert.equal(world.read("web/c.txt"), "three\n");
});

test("the checkpoints within a turn push out no others, and go with it", async (t) => {
  const { world, ok, json, gaps, openShell, newSession } = createChats(t);
  const session = newSession();
  const outer = openShell("-s", session);
  await outer.send("echo 1 > a.txt");
  ok("tool", "write", JSON.stringify({ path: "web:c.txt", content: "inner\n" }));
  await outer.send("echo 2 > src/b.txt");
  await outer.close();
  const counted = json("checkpoint", "list").total - gaps().length;
  world.configure(`[checkpoints]\nkeep_count = ${counted}`);
  assert.equal(json("checkpoint", "prune").dropped, 0);
  assert.deepEqual(labels(json("-s", session, "undo", "--dry-run").files), ["api:a.txt", "api:src/b.txt"]);
  ok("checkpoint", "prune", "--keep", String(json("checkpoint", "list").total - 1), "--yes");
  assert.deepEqual(gaps(), []);
});
