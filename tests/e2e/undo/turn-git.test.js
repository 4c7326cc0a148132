// Git's state in a turn's summary, in the choice of what to undo, and in the preview.
import assert from "node:assert/strict";
import { test } from "node:test";
import { addScriptedAgent, script } from "../support/agents.js";
import { createHistory, labels } from "../support/checkpoints.js";
import { parseEvents } from "../support/shop.js";
import { eventually } from "../support/world.js";

test("a turn that changed only git's state is summed up, previewed, undone and redone", (t) => {
  const { world, ok, json, shell } = createHistory(t);
  const agent = addScriptedAgent(world);
  shell("echo earlier > a.txt");
  world.git("api", "branch", "spare");
  const refs = () => world.git("api", "for-each-ref");
  const before = refs();
  const prompt = script({ shell: "git commit -qam 'Keep it' && git branch -qD spare" });
  const { changes } = parseEvents(ok("chat", "--json", "-p", prompt)).at(-1);
  const after = refs();
  assert.deepEqual([changes.count, changes.git[0].commits.map(({ subject }) => subject)], [0, ["Keep it"]]);
  assert.match(changes.text, /commit +\w+ Keep it[^]*deleted +branch spare/);
  assert.match(ok("checkpoint", "list"), /turn 2: 0 files and git/);
  assert.match(ok("undo", "--dry-run"), /In git:\n {2}api:\n +moved +branch main[^]*added +branch spare/);

  const { git, files, recorded_as } = json("undo", "--yes");
  assert.deepEqual([files, git[0].refs.map(({ name }) => name)], [[], ["refs/heads/main", "refs/heads/spare"]]);
  assert.deepEqual([refs(), world.git("api", "status", "--short")], [before, " M a.txt"]);
  ok("chat", "--continue", "-p", "Go on");
  assert.match(agent.prompts()[1], /The user undid .*git's state in api/);
  ok("undo", "--yes", "--turn", String(recorded_as));
  assert.deepEqual([refs(), world.git("api", "status", "--short")], [after, ""]);
});

test("a tool call that only stages is a turn, and one that only reads is none", (t) => {
  const { world, ok, json } = createHistory(t);
  world.write("api/a.txt", "mine\n");
  ok("tool", "run_command", '{"command": "git status"}');
  assert.equal(json("checkpoint", "list").total, 0);
  ok("tool", "run_command", '{"command": "git add -A"}');
  ok("undo", "--yes");
  assert.equal(world.git("api", "status", "--short"), " M a.txt");
});

test("git's state can be left out, in all repositories or in one, and stays open", (t) => {
  const { world, ok, json, shell } = createHistory(t);
  const commits = () => ["api", "web"].map((name) => Number(world.git(name, "rev-list", "--count", "HEAD")));
  shell("echo 1 > a.txt; git commit -qam One; git -C ../web commit -q --allow-empty -m Two");
  assert.deepEqual(labels(json("undo", "--yes", "--files-only").files), ["api:a.txt"]);
  assert.deepEqual([commits(), world.read("api/a.txt")], [[2, 2], "one\n"]);
  ok("undo", "--yes", "--except", "web:.");
  assert.deepEqual([commits(), world.git("api", "status", "--short")], [[1, 2], ""]);
  assert.equal(json("undo", "--yes").turn.undone, true);
  assert.deepEqual(commits(), [1, 1]);
});

test("a commit by another turn is not a run's, which keeps what it did in the roots apart", async (t) => {
  const { world, ok, run, newSession, openShell } = createHistory(t);
  const session = newSession();
  const open = openShell("-s", session);
  await open.send("true");
  const command = "git commit -q --allow-empty -m Theirs; touch waiting; until [ -e go ]; do sleep 0.05; done";
  const other = world.start(["-w", ".", "tool", "run_command", JSON.stringify({ command })], { cwd: "api" });
  await open.send("until [ -e waiting ]; do sleep 0.05; done; git -C ../web commit -q --allow-empty -m Own; touch go");
  await other.done;
  const { stderr } = await open.close();
  assert.match(stderr, /commit +\w+ Own[^]*not by this turn: .*git's state in api\./);
  assert.doesNotMatch(stderr, /Theirs/);
  assert.doesNotMatch(run("-s", session, "undo", "--dry-run").stdout, /api/);
  ok("-s", session, "undo", "--yes");
  const subjects = ["api", "web"].map((name) => world.git(name, "log", "-1", "--format=%s"));
  assert.deepEqual(subjects, ["Theirs", "Initial commit"]);
});

test("the user's commit, branch and tag stay theirs when git packs them during the turn", async (t) => {
  const { world, ok, openShell } = createHistory(t);
  world.write("api/src/b.txt", "mine\n");
  const open = openShell();
  await open.send("echo theirs > new.txt");
  for (const words of ["commit -qam Mine", "branch side", "tag v1", "gc -q"]) {
    world.git("api", ...words.split(" "));
  }
  const refs = world.git("api", "for-each-ref");
  await open.close();
  ok("undo", "--yes");
  assert.deepEqual([world.git("api", "for-each-ref"), world.exists("api/new.txt")], [refs, false]);
});

test("the turn's own commit and tag are taken back when git packs them during the turn", async (t) => {
  const { world, ok, openShell } = createHistory(t);
  const refs = world.git("api", "for-each-ref");
  const open = openShell();
  await open.send("git commit -q --allow-empty -m Own; git tag v1");
  await eventually(() => world.git("api", "tag") === "v1");
  world.git("api", "gc", "-q");
  await open.close();
  ok("undo", "--yes");
  assert.equal(world.git("api", "for-each-ref"), refs);
});

test("a restore previews the branch that it brings back", (t) => {
  const { world, ok, create } = createHistory(t);
  world.git("api", "branch", "spare");
  const start = create();
  world.git("api", "branch", "-D", "spare");
  assert.match(ok("checkpoint", "restore", start, "--dry-run"), /added +branch spare/);
  assert.match(ok("checkpoint", "restore", start, "--yes"), /added +branch spare/);
  assert.match(world.git("api", "branch"), /spare/);
});
