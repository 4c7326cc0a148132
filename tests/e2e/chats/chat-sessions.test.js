// A conversation over time: resuming, forking, and turns that outlive their terminal.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { script } from "../support/agents.js";
import { killDaemon } from "../support/daemon.js";
import { createShop, parseEvents } from "../support/shop.js";
import { eventually } from "../support/world.js";

const SLOW = { timeout: 30_000 };

/** Starts a turn and returns once the agent has begun its steps. */
async function startTurn(world, ...steps) {
  const chat = world.start(["chat", "-w", "shop", "--json", "-p", script({ say: "begun\n" }, ...steps)]);
  await eventually(() => chat.output.stdout.includes('"type":"text"'), SLOW);
  return { ...chat, session: parseEvents(chat.output.stdout)[0].session };
}

async function detach(chat) {
  chat.child.kill("SIGKILL");
  await chat.done;
}

const textOf = (events) =>
  events
    .filter(({ type }) => type === "text")
    .map(({ text }) => text)
    .join("");

for (const capability of ["load", "resume"]) {
  test(`a session resumes through session/${capability} after the daemon stopped`, (t) => {
    const { world, agent, web, events, transcript } = createShop(t, { [capability]: true });
    const [{ session }] = events("first question");
    world.ok(["daemon", "stop"]);
    assert.equal(world.ok(["chat", "-s", session, "-p", "second"]), "You said: second\n");
    const [resumed] = agent.received(`session/${capability}`);
    assert.equal(resumed.sessionId, agent.received("session/prompt")[0].sessionId);
    assert.deepEqual(resumed.additionalDirectories, [web]);
    assert.equal(agent.prompts()[1], "second");
    assert.equal(textOf(transcript(session)), "You said: first questionYou said: second");
  });
}

for (const [situation, options] of [
  ["cannot resume", {}],
  ["lost its history", { load: true, forgets: true }],
]) {
  test(`an agent that ${situation} is given the transcript`, (t) => {
    const { agent, web, chat } = createShop(t, options);
    chat("first question");
    const { stdout, stderr } = chat("second", "--continue");
    assert.equal(stdout, "You said: second\n");
    assert.match(stderr, /transcript/);
    assert.match(agent.prompts()[1], /first question[^]*You said: first question[^]*second$/);
    assert.ok(agent.prompts()[1].includes(web));
  });
}

test("--continue takes the latest chat of the workspace", (t) => {
  const { world, events } = createShop(t);
  events("older");
  const [{ session }] = events("newer");
  world.ok(["session", "new", "-w", "shop"]);
  world.ok(["chat", "-p", "elsewhere"], { cwd: world.repo("other") });
  assert.equal(events("again", "--continue")[0].session, session);
});

for (const fork of [true, false]) {
  test(`a fork continues under today's workspace ${fork ? "through session/fork" : "by replay"}`, (t) => {
    const { world, agent, web, events, transcript } = createShop(t, { fork, load: true });
    const [{ session }] = events("first question");
    const docs = world.repo("docs");
    world.ok(["project", "add", docs, "-w", "shop"]);
    const forked = world.ok(["session", "fork", "-s", session]).trim();
    world.ok(["chat", "-s", forked, "-p", "second"]);

    assert.deepEqual(agent.received(fork ? "session/fork" : "session/new").at(-1).additionalDirectories, [web, docs]);
    assert.deepEqual(agent.received("session/load"), []);
    assert.ok(agent.prompts()[1].includes(docs));
    assert.equal(agent.prompts()[1].includes("first question"), !fork);
    assert.equal(textOf(transcript(forked)), "You said: first questionYou said: second");
    assert.equal(textOf(transcript(session)), "You said: first question");
  });
}

test("a fork does not learn what its parent said later", (t) => {
  const { world, agent, events } = createShop(t, { fork: true, load: true });
  const [{ session }] = events("before");
  const forked = world.ok(["session", "fork", "-s", session]).trim();
  world.ok(["chat", "-s", session, "-p", "afterwards"]);
  world.ok(["chat", "-s", forked, "-p", "in the fork"]);
  assert.deepEqual(agent.received("session/fork"), []);
  assert.match(agent.prompts().at(-1), /You said: before/);
  assert.doesNotMatch(agent.prompts().at(-1), /afterwards/);
});

