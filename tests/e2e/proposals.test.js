// From a goal to confirmed proposals and approved plans, and Apply.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { script } from "./support/agents.js";
import { picture } from "./support/checkpoints.js";
import { directionCommands } from "./support/directions.js";
import { assertFails } from "./support/failures.js";
import { change, projectIds, proposalCommands } from "./support/proposals.js";
import { createShop } from "./support/shop.js";
import { call } from "./support/teams.js";
import { openTerminal } from "./support/terminal.js";
import { toolsIn } from "./support/tools.js";
import { eventually } from "./support/world.js";

const SET = { proposals: ["api/add-field: User gains `nick`", "web/use-field: a new cookie"], needs: ["web=api"] };

function shopWithSession(t) {
  const { world } = createShop(t);
  const session = world.ok(["-w", "shop", "session", "new"]).trim();
  return { world, session, ids: projectIds(world), tools: toolsIn(world, { flags: ["-s", session] }) };
}

test("create_proposal needs the user's confirmation of exactly the present set", (t) => {
  const { world, ids, tools } = shopWithSession(t);
  const api = { project_id: ids.api };
  tools.refused("create_proposal", api, /submitted no set/);
  const first = tools.data("submit_proposals", SET).id;
  tools.refused("create_proposal", api, /waits for the user/);
  assert.match(world.ok(["inbox"]), /api\/add-field: User gains `nick`\n +web\/use-field.*\n +after api\/add-field/);
  world.ok(["inbox", "approve", first]);

  const second = tools.data("submit_proposals", SET).id;
  tools.refused("create_proposal", api, /waits for the user/);
  const third = tools.data("submit_proposals", SET).id;
  assertFails(world.run(["inbox", "approve", second]), /nothing waits/);
  world.ok(["inbox", "reject", third]);
  tools.refused("create_proposal", api, /rejected the set/);
  assert.ok(!world.exists("api/openspec"));

  const last = tools.data("submit_proposals", { proposals: [SET.proposals[0]] }).id;
  world.ok(["daemon", "stop"]);
  world.ok(["inbox", "approve", last]);
  assert.match(tools.ok("proposals"), new RegExp(`confirmed.*${ids.api}`));
  tools.refused("create_proposal", { project_id: ids.web }, /not in the set/);
  tools.refused("create_proposal", { project_id: "p-elsewhere" }, /not a project in the scope/);
  tools.refused("create_proposal", { ...api, id: "other" }, /confirmed api\/add-field/);
  toolsIn(world, { flags: ["-w", "shop"] }).refused("create_proposal", api, /submitted no set/);
  tools.ok("create_proposal", api);
  assert.match(world.read("api/openspec/changes/add-field/proposal.md"), /User gains `nick`/);
  assert.deepEqual(proposalCommands(world).states(), { "api/add-field": "confirmed" });

  world.write("api/openspec/changes/add-field/design.md", "mine");
  tools.ok("create_proposal", api);
  assert.equal(world.read("api/openspec/changes/add-field/design.md"), "mine");
});

