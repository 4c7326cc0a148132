// Tasks, knowledge, specs and the overview on the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { script } from "../support/agents.js";
import { checkScreen, openPage } from "../support/browser.js";
import {
  assertMarkupIsText,
  createGovernedShop,
  MARKUP,
  partsOf,
  press,
  sees,
  USERS_CODE,
} from "../support/governance.js";

const queryOf = async (link) => Object.fromEntries(new URL(await link.evaluate(({ href }) => href)).searchParams);

test("a task is added, edited, worked on and deleted", async (t) => {
  const { world, banyan, commit } = createGovernedShop(t, {
    scripts: { "Add the nickname column": [{ shell: "echo 'ALTER TABLE users ADD nickname' > src/nickname.sql" }] },
  });
  const page = await openPage(t, world, { view: "/tasks" });
  const { main, details, dialog } = partsOf(page);
  await sees(main, "No tasks yet");
  await checkScreen(page, "tasks-empty");

  await page.keyboard.press("c");
  await dialog.getByLabel("Title").fill("Let users choose a nickname");
  await dialog.getByLabel("Description").fill(`Shown **instead of** the login name.\n\n- ${MARKUP} must stay text`);
  await dialog.getByLabel("api").check();
  await dialog.getByLabel("web").check();
  await checkScreen(page, "task-new");
  await press(dialog, "Add");
  await assertMarkupIsText(details);
  const [{ id, projects }] = banyan("task", "list").tasks;
  assert.deepEqual(projects, ["api", "web"]);
  assert.deepEqual(await queryOf(details.getByRole("link", { name: "Start a chat" })), { task: id });

  world.ok(["-w", "shop", "chat", "--task", id, "-p", "Add the nickname column"]);
  commit("api", { "src/nickname.sql": world.read("api/src/nickname.sql") }, "Store a nickname for each user");
  banyan("task", "create", "Round VAT for each line of an invoice", "--project", "billing");
  banyan(
    "task",
    "update",
    banyan("task", "create", "Retire the numeric ids", "--project", "api").id,
    "--state",
    "blocked",
  );
  await press(details, "Start a direction");
  await dialog.getByLabel("Name").fill("nicknames");
  await dialog.getByLabel("Only record the goal").check();
  await press(dialog, "Open");
  await page.waitForURL(/\/directions\/nicknames$/);
  assert.deepEqual(banyan("task", "show", id).directions, ["nicknames"]);

  await page.goBack();
  const lineage = details.getByRole("region", { name: "Lineage" });
  await lineage.getByRole("link", { name: /Session.*Add the nickname column/ }).waitFor();
  await sees(lineage, "Store a nickname for each user");
  await lineage.getByLabel("Trace files in").selectOption("nicknames");
  assert.deepEqual(await queryOf(lineage.getByRole("link", { name: /nickname\.sql/ })), {
    path: "api:src/nickname.sql",
    direction: "nicknames",
  });
  await checkScreen(page, "task");

  await press(details, "Edit");
  banyan("task", "update", id, "--description", "Written while the form was open");
  await dialog.getByLabel("Title").fill("Nicknames everywhere");
  await dialog.getByLabel("api").uncheck();
  await dialog.getByLabel("web").uncheck();
  await press(dialog, "Save");
  await press(details, "State: Active");
  await page.getByRole("menuitem", { name: "Done" }).click();
  await details.getByRole("button", { name: "State: Done" }).waitFor();
  const saved = banyan("task", "show", id);
  assert.deepEqual(
    [saved.title, saved.description, saved.projects],
    ["Nicknames everywhere", "Written while the form was open", []],
  );

  await page.visit("/tasks");
  const list = main.getByRole("navigation", { name: "Tasks by state" });
  await sees(list, "Nicknames everywhere");
  assert.deepEqual(await list.getByRole("heading").allTextContents(), ["Blocked1", "Open1", "Done1"]);
  await checkScreen(page, "tasks");
  for (const [key, title] of [
    ["j", "Retire"],
    ["j", "Round VAT"],
    ["k", "Retire"],
  ]) {
    await page.keyboard.press(key);
    await sees(details, title);
  }
  await press(details, "Delete");
  await press(dialog, "Delete");
  await details.waitFor({ state: "detached" });
  assert.equal(banyan("task", "list", "--all").tasks.length, 2);
  await page.visit("/tasks?id=t-gone");
  await sees(details, "There is no such task");
});

