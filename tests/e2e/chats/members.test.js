// Members: their scope, their results, the limits on them, and their end.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { script } from "../support/agents.js";
import { call, createTeamShop, soon, stall, start } from "../support/teams.js";

const wait = (...members) => call("member_wait", { members });

test("a member writes its project alone, and shares no git directory or cache with a wider session", async (t) => {
  const { world, open, lead, member, inside, agent } = createTeamShop(t);
  const { api, web } = open("pay");
  const work = [
    { shell: "echo new > new.txt && git add . && git commit -qm Member && touch ~/.cache/planted" },
    { shell: `touch ${web}/no.txt` },
    { shell: `git -C ${web} update-ref -d HEAD` },
    { shell: `git -C ${web} config core.fsmonitor planted` },
    { shell: `git -C ${web} rm --cached README.md` },
    { shell: `git -C ${web} log --format=read-%h` },
    call("write", { path: "web:no.txt", content: "no" }),
    start("deeper", {}, stall),
  ];
  const review = [
    { shell: "touch no.txt" },
    { shell: "git commit --allow-empty -m No" },
    { shell: "ls ~/.cache/planted" },
  ];
  lead("pay", "all", start("backend", { project: "api" }, ...work), wait());
  lead("pay", "all", start("reviewer", { read_only: true }, ...review), wait());

  const { result, session } = member("pay", "backend");
  assert.equal(result.match(/^shell failed/gm).length, 4, result);
  assert.match(result, /shell: read-\w+[^]*write failed[^]*read-only[^]*team\.max_depth/);
  assert.equal(member("pay", "reviewer").result.match(/^shell failed/gm).length, 3);
  assert.equal(world.git(api, "log", "-1", "--format=%s"), "Member");
  assert.equal(world.git(web, "status", "--porcelain"), "");
  assert.notEqual(inside("pay", "ls ~/.cache/planted").status, 0);
  assert.match(agent.prompts()[1], /in the role "backend"\. You can write api\./);
  assert.match(world.ok(["session", "attach", session]), /read-\w+/);

  world.ok(["undo", "-s", session, "--yes"]);
  assert.ok(!fs.existsSync(`${api}/new.txt`));
});

test("a result reaches the orchestrator once, by waiting or by waking it, and is never read as mentions", async (t) => {
  const { world, open, lead, reaches, reports, show, agentProcesses } = createTeamShop(t);
  open("pay");
  const gate = world.path("scripted-agents/gate");
  const said = lead(
    "pay",
    "all",
    start("quick", {}, { say: "Quick." }),
    start("late", {}, { waitForFile: gate }, { shell: "printf 'See \\100web:/missing.txt'" }),
    wait(),
    call("member_wait", { timeout: 0 }),
  );
  assert.equal(said.match(/Quick\./g).length, 1);
  assert.match(said, /Member late \S+ working/);
  fs.writeFileSync(gate, "");
  await soon(() => /See @web:\/missing\.txt/.test(show("pay").orchestrator.last_words));
  await soon(() => show("pay").orchestrator.state === "idle");

  lead("pay", "all", call("member_send", { member: "quick", text: script({ crash: 3 }) }));
  await reaches("pay", "quick", "failed");
  await soon(() => agentProcesses().length === 0 && reports("quick").length > 0);
  const told = (role) => reports(role).map((prompt) => prompt.split("</earlier-conversation>").at(-1));
  assert.equal(told("late").filter((text) => text.includes("Member late")).length, 1);
  assert.equal(told("quick").filter((text) => text.includes("Member quick")).length, 1);
});

test("limits and a looser policy are refused, and others' members cannot be reached", async (t) => {
  const { world, open, lead, member, agentProcesses } = createTeamShop(t, { limits: "max_members = 1" });
  open("pay");
  open("other");
  const starts = [start("loose", { approve: "all" }, stall), start("one", {}, stall), start("two", {}, stall)];
  assert.match(lead("pay", "edits", ...starts), /cannot have approve=all[^]*Started one[^]*edits[^]*team\.max_members/);
  const { session } = member("pay", "one");
  assert.match(lead("other", "all", call("member_cancel", { member: session })), /you have no member named/);
  const plain = world.tool("member_start", { role: "x", task: "y" }, { flags: ["-w", "shop", "-d", "pay"] });
  assert.match(plain.stdout + plain.stderr, /no orchestrator/);
  assert.match(lead("pay", "edits", call("member_cancel", { member: "one" })), /Member one \S+ cancelled/);
  await soon(() => agentProcesses().length === 0);
});

