// Proposals on the page: from a confirmed set or a form, through Apply, to the archive.
import assert from "node:assert/strict";
import { test } from "node:test";
import { script } from "../support/agents.js";
import { checkScreen, openPage } from "../support/browser.js";
import { assertMarkupIsText, createGovernedShop, MARKUP, partsOf, press, sees } from "../support/governance.js";
import { change, proposalCommands, requirement, section } from "../support/proposals.js";
import { eventually } from "../support/world.js";

const SPEC = "api/openspec/specs/users/spec.md";
const tasks = (...boxes) =>
  `## 1. Implementation\n\n- [${boxes[0]}] 1.1 Add the column\n- [${boxes[1]}] 1.2 Return it from \`GET /users\`\n`;
const delta = (says) =>
  section("ADDED", requirement("Nicknames", says, ["A user sets one"])) +
  section("REMOVED", "### Requirement: Legacy ids\n**Reason**: No client sends them\n");
const nickname = (more) =>
  change("add-nickname", { users: delta("let a user choose a nickname") }, { "tasks.md": tasks("x", " "), ...more });

test("proposals are confirmed, created, ordered and applied", async (t) => {
  const { world, agent, banyan } = createGovernedShop(t, { otherwise: [{ say: "Done." }] });
  const proposals = proposalCommands(world);
  const page = await openPage(t, world, { view: "/proposals" });
  const { main, details, dialog } = partsOf(page);
  await sees(main, "No open proposals");
  await checkScreen(page, "proposals-empty");

  world.mkdir("api", nickname({ "design.md": `## Decisions\n\nA nickname such as ${MARKUP} is stored as typed.\n` }));
  const input = { proposals: ["billing/name-on-invoice: Invoices carry the nickname"] };
  world.ok(["-w", "shop", "chat", "--approve", "all", "-p", script({ mcp: { name: "submit_proposals", input } })]);
  const waiting = main.getByRole("region", { name: "Waiting for your confirmation" });
  await sees(waiting, "Invoices carry the nickname");
  await checkScreen(page, "proposals-set");
  await press(waiting, "Confirm");
  await waiting.waitFor({ state: "detached" });
  assert.deepEqual(banyan("inbox").items, []);
  assert.match(await page.getByRole("link", { name: "Open the chat" }).getAttribute("href"), /\/sessions\/s-/);

  await main.getByRole("link", { name: /add-nickname/ }).click();
  await assertMarkupIsText(details);
  await sees(details.getByRole("article", { name: "specs/users/spec.md" }), "Requirement: Nicknames");
  assert.equal(await details.getByRole("button", { name: "Apply" }).count(), 0);
  await checkScreen(page, "proposal-unconfirmed");
  await press(details, "Confirm");
  await details.getByRole("img", { name: "1 of 2 tasks done" }).waitFor();
  await sees(details, "Applying");

  await page.keyboard.press("c");
  const owners = dialog.getByRole("group", { name: "Owners" });
  const fill = async (project, id, text, after) => {
    const fields = dialog.getByRole("group", { name: `The proposal of ${project}` });
    await fields.getByLabel("Id", { exact: true }).fill(id);
    await fields.getByLabel("The contract change").fill(text);
    await fields.getByLabel(after).check();
  };
  await owners.getByLabel("web").check();
  await owners.getByLabel("billing").check();
  await fill("web", "show-nickname", "Profile addresses take a nickname", "the new one of billing");
  await fill("billing", "name-on-invoice", "Invoices carry the nickname", "the new one of web");
  await press(dialog, "Create");
  await sees(dialog.getByRole("alert"), "cycle");
  await dialog.getByLabel("the new one of billing").uncheck();
  await dialog.getByLabel("api/add-nickname").first().check();
  await checkScreen(page, "proposal-new");
  await press(dialog, "Create");
  await sees(details, "its prerequisite api/add-nickname is not applied");
  assert.deepEqual(proposals.states(), {
    "api/add-nickname": "applying",
    "web/show-nickname": "confirmed",
    "billing/name-on-invoice": "confirmed",
  });
  await checkScreen(page, "proposal-blocked");
  await page.keyboard.press("Escape");
  await details.waitFor({ state: "detached" });
  world.mkdir("web", change("avatars", {}, { "prerequisites.md": "- api/add-nickname\n- cdn/resize\n" }));
  await main.getByRole("link", { name: /avatars/ }).waitFor();
  await checkScreen(page, "proposals");

  await main.getByRole("link", { name: "Order" }).click();
  const graph = main.getByRole("list", { name: "Proposals in the order of applying" });
  const box = (name) => graph.getByRole("link", { name });
  const boxes = [
    box(/api\/add-nickname Applying/),
    box(/web\/show-nickname Confirmed/),
    box(/billing\/name-on-invoice Confirmed/),
  ];
  assert.equal(await boxes[2].getAttribute("aria-description"), "after web/show-nickname");
  const [first, second, third] = await Promise.all(boxes.map(async (each) => (await each.boundingBox()).x));
  assert.ok(first < second && second < third);
  await box("cdn/resize its project is not in the scope").waitFor();
  await checkScreen(page, "proposals-order");
  world.write("api/openspec/changes/add-nickname/prerequisites.md", "- billing/name-on-invoice\n");
  await sees(main, "A cycle of prerequisites holds up");
  await checkScreen(page, "proposals-cycle");

  await boxes[1].click();
  await press(details, "Apply");
  await sees(dialog, "its prerequisite api/add-nickname is not applied");
  assert.ok(await dialog.getByRole("button", { name: "Apply" }).isDisabled());
  await dialog.getByLabel("Apply it regardless").check();
  await dialog.getByLabel("Further instructions").fill("Keep the old addresses working.");
  await checkScreen(page, "proposal-apply");
  await press(dialog, "Apply");
  await page.waitForURL(/\/sessions\//);
  const [session] = proposals.json("show", "web/show-nickname").apply_sessions;
  assert.ok(page.url().endsWith(`/sessions/${session}`));
  const writable = banyan("session", "show", session).roots.filter(({ access }) => access === "read-write");
  assert.deepEqual(
    writable.map(({ name }) => name),
    ["web"],
  );
  await eventually(() => agent.prompts().at(-1).includes("Keep the old addresses working."), { timeout: 30_000 });
});

test("archiving in a direction does what its preview shows, and leaves the mainline alone", async (t) => {
  const { world, open, commit } = createGovernedShop(t);
  commit("api", nickname());
  const { api } = open("nicknames");
  const before = world.read(SPEC);
  const page = await openPage(t, world, { view: "/proposals?id=api/add-nickname" });
  const { main, details, dialog } = partsOf(page);
  await main.getByLabel("Direction").selectOption("nicknames");
  const rewrite = (text) => world.write(`${api}/openspec/changes/add-nickname/specs/users/spec.md`, text);

  rewrite(section("MODIFIED", requirement("Passwords")));
  await press(details, "Archive");
  await sees(dialog.getByRole("alert"), "Passwords");
  const archive = dialog.getByRole("button", { name: "Archive" });
  assert.ok(await archive.isDisabled());
  await press(dialog, "Cancel");

  rewrite(delta(`show a nickname such as ${MARKUP} as text`));
  await press(details, "Archive");
  await assertMarkupIsText(dialog);
  assert.ok(await archive.isDisabled());
  await dialog.getByLabel("Archive it regardless").check();
  await checkScreen(page, "proposal-archive");

  rewrite(delta("keep nicknames under 40 letters"));
  world.write(`${api}/openspec/changes/add-nickname/tasks.md`, tasks("x", "x"));
  await archive.click();
  await sees(dialog, "changed meanwhile");
  await sees(dialog, "under 40 letters");
  assert.equal(world.read(`${api}/openspec/specs/users/spec.md`), before);
  await archive.click();
  await dialog.waitFor({ state: "detached" });
  assert.match(world.read(`${api}/openspec/specs/users/spec.md`), /under 40 letters/);
  assert.equal(world.read(SPEC), before);

  await page.visit("/proposals?direction=nicknames");
  await sees(main, "No open proposals");
  await press(main, "Archived");
  await main.getByRole("link", { name: /add-nickname/ }).click();
  await sees(details, "under 40 letters");
  assert.equal(await details.getByRole("button", { name: "Archive" }).count(), 0);
  await checkScreen(page, "proposal-archived");
});
