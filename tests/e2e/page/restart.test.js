// An open tab goes on with the next daemon, and with nobody else.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { test } from "node:test";
import { checkScreen, openPage } from "../support/browser.js";
import { killDaemon } from "../support/daemon.js";
import { createDirectionShop } from "../support/directions.js";
import { partsOf, press, sees } from "../support/governance.js";
import { eventually } from "../support/world.js";

const storageOf = (page) => page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));

async function typeTask(t) {
  const { world } = createDirectionShop(t, { api: undefined });
  const page = await openPage(t, world, { view: "/tasks" });
  const { main, dialog } = partsOf(page);
  await sees(main, "No tasks yet");
  await page.keyboard.press("c");
  await dialog.getByLabel("Title").fill("Typed before the restart");
  async function add() {
    await page.locator(".connection-lost").waitFor({ state: "detached" });
    await press(dialog, "Add");
    await dialog.waitFor({ state: "detached" });
    assert.equal(world.json(["-w", "shop", "task", "list"]).tasks[0].title, "Typed before the restart");
  }
  return { world, page, add };
}

test("a dialog goes on through restarts, and a server that had the port in between learns nothing", async (t) => {
  const { world, page, add } = await typeTask(t);
  const [{ secret }] = JSON.parse(world.read("banyan-home/run/page-passes"));
  const stored = await storageOf(page);
  await killDaemon(world);
  await sees(page, "The connection is lost");
  await checkScreen(page, "connection-lost");

  const heard = [];
  const other = http.createServer((request, response) => {
    heard.push(`${request.url} ${request.headers.authorization}`);
    response.end("any answer");
  });
  t.after(() => other.close());
  await once(other.listen(new URL(page.url()).port, "127.0.0.1"), "listening");
  await eventually(() => heard.length >= 2);
  other.closeAllConnections();
  await once(other.close(), "close");
  for (const request of heard) assert.match(request, /^\/api\/proof Pass \w+ \w+$/);
  assert.ok(!`${heard} ${stored}`.includes(secret));

  world.ok(["workspace", "list"]);
  await page.locator(".connection-lost").waitFor({ state: "detached" });
  assert.deepEqual(JSON.parse(await storageOf(page))[0], JSON.parse(stored)[0]);
  world.ok(["daemon", "stop"]);
  await sees(page, "The connection is lost");
  world.ok(["workspace", "list"]);
  await add();
  await page.reload();
  await sees(page.getByRole("main"), "Typed before the restart");
});

test("a tab that was locked keeps its text until it is given a key", async (t) => {
  const { world, page, add } = await typeTask(t);
  world.ok(["daemon", "stop", "--lock-pages"]);
  const address = world.ok(["ui", "-w", "shop", "--no-open"]).trim();
  await sees(page, "This page needs a key");
  await checkScreen(page, "locked");
  await (await page.context().newPage()).goto(address);
  await add();
});
