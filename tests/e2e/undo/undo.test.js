import assert from "node:assert/strict";
import { test } from "node:test";
import { script } from "../support/agents.js";
import { createHistory, labels } from "../support/checkpoints.js";
import { killDaemon } from "../support/daemon.js";
import { withMcpClient } from "../support/mcp.js";
import { createShop } from "../support/shop.js";
import { openTerminal } from "../support/terminal.js";
import { eventually } from "../support/world.js";

test("undo previews, walks back past turns without changes, and keeps later edits", (t) => {
  const { world, shell, ok, json, refused } = createHistory(t);
  refused(["undo", "--yes"], /nothing to undo/);
  shell("echo 1 > a.txt");
  shell("echo 2 > a.txt; rm ../web/c.txt");
  assert.doesNotMatch(shell("true"), /Changed/);
  world.write("notes/d.txt", "mine\n");

  refused(["undo"], /added +c\.txt[^]*--yes/);
  const preview = json("undo", "--dry-run");
  assert.deepEqual([preview.applied, labels(preview.files)], [false, ["api:a.txt", "web:c.txt"]]);
  assert.equal(world.read("api/a.txt"), "2\n");

  ok("undo", "--yes", "--turn", String(preview.turn.id));
  assert.deepEqual([world.read("api/a.txt"), world.read("web/c.txt")], ["1\n", "three\n"]);
  const { previous } = json("undo", "--yes");
  assert.deepEqual([world.read("api/a.txt"), world.read("notes/d.txt")], ["one\n", "mine\n"]);
  refused(["undo", "--yes"], /nothing to undo/);
  ok("checkpoint", "restore", previous, "--yes");
  assert.equal(world.read("api/a.txt"), "1\n");
});

test("files can be left out, and a mistyped exception changes nothing", (t) => {
  const { world, shell, ok, run, refused } = createHistory(t);
  shell("echo new | tee a.txt src/b.txt ../web/c.txt ../notes/d.txt");
  world.write("notes/d.txt", "mine\n");
  assert.deepEqual(labels(JSON.parse(run("undo", "--yes", "--json").stdout).conflicts), ["notes:d.txt"]);
  refused(["undo", "--yes", "--except-changed", "--except", "c.txt"], /c\.txt names none of the files/);
  ok("undo", "--yes", "--except-changed", "--except", "web:c.txt", "--except", "src");
  const files = ["api/a.txt", "api/src/b.txt", "web/c.txt", "notes/d.txt"];
  assert.deepEqual(
    files.map((file) => world.read(file)),
    ["one\n", "new\n", "new\n", "mine\n"],
  );
});