test("knowledge is added, turns suspect, is cleared, searched, exported and imported", async (t) => {
  const { world, banyan } = createGovernedShop(t);
  const page = await openPage(t, world, { view: "/knowledge" });
  const { main, details, dialog } = partsOf(page);
  await sees(main, "Nothing is known yet");
  await checkScreen(page, "knowledge-empty");

  await press(main, "New entry");
  await dialog.getByLabel("Fact").fill("Login names are compared after `normalise`, so case never matters.");
  await dialog.getByLabel("Evidence").fill("api:src/absent.ts:1");
  await press(dialog, "Add");
  await sees(dialog.getByRole("alert"), "absent.ts");
  await checkScreen(page, "knowledge-new");
  await dialog.getByLabel("Evidence").fill("api:src/users.ts:6-8\n\nweb:src/profile.ts:1\n");
  await press(dialog, "Add");
  assert.deepEqual(await queryOf(details.getByRole("link", { name: "api:src/users.ts:6-8" })), {
    path: "api:src/users.ts",
    line: "6",
  });
  const [{ id }] = banyan("knowledge", "list");

  banyan("knowledge", "add", `A display name may be ${MARKUP}, so the profile escapes it.`, "--root", "web");
  banyan("knowledge", "add", "Invoices are numbered without gaps, as the tax office demands.");
  world.write("api/src/users.ts", USERS_CODE.replace("toLowerCase", "toLocaleLowerCase"));
  await sees(details, "changed since it was recorded");
  await checkScreen(page, "knowledge-suspect");
  await page.keyboard.press("e");
  await dialog.getByLabel("Fact").fill("Login names are compared in lower case.");
  await press(dialog, "Save");
  await sees(details, "compared in lower case");
  assert.equal(banyan("knowledge", "show", id).suspect, true);

  await press(main, "Only suspect");
  const rows = main.getByRole("navigation", { name: "Entries" }).getByRole("link");
  await rows.nth(1).waitFor({ state: "detached" });
  await press(details, "It is still true");
  await sees(main, "No entry is suspect");
  await sees(details, "toLocaleLowerCase");
  await press(details, "Edit");
  await dialog.getByLabel("Evidence").fill("web:src/profile.ts:2");
  await press(dialog, "Save");
  await sees(details, "AVATAR_PIXELS");
  assert.equal(banyan("knowledge", "show", id).evidence.length, 1);
  await press(main, "Only suspect");
  await press(details, "Close details");
  await assertMarkupIsText(main);
  await checkScreen(page, "knowledge");

  await page.keyboard.press("/");
  await page.keyboard.type("OFFICE gaps");
  await page.waitForURL(/q=OFFICE\+gaps$/);
  await rows.nth(1).waitFor({ state: "detached" });
  await rows.filter({ hasText: "Invoices" }).click();
  const choose = async (name, event) => {
    await press(main, "Export or import");
    return (await Promise.all([page.waitForEvent(event), page.getByRole("menuitem", { name }).click()]))[0];
  };
  const exported = fs.readFileSync(await (await choose("Export as Markdown", "download")).path(), "utf8");
  assert.equal(exported, banyan("knowledge", "export").markdown);
  await press(details, "Delete");
  await press(dialog, "Delete");
  await sees(main, "No entry holds every word");

  const buffer = Buffer.from(`\ufeff${exported.replaceAll("\n", "\r\n")}`, "utf16le");
  await (
    await choose("Import from Markdown", "filechooser")
  ).setFiles({ name: "facts.md", mimeType: "text/markdown", buffer });
  await sees(page, "1 added, 0 updated, 2 unchanged.");
  await rows.filter({ hasText: "Invoices" }).waitFor();
});

test("the overview leads to each project's work, specs are readable, and a missing project is marked", async (t) => {
  const { world, banyan, open } = createGovernedShop(t);
  open("nicknames");
  world.write(
    `web/guidelines/100%41 ${MARKUP}.md`,
    `# Escaping\n\nNever build markup such as ${MARKUP} from strings.\n`,
  );
  banyan(
    "proposal",
    "create",
    "api/add-nickname: Users gain a nickname",
    "web/show-nickname: Profiles show it",
    "--needs",
    "web=api",
  );
  banyan("task", "create", "Let users choose a nickname", "--project", "api", "--project", "web");
  banyan("task", "create", `Find out where ${MARKUP} is shown`);
  banyan("knowledge", "add", "Lists are paged by 50.", "--evidence", "web:src/profile.ts:1");
  world.write("web/src/profile.ts", "export const PAGE_SIZE = 20;\n");
  const plan = { name: "submit_plan", input: { title: "Cache avatars", text: "Keep them for a day." } };
  world.ok(["-w", "shop", "chat", "--approve", "all", "-p", script({ mcp: plan })]);

  const page = await openPage(t, world, { view: "/overview" });
  const { main, details } = partsOf(page);
  const card = (name) => main.getByRole("region", { name, exact: true });
  await card("Totals").getByRole("link", { name: "Proposals 2" }).waitFor();
  await assertMarkupIsText(card("No project"));
  await sees(card("api").getByRole("group", { name: "Directions" }), "nicknames");
  await sees(main, "waits for your answer");
  await checkScreen(page, "overview");
  await card("web").getByRole("link", { name: "Lists are paged by 50." }).click();
  await sees(details, "This entry is suspect");

  await page.visit("/specs");
  await main.getByRole("link", { name: /^users/ }).waitFor();
  await checkScreen(page, "specs");
  await main.getByRole("link", { name: /^100%41/ }).click();
  await sees(details, "Never build markup");
  await assertMarkupIsText(main);
  await main.getByRole("link", { name: /^users/ }).click();
  await page.reload();
  await details.getByRole("heading", { name: "Requirement: Login names" }).waitFor();
  await checkScreen(page, "spec");

  fs.renameSync(world.path("billing"), world.path("moved"));
  await page.visit("/overview");
  await sees(card("Partial totals"), "billing is missing");
  await card("billing").getByText("Missing", { exact: true }).waitFor();
  await checkScreen(page, "overview-partial");
});

test("what is written in a dialog outlasts Escape, and a change from elsewhere is shown before it is replaced", async (t) => {
  const { world, banyan } = createGovernedShop(t);
  const { id } = banyan("knowledge", "add", "Prices are in cents");
  const page = await openPage(t, world, { view: `/knowledge?id=${id}` });
  const { details, dialog } = partsOf(page);
  await details.getByRole("button", { name: /^Edit/ }).click();
  await dialog.getByLabel("Fact").fill("Prices are in euros");
  await page.keyboard.press("Escape");
  await sees(dialog, "Cancel discards what you wrote.");
  banyan("knowledge", "update", id, "--text", "Prices are in pence");
  await sees(dialog, /written meanwhile:\s+Prices are in pence/);
  assert.equal(await dialog.getByLabel("Fact").inputValue(), "Prices are in euros");
});
