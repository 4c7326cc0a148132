// What sessions remember about a project.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { connectToShop } from "./support/mcp.js";
import { createShop } from "./support/shop.js";
import { createProjects, toolsIn } from "./support/tools.js";
import { createWorld } from "./support/world.js";

test("a memory is recalled by its words or its id, until it is forgotten", (t) => {
  const { ok, data, refused } = createProjects(t, { api: {}, web: {} });
  const { id } = data("remember", { text: "Éclair prices are in cents.\r\n100% of them." });
  assert.equal(data("remember", { text: "Éclair prices are in cents.\n100% of them.\n" }).id, id);
  ok("remember", { text: "Cart prices round up", root: "web" });
  assert.match(ok("recall", { query: "CENTS éclair" }), /in cents.\n {2}100% of them/);
  assert.match(ok("recall", { query: "round" }), /No memories match in api.\nnote: The root web has 1/);
  assert.deepEqual(data("recall", { query: ".*" }), []);
  assert.equal(data("recall", { id })[0].project, "api");
  assert.match(ok("forget", { id }), /in cents/);
  refused("recall", { id }, /no memory/);
  refused("remember", { text: " " }, /empty/);
  refused("remember", { text: "x".repeat(4001) }, /limit of 4000/);
  refused("remember", { text: "x", root: "nope" }, /no root is named nope/);
});

test("memory follows a project into a workspace, and through renaming and relocation", (t) => {
  const world = createWorld(t);
  world.toolOk("remember", { text: "Uses tabs" }, { cwd: world.mkdir("api") });
  world.ok(["workspace", "create", "shop", "api"]);
  world.ok(["project", "rename", "api", "server", "-w", "shop"]);
  fs.renameSync(world.path("api"), world.path("moved"));
  world.ok(["project", "relocate", "server", "moved", "-w", "shop", "--yes"]);
  assert.match(world.ok(["memory", "list", "-w", "shop"]), /server.*\n {2}Uses tabs/);
  assert.match(world.toolOk("recall", {}, { cwd: world.mkdir("api") }), /No memories/);
});

test("a session cannot reach the memory of a project outside its scope; a person can", (t) => {
  const world = createWorld(t);
  const other = world.mkdir("other");
  const { id } = toolsIn(world, { cwd: other }).data("remember", { text: "Private plan" });
  const app = world.mkdir("app");
  for (const flags of [[], ["-w", "/"]]) {
    const { ok, refused } = toolsIn(world, { cwd: app, flags });
    assert.equal(ok("recall"), "No memories in app.\n");
    refused("recall", { id }, /no memory/);
    refused("forget", { id }, /no memory/);
    refused("recall", { root: other }, /no root is named/);
  }
  assert.equal(world.json(["memory", "list", "--all"], { cwd: app })[0].project, other);
  world.ok(["memory", "forget", id], { cwd: app });
  assert.deepEqual(world.json(["memory", "list"], { cwd: other }), []);
});

test("a chat's first prompt offers the memories of its roots, and no others", (t) => {
  const { world, agent, chat } = createShop(t);
  world.toolOk("remember", { text: "Cart rounds up\nThe long story", root: "web" }, { flags: ["-w", "shop"] });
  world.toolOk("remember", { text: "Private plan" }, { cwd: world.mkdir("other") });
  assert.equal(chat("hi").status, 0);
  assert.match(agent.prompts()[0], /web: Cart rounds up…/);
  assert.doesNotMatch(agent.prompts()[0], /long story|Private plan/);
});

test("a full memory refuses more, and MCP clients get a bounded index of it", async (t) => {
  const { world, ok } = createProjects(t, { api: {}, web: {} });
  const connected = async (work) => {
    const client = await connectToShop(world);
    await work(client).finally(() => client.close());
  };
  ok("remember", { text: "Cart rounds up", root: "web" });
  await connected(async (client) => {
    const remember = (n) => client.callTool({ name: "remember", arguments: { text: `Fact ${n} ${"é".repeat(200)}` } });
    for (let n = 1; n <= 500; ++n) assert.ok(!(await remember(n)).isError);
    assert.match((await remember(501)).content[0].text, /limit of 500/);
  });
  await connected(async (client) => {
    const instructions = client.getInstructions();
    assert.match(instructions, /api: Fact 500 .*\n.*web: Cart rounds up\n[^]*\[\d+ more/);
    assert.ok(Buffer.byteLength(instructions.match(/<knowledge>[^]*<\/knowledge>/)[0]) < 3500);
  });
  assert.match(ok("recall"), /Showing 1-\d+ of 500/);
  assert.match(ok("recall", { offset: 499 }), /Fact 1 /);
});
