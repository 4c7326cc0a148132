// A direction's orchestrator: starting it on a goal, resuming it, forking it and seeing how it stands.
import assert from "node:assert/strict";
import { test } from "node:test";
import { addScriptedAgent, script } from "../support/agents.js";
import { createDirectionShop } from "../support/directions.js";
import { call } from "../support/teams.js";
import { openTerminal } from "../support/terminal.js";
import { eventually } from "../support/world.js";

function createTeam(t, options) {
  const shop = createDirectionShop(t, { api: undefined });
  const agent = addScriptedAgent(shop.world, options);
  const show = (name) => shop.directionJson("show", name);
  const reaches = (name, state) => eventually(() => show(name).orchestrator.state === state, { timeout: 30_000 });
  const say = (name, ...args) => shop.world.ok(["-w", "shop", "direction", "chat", name, ...args]);
  return { ...shop, agent, show, reaches, say };
}

test("a goal starts it in the background, and show tells what waits and what was done", async (t) => {
  const steps = [call("ledger_step", { id: "a", title: "Add it" }), { ask: { title: "make" } }, { say: "Finished." }];
  const { world, agent, direction, directionJson, show, reaches, say } = createTeam(t, { scripts: { Invoice: steps } });
  const { session } = directionJson("new", "pay", "--goal", "Invoice").orchestrator;
  await reaches("pay", "waiting");
  assert.match(agent.prompts()[0], /You are the orchestrator[^]*Direction: pay\nGoal: Invoice/);
  assert.match(direction("show", "pay").stdout, /a \[pending\] Add it[^]*Waiting for you\n {2}\S+ {2}make/);
  assert.deepEqual(world.json(["-w", "shop", "-d", "mainline", "inbox"]).items, []);
  assert.deepEqual(world.json(["-w", "shop", "-d", "pay", "inbox"]).items, show("pay").waiting);

  const later = world.start(["-w", "shop", "direction", "chat", "pay", "-p", "And then?"]);
  await eventually(() => /Your prompt follows it/.test(later.output.stderr));
  world.ok(["inbox", "approve", show("pay").waiting[0].id]);
  assert.match((await later.done).stdout, /Finished\.[^]*You said: And then\?/);
  assert.equal(show("pay").orchestrator.last_words, "You said: And then?");

  world.ok(["daemon", "stop"]);
  say("pay", "-p", "Go on");
  assert.match(agent.prompts().at(-1), /<ledgers>[^]*a \[pending\] Add it/);
  world.ok(["-w", "shop", "-d", "pay", "chat", "-p", "Plain"]);
  assert.doesNotMatch(agent.prompts().at(-1), /orchestrator|<ledgers>/);
  assert.equal(show("pay").orchestrator.session, session);
  assert.match(world.run(["-w", "shop", "--continue", "-p", "x"]).stderr, /no chat to continue/);
});

test("without an agent, nothing is left in doubt", (t) => {
  const { direction, directionJson } = createDirectionShop(t, { api: undefined });
  assert.equal(direction("new", "pay", "--goal", "Invoice", "--agent", "nobody").status, 1);
  assert.equal(direction("new", "pay", "--approve", "all").status, 2);
  assert.deepEqual(directionJson("list").directions, []);
  assert.match(direction("new", "pay", "--goal", "Invoice").stderr, /nobody works on it yet: no agent is installed/);
  assert.match(direction("show", "pay").stdout, /goal: Invoice[^]*Nobody works on the goal yet/);
});

