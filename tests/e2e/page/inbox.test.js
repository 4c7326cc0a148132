// Answering what waits for the user on the page.
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import test from "node:test";

import { script } from "../support/agents.js";
import { checkScreen, openPage } from "../support/browser.js";
import { createGuardedShop } from "../support/aside.js";
import { call, createTeamShop, soon } from "../support/teams.js";

const PLAN = "1. Add `nick` to the **API**.\n2. Show it on the profile. <img src=x>";
const SET = {
  proposals: ["api/add-nick: `GET /users` gains the field `nick`", "web/show-nick: The profile shows the nickname"],
  needs: ["web=api"],
};

test("a set of proposals, a plan and permissions arrive without a reload, and are answered", async (t) => {
  const { world, agent, lead, directionJson } = createTeamShop(t);
  const page = await openPage(t, world, { view: "/inbox" });
  await page.getByText("Nothing waits for you", { exact: true }).waitFor();
  await checkScreen(page, "inbox-empty");

  lead("mainline", "all", call("submit_proposals", SET), call("submit_plan", { title: "Nicknames", text: PLAN }));
  const diff = {
    path: "src/user.ts",
    oldText: "type User = {\n  id: number;\n};",
    newText: "type User = {\n  id: string;\n};",
  };
  const asks = [{ ask: { title: "Edit src/user.ts", kind: "edit", diff } }, { ask: { title: "npm publish" } }];
  directionJson("new", "ids", "--approve", "ask", "--goal", script(...asks));
  const card = (name) => page.getByRole("article", { name });
  await card("Edit src/user.ts").getByText("id: string;").waitFor();
  const [first, second] = await card("Set of proposals").getByRole("listitem").allInnerTexts();
  assert.match(first, /api\s+add-nick\s+GET \/users gains the field nick/);
  assert.match(second, /web\s+show-nick\s+after api\/add-nick\s+The profile shows/);
  await card("Plan: Nicknames").getByText("<img src=x>").waitFor();
  await checkScreen(page, "inbox");

  await card("Set of proposals").getByRole("button", { name: "Confirm" }).click();
  await card("Set of proposals").waitFor({ state: "detached" });
  await soon(() => agent.prompts().some((prompt) => /confirmed/.test(prompt)));

  // No card has the focus, so the first key answers none.
  for (const key of ["r", "j", "a"]) await page.keyboard.press(key);
  await card("Plan: Nicknames").waitFor({ state: "detached" });
  assert.equal(world.json(["plan", "list"]).plans[0].state, "approved");

  await card("Edit src/user.ts").getByRole("button", { name: "Allow", exact: true }).click();
  await card("npm publish").getByRole("button", { name: "Reject" }).click();
  await card("npm publish").waitFor({ state: "detached" });
  const { session } = directionJson("show", "ids").orchestrator;
  assert.match(world.ok(["session", "attach", session]), /user\.ts: allow.*publish: reject/s);
});

test("a change that was set aside shows in another workspace, with its diff, and is applied", async (t) => {
  const { world, run } = createGuardedShop(t);
  run("echo planted > .mcp.json");
  world.ok(["workspace", "create", "blog", world.repo("blog")]);
  const page = await openPage(t, world, { workspace: "blog", view: "/inbox" });
  await page.getByRole("link", { name: "Inbox 1" }).waitFor();
  await page.getByRole("button", { name: "blog", exact: true }).click();
  await page.getByRole("menuitem", { name: "shop waiting for you" }).waitFor();
  await page.keyboard.press("Escape");
  const card = page.getByRole("article", { name: "api:.mcp.json" });
  await card.getByText("planted").waitFor();
  await checkScreen(page, "inbox-set-aside");
  await card.getByRole("button", { name: "Apply" }).click();
  await card.waitFor({ state: "detached" });
  assert.equal(world.read("api/.mcp.json"), "planted\n");
});

test("a question about a host is answered for the workspace", async (t) => {
  const { world, directionJson } = createTeamShop(t);
  const server = net.createServer((socket) => socket.end()).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const host = `localhost:${Object(server.address()).port}`;
  const page = await openPage(t, world, { view: "/inbox" });
  const reached = once(server, "connection");
  directionJson("new", "fetching", "--approve", "all", "--goal", script({ shell: `curl -s ${host}` }));
  const card = page.getByRole("article", { name: `Connect to ${host} (curl)` });
  await card.waitFor();
  await checkScreen(page, "inbox-host");
  await card.getByRole("button", { name: "For the workspace" }).click();
  await reached;
  assert.match(world.read("banyan-home/config/config.toml"), new RegExp(`hosts = \\["${host}"\\]`));
});
