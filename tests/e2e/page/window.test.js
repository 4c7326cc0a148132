import assert from "node:assert/strict";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { addScriptedAgent } from "../support/agents.js";
import { checkScreen, openPage } from "../support/browser.js";
import { createDirectionShop } from "../support/directions.js";

test("the sidebar follows each direction, whoever changes it", async (t) => {
  const { world, api, open, commit, directionJson } = createDirectionShop(t);
  world.ok(["-w", "shop", "project", "add", world.mkdir("notes")]);
  addScriptedAgent(world);
  const page = await openPage(t, world, { view: "/settings" });

  await page.getByRole("button", { name: "New direction" }).click();
  await page.getByLabel("Name").fill("gift-cards");
  await page.getByLabel("Goal").fill("Let customers pay with a gift card");
  await page.getByLabel("Only record the goal").check();
  await checkScreen(page, "new-direction");
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await page.waitForURL(/directions\/gift-cards$/);
  const card = page.getByRole("region", { name: "Direction gift-cards" });
  await card.getByText("has no git, so all directions share it").waitFor();

  const worktree = directionJson("show", "gift-cards").projects[0].path;
  commit(worktree, { "README.md": "ours\n" });
  commit(api, { "README.md": "theirs\n" });
  world.write(`${worktree}/draft.txt`, "draft\n");
  for (const name of ["1 ahead", "1 behind", "1 uncommitted"]) await card.getByRole("img", { name }).waitFor();
  await card.getByText("conflicts with mainline in 1 file").waitFor();

  open("dark-mode", "--only", "web");
  world.ok(["chat", "-w", "shop", "-d", "dark-mode", "-p", "Add a <b>dark</b> theme"]);
  const other = page.getByRole("region", { name: "Direction dark-mode" });
  await other.getByRole("link", { name: "Add a <b>dark</b> theme" }).waitFor();
  await checkScreen(page, "sidebar");

  await page.getByRole("link", { name: "Run", exact: true }).click();
  await page.getByRole("button", { name: "New terminal" }).click();
  await card.getByRole("link", { name: /run s-/ }).click();
  await page.getByRole("link", { name: "Terminals" }).click();
  await page.waitForURL(/gift-cards\/run$/);
});

test("an idle page makes no calls, is told of an edit, and fetches only the sessions that it shows", async (t) => {
  const { world, api, open } = createDirectionShop(t);
  open("dark-mode");
  for (let count = 0; count < 6; count++) world.ok(["-w", "shop", "session", "new"]);
  const page = await openPage(t, world, { view: "/settings" });
  const calls = [];
  page.on("websocket", (socket) => socket.on("framesent", ({ payload }) => calls.push(JSON.parse(payload).params)));
  await page.clock.install();
  await page.visit("/directions/dark-mode");
  const card = page.getByRole("region", { name: "Direction mainline" });
  await card.getByRole("button", { name: "Show 2 more" }).click();
  await card.getByRole("button", { name: "Show fewer" }).waitFor();
  assert.ok(calls.every((call) => call.operation !== "session.list" || call.arguments.limit || call.arguments.running));

  world.write(`${api}/draft.txt`, "draft\n");
  await card.getByRole("img", { name: "1 uncommitted" }).waitFor();
  // If a read counted as a change, the calls would never end.
  for (let round = 0; calls.splice(0).length > 0; round++) {
    assert.ok(round < 10, "the page keeps calling");
    await sleep(1200);
  }
  await page.clock.fastForward(120_000);
  await sleep(100);
  assert.deepEqual(calls, []);
});

test("the keyboard reaches views, files and themes", async (t) => {
  const { world } = createDirectionShop(t, { api: { "src/orders.py": "total = 0\n" }, web: undefined });
  const page = await openPage(t, world, { view: "/settings" });
  await page.getByRole("region", { name: "Direction mainline" }).waitFor();
  await page.keyboard.type("gi");
  await page.waitForURL(/\/inbox$/);

  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: "New direction" }).waitFor();
  await checkScreen(page, "palette");
  await page.keyboard.type("orders");
  await page.getByRole("option", { name: "api:src/orders.py", selected: true }).waitFor();
  await page.keyboard.press("Enter");
  await page.waitForURL(/\/file\?path=api%3Asrc%2Forders.py$/);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("dark th");
  await page.getByRole("option", { name: "Dark theme", selected: true }).waitFor();
  await page.keyboard.press("Enter");
  await page.reload();
  await page.getByRole("region", { name: "Direction mainline" }).waitFor();
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
});

test("the page says when a view is unknown, and when its key has ended", async (t) => {
  const { world } = createDirectionShop(t);
  const page = await openPage(t, world, { view: "/nowhere" });
  await page.getByText("There is no such view").waitFor();
  world.ok(["daemon", "stop", "--lock-pages"]);
  const address = world.ok(["ui", "-w", "shop", "--no-open"]).trim();
  await page.reload();
  await page.getByRole("heading", { name: "This page needs a key" }).waitFor();
  await page.goto(address);
  await page.getByRole("region", { name: "Direction mainline" }).waitFor();
});
