// A team when the user steps in or an agent fails: no result is lost, and nothing goes on unowned.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { script } from "../support/agents.js";
import { call, createTeamShop, soon, stall, start } from "../support/teams.js";
import { openTerminal } from "../support/terminal.js";

const send = (member, ...steps) => call("member_send", { member, text: script(...steps) });

/** A team on the mainline, with a gate that agents can wait at. */
function createTeam(t, options) {
  const shop = createTeamShop(t, { resume: true, ...options });
  const gate = shop.world.path("scripted-agents/gate");
  return {
    ...shop,
    atGate: { waitForFile: gate },
    openGate: () => shop.world.write(gate, ""),
    lead: (...steps) => shop.lead("mainline", "all", ...steps),
    member: (role) => shop.member("mainline", role),
    reaches: (role, state) => shop.reaches("mainline", role, state),
    prompted: (count) => soon(() => shop.agent.prompts().length >= count),
    told: (pattern) => soon(() => pattern.test(shop.show("mainline").orchestrator.last_words)),
    inboxItem: () => soon(() => shop.world.json(["inbox"]).items[0]),
  };
}

test("a goal whose first turn fails waits in the inbox", async (t) => {
  const { directionJson, inboxItem } = createTeam(t, { login: "session" });
  directionJson("new", "pay", "--goal", "Pay");
  assert.match((await inboxItem()).details.join("\n"), /orchestrator failed[^]*login/);
});

test("a result is kept while the orchestrator's agent cannot start", async (t) => {
  const { world, agent, lead, atGate, openGate, prompted, inboxItem, reports, show } = createTeam(t);
  lead(start("one", {}, atGate, { say: "Found it." }));
  await prompted(2);
  agent.setOptions({ resume: true, startup: [{ crash: 1 }] });
  world.run(["-w", "shop", "direction", "chat", "mainline", "-p", "Anything new?"]);
  openGate();
  const halt = await inboxItem();
  agent.setOptions({ resume: true });
  world.ok(["inbox", "approve", halt.id]);
  await soon(() => /go on/.test(show("mainline").orchestrator.last_words));
  assert.equal(reports("one").length, 1);
});

test("a command of the agent does not swallow the news that waited", async (t) => {
  const { direction, lead, told } = createTeam(t, { commands: ["compact"] });
  lead(start("one", {}, stall));
  direction("stop", "mainline");
  direction("chat", "mainline", "-p", "/compact");
  await told(/Member one \S+ cancelled/);
});

test("a member that is sent a message while it works reports on both turns", async (t) => {
  const { lead, atGate, openGate, prompted, told } = createTeam(t);
  lead(start("one", {}, atGate, { say: "First." }));
  await prompted(2);
  lead(send("one", { say: "Second." }));
  openGate();
  await told(/Member one \S+ done[^]*First\.[^]*Second\./);
});

test("an orchestrator whose agent hangs as it starts holds up no member", async (t) => {
  const { world, agent, lead, atGate, openGate, prompted, reaches } = createTeam(t);
  world.configure("[chat]\nstart_timeout = 600");
  lead(start("one", {}, atGate));
  await prompted(2);
  lead(send("one", { say: "Second." }));
  const starts = agent.received("start").length;
  agent.setOptions({ startup: [{ hang: true }] });
  world.start(["-w", "shop", "direction", "chat", "mainline", "-p", "Anything new?"]);
  await soon(() => agent.received("start").length > starts);
  openGate();
  assert.match((await reaches("one", "done")).result, /Second\./);
});

test("a wait from outside the orchestrator's turn, cancelled or not, takes no result from it", async (t) => {
  const { world, show, lead, atGate, openGate, told } = createTeam(t);
  lead(start("one", {}, atGate, { say: "Found it." }));
  const server = world.start(["mcp", "-s", show("mainline").orchestrator.session], { input: null });
  const post = (message) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  for (const id of [1, 2])
    post({ id, method: "tools/call", params: { name: "member_wait", arguments: { members: ["one"] } } });
  post({ method: "notifications/cancelled", params: { requestId: 1 } });
  post({ id: 3, method: "ping" });
  await once(server.child.stdout, "data");
  openGate();
  await told(/Found it\./);
  await soon(() => server.output.stdout.includes("Found it."));
  assert.doesNotMatch(server.output.stdout, /"id":1\b/);
});

