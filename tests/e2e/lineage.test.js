// From code back to the conversation and the decision, and from those forward to commits.
import assert from "node:assert/strict";
import { test } from "node:test";

import { script } from "./support/agents.js";
import { createDirectionShop, directionCommands } from "./support/directions.js";
import { projectIds, proposalCommands } from "./support/proposals.js";
import { createShop } from "./support/shop.js";
import { call } from "./support/teams.js";
import { createProjects, toolsIn } from "./support/tools.js";
import { eventually } from "./support/world.js";

function lineageIn(world) {
  const shop = (...args) => world.json(["-w", "shop", ...args]);
  return {
    shop,
    why: (place) => shop("why", place).turns,
    authors: (place, ...flags) => shop("why", place, ...flags).turns.map(({ session }) => session),
    /** Runs a shell command in a new session, and returns the session. */
    work(command, ...flags) {
      const session = world.ok(["-w", "shop", "session", "new", ...flags]).trim();
      world.ok(["-s", session, "run", "--", "sh", "-ec", command]);
      return session;
    },
  };
}

test("a line of Direct work leads to its prompt, answer, task and commit, through later history", (t) => {
  const scripts = { "Add the nick": [{ shell: "echo 'const nick = name;' > user.js" }, { say: "Nick is the name." }] };
  const { world, api, events } = createShop(t, { scripts });
  const { shop, why } = lineageIn(world);
  const task = shop("task", "create", "Nicknames").id;
  const [{ session }] = events("Add the nick", "--task", task);
  const [turn] = why("api:user.js:1");
  assert.deepEqual(
    [turn.session, turn.prompt, turn.task.id, turn.decision.kind, turn.uncommitted],
    [session, "Add the nick", task, "direct", true],
  );
  assert.match(turn.answer, /Nick is the name/);

  world.write("api/user.js", "// written by a person\r\n  const nick = name;\r\n");
  world.git(api, "add", "user.js");
  world.git(api, "commit", "--quiet", "--message", "First try");
  world.git(api, "commit", "--quiet", "--amend", "--message", "Add nicks");
  const commit = world.git(api, "rev-parse", "HEAD");
  assert.deepEqual(shop("lineage", task).commits, [{ project: "api", id: commit, subject: "Add nicks" }]);
  assert.match(world.ok(["why", "user.js:1"], { cwd: api }), /Add nicks[^]*no session that wrote this line/);
  assert.deepEqual(why("api:user.js:1-2")[0].lines, [2]);

  world.git(api, "mv", "user.js", "persön.js");
  world.git(api, "commit", "--quiet", "--message", "Rename");
  world.ok(["session", "delete", session, "--yes"]);
  shop("task", "delete", task);
  assert.match(
    world.ok(["-w", "shop", "why", "api:persön.js:2"]),
    /prompt +Add the nick\n +\[its transcript has been deleted\]\n +task +t-\w+: Nicknames\n.*\n +commit +\w+ Add nicks/,
  );
});

test("a line is traced through an earlier name that git quotes", (t) => {
  const { world, api } = createDirectionShop(t);
  const { work, authors } = lineageIn(world);
  const session = work(`echo 'a line worth tracing' > 'a"b.txt'; git add .; git commit -qm Add`);
  world.git(api, "mv", 'a"b.txt', "plain.txt");
  world.git(api, "commit", "--quiet", "--message", "Rename");
  assert.deepEqual(authors("api:plain.txt:1"), [session]);
});

test("a plan or a proposal is the decision only behind what follows it, and a proposal only in its owner", (t) => {
  const { world, agent, events, chat } = createShop(t);
  const { shop, why } = lineageIn(world);
  const write = (file) => ({ shell: `echo 'a line of ${file}' > ${file}` });
  const approve = () => {
    const [{ id }] = world.json(["inbox"]).items;
    world.ok(["inbox", "approve", id]);
    return id;
  };
  const task = shop("task", "create", "Nicknames").id;
  events(
    script(write("early"), call("submit_proposals", { proposals: ["api/nick: User gains nick"] })),
    "--task",
    task,
  );
  approve();
  const create = call("create_proposal", { project_id: projectIds(world).api });
  const plan = call("submit_plan", { title: "Cache", text: "Measure" });
  chat(script(create, write("../web/direct"), plan), "--continue");
  const planId = approve();
  chat(script(write("../web/planned")), "--continue");
  agent.setOptions({ otherwise: [write("applied")] });
  proposalCommands(world).ok("apply", "api/nick");

  const decision = (place) => why(`${place}:1`)[0].decision;
  assert.deepEqual([decision("api:early"), decision("web:direct")], [{ kind: "direct" }, { kind: "direct" }]);
  assert.deepEqual(decision("web:planned"), { kind: "plan", id: planId, title: "Cache" });
  assert.deepEqual(decision("api:applied"), { kind: "proposal", id: "nick", title: "User gains nick", project: "api" });
  assert.equal(why("api:applied")[0].task.id, task);
  const files = (id) => shop("lineage", id).files.map(({ path }) => path);
  assert.deepEqual(files(planId), ["web:planned"]);
  assert.deepEqual(
    files("api/nick").filter((path) => !path.startsWith("api:openspec/")),
    ["api:applied"],
  );
});

