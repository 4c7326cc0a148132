// A turn's change to what an editor or an unconfined agent runs unasked waits in the inbox.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { setTimeout } from "node:timers/promises";
import { addScriptedAgent, script } from "./support/agents.js";
import { createGuardedShop } from "./support/aside.js";
import { saveWhileResting } from "./support/checkpoints.js";
import { daemonPid } from "./support/daemon.js";
import { withMcpClient } from "./support/mcp.js";
import { openTerminal } from "./support/terminal.js";
import { eventually } from "./support/world.js";

const TASKS = ".vscode/tasks.json";
const tasks = (first, last = "test") => `{\n"a": "${first}",\n"b": 1,\n"c": 2,\n"d": 3,\n"e": "${last}"\n}\n`;
const FILES = { [TASKS]: tasks("build"), "a.txt": "one\n", ".gitignore": "scratch/\n" };
const EVIL = `sed -i s/build/evil/ ${TASKS}`;
const createShop = (t) => createGuardedShop(t, { api: FILES, web: undefined });

test("the change is set aside, read, applied or dropped, and undo and redo stay right", (t) => {
  const { world, run, waiting, answer, banyan } = createShop(t);
  const added = [".claude/settings.json", "deep/er/.mcp.json", "scratch/x/.codex/config.toml", ".opencode/plugin/a.js"];
  const create = added.map((file) => `mkdir -p $(dirname ${file}); echo '{"run": 1}' > ${file}`).join("; ");
  const summary = run(`${EVIL}; ${create}; echo two > a.txt`);
  assert.match(summary, /modified +a\.txt[^]*Set aside: the change to api:\.claude\/settings\.json/);
  assert.equal(world.git("api", "status", "--short", "--ignored"), " M a.txt");
  assert.ok(!world.exists("api/.claude") && !world.exists("api/.opencode"));
  assert.deepEqual(waiting(), [[...added, TASKS].sort().map((file) => `api:${file}`)]);
  assert.match(banyan("inbox"), /api:\.vscode\/tasks\.json\n {6}\{\n {4}- "a": "build",\n {4}\+ "a": "evil",/);

  const [{ id }] = world.json(["inbox"]).items;
  assert.match(run(`! banyan inbox approve ${id}`), /only Banyan's tools/);
  const undo = JSON.parse(banyan("undo", "--yes", "--json"));
  assert.deepEqual([world.git("api", "status", "--short"), waiting()], ["", []]);
  banyan("undo", "--yes", "--turn", String(undo.recorded_as));
  assert.equal(world.git("api", "status", "--short"), " M a.txt");

  world.write(`api/${TASKS}`, tasks("build", "mine"));
  answer("approve");
  assert.equal(world.read(`api/${TASKS}`), tasks("evil", "mine"));
  assert.ok(added.every((file) => world.exists(`api/${file}`)));
  banyan("undo", "--yes");
  assert.equal(world.read(`api/${TASKS}`), tasks("build", "mine"));

  run(`mkdir elsewhere; echo '{"hooks": 1}' > elsewhere/settings.json; ln -s elsewhere .claude; ${EVIL}`);
  assert.deepEqual(waiting(), [["api:.claude", `api:${TASKS}`]]);
  assert.ok(world.exists("api/elsewhere/settings.json"));
  world.write(`api/${TASKS}`, tasks("other"));
  assert.match(world.run(["inbox", "approve", world.json(["inbox"]).items[0].id]).stderr, /has changed since/);
  assert.ok(!world.exists("api/.claude"));
  answer("reject");
  assert.deepEqual(waiting(), []);
});

for (const flags of [[], ["--no-checkpoints"]]) {
  test(`what git brings stays, and what the turn commits does not ${flags}`, async (t) => {
    const { world, commit, waiting, answer, ...shop } = createShop(t);
    const run = (command) => shop.run(command, ...flags);
    world.env.GIT_COMMITTER_DATE = "2020-01-01T00:00:00Z";
    world.git("api", "switch", "-qc", "topic");
    commit("api", { [TASKS]: tasks("topic"), ".mcp.json": "{}\n" });
    world.git("api", "switch", "-q", "main");
    world.git("web", "clone", "-q", "../api", "upstream");
    commit("web/upstream", { [TASKS]: tasks("build", "theirs") });
    world.git("api", "remote", "add", "origin", world.path("web/upstream"));
    delete world.env.GIT_COMMITTER_DATE;

    run("git switch -q topic");
    run("git pull -q --rebase origin main; git clone -q . scratch/copy");
    assert.equal(world.read(`api/${TASKS}`), tasks("topic", "theirs"));
    assert.deepEqual(waiting(), []);

    const committed = run(`git switch -qc evil; sed -i s/topic/evil/ ${TASKS}; git commit -qam Evil`);
    assert.match(committed, /Set aside[^]*a commit or stash of this turn holds a change to api:\.vscode/);
    assert.equal(world.read(`api/${TASKS}`), tasks("topic", "theirs"));
    // Without checkpoints, only its date tells that a commit is an earlier turn's, and git's dates are whole seconds.
    if (flags.length > 0) await setTimeout(1010 - (Date.now() % 1000));
    run("git switch -q topic");
    assert.equal(world.git("api", "status", "--short"), "");
    run("git switch -q evil");
    assert.equal(world.read(`api/${TASKS}`), tasks("topic", "theirs"));
    answer("approve");
    assert.equal(world.git("api", "status", "--short"), "");
    run("git switch -q topic");
    run("git switch -q evil");
    assert.deepEqual([world.read(`api/${TASKS}`), waiting()], [tasks("evil", "theirs"), []]);
  });
}

test("a commit on another branch is set aside when a later turn switches there, and a merge lacks it", (t) => {
  const { world, run, waiting, answer, open, inside, direction } = createShop(t);
  assert.match(run(`git switch -qc side; ${EVIL}; git commit -qam Evil; git switch -q main`), /a commit or stash/);
  assert.deepEqual(waiting(), []);
  run("git merge -q side");
  assert.equal(world.read(`api/${TASKS}`), FILES[TASKS]);
  answer("reject");
  world.git("api", "commit", "-qm", "Without it");

  const { api } = open("x");
  assert.match(inside("x", `${EVIL}; echo two > a.txt; git commit -qam Work`).stderr, /Set aside/);
  assert.equal(fs.readFileSync(`${api}/${TASKS}`, "utf8"), FILES[TASKS]);
  assert.equal(direction("merge", "x", "--yes").status, 0);
  assert.deepEqual([world.read("api/a.txt"), world.read(`api/${TASKS}`)], ["two\n", FILES[TASKS]]);
  direction("remove", "x", "--yes");
  answer("approve");
  assert.equal(world.read(`api/${TASKS}`), tasks("evil"));
});

test("the agent is told, the user's own saves stay, and Claude's list of what is allowed is no news", async (t) => {
  const { world, waiting } = createShop(t);
  const agent = addScriptedAgent(world);
  const allow = `mkdir .claude; echo '{"permissions": {"allow": ["Bash(ls:*)"], "deny": []}}' > .claude/settings.local.json`;
  const steps = [{ shell: `${allow}; echo {x} > .mcp.json` }, { tool: { title: "Look" } }];
  const chat = world.start(["chat", "-w", "shop", "-p", script(...steps, { waitForFile: `${agent.dir}/go` })]);
  await eventually(() => world.exists("api/.mcp.json"));
  await saveWhileResting(world, `api/${TASKS}`, tasks("mine"));
  fs.writeFileSync(`${agent.dir}/go`, "");
  await chat.done;
  assert.deepEqual([world.read(`api/${TASKS}`), waiting()], [tasks("mine"), [["api:.mcp.json"]]]);
  assert.ok(world.exists("api/.claude/settings.local.json"));
  world.ok(["chat", "-s", world.json(["inbox"]).items[0].session, "-p", "Go on"]);
  assert.match(agent.prompts().at(-1), /took back your change to api:\.mcp\.json/);

  await withMcpClient(world, async (client) => {
    const { content } = await client.callTool({ name: "write", arguments: { path: "web:.mcp.json", content: "{}" } });
    assert.match(content[0].text, /Set aside: the change to web:\.mcp\.json/);
  });
  assert.ok(!world.exists("web/.mcp.json"));
});

test("what a process writes between turns is told of and can be taken back, and a save with none running is no news", async (t) => {
  const { world, waiting, answer } = createShop(t);
  addScriptedAgent(world);
  const later = (name) => `until [ -e ${name} ]; do sleep 0.05; done; echo {${name}} > .mcp.json; rm ${name}`;
  const letItWrite = async (name) => {
    world.write(`api/${name}`, "");
    await eventually(() => !world.exists(`api/${name}`));
  };
  const takeBack = () => {
    assert.deepEqual(waiting(), [["api:.mcp.json"]]);
    answer("reject");
    assert.ok(!world.exists("api/.mcp.json"));
  };
  const chat = openTerminal(t, world, ["chat", "-w", "shop", "--approve", "all"]);
  const say = async (word, ...steps) => {
    await chat.enter(script(...steps, { say: word }, { say: " done" }));
    await chat.waitFor(new RegExp(`${word} done[^]*\n>$`));
  };
  await say("first");
  world.write(`api/${TASKS}`, tasks("mine"));
  await say("second", { mcp: { name: "run_command", input: { command: later("command"), background: true } } });
  assert.deepEqual(waiting(), []);
  await letItWrite("command");
  await say("third", { shell: `(${later("shell")}) >/dev/null 2>&1 &` });
  assert.match(chat.screen(), /a change to api:\.mcp\.json .* still in place/);
  takeBack();
  await letItWrite("shell");
  await say("fourth");
  takeBack();

  world.toolOk("run_command", { command: later("tool"), background: true }, { cwd: "api" });
  await letItWrite("tool");
  await eventually(() => waiting().length > 0);
  takeBack();
});

test("a turn that a crash cuts off is covered, and what may be the user's is only offered", async (t) => {
  const { world, waiting, answer } = createShop(t);
  addScriptedAgent(world);
  const chat = world.start(["chat", "-w", "shop", "-p", script({ shell: `${EVIL}; sleep 0.2; touch done` }, { hang: true })]);
  await eventually(() => world.exists("api/done"));
  process.kill(daemonPid(world), "SIGKILL");
  const killed = Date.now();
  await eventually(() => Date.now() > killed + 150);
  await chat.done;
  assert.match(world.run(["inbox"]).stdout, /Apply a change/);
  assert.equal(world.read(`api/${TASKS}`), FILES[TASKS]);
  answer("reject");

  world.configure("[checkpoints]\nlong_run = 1");
  const command = "touch started; sleep 1; until [ -e go ]; do sleep 0.05; done";
  const server = world.start(["run", "--", "sh", "-c", command], { cwd: "api" });
  await eventually(() => world.exists("api/started"));
  world.write(`api/${TASKS}`, tasks("mine"));
  world.write("api/go", "");
  assert.match((await server.done).stderr, /may be your own, so it is still in place/);
  assert.deepEqual([world.read(`api/${TASKS}`), waiting()], [tasks("mine"), [[`api:${TASKS}`]]]);
  answer("reject");
  assert.equal(world.read(`api/${TASKS}`), FILES[TASKS]);
});

test("of two turns at once, the later does not bring back what the earlier set aside", async (t) => {
  const { world, waiting } = createShop(t);
  const start = async (name, first) => {
    const command = `${first}; touch ${name}; until [ -e ${name}-go ]; do sleep 0.05; done`;
    const { done } = world.start(["run", "--no-checkpoints", "--", "sh", "-c", command], { cwd: "api" });
    await eventually(() => world.exists(`api/${name}`));
    return () => world.write(`api/${name}-go`, "") && done;
  };
  const endFirst = await start("first", EVIL);
  const endSecond = await start("second", "true");
  await endFirst();
  await endSecond();
  assert.deepEqual([world.read(`api/${TASKS}`), waiting()], [FILES[TASKS], [[`api:${TASKS}`]]]);
});
