import assert from "node:assert/strict";
import { test } from "node:test";
import { addScriptedAgent } from "../support/agents.js";
import { button, checkScreen, openPage } from "../support/browser.js";
import { createDirectionShop } from "../support/directions.js";

test("a turn's commits and branches show beside its files, and are undone with them or later", async (t) => {
  const { world, api } = createDirectionShop(t);
  world.git(api, "branch", "spare");
  const work = "echo new > README.md; git commit -qam 'Shorten the readme'; git branch -qD spare";
  addScriptedAgent(world, { scripts: { "Tidy up": [{ shell: work }] } });
  world.ok(["-w", "shop", "chat", "-p", "Tidy up"]);
  const { turn } = world.json(["-w", "shop", "checkpoint", "list"]).checkpoints[0];
  const page = await openPage(t, world, { view: `/sessions/${turn.session}` });
  const card = page.getByRole("group", { name: "Changed 1 file" });
  const dialog = page.getByRole("dialog");
  await card.getByText(/Shorten the readme/).waitFor();

  await button(card, "Undo").click();
  await dialog.getByText(/branch spare/).waitFor();
  await checkScreen(page, "undo-git");
  await dialog.getByRole("checkbox", { name: /^Commits/ }).uncheck();
  await button(dialog, "Undo 1 file").click();
  await card.getByText("Partly undone").waitFor();
  assert.equal(world.git(api, "status", "--short"), " M README.md");
  await checkScreen(page, "turn-git");

  await card.getByRole("link", { name: "Review" }).click();
  await page.getByRole("list", { name: "Git in api" }).getByText(/branch spare/).waitFor();
  await checkScreen(page, "turn-diff-git");
  await button(page, "Undo the rest").click();
  await button(dialog, "Undo git's state").click();
  await page.getByText("Undone", { exact: true }).waitFor();
  assert.deepEqual([world.git(api, "status", "--short"), world.git(api, "branch")], ["", "* main\n  spare"]);
  await page.visit("/directions/mainline/checkpoints");
  await page.getByText("Undone", { exact: true }).waitFor();
  await checkScreen(page, "checkpoints-git");
});
