// Work that starts from one of a workspace's tasks.
import assert from "node:assert/strict";
import { test } from "node:test";

import { directionCommands } from "./support/directions.js";
import { createShop } from "./support/shop.js";
import { eventually } from "./support/world.js";

const tasksOf =
  (world) =>
  (...args) =>
    world.json(["-w", "shop", "task", ...args]);

test("a session that starts from a task is told it, once", (t) => {
  const { world, agent, chat, events } = createShop(t);
  const task = tasksOf(world);
  const { id } = task("create", "Add a nick", "--description", "Ask @nobody:here", "--project", "web");
  const [{ session }] = events("go", "--task", id);
  assert.match(agent.prompts()[0], /<task>\n.*\nTarget projects: web.\n\nAdd a nick\n\nAsk @nobody:here\n<\/task>/);
  assert.deepEqual([task("show", id).state, task("show", id).sessions], ["active", [session]]);
  assert.match(chat("on", "--continue", "--task", id).stderr, /has begun already/);
  chat("unrelated");
  assert.doesNotMatch(agent.prompts()[1], /<task>/);

  world.ok(["session", "delete", session, "--yes"]);
  assert.deepEqual(task("show", id).sessions, []);
  task("update", id, "--state", "done");
  const before = world.ok(["session", "list"]);
  assert.match(world.run(["-w", "shop", "session", "new", "--task", id]).stderr, /is done/);
  assert.equal(world.ok(["session", "list"]), before);
});

test("a direction that starts from a task has it as its goal", async (t) => {
  const { world, agent } = createShop(t);
  const { direction, directionJson } = directionCommands(world);
  const task = tasksOf(world);
  assert.match(direction("new", "nick", "--task", "t-nope").stderr, /no task/);
  const { id } = task("create", "Add a nick", "--description", "To each user");
  directionJson("new", "nick", "--task", id);
  assert.equal(directionJson("show", "nick").goal, "Add a nick\n\nTo each user");
  assert.deepEqual([task("show", id).state, task("show", id).directions], ["active", ["nick"]]);
  assert.match(await eventually(() => agent.prompts()[0], { timeout: 60_000 }), new RegExp(`<task>\n.*${id}`));
});