test("a turn is undone in all its roots, and only from a place that it changed", (t) => {
  const { world, shell, ok } = createHistory(t);
  const extra = world.mkdir("extra", { "e.txt": "five\n" });
  const session = ok("session", "new", "--add-dir", extra).trim();
  shell("rm a.txt ../extra/e.txt", "-s", session);
  ok("session", "delete", session, "--yes");
  assert.match(world.run(["undo", "--yes"], { cwd: world.repo("elsewhere") }).stderr, /nothing to undo/);
  ok("undo", "--yes");
  assert.deepEqual([world.read("api/a.txt"), world.read("extra/e.txt")], ["one\n", "five\n"]);
  assert.match(shell("rm a.txt", "--json"), /^\{"changes":.*"status":"deleted"/m);
});

test("a running turn is not undone, and turns that overlapped say so", async (t) => {
  const { world, shell, run, refused, newSession, openShell } = createHistory(t);
  const [slow, quick] = [newSession(), newSession()];
  shell("echo earlier > src/b.txt", "-s", slow);
  const open = openShell("-s", slow);
  await open.send("echo slow > a.txt");
  refused(["undo", "-s", slow, "--yes"], /middle of a turn/);
  refused(["undo", "--yes"], /middle of a turn/);
  shell("echo quick > ../web/c.txt", "-s", quick);
  await open.close();
  const { stderr } = run("undo", "-s", slow, "--yes", "--except", "web:c.txt");
  assert.match(stderr, new RegExp(`overlapped in time with .*${quick}.* Either may have changed web:c\\.txt\\.`));
  assert.deepEqual([world.read("api/a.txt"), world.read("web/c.txt")], ["one\n", "quick\n"]);
});

test("a long run is undone burst by burst, while it waits too, or as a whole", async (t) => {
  const { world, ok, json, refused, openShell } = createHistory(t);
  world.configure("[checkpoints]\nlong_run = 1");
  const bursts = () => json("checkpoint", "list").checkpoints.filter(({ turn }) => turn?.kind === "run").length;
  const open = openShell();
  await open.send("echo 1 > a.txt");
  await eventually(() => bursts() === 1);
  await open.send("echo 2 > a.txt; rm src/b.txt");
  await eventually(() => bursts() === 2);
  refused(["undo", "--yes"], /may be your own/);
  const { session } = json("checkpoint", "list").checkpoints[0];
  assert.equal(json("undo", "-s", session, "--yes").earlier_bursts, 1);
  assert.deepEqual([world.read("api/a.txt"), world.read("api/src/b.txt")], ["1\n", "two\n"]);

  await open.send("rm ../web/c.txt");
  assert.match((await open.close()).stderr, /Changed 2 files/);
  assert.deepEqual(labels(json("undo", "-s", session, "--dry-run").files), ["web:c.txt"]);
  ok("undo", "--whole", "--yes");
  assert.deepEqual([world.read("api/a.txt"), world.read("web/c.txt")], ["one\n", "three\n"]);
});

test("a short run is one turn, however it pauses", async (t) => {
  const { ok, json, openShell, trees } = createHistory(t);
  const before = trees();
  const open = openShell();
  await open.send("rm a.txt");
  await eventually(() => json("checkpoint", "list").checkpoints[0].reason === "settled");
  await open.send("rm src/b.txt");
  await open.close();
  ok("undo", "--yes");
  assert.deepEqual(trees(), before);
});

test("tool calls are undone, without what the user saved between them", async (t) => {
  const { world, ok, json } = createHistory(t);
  ok("tool", "run_command", '{"command": "ls"}');
  assert.equal(json("checkpoint", "list").total, 0);
  ok("tool", "remove", '{"path": "src"}');
  ok("undo", "--yes");
  assert.equal(world.read("api/src/b.txt"), "two\n");

  await withMcpClient(world, async (client) => {
    const write = (path) => client.callTool({ name: "write", arguments: { path, content: "agent\n" } });
    await write("a.txt");
    world.write("notes/d.txt", "mine\n");
    await write("web:c.txt");
    assert.deepEqual(labels(json("undo", "--yes").files), ["web:c.txt"]);
    assert.deepEqual(labels(json("undo", "--yes").files), ["api:a.txt"]);
    assert.equal(world.read("notes/d.txt"), "mine\n");
    assert.match(JSON.stringify(await write("new.txt")), /The user undid.*web:c\.txt/);
    world.write("api/by-the-clients-own-tool.txt", "saved\n");
    await eventually(() => json("checkpoint", "list").checkpoints[0].reason === "settled");
  });
});

test("an edit that fails because of an undo tells of that undo", (t) => {
  const { world, ok } = createHistory(t);
  const flags = ["-s", ok("session", "new").trim()];
  world.toolOk("write", { path: "a.txt", content: "agent\n" }, { flags });
  ok("undo", "--yes");
  const { status, stderr } = world.tool("edit", { path: "a.txt", old_text: "agent", new_text: "more" }, { flags });
  assert.equal(status, 1);
  assert.match(stderr, /note: The user undid.*api:a\.txt/);
});

test("a chat's turn ends with its changes, and the agent is told of an undo once", (t) => {
  const { world, agent, events, chat } = createShop(t);
  const turn = events(script({ shell: "rm README.md; echo new > ../web/new.txt" }));
  const { roots } = turn.at(-1).changes;
  assert.deepEqual(
    roots.map(({ root, files }) => [root, files[0].path, files[0].status]),
    [
      ["api", "README.md", "deleted"],
      ["web", "new.txt", "added"],
    ],
  );
  world.ok(["undo", "-s", turn[0].session, "--yes"]);
  assert.ok(world.exists("api/README.md") && !world.exists("web/new.txt"));
  assert.equal(events("Go on", "--continue").at(-1).changes.count, 0);
  chat("And on", "--continue");
  assert.match(agent.prompts()[1], /The user undid .*api:README\.md, web:new\.txt/);
  assert.doesNotMatch(agent.prompts()[2], /<undone>/);
});

test("a turn that a dead daemon cut off can be undone", async (t) => {
  const { world } = createShop(t);
  const { done } = world.start(["chat", "-w", "shop", "-p", script({ shell: "rm README.md" }, { hang: true })]);
  await eventually(() => !world.exists("api/README.md"));
  await killDaemon(world);
  await done;
  const { status, stderr } = world.run(["undo", "-w", "shop", "--yes"]);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /was cut off/);
  assert.equal(world.read("api/README.md"), "# api\n");
});

test("/undo previews, and takes the numbers of files to leave out", async (t) => {
  const { world } = createShop(t, { scripts: { tidy: [{ shell: "rm README.md ../web/README.md" }] } });
  const terminal = openTerminal(t, world, ["-w", "shop"]);
  await terminal.enter("tidy");
  await terminal.waitFor(/Changed 2 files/);
  await terminal.enter("/undo");
  await terminal.waitFor(/2 +added +README\.md\nGo ahead\?/);
  terminal.press("2", "Enter");
  await terminal.waitFor(/1 +added +README\.md\nGo ahead\?/);
  terminal.press("y", "Enter");
  await terminal.waitFor(/Undid turn 1/);
  assert.deepEqual([world.exists("api/README.md"), world.exists("web/README.md")], [true, false]);
});

test("undo does not pass over a later turn whose roots lie around or inside these", (t) => {
  const { world, ok, refused } = createHistory(t);
  const run = (cwd, command, ...flags) => world.ok(["run", ...flags, "--", "sh", "-c", command], { cwd });
  run("api", "echo good > good.txt");
  run("api/src", "echo inner > inner.txt", "-w", ".");
  refused(["undo", "--yes"], /latest changes here are from turn 2 .*api\/src\n.*`--turn 2`.*`--turn 1`/);
  ok("undo", "--yes", "--turn", "2");
  assert.deepEqual([world.exists("api/good.txt"), world.exists("api/src/inner.txt")], [true, false]);

  const inner = { cwd: "api/src" };
  assert.match(world.run(["undo", "-w", ".", "--yes"], inner).stderr, /nothing to undo/);
  run("api", "echo outer > src/outer.txt");
  assert.match(world.run(["undo", "-w", ".", "--yes"], inner).stderr, /from turn 4 .*\n.*add `--turn 4`\.\n/);
  ok("undo", "--yes");
  ok("undo", "--yes");
  assert.equal(world.git("api", "status", "--short"), "");
});
