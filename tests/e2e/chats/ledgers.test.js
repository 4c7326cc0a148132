// The task ledger and the progress ledger, through their tools.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createDirectionShop } from "../support/directions.js";
import { toolsIn } from "../support/tools.js";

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
