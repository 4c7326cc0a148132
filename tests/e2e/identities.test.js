// What is stored about a thing follows its id: not its name, which can be used again, nor its line number.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { assertFails } from "./support/failures.js";
import { change, proposalCommands, requirement, section } from "./support/proposals.js";
import { createShop } from "./support/shop.js";

const DELTAS = { users: section("ADDED", requirement("Nicknames")) };

function shopWithDependent(t, tasks) {
  const { world } = createShop(t);
  const proposal = proposalCommands(world);
  proposal.ok("create", "api/add-field: the first", "web/use-field", "--needs", "web=api");
  for (const [name, text] of Object.entries(change("add-field", DELTAS, { "tasks.md": tasks })))
    world.write(`api/${name}`, text);
  const banyan = (...args) => world.json(["-w", "shop", ...args]);
  return { world, proposal, banyan, needed: () => proposal.json("show", "web/use-field").prerequisites[0] };
}

test("a reused proposal id neither blocks the old dependents nor takes over the old lineage", (t) => {
  const { proposal, banyan, needed } = shopWithDependent(t, "- [x] 1.1 Do it\n");
  proposal.ok("archive", "api/add-field", "--yes");
  const [{ decision }] = banyan("why", "api:openspec/specs/users/spec.md:1").turns;
  assert.deepEqual([decision.kind, decision.id], ["proposal", "add-field"]);
  assert.notDeepEqual(banyan("lineage", "api/add-field").files, []);

  proposal.ok("create", "api/add-field: the second", "web/use-it-too", "--needs", "web=api");
  assert.equal(needed().applied, true);
  assert.equal(proposal.json("show", "web/use-it-too").prerequisites[0].applied, false);
  assert.deepEqual(banyan("lineage", "api/add-field").files, []);
});

test("a proposal that is dropped, or archived with no task done, is not applied", (t) => {
  const idle = shopWithDependent(t, "- [ ] 1.1 Do it\n");
  idle.proposal.ok("archive", "api/add-field", "--yes", "--force");
  assert.deepEqual([idle.needed().applied, idle.needed().standing], [false, "dropped, 0/1 tasks"]);

  const { world, proposal, needed } = shopWithDependent(t, "- [x] 1.1 Do it\n");
  assert.match(proposal.ok("drop", "api/add-field"), /specs are unchanged/);
  assert.ok(!world.exists("api/openspec/specs/users/spec.md"));
  assertFails(proposal.run("apply", "web/use-field"), /not applied \(dropped[^]*apply web\/use-field --force/);
  world.ok(["-w", "shop", "undo", "--yes"]);
  assert.equal(needed().applied, true);
});

test("evidence in one of several like blocks is never bound to another", (t) => {
  const { world } = createShop(t);
  const banyan = (...args) => world.json(["-w", "shop", "knowledge", ...args]);
  const blocks = (...values) => values.map((value) => `{\n  on: true,\n  retries: ${value},\n},\n\n`).join("");
  world.write("api/like.js", blocks(1, 2, 3));
  world.write("api/same.js", blocks(1, 1, 1));
  const like = banyan("add", "The second retries twice", "--evidence", "api:like.js:8").id;
  const same = banyan("add", "The second retries once", "--evidence", "api:same.js:8").id;
  world.write("api/like.js", "// a\n".repeat(5) + blocks(1, 9, 3));
  world.write("api/same.js", "// a\n".repeat(5) + blocks(1, 9, 1));

  assertFails(world.run(["-w", "shop", "knowledge", "confirm", like]), /nothing clearly stands in place/);
  const [{ state, successor }] = banyan("show", same).evidence;
  assert.deepEqual([state, successor.label, successor.content], ["changed", "api:same.js:13", "  retries: 9,\n"]);
  const edited = banyan("update", same, "--evidence", "api:same.js:8", "--evidence", "api:like.js:1");
  assert.deepEqual([edited.suspect, edited.evidence[0].content], [true, "  retries: 1,\n"]);
  assert.equal(banyan("confirm", same).evidence[0].label, "api:same.js:13");
});

test("with the primary project missing, the others' knowledge and proposals show, and its evidence is kept", (t) => {
  const { world, proposal, banyan } = shopWithDependent(t, "- [ ] 1.1 Do it\n");
  world.write("api/fact.js", "true\n");
  const { id } = banyan("knowledge", "add", "It holds", "--evidence", "api:fact.js:1");
  const [{ path }] = banyan("workspace", "show").projects;
  fs.renameSync(path, `${path}-away`);
  assert.deepEqual(Object.keys(proposal.states()), ["web/use-field"]);
  assert.equal(banyan("knowledge", "update", id, "--no-evidence").evidence[0].missing_project, "api");
  fs.renameSync(`${path}-away`, path);
  assert.equal(banyan("knowledge", "show", id).evidence[0].state, "holds");
});

test("a new direction does not get the sessions of a removed one of its name", (t) => {
  const { world } = createShop(t);
  const banyan = (...args) => world.json(["-w", "shop", ...args]);
  banyan("direction", "new", "cards");
  world.ok(["-w", "shop", "-d", "cards", "session", "new"]);
  assert.equal(banyan("-d", "cards", "session", "list").sessions.length, 1);
  banyan("direction", "remove", "cards", "--yes");
  banyan("direction", "new", "cards");
  assert.deepEqual(banyan("-d", "cards", "session", "list").sessions, []);
});