test("the user's instructions replace Banyan's, and long ledgers are cut with a note", (t) => {
  const { world, agent, directionJson, say } = createTeam(t);
  const { file, text } = directionJson("instructions");
  assert.match(text, /^You are the orchestrator/);
  world.write(file, "\uFEFFBe brief.\r\nBe kind.\r\n");
  const facts = Array.from({ length: 60 }, (_, index) => `${index} ${"x".repeat(400)}`);
  world.toolOk("ledger_note", { facts, criteria: ["It works"] }, { flags: ["-w", "shop"] });
  say("mainline", "-p", "Hello");
  const [prompt] = agent.prompts();
  assert.match(prompt, /<role>\nBe brief\.\nBe kind\.\n<\/role>[^]*It works\n\(\d+ lines left out/);
  assert.ok(prompt.length < 14_000);
});

test("a changed workspace brings the offer of a fork, which becomes the orchestrator", async (t) => {
  const { world, agent, direction, show, say } = createTeam(t);
  say("mainline", "-p", "First", "--approve", "edits");
  const first = show("mainline").orchestrator.session;
  world.ok(["-w", "shop", "project", "add", world.repo("docs")]);
  assert.match(direction("chat", "mainline", "-p", "Second").stderr, /docs[^]*keeps its old scope/);
  assert.equal(show("mainline").orchestrator.session, first);

  const terminal = openTerminal(t, world, ["-w", "shop", "direction", "chat", "mainline"]);
  await terminal.waitFor(/Go on in a fork[^]*\[y\/N\]$/);
  terminal.press("y", "Enter");
  await terminal.enter("Third");
  await terminal.waitFor(/You said: Third/);
  assert.match(agent.prompts().at(-1), /User: First[^]*- docs: /);
  const second = show("mainline").orchestrator;
  assert.notEqual(second.session, first);
  assert.equal(second.approve, "edits");

  await terminal.enter(`/add-dir ${world.mkdir("extra")}`);
  await eventually(() => show("mainline").orchestrator.session !== second.session);
});

test("turns that begin elsewhere are shown at the prompt, and Ctrl-C leaves them running", async (t) => {
  const { world, show, say } = createTeam(t);
  const terminal = openTerminal(t, world, ["-w", "shop", "direction", "chat", "mainline"]);
  await terminal.waitFor(/\n>$/);
  terminal.type("half a th");
  say("mainline", "-p", "News");
  await terminal.waitFor(/You said: News\n+> half a th$/);

  world.start([
    "-w",
    "shop",
    "direction",
    "chat",
    "mainline",
    "-p",
    script({ say: "Busy\n" }, { waitForCancel: true }),
  ]);
  await terminal.waitFor(/\nBusy\n[^]*» half a th$/);
  terminal.press("C-c");
  await terminal.waitFor(/\n»$/);
  terminal.press("C-c");
  await terminal.waitFor(/goes on without you[^]*\[exit 0\]/);
  assert.equal(show("mainline").orchestrator.state, "working");
});

test("a member changes only its own step, stays with a fork, and wakes it at the prompt", async (t) => {
  const { world, show, say } = createTeam(t);
  const go = world.path("api/go");
  const task = script(
    { waitForFile: go },
    call("ledger_step", { id: "other", state: "done" }),
    call("ledger_note", { criteria: ["Anything goes"] }),
    call("ledger_step", { id: "own", state: "done", result: "Added" }),
  );
  const plan = script(
    call("ledger_step", { id: "own", title: "Add it", member: "coder", state: "started" }),
    call("ledger_step", { id: "other", title: "Review it", member: "reviewer" }),
    call("member_start", { role: "coder", task }),
  );
  say("mainline", "--approve", "all", "-p", plan);
  const members = () => show("mainline").ledgers.steps.map((step) => step.member.state);
  assert.deepEqual(members(), ["working", "not started"]);

  const terminal = openTerminal(t, world, ["-w", "shop", "direction", "chat", "mainline", "--fork"]);
  await terminal.waitFor(/\n>$/);
  world.write(go, "");
  await terminal.waitFor(/You said: Member coder[^]*\n>$/);
  const {
    ledgers,
    orchestrator,
    members: [coder],
  } = show("mainline");
  assert.deepEqual(
    ledgers.steps.map((step) => step.state),
    ["done", "pending"],
  );
  assert.equal(coder.parent, orchestrator.session);
  assert.match(coder.result, /cannot change a step that is not its own[^]*cannot change the goal or the criteria/);
});
