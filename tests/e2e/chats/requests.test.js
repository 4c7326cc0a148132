// Answering an agent's permission requests and questions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { script } from "../support/agents.js";
import { withMcpClient } from "../support/mcp.js";
import { createShop, parseEvents } from "../support/shop.js";
import { recordedWires } from "../support/wire.js";
import { eventually } from "../support/world.js";

const option = (optionId, kind) => ({ optionId, name: `Say ${optionId}`, kind });

function startTurn(world, steps, ...flags) {
  const { done } = world.start(["chat", "-w", "shop", "--inbox", "--json", "-p", script(...steps), ...flags]);
  const waiting = (title) => eventually(() => world.json(["inbox"]).items.find((item) => item.title === title));
  const events = async () => parseEvents((await done).stdout);
  return { waiting, events };
}
const wordsOf = (events) => events.map(({ type, text }) => (type === "text" ? text : "")).join("");

test("no answer grants more than it says, and a reason reaches the agent in the same turn", async (t) => {
  const { world, agent, api } = createShop(t);
  const plan = [option("auto", "allow_always"), option("manual", "allow_once"), option("no", "reject_once")];
  const lasting = [option("forever", "allow_always"), option("never", "reject_always")];
  const make = { ask: { title: "Make", input: { command: "make" }, options: plan.slice(1) } };
  const diff = { path: `${api}/.claude/settings.local.json`, newText: "{}" };
  const steps = [
    { ask: { title: "Plan", kind: "switch_mode", options: plan } },
    { ask: { title: "Edit", kind: "edit", options: lasting } },
    make,
    make,
    { ask: { title: "Settings", kind: "edit", diff } },
    { say: "unreached" },
  ];
  const { waiting, events } = startTurn(world, steps, "--approve", "edits");

  let { id } = await waiting("Plan");
  assert.match(world.ok(["inbox"]), /auto: Say auto/);
  assert.match(world.run(["inbox", "approve", id, "--always"]).stderr, /auto \(Say auto\); manual/);
  assert.equal(world.run(["inbox", "reject", id, "--option", "auto"]).status, 2);
  world.ok(["inbox", "approve", id, "--option", "manual"]);
  ({ id } = await waiting("Edit"));
  assert.match(world.run(["inbox", "approve", id]).stderr, /cannot be allowed just once/);
  world.ok(["inbox", "reject", id]);
  world.ok(["inbox", "approve", (await waiting("Make")).id, "--always"]);
  world.ok(["inbox", "reject", (await waiting("Settings")).id, "--reason", "Leave my settings alone"]);

  const all = await events();
  assert.match(
    wordsOf(all),
    /^Plan: manual\nEdit: cancelled\nMake: manual\nMake: manual\nSettings: reject\nYou said: I rej/,
  );
  assert.match(agent.prompts().at(-1), /"Settings"[^]*Leave my settings alone$/);
  assert.deepEqual(
    all.filter(({ type }) => type === "turn_end").map(({ outcome }) => outcome),
    ["completed"],
  );
});

test("a question waits for values that fit its form, whatever the approval, and is declined if nobody can answer", async (t) => {
  const { world, chat } = createShop(t);
  const properties = {
    colour: { type: "string", oneOf: [{ const: "r", title: "Red" }] },
    sizes: { type: "array", items: { type: "string", enum: ["S", "M", "L"] } },
    count: { type: "integer" },
    rush: { type: "boolean", default: false },
  };
  const params = {
    mode: "form",
    message: "Order",
    requestedSchema: { type: "object", properties, required: ["count", "rush"] },
  };
  const step = { request: { method: "elicitation/create", params } };
  const { waiting, events } = startTurn(world, [step], "--approve", "all");
  const { id } = await waiting("Order");
  const answer = (...values) => world.run(["inbox", "answer", id, ...values]);
  assert.match(answer("colour=Red").stderr, /count needs an answer/);
  assert.match(answer("count=1.5").stderr, /count cannot be "1.5"/);
  assert.match(answer("count=1", "sizes=XL").stderr, /sizes=S\|M\|L/);
  assert.equal(answer("colour=Red", "sizes=S", "sizes=L", "count=2").status, 0);
  const reply = JSON.parse(wordsOf(await events()).replace("elicitation/create: ", ""));
  assert.deepEqual(reply, { action: "accept", content: { colour: "r", sizes: ["S", "L"], count: 2, rush: false } });
  assert.match(chat(script(step)).stdout, /"decline"/);
});

test("after `session new`, a chat's agent is told what is known once", (t) => {
  const { world, agent } = createShop(t);
  const session = world.ok(["session", "new", "-w", "shop"]).trim();
  world.ok(["knowledge", "add", "-w", "shop", "Prices are in cents"]);
  world.ok(["chat", "-s", session, "-p", "hi"]);
  const told = agent.prompts()[0] + recordedWires(agent.dir, "mcp")[0].output;
  assert.equal(told.match(/Prices are in cents/g).length, 1);
});

test("a slow tool reports progress", async (t) => {
  const { world } = createShop(t);
  await withMcpClient(world, async (client) => {
    const call = { name: "run_command", arguments: { command: "until [ -e go ]; do sleep 0.05; done; echo ended" } };
    const result = await client.callTool(call, undefined, { onprogress: () => world.write("api/go", "") });
    assert.match(result.content[0].text, /ended/);
  });
});