test("each line goes to the turn that wrote it, not to one that moved it or was undone", (t) => {
  const { world } = createProjects(t, { api: {}, web: {} });
  const { why, authors, work } = lineageIn(world);
  const first = work("printf 'first() {\\n  return 1;\\n}\\n' > a.js");
  const second = work("printf 'second() {\\n  return 1;\\n}\\n' >> a.js");
  work("mv a.js b.js");
  const mover = work("mkdir lib; mv b.js lib/; echo 'the mover wrote this' >> lib/b.js");
  const all = () => [1, 2, 4, 5, 7].flatMap((line) => authors(`api:lib/b.js:${line}`));
  assert.deepEqual(all(), [first, first, second, second, mover]);
  assert.equal(why("api:lib/b.js")[0].moved_from, "b.js");

  const undone = work("sed -i s/first/rewritten/ lib/b.js");
  assert.deepEqual(authors("api:lib/b.js:1"), [undone]);
  world.ok(["-w", "shop", "undo", "--yes"]);
  assert.deepEqual(all(), [first, first, second, second, mover]);
  assert.ok(!authors("api:lib/b.js").includes(undone));
});

test("a deletion is traced to its commit", (t) => {
  const { world, api } = createDirectionShop(t, { api: { "old/a.js": "one\n" } });
  const { shop, why, work } = lineageIn(world);
  const session = work("rm -r old");
  assert.deepEqual(shop("lineage", session).files, [{ path: "api:old/a.js", state: "not committed" }]);
  world.git(api, "commit", "--quiet", "--all", "--message", "Drop it");
  const [{ commits, uncommitted }] = why("api:old/a.js");
  assert.deepEqual([commits[0].subject, uncommitted], ["Drop it", false]);
});

test("a line that was written while two sessions ran names both", async (t) => {
  const { world } = createProjects(t, { api: {} });
  const { why, work } = lineageIn(world);
  const waiter = world.ok(["-w", "shop", "session", "new"]).trim();
  const waiting = world.start(["-s", waiter, "run", "--", "sh", "-c", "echo up; read end"], { input: null });
  await eventually(() => waiting.output.stdout.includes("up"));
  const writer = work("echo 'written meanwhile' > a.js");
  waiting.child.stdin.end("\n");
  await waiting.done;
  assert.deepEqual(
    why("api:a.js:1").map((turn) => [turn.session, turn.concurrent_sessions]),
    [
      [writer, [waiter]],
      [waiter, [writer]],
    ],
  );
});

test("a direction's work is traced on the mainline after the merge and the removal", (t) => {
  const { world } = createDirectionShop(t);
  const { shop, why } = lineageIn(world);
  const { open, inside, directionJson } = directionCommands(world);
  const task = shop("task", "create", "Nicknames").id;
  open("nick", "--task", task, "--no-start");
  assert.equal(inside("nick", "echo 'const nick = name;' >> README.md").status, 0);
  assert.deepEqual(shop("-d", "nick", "lineage", "nick").files, [{ path: "api:README.md", state: "not committed" }]);
  directionJson("merge", "nick", "--yes");
  directionJson("remove", "nick", "--yes");
  const [turn] = why("api:README.md:2");
  assert.deepEqual([turn.direction, turn.task.id, turn.commits.length], ["nick", task, 1]);
  assert.deepEqual(shop("lineage", task).directions, ["nick"]);
});

test("an agent is not given the words of another workspace's session, nor a file outside its roots", (t) => {
  const { world } = createProjects(t, { api: {}, web: {} });
  const { why, work } = lineageIn(world);
  const session = work("echo 'a shared line' > a.js # private");
  assert.match(why("api:a.js:1")[0].prompt, /private/);
  world.ok(["workspace", "create", "other", "api"]);
  const { ok, refused } = toolsIn(world, { flags: ["-w", "other"] });
  assert.match(ok("why", { path: "a.js:1" }), /withheld/);
  assert.doesNotMatch(ok("why", { path: "a.js:1" }) + ok("lineage", { id: session }), /private/);
  refused("why", { path: world.write("web/b.js", "x\n") }, /outside/);
});
