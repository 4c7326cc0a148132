// A workspace's tasks, and work that starts from one.
import assert from "node:assert/strict";
import { test } from "node:test";

import { directionCommands } from "./support/directions.js";
import { createShop } from "./support/shop.js";
import { createProjects, toolsIn } from "./support/tools.js";
import { eventually } from "./support/world.js";

const tasksOf =
  (world) =>
  (...args) =>
    world.json(["-w", "shop", "task", ...args]);

test("people and agents keep the same tasks", (t) => {
  const { world, data, ok, refused } = createProjects(t, { api: {}, web: {} });
  const task = tasksOf(world);
  const { id } = task("create", "Add a nick ✓", "--description", "One\r\nTwo", "--project", "web");
  const other = data("task_save", { title: "Tidy", projects: ["api", "api"] });
  assert.deepEqual([other.state, other.projects], ["open", ["api"]]);

  world.ok(["-w", "shop", "project", "rename", "web", "site"]);
  ok("task_save", { id: id.slice(0, 8), state: "blocked" });
  const { title, description, state, projects } = task("show", id);
  assert.deepEqual([title, description, state, projects], ["Add a nick ✓", "One\nTwo", "blocked", ["site"]]);
  assert.deepEqual(task("update", id, "--no-projects", "--description", "").projects, []);
  assert.equal(task("show", id).description, "");

  task("update", other.id, "--state", "done");
  assert.match(ok("task_list"), /^t-\w+ +blocked +Add a nick ✓ *\nnote: .*1 closed task/);
  assert.equal(task("list", "--all").tasks.length, 2);
  assert.equal(task("delete", other.id).title, "Tidy");

  refused("task_save", { id: other.id, title: "Back" }, /no task/);
  refused("task_save", { title: "a\nb" }, /title of one line/);
  refused("task_save", { title: "x", description: "x".repeat(15_001) }, /limit of 15000/);
  refused("task_save", { id, title: "Lost", projects: ["nope"] }, /no project named nope/);
  assert.equal(task("show", id).title, "Add a nick ✓");

  world.ok(["workspace", "create", "other", "api"]);
  toolsIn(world, { flags: ["-w", "other"] }).refused("task_list", { id }, /no task/);
  toolsIn(world, { cwd: world.mkdir("alone") }).refused("task_list", {}, /saved workspace/);
});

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
