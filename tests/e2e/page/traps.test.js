// Steps on the page that could lose what was typed, open the wrong thing, or lead nowhere.
import assert from "node:assert/strict";
import { test } from "node:test";
import { checkScreen, openPage } from "../support/browser.js";
import { createGovernedShop, partsOf, press, sees } from "../support/governance.js";
import { call } from "../support/teams.js";
import { eventually } from "../support/world.js";

test("Enter in the palette waits for the answer, and a line leads to its chat and its plan", async (t) => {
  const { world, banyan } = createGovernedShop(t, {
    scripts: {
      "Plan it": [call("submit_plan", { title: "Nicknames", text: "Add a **column** first." })],
      "I agree. Go on.": [{ shell: "printf 'one\\ntwo\\n' > src/nick.sql" }, { say: "Added **two** lines." }],
    },
  });
  banyan("task", "create", "Retire the numeric ids");
  world.ok(["-w", "shop", "chat", "--approve", "all", "-p", "Plan it"]);
  const page = await openPage(t, world, { view: `/plans/${banyan("plan", "list").plans[0].id}` });
  const { main, details, dialog } = partsOf(page);
  await sees(main, "From “Plan it”");
  await press(main, "Approve");
  await eventually(() => world.exists("api/src/nick.sql") && banyan("why", "api:src/nick.sql").turns.length > 0);

  await page.keyboard.press("Control+k");
  await dialog.getByRole("combobox").fill("profile.ts");
  await sees(dialog, "web:src/profile.ts");
  await dialog.getByRole("combobox").fill("api:src/nick.sql:2");
  await page.keyboard.press("Enter");
  await press(main, "Why line 2?");
  await sees(dialog, "I agree. Go on.");
  await sees(dialog, "Added two lines.");
  await checkScreen(page, "why");
  await dialog.getByRole("link", { name: /Nicknames/ }).click();
  await sees(main, "Add a column first.");
  await checkScreen(page, "plan");

  await page.keyboard.press("Control+k");
  await dialog.getByRole("combobox").fill("numeric ids");
  await dialog.getByRole("option", { name: "Retire the numeric ids" }).click();
  await sees(details, "Retire the numeric ids");
});

test("a recorded goal is edited and started on", async (t) => {
  const { world, banyan } = createGovernedShop(t, { scripts: { "Sell vouchers": [{ say: "On it." }] } });
  banyan("direction", "new", "cards", "--goal", "Sell cards", "--no-start");
  const page = await openPage(t, world, { view: "/directions/cards" });
  const { main, dialog } = partsOf(page);
  await press(main, "Start orchestrator");
  await dialog.getByLabel("Goal").fill("Sell vouchers");
  await checkScreen(page, "goal-start");
  await press(dialog, "Start");
  await sees(main, "On it.");
  assert.equal(banyan("direction", "show", "cards").goal, "Sell vouchers");
});

test("two checkpoints are compared, and one file of 350 is restored", async (t) => {
  const { world, banyan } = createGovernedShop(t);
  const save = (text) => {
    for (let number = 1; number <= 350; number++) world.write(`api/many/${number}.txt`, text);
    return banyan("checkpoint", "create").id;
  };
  const [first, second] = [save("first\n"), save("second\n")];
  const page = await openPage(t, world, { view: `/directions/mainline/checkpoints/${first}` });
  const { main, dialog } = partsOf(page);
  await main.getByLabel("Compare with").selectOption(second);
  await sees(main, `Changes from ${first} to ${second}`);
  await press(main, `Restore ${first}`);
  await page.setViewportSize({ width: 1280, height: 500 });
  const { y, height } = await dialog.getByRole("button", { name: "Restore 350 files" }).boundingBox();
  const frame = await dialog.boundingBox();
  assert.ok(y + height < frame.y + frame.height, "the buttons of a long dialog stay in sight");
  await press(dialog, "None");
  await dialog.getByLabel("Filter the files").fill("/99.txt");
  await dialog.getByLabel("api:many/99.txt").check();
  await checkScreen(page, "restore-one");
  await press(dialog, "Restore 1 file");
  await sees(page, "Put back 1 file");
  assert.deepEqual([world.read("api/many/99.txt"), world.read("api/many/98.txt")], ["first\n", "second\n"]);
});

test("a removed direction keeps its chats apart from its namesake, and its work is reopened", async (t) => {
  const scripts = { "Sell cards": [{ say: "Done." }] };
  const { world, banyan, open, commit, directionJson } = createGovernedShop(t, { scripts });
  const old = open("cards");
  const head = commit(old.api, { "cards.sql": "committed\n" });
  world.write(`${old.web}/cards.js`, "uncommitted\n");
  world.ok(["-w", "shop", "-d", "cards", "chat", "-p", "Sell cards"]);
  banyan("direction", "remove", "cards", "--force");
  open("cards");
  const page = await openPage(t, world, { view: "/chats" });
  const { main, dialog } = partsOf(page);
  await main.getByRole("link", { name: /Sell cards/ }).click();
  await sees(main, "Its direction cards was removed.");
  const chat = page.url();
  await main.getByRole("link", { name: "cards, removed" }).click();
  await sees(main.getByRole("region", { name: "cards" }), "Sell cards");
  await page.getByRole("region", { name: "Direction cards" }).waitFor();
  assert.equal(await page.getByLabel("Sidebar").getByText("Sell cards").count(), 0);
  await checkScreen(page, "removed");

  await press(main, "Reopen…");
  await press(dialog, "Open");
  await sees(dialog, "already has a direction named cards");
  await dialog.getByLabel("Name").fill("again");
  await press(dialog, "Open");
  await page.getByRole("heading", { name: "again", level: 1 }).waitFor();
  const [api, web] = directionJson("show", "again").projects;
  assert.equal(world.git(api.path, "rev-parse", "HEAD"), head);
  assert.deepEqual([api.ahead, web.ahead, web.uncommitted], [1, 0, ["cards.js"]]);

  await page.goto(chat);
  await press(main, "Fork to…");
  await page.getByRole("menuitem", { name: "again" }).click();
  await main.getByRole("link", { name: "again", exact: true }).waitFor();
});

test("an error names the page's own controls, and links to them", async (t) => {
  const { world, open } = createGovernedShop(t);
  open("cards");
  world.git("api", "branch", "banyan/taken");
  const page = await openPage(t, world, { view: "/directions/cards" });
  const { main, dialog } = partsOf(page);
  await press(page, "New direction");
  await dialog.getByLabel("Name").fill("taken");
  await press(dialog, "Open");
  await sees(dialog.getByRole("alert"), "go on with that branch by “Branch”.");
  await press(dialog, "Cancel");

  // The work comes after the dialog has looked, so it is the daemon that refuses.
  await press(page, "More actions");
  await page.getByRole("menuitem", { name: "Remove…" }).click();
  await dialog.getByRole("button", { name: "Remove", disabled: false }).waitFor();
  world.write(`${world.json(["-w", "shop", "direction", "path", "cards"]).path}/late.txt`, "late\n");
  await press(dialog, "Remove");
  await sees(dialog.getByRole("alert"), "Use Merge first, or use “Remove it regardless”, which keeps");
  await dialog.getByLabel("Remove it regardless").waitFor();
  await checkScreen(page, "error-controls");
  await dialog.getByRole("link", { name: "Merge" }).click();
  await sees(main.getByRole("region", { name: "Preview" }), "late.txt");

  world.ok(["-w", "shop", "direction", "remove", "cards", "--force"]);
  await main.getByRole("link", { name: "Removed directions" }).click();
  await sees(main, "Its unmerged work in api was kept.");
});