test("Ctrl-C during member_wait leaves the member at work, and its result still comes", async (t) => {
  const { world, member, atGate, openGate, prompted } = createTeam(t);
  const terminal = openTerminal(t, world, ["-w", "shop", "direction", "chat", "mainline", "--approve", "all"]);
  await terminal.enter(script(start("one", {}, atGate, { shell: "echo $((6 * 7))" }), call("member_wait", {})));
  await prompted(2);
  terminal.press("C-c");
  await terminal.waitFor(/cancelled[^]*\n>$/);
  assert.equal(member("one").state, "working");
  openGate();
  await terminal.waitFor(/You said: Member one[^]*shell: 42/);
});

test("a member that fails takes its own members along", async (t) => {
  const { lead, reaches, agentProcesses } = createTeam(t, { limits: "max_depth = 2" });
  lead(start("outer", {}, start("inner", {}, stall), { crash: 3 }));
  await reaches("outer", "failed");
  assert.match((await reaches("inner", "cancelled")).result, /that started it has ended/);
  await soon(() => agentProcesses().length === 0);
});

test("a mode of the orchestrator makes new and earlier members ask, and the user answers by attaching", async (t) => {
  const { world, lead, member, reaches, inboxItem } = createTeam(t, { modes: ["code", "plan"] });
  lead(start("early", {}, { say: "Done." }), call("member_wait", {}));
  const terminal = openTerminal(t, world, ["-w", "shop", "direction", "chat", "mainline"]);
  await terminal.enter("/mode plan");
  await terminal.waitFor(/mode is now plan/);
  await terminal.enter(script(start("loose", { approve: "all" }, stall), send("early", { ask: { title: "make" } })));
  await terminal.waitFor(/in the mode plan, so your members must ask/);
  assert.match((await inboxItem()).origin, /early in mainline/);

  const attached = openTerminal(t, world, ["session", "attach", member("early").session]);
  await attached.waitFor(/needed: make\n[^]*Allow\?/);
  attached.press("y", "Enter");
  assert.match((await reaches("early", "done")).result, /make: allow/);
});

test("stopping or deleting a member tells its parent, and deleting the orchestrator asks first", async (t) => {
  const { world, show, lead, member, prompted, told, agentProcesses } = createTeam(t);
  lead(...["one", "two", "three"].map((role) => start(role, { project: "web" }, stall)));
  await prompted(4);
  assert.deepEqual(world.json(["session", "show", member("one").session]).differences, []);
  world.ok(["session", "stop", member("one").session]);
  await told(/Member one \S+ cancelled[^]*user stopped it/);
  world.ok(["session", "delete", member("two").session, "--yes"]);
  await told(/Member two \S+ cancelled/);

  const { session } = show("mainline").orchestrator;
  assert.match(world.run(["session", "delete", session]).stderr, /has 1 member at work/);
  assert.equal(member("three").state, "working");
  world.ok(["session", "delete", session, "--yes"]);
  assert.deepEqual(agentProcesses(), []);
  assert.deepEqual(show("mainline").members, []);
  assert.match(lead({ say: "Anew." }), /Anew\./);
});

test("stopping the orchestrator's session ends a member that answers nothing", async (t) => {
  const { world, show, lead, member, prompted, agentProcesses } = createTeam(t);
  lead(start("one", {}, { hang: true }));
  await prompted(2);
  world.ok(["session", "stop", show("mainline").orchestrator.session]);
  assert.deepEqual([member("one").state, show("mainline").orchestrator.state], ["cancelled", "stopped"]);
  assert.deepEqual(agentProcesses(), []);
});
