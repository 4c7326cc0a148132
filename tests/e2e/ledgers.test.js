// The task ledger and the progress ledger, through their tools.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createDirectionShop } from "./support/directions.js";
import { toolsIn } from "./support/tools.js";

function createLedgers(t) {
  const shop = createDirectionShop(t, { api: undefined });
  const toolsOf = (name) => toolsIn(shop.world, { flags: ["-w", "shop", "-d", name] });
  return { ...shop, toolsOf, ...toolsOf("mainline") };
}

test("entries and steps are kept, and survive a restart", (t) => {
  const { world, ok, data } = createLedgers(t);
  assert.equal(ok("ledger_read"), "The ledgers are empty.\n");
  const noted = { goal: "Pay by invoice", facts: ["Totals are in öre", "two\r\nlines"], criteria: ["Tests pass"] };
  assert.equal(ok("ledger_note", noted), "Set the goal.\nNoted facts: F1, F2.\nNoted criteria: C3.\n");
  ok("ledger_note", { remove: ["F1"], assumptions: ["No VAT"], criteria: ["Tests pass"] });
  ok("ledger_step", { id: "api", title: "Add the endpoint", state: "done", result: "POST /invoices" });
  ok("ledger_step", { id: "web", title: "Add the form", after: ["api"] });
  ok("ledger_step", { id: "docs", title: "Describe it", after: ["web"], blockers: ["Needs a name"] });
  world.ok(["daemon", "stop"]);
  assert.equal(
    ok("ledger_read"),
    `Goal: Pay by invoice
Facts
  F2 two lines
Assumptions
  A4 No VAT
Acceptance criteria
  C3 Tests pass
Steps, 1 of 3 done
  api [done] Add the endpoint; result: POST /invoices
  web [pending] Add the form; after api (done: it can start)
  docs [blocked] Describe it; after web; blocked by: Needs a name
`,
  );
  const docs = data("ledger_step", { id: "docs", state: "pending" }).steps[2];
  assert.deepEqual([docs.title, docs.awaits, docs.blockers], ["Describe it", ["web"], []]);
});

test("a change that would break the structure is refused whole", (t) => {
  const { ok, refused } = createLedgers(t);
  ok("ledger_step", { id: "a", title: "First", state: "done" });
  ok("ledger_step", { id: "b", title: "Second", after: ["a"], state: "started" });
  ok("ledger_step", { id: "c", title: "Third", after: ["b"] });
  const before = ok("ledger_read");
  for (const [change, message] of [
    [{ id: "x", state: "done" }, /there is no step x[^]*The steps are: a, b, c\./],
    [{ id: "x", title: "New", after: ["y"] }, /x depends on y, which would not exist/],
    [{ id: "a", title: "Renamed", after: ["c"] }, /cycle: a after c after b after a/],
    [{ id: "c", after: ["c"] }, /cycle: c after c/],
    [{ id: "c", state: "started" }, /c cannot be started before b is done/],
    [{ id: "c", state: "done" }, /c cannot be done before b is done/],
    [{ id: "a", state: "pending" }, /b cannot be started before a is done/],
    [{ id: "c", state: "blocked" }, /without a blocker/],
    [{ id: "b", state: "done", blockers: ["x"] }, /cannot be done and have blockers/],
    [{ id: "b", state: "finished" }, /one of pending, started, blocked, done, failed/],
    [{ id: "F 1", title: "New" }, /cannot be a step's id/],
    [{ id: "c", title: " " }, /the title is empty/],
    [{ id: "c", result: "x".repeat(501) }, /501 bytes, and the limit is 500/],
  ]) {
    refused("ledger_step", change, message);
  }
  const many = Array.from({ length: 101 }, (_, index) => `Fact ${index}`);
  refused("ledger_note", { goal: "Lost", facts: many }, /at most 100 facts/);
  refused("ledger_note", { facts: ["Lost"], remove: ["b"] }, /c depends on b/);
  refused("ledger_note", { remove: ["c", "F9"] }, /no entry or step F9/);
  refused("ledger_note", { goal: "x".repeat(16_001) }, /the limit is 16000/);
  refused("ledger_note", {}, /nothing to note/);
  assert.equal(ok("ledger_read"), before);
  ok("ledger_note", { remove: ["b", "c"] });
});

test("each direction has its own, which go when it does", (t) => {
  const { world, ok, open, toolsOf, directionJson } = createLedgers(t);
  for (const name of ["one", "two"]) open(name);
  toolsOf("one").ok("ledger_note", { goal: "Only here", facts: ["A secret"] });
  assert.equal(directionJson("list").directions[0].goal, "Only here");
  assert.equal(toolsOf("two").ok("ledger_read"), "The ledgers are empty.\n");
  assert.equal(ok("ledger_read"), "The ledgers are empty.\n");
  directionJson("remove", "one", "--yes");
  open("one");
  assert.equal(toolsOf("one").ok("ledger_read"), "The ledgers are empty.\n");

  toolsIn(world, { cwd: world.mkdir("elsewhere") }).refused("ledger_read", {}, /belong to a saved workspace/);
});

test("changes made at once are all kept", async (t) => {
  const { start, data } = createLedgers(t);
  const ids = ["a", "b", "c", "d", "e", "f"];
  await Promise.all(ids.map((id) => start("ledger_step", { id, title: id })));
  const kept = data("ledger_read").steps.map((step) => step.id);
  assert.deepEqual(kept.sort(), ids);
});
