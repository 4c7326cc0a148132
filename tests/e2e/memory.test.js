// What sessions remember about a project.
import assert from "node:assert/strict";
import { test } from "node:test";
import { withMcpClient } from "./support/mcp.js";
import { createShop } from "./support/shop.js";
import { createProjects } from "./support/tools.js";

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
  ok("remember", { text: "Cart rounds up", root: "web" });
  await withMcpClient(world, async (client) => {
    const remember = (n) => client.callTool({ name: "remember", arguments: { text: `Fact ${n} ${"é".repeat(200)}` } });
    for (let n = 1; n <= 500; ++n) assert.ok(!(await remember(n)).isError);
    assert.match((await remember(501)).content[0].text, /limit of 500/);
  });
  await withMcpClient(world, async (client) => {
    const instructions = client.getInstructions();
    assert.match(instructions, /api: Fact 500 .*\n.*web: Cart rounds up\n[^]*\[\d+ more/);
    assert.ok(Buffer.byteLength(instructions.match(/<knowledge>[^]*<\/knowledge>/)[0]) < 3500);
  });
  assert.match(ok("recall"), /Showing 1-\d+ of 500/);
  assert.match(ok("recall", { offset: 499 }), /Fact 1 /);
});