test("a set that makes no sense is refused, from an agent and from a person", (t) => {
  const { world, tools } = shopWithSession(t);
  const submit = (input, message) => tools.refused("submit_proposals", { ...SET, ...input }, message);
  submit({ needs: ["web=api", "api=web"] }, /cycle/);
  submit({ needs: ["api=api"] }, /cycle/);
  submit({ needs: ["web=api/nothing"] }, /api has no proposal nothing/);
  submit({ proposals: ["api/a: x", "api/b: y"], needs: [] }, /two proposals for api/);
  submit({ proposals: ["api/a"], needs: [] }, /which contract changes/);
  for (const id of ["../up", "Upper", "archive", ""])
    submit({ proposals: [`api/${id}: x`] }, /cannot be a proposal's id/);
  assert.deepEqual(world.json(["inbox"]).items, []);

  const proposal = proposalCommands(world);
  world.ok(["-w", "shop", "project", "add", world.repo("vendor"), "--read-only"]);
  assertFails(proposal.run("create", "api/a", "vendor/b"), /vendor is read-only/);
  world.mkdir("vendor", change("theirs", {}, { "tasks.md": "- [ ] a\n" }));
  assert.equal(proposal.json("confirm", "vendor/theirs").proposals[0].can_apply, false);
  assertFails(proposal.run("apply", "vendor/theirs", "--force"), /vendor is read-only here/);
  proposal.ok("create", "web/b");
  assertFails(proposal.run("create", "api/a", "web/b"), /exists already/);
  assert.ok(!world.exists("api/openspec"));
  world.write("web/openspec/changes/c", "a file");
  assertFails(proposal.run("create", "api/a", "web/c"), /in the way/);
  assert.deepEqual(proposal.states(), { "web/b": "confirmed", "vendor/theirs": "confirmed" });
});

test("neither --approve all nor a command in the sandbox confirms anything", (t) => {
  const { world, chat } = createShop(t);
  const steps = [call("submit_proposals", SET), call("create_proposal", { project_id: projectIds(world).api })];
  const { stdout, stderr } = chat(script(...steps), "--approve", "all", "--yes");
  assert.match(stdout, /create_proposal failed: .*waits for the user/);
  const [{ id }] = world.json(["inbox"]).items;
  assert.match(stderr, new RegExp(`banyan inbox approve ${id}`));

  world.mkdir("api", change("on-disk", {}));
  for (const command of [`inbox approve ${id}`, "proposal create api/mine", "proposal confirm api/on-disk"]) {
    const inside = world.run(["-w", "shop", "run", "--", "sh", "-c", `banyan --yes ${command}`]);
    assertFails(inside, /only Banyan's tools/);
  }
  assert.equal(world.json(["inbox"]).items.length, 1);
  assert.deepEqual(proposalCommands(world).states(), { "api/on-disk": "unconfirmed" });
});

test("the agent is told how to split a goal, and learns the answer to its plan once", (t) => {
  const { world, agent, chat } = createShop(t);
  world.write("api/openspec/project.md", "");
  chat(script(call("submit_plan", { title: "Cache", text: "1. Measure\r\n2. Cache" })));
  assert.match(agent.prompts()[0], /<changes>\nSplit a goal/);
  const [{ id, kind, details }] = world.json(["inbox"]).items;
  assert.deepEqual([kind, details], ["plan", ["1. Measure", "2. Cache"]]);
  world.ok(["inbox", "approve", id]);
  assert.match(world.ok(["plan", "show", id]), /^Cache \(approved[^]*2\. Cache/);
  assert.match(world.ok(["-w", "shop", "plan", "list"]), /approved.*Cache/);
  chat("on", "--continue");
  chat("further", "--continue");
  assert.match(agent.prompts()[1], /<answers>\n.*"Cache": approved/);
  assert.doesNotMatch(agent.prompts()[2], /<answers>/);

  fs.rmSync(world.path("api/openspec"), { recursive: true });
  chat("hello");
  assert.doesNotMatch(agent.prompts()[3], /<changes>/);
});

test("at the chat prompt the user answers, and the agent goes on", async (t) => {
  const scripts = {
    plan: [call("submit_plan", { title: "Cache", text: "Measure" })],
    set: [call("submit_proposals", SET)],
  };
  const { world, agent } = createShop(t, { scripts });
  const terminal = openTerminal(t, world, ["-w", "shop"]);
  await terminal.enter("plan");
  await terminal.waitFor(/Plan: Cache\nMeasure\n[^]*Approve this plan\?$/);
  terminal.press("n", "Enter");
  await terminal.enter("set");
  await terminal.waitFor(/after api\/add-field\n[^]*Confirm this set\?$/);
  terminal.press("y", "Enter");
  await terminal.waitFor(/You said: I agree/);
  assert.match(agent.prompts()[1], /"Cache": rejected/);
  assert.match(agent.prompts()[2], new RegExp(`confirmed.*${projectIds(world).web}`));
});

test("Apply waits for confirmation and prerequisites, writes only the owner and shows progress", (t) => {
  const tick = "sed -i 's/\\[ \\] one/[x] one/' openspec/changes/*/tasks.md";
  const { world, agent, api } = createShop(t, { otherwise: [{ shell: tick }, { shell: "touch ../api/stray" }] });
  const proposal = proposalCommands(world);
  proposal.ok("create", "api/add-field", "web/use-field", "--needs", "web=api");
  world.write("web/openspec/changes/use-field/tasks.md", "\ufeff- [ ] one\r\n  * [ ] twö\r\n- [x](http://link)\r\n");
  world.ok(["-w", "shop", "project", "rename", "api", "backend"]);
  assertFails(proposal.run("apply", "web/use-field"), /prerequisite backend\/add-field is not applied \(confirmed/);
  assert.equal(agent.prompts().length, 0);
  const [first, second] = proposal.json("list").proposals;
  assert.deepEqual([first.can_apply, second.can_apply, second.tasks_total], [true, false, 2]);
  assert.deepEqual(second.prerequisites, [
    { proposal: first.proposal, applied: false, state: "confirmed", standing: "confirmed, 0/1 tasks" },
  ]);

  const { status, stdout, stderr } = proposal.run("apply", "web/use-field", "--force");
  assert.equal(status, 0, stderr);
  assert.match(stderr, /0\/2 tasks[^]*applying, 1\/2 tasks[^]*\[ \] twö/);
  assert.match(stdout, /shell failed: .*Read-only/);
  assert.ok(!fs.existsSync(`${api}/stray`));
  assert.doesNotMatch(agent.prompts()[0], /<changes>/);

  world.write("api/openspec/changes/add-field/tasks.md", "- [X] all\n");
  proposal.ok("apply", "web/use-field");
  proposal.ok("archive", "backend/add-field", "--yes");
  assert.deepEqual(proposal.json("show", "web/use-field").obstacles, []);

  world.mkdir("web", change("found", {}, { "tasks.md": "- [ ] Edit backend:src/user.ts\n" }));
  assertFails(proposal.run("apply", "web/found", "--force"), /no person has confirmed/);
  proposal.ok("confirm", "web/found");
  assertFails(proposal.run("apply", "web/found"), /names a file of backend/);
  world.write("web/openspec/changes/found/tasks.md", "- [ ] Edit `../api/src/user.ts`\n");
  assertFails(proposal.run("apply", "web/found"), /names a file of backend/);
});

test("a prerequisite counts however it is listed, and one that cannot be read blocks", (t) => {
  const { world } = createShop(t);
  const proposal = proposalCommands(world);
  proposal.ok("create", "api/first", "web/next");
  const read = (text) => {
    world.write("web/openspec/changes/next/prerequisites.md", `# Before\r\n\r\nRead and/or ask.\r\n${text}`);
    return proposal.json("show", "web/next");
  };
  for (const line of [
    "api/first",
    "1. api/first.",
    "- [ ] `api/first`",
    "* **api/first**: the field",
    "+ api/first (why)",
    "-\u00a0api/first",
  ]) {
    assert.deepEqual(
      read(line).prerequisites.map((each) => each.proposal),
      ["api/first"],
      line,
    );
  }
  assert.match(read("- the first").obstacles[0], /"- the first" in prerequisites.md is not PROJECT\/ID/);
});

test("a confirmation covers one use of an id, and a later set adds its prerequisites", (t) => {
  const { world, ids, tools } = shopWithSession(t);
  const proposal = proposalCommands(world);
  for (const needs of [[], SET.needs]) {
    world.ok(["inbox", "approve", tools.data("submit_proposals", { ...SET, needs }).id]);
    for (const id of [ids.api, ids.web, ids.web]) tools.ok("create_proposal", { project_id: id });
    assert.equal(proposal.json("show", "web/use-field").prerequisites.length, needs.length);
  }
  proposal.ok("archive", "api/add-field", "--force", "--yes");
  world.ok(["-w", "shop", "undo", "--yes"]);
  assert.equal(proposal.states()["api/add-field"], "confirmed");

  world.mkdir("api/openspec/changes/archive");
  fs.renameSync(
    world.path("api/openspec/changes/add-field"),
    world.path("api/openspec/changes/archive/2020-01-02-add-field"),
  );
  tools.refused("create_proposal", { project_id: ids.api }, /is archived/);
  world.mkdir("api", change("add-field", {}));
  assert.equal(proposal.states()["api/add-field"], "unconfirmed");
});

test("confirming a set confirms no documents that were there before", (t) => {
  const { world, ids, tools } = shopWithSession(t);
  const proposal = proposalCommands(world);
  world.ok(["inbox", "approve", tools.data("submit_proposals", SET).id]);
  world.mkdir("api", change("add-field", {}));
  tools.refused("create_proposal", { project_id: ids.api }, /exists already, and no person has confirmed it/);
  tools.refused("submit_proposals", SET, /exists already, and no person has confirmed it/);
  assert.deepEqual(proposal.states(), { "api/add-field": "unconfirmed" });
  proposal.ok("confirm", "api/add-field");
  tools.ok("create_proposal", { project_id: ids.api });
});

test("an agent can neither drop a confirmed prerequisite nor reuse a spent confirmation", (t) => {
  const { world, ids, tools } = shopWithSession(t);
  const proposal = proposalCommands(world);
  world.ok(["inbox", "approve", tools.data("submit_proposals", SET).id]);
  for (const id of [ids.api, ids.web]) tools.ok("create_proposal", { project_id: id });
  tools.ok("write", { path: "web:openspec/changes/use-field/prerequisites.md", content: "None.\n" });
  assertFails(proposal.run("apply", "web/use-field"), /api\/add-field is not applied.*until `banyan proposal confirm/);
  assert.equal(proposal.json("confirm", "web/use-field").proposals[0].can_apply, true);

  world.write("api/openspec/changes/add-field/tasks.md", "- [x] all\n");
  tools.ok("archive_proposal", { proposal: "api/add-field" });
  tools.ok("remove", { path: "api:openspec" });
  tools.ok("create_proposal", { project_id: ids.api });
  world.write("api/openspec/changes/add-field/design.md", "Something else");
  assert.equal(proposal.states()["api/add-field"], "unconfirmed");
  proposal.ok("confirm", "api/add-field");
  assert.equal(proposal.states()["api/add-field"], "confirmed");
});

test("the listing has the order of the proposals, and showing one gives every document", (t) => {
  const { world } = createShop(t);
  const proposal = proposalCommands(world);
  proposal.ok("create", "api/a: User gains <b>nick</b>", "web/b", "--needs", "web=api");
  const after = (...labels) => ({ "prerequisites.md": labels.map((each) => `- ${each}\n`).join("") });
  world.mkdir("api", {
    ...change("c", { users: "delta" }, { ...after("api/a", "web/b", "web/gone", "far/x"), "notes.md": "\0\0\x01" }),
    ...change("loop", {}, { ...after("api/loop"), "tasks.md": "-\u00a0[\u00a0] pasted\n- [x] b\n  and more\n" }),
  });
  const listed = Object.fromEntries(proposal.json("list").proposals.map((each) => [each.id, each]));
  assert.deepEqual(
    ["a", "b", "c", "loop"].map((id) => listed[id].stage),
    [0, 1, 2, null],
  );
  assert.deepEqual(
    listed.c.prerequisites.map(({ state }) => state),
    ["confirmed", "confirmed", "missing", "out_of_scope"],
  );
  assert.deepEqual([listed.a.summary, listed.b.summary], ["User gains <b>nick</b>", ""]);
  assert.match(listed.c.summary, /^Callers need .* with\.$/);
  assert.deepEqual([listed.loop.tasks_done, listed.loop.tasks_total], [1, 2]);

  assert.deepEqual(
    proposal.json("show", "api/c").documents.map(({ path, unreadable }) => [path, unreadable !== null]),
    [
      ["proposal.md", false],
      ["tasks.md", false],
      ["notes.md", true],
      ["prerequisites.md", false],
      ["specs/users/spec.md", false],
    ],
  );
  assert.match(proposal.ok("show", "api/loop"), /and more/);
});

test("no tool, command or fork of an Apply session writes another root", (t) => {
  const { world, api, web } = createShop(t);
  const inner = world.repo("web/inner");
  world.ok(["-w", "shop", "project", "add", inner]);
  world.ok(["-w", "shop", "context", "add", world.mkdir("tools"), "--role", "tooling", "--writable"]);
  const proposal = proposalCommands(world);
  proposal.ok("create", "api/first", "web/next");
  world.write("api/openspec/changes/first/tasks.md", "- [x] all\n");
  world.symlink(api, "web/link");
  proposal.ok("apply", "web/next");
  const [session] = proposal.json("show", "web/next").apply_sessions;
  const fork = world.ok(["session", "fork", session, "--add-dir", api]).trim();
  assertFails(world.run(["session", "fork", session, "--no-sandbox"]), /only the sandbox keeps/);
  assert.deepEqual(proposal.json("show", "web/next").apply_sessions, [session, fork]);

  const others = () => [picture(api, inner, world.path("tools")), world.git(api, "for-each-ref")];
  const before = others();
  const attempts = `touch ../api/x link/x inner/x ../tools/x; git -C ../api branch x; mv inner moved; touch own`;
  for (const id of [session, fork]) {
    const tools = toolsIn(world, { flags: ["-s", id] });
    for (const path of ["api:x", "link/x", "inner/x"]) tools.refused("write", { path, content: "" }, /read-only/);
    tools.refused("archive_proposal", { proposal: "api/first" }, /read-only/);
    tools.refused("submit_proposals", { proposals: ["api/more: x"] }, /read-only/);
    tools.ok("run_command", { command: attempts });
    fs.rmSync(`${web}/own`);
  }
  assert.deepEqual(others(), before);
});

test("a detached Apply is a chat that can be found, answered and followed", async (t) => {
  const tick = { shell: "sed -i 's/\\[ \\]/[x]/' openspec/changes/*/tasks.md" };
  const { world, agent, transcript } = createShop(t, { otherwise: [{ ask: { title: "Tick" } }, tick] });
  const proposal = proposalCommands(world);
  proposal.ok("create", "web/use-field");
  const { session } = proposal.json("apply", "web/use-field", "--detach", "--approve", "ask", "-p", "Be brief");
  await eventually(() => world.json(["inbox"]).items.length > 0, { timeout: 60_000 });
  assertFails(proposal.run("apply", "web/use-field"), new RegExp(`session ${session} is applying it now`));
  const shown = proposal.json("show", "web/use-field");
  assert.deepEqual([shown.apply_sessions, shown.running_session, shown.can_apply], [[session], session, false]);
  assertFails(proposal.run("archive", "web/use-field", "--yes"), /is applying it now/);
  world.ok(["inbox", "approve", world.json(["inbox"]).items[0].id]);
  assert.equal(transcript(session).at(-1).type, "turn_end");
  assert.match(agent.prompts()[0], /Apply the proposal web[^]*Be brief/);
  assert.deepEqual(proposal.states(), { "web/use-field": "applied" });
});

test("under -d, Apply and Archive work in the owner's worktree", (t) => {
  const tick = "sed -i 's/\\[ \\]/[x]/' openspec/changes/*/tasks.md; git add -A; git commit -qm Applied";
  const { world, agent, api } = createShop(t);
  const paths = directionCommands(world).open("next");
  agent.setOptions({
    otherwise: [
      { shell: tick },
      { shell: `touch '${paths.web}/stray' '${api}/stray'; git -C '${paths.web}' commit --allow-empty -m Stray` },
    ],
  });
  const proposal = proposalCommands(world, "-d", "next");
  assertFails(proposal.run("apply", "api/add-field"), /once that is committed/);
  proposal.ok("create", "api/add-field");
  proposal.ok("apply", "api/add-field");
  assert.equal(world.git(paths.api, "log", "-1", "--format=%s"), "Applied");
  assert.ok(!fs.existsSync(`${paths.web}/stray`) && !fs.existsSync(`${api}/stray`));
  assert.equal(world.git(paths.web, "log", "-1", "--format=%s"), "Initial commit");
  proposal.ok("archive", "api/add-field", "--yes");
  assert.deepEqual(proposal.states("--all"), { "api/add-field": "archived" });
  assert.ok(!world.exists("api/openspec"));
});

test("on a terminal, Apply begins by itself and stays open", async (t) => {
  const { world } = createShop(t, { otherwise: [{ shell: "sed -i 's/\\[ \\]/[x]/' openspec/changes/*/tasks.md" }] });
  proposalCommands(world).ok("create", "web/use-field");
  const terminal = openTerminal(t, world, ["-w", "shop", "proposal", "apply", "web/use-field"]);
  await terminal.waitFor(/0\/1 tasks[^]*applied, 1\/1 tasks[^]*proposal archive web\/use-field[^]*\n>$/);
});

test("an answer in the inbox wakes an orchestrator, which can have a member apply a proposal", async (t) => {
  const { world, agent, web } = createShop(t);
  proposalCommands(world).ok("create", "api/add-field");
  const steps = [
    call("member_start", { role: "applier", task: "Go", proposal: "api/add-field" }),
    call("submit_plan", { title: "Cache", text: "Measure" }),
  ];
  const said = world.ok(["-w", "shop", "direction", "chat", "mainline", "-p", script(...steps)]);
  assert.match(said, /Started applier .*writes api,/);
  world.ok(["inbox", "approve", world.json(["inbox"]).items.find(({ kind }) => kind === "plan").id]);
  const told = (pattern) => agent.prompts().find((prompt) => pattern.test(prompt));
  await eventually(() => told(/"Cache": approved/) && told(/Apply the proposal api/), { timeout: 60_000 });
  assert.ok(told(/Apply the proposal api/).includes(`${web} (read-only`));
});