test("the member tools are small, and listed only to those who can use them", (t) => {
  const { world, open, lead, show } = createTeamShop(t);
  open("pay");
  lead("pay", "all", { say: "Hello." });
  const listed = (...flags) => {
    const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" })}\n`;
    return JSON.parse(world.ok(["mcp", ...flags], { input })).result.tools;
  };
  const ofMembers = (tools) => tools.filter(({ name }) => name.startsWith("member_"));
  const tools = listed("-s", show("pay").orchestrator.session);
  t.diagnostic(`${JSON.stringify(ofMembers(tools)).length} of ${JSON.stringify(tools).length} bytes`);
  assert.equal(ofMembers(tools).length, 5);
  assert.ok(JSON.stringify(ofMembers(tools)).length <= 2200);
  assert.ok(JSON.stringify(tools).length < 20_000);
  assert.deepEqual(ofMembers(listed("-w", "shop")), []);
});

test("an idle member fails, while one that waits for the user goes on waiting", async (t) => {
  const { world, open, lead, reaches, member } = createTeamShop(t, { limits: "idle_timeout = 5" });
  open("pay");
  lead("pay", "ask", start("asker", {}, { ask: { title: "make" } }));
  const request = await soon(() => world.json(["inbox"]).items[0]);
  assert.match(request.origin, /asker in pay/);
  lead("pay", "ask", start("idler", {}, stall));
  assert.match((await reaches("pay", "idler", "failed")).result, /team\.idle_timeout/);
  assert.equal(member("pay", "asker").state, "working");
  world.ok(["inbox", "approve", request.id]);
  assert.match((await reaches("pay", "asker", "done")).result, /make: allow/);
});

test("a team that has used up its turns waits for the user", async (t) => {
  const { world, open, lead, show } = createTeamShop(t, { limits: "max_turns = 1" });
  open("pay");
  lead("pay", "all", start("one", {}, { say: "First." }));
  const halt = await soon(() => world.json(["inbox"]).items[0]);
  assert.match(halt.details[0], /team\.max_turns/);
  world.ok(["inbox", "approve", halt.id]);
  await soon(() => /First\./.test(show("pay").orchestrator.last_words));
});

test("a member's own members report to it before it is done", async (t) => {
  const { open, lead, reaches } = createTeamShop(t, { limits: "max_depth = 2" });
  open("pay");
  const inner = [start("wider", { project: "web" }, stall), start("inner", {}, { say: "From below." })];
  lead("pay", "all", start("outer", { project: "api" }, ...inner));
  assert.match((await reaches("pay", "outer", "done")).result, /Member inner[^]*From below\./);
  assert.equal((await reaches("pay", "inner", "done")).writes, "api");
});

test("a stopped direction stays stopped until the user lets it go on", async (t) => {
  const { open, lead, direction, member, show, agent, agentProcesses, reports } = createTeamShop(t);
  open("pay");
  lead("pay", "all", start("one", {}, stall), start("two", {}, stall));
  await soon(() => agent.prompts().length === 3);
  assert.notDeepEqual(agentProcesses(), []);
  assert.match(direction("stop", "pay").stdout, /2 members/);
  assert.deepEqual(agentProcesses(), []);
  assert.equal(member("pay", "two").state, "cancelled");
  assert.equal(show("pay").orchestrator.state, "stopped");
  assert.deepEqual(reports("one"), []);
  direction("resume", "pay");
  await soon(() => /Member one[^]*Member two[^]*stopped the direction/.test(show("pay").orchestrator.last_words));
});

for (const signal of ["SIGKILL", "SIGTERM"]) {
  test(`after ${signal} no agent is left, and the orchestrator hears what was interrupted`, async (t) => {
    const { world, directionJson, show, member, lead, agent, agentProcesses } = createTeamShop(t, {
      scripts: { Pay: [start("one", { project: "api" }, stall), stall] },
    });
    directionJson("new", "pay", "--goal", "Pay", "--approve", "all");
    await soon(() => agent.prompts().length === 2);
    const { pid } = world.json(["daemon", "status"]);
    process.kill(pid, signal);
    await soon(() => agentProcesses().length === 0);

    assert.equal(
      (await soon(() => [member("pay", "one")].find(({ state }) => state !== "working"))).state,
      "interrupted",
    );
    assert.match(show("pay").waiting[0].details[0], /daemon ended/);
    assert.equal(agent.prompts().length, 2);
    const again = call("member_send", { member: "one", text: script({ say: "Finished after all." }) });
    assert.match(lead("pay", "all", again, wait("one")), /Finished after all\./);
    assert.match(agent.prompts()[2], /<team>[^]*turn was cut off[^]*Member one \S+ interrupted/);
    assert.deepEqual(show("pay").waiting, []);
  });
}

test("a narrowed member is sandboxed even if its orchestrator is not", (t) => {
  const { world, open } = createTeamShop(t);
  const { web } = open("pay");
  const steps = script(start("backend", { project: "api" }, { shell: `touch ${web}/no.txt` }), wait());
  const said = world.ok(["-w", "shop", "direction", "chat", "pay", "--no-sandbox", "--approve", "all", "-p", steps]);
  assert.match(said, /Read-only file system/);
});