test("a stale session refuses, and heals", (t) => {
  const { world, agent, web, events } = createShop(t);
  const [{ session }] = events("hi");
  fs.renameSync(web, `${web}-moved`);
  const { status, stderr } = world.run(["chat", "-s", session, "-p", "again"]);
  assert.equal(status, 1);
  assert.match(stderr, /error: .*web/);
  assert.equal(agent.prompts().length, 1);
  fs.renameSync(`${web}-moved`, web);
  assert.equal(world.ok(["chat", "-s", session, "-p", "again"]), "You said: again\n");
});

test("a turn stops when its session goes stale", async (t) => {
  const { world } = createShop(t);
  const chat = await startTurn(world, { waitForCancel: true });
  world.ok(["project", "remove", "web", "-w", "shop", "--yes"]);
  const end = parseEvents((await chat.done).stdout).at(-1);
  assert.equal(end.outcome, "failed");
  assert.match(end.text, /stale.*web/);
});

test("a turn outlives its terminal, and can be attached to", async (t) => {
  const { world, api } = createShop(t);
  const chat = await startTurn(world, { waitForFile: `${api}/go` }, { say: "finished" });
  await detach(chat);
  assert.match(world.run(["chat", "-s", chat.session, "-p", "more"]).stderr, /session attach/);
  const attached = world.start(["session", "attach", chat.session]);
  await eventually(() => attached.output.stdout.includes("begun"), SLOW);
  world.write("api/go", "");
  const { status, stdout } = await attached.done;
  assert.equal(status, 0);
  assert.match(stdout, /begun\nfinished\n$/);
});

test("a reader that stalls does not hold up the turn", async (t) => {
  const { world, api, transcript } = createShop(t);
  const chat = await startTurn(world, { waitForFile: `${api}/go` }, { flood: 3000 });
  chat.child.kill("SIGSTOP");
  world.write("api/go", "");
  assert.equal(transcript(chat.session).at(-1).outcome, "completed");
  chat.child.kill("SIGCONT");
  assert.equal(textOf(parseEvents((await chat.done).stdout)).match(/^line \d+/gm).length, 3000);
});

test("with --inbox, a headless turn's permission requests wait for an answer", async (t) => {
  const { world } = createShop(t);
  const prompt = script({ ask: { title: "Deploy" } }, { ask: { title: "Delete" } });
  const chat = world.start(["chat", "-w", "shop", "--inbox", "-p", prompt]);
  const waiting = (title) => eventually(() => world.json(["inbox"]).items.find((item) => item.title === title), SLOW);
  const { id } = await waiting("Deploy");
  assert.match(world.ok(["inbox"]), /Deploy/);
  world.ok(["inbox", "approve", id]);
  assert.equal(world.run(["inbox", "approve", id]).status, 1);
  world.ok(["inbox", "reject", (await waiting("Delete")).id]);
  assert.equal((await chat.done).stdout, "Deploy: allow\nDelete: reject\n");
  assert.deepEqual(world.json(["inbox"]).items, []);
});

test("a turn that the daemon's death cut off is marked, and the session goes on", async (t) => {
  const { world, agent, transcript } = createShop(t);
  const chat = await startTurn(world, { waitForCancel: true });
  await killDaemon(world);
  assert.equal((await chat.done).status, 1);
  const events = transcript(chat.session);
  assert.equal(textOf(events), "begun\n");
  assert.equal(events.at(-1).outcome, "cut_off");
  world.ok(["chat", "-s", chat.session, "-p", "go on"]);
  assert.match(agent.prompts()[1], /cut off/);
});

test("session stop ends the turn and keeps the transcript; delete removes it", async (t) => {
  const { world, transcript } = createShop(t);
  const chat = await startTurn(world, { hang: true });
  world.ok(["session", "stop", "-s", chat.session]);
  assert.equal((await chat.done).status, 1);
  assert.equal(textOf(transcript(chat.session)), "begun\n");
  assert.equal(transcript(chat.session).at(-1).outcome, "cut_off");
  world.ok(["session", "delete", "-s", chat.session, "--yes"]);
  assert.equal(world.run(["session", "attach", chat.session]).status, 1);
});
