// Diffs and checkpoints on the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { addScriptedAgent, script } from "../support/agents.js";
import { checkScreen, openPage } from "../support/browser.js";
import { createDirectionShop } from "../support/directions.js";

const USER = `/**
 * A customer of the shop.
 */
export interface User {
  id: number;
  name: string;
}

export function greeting(user: User): string {
  return \`Hello, \${user.name}\`;
}
`;
const MARKUP = "<img src=x onerror=alert(1)>";
const FILES = {
  api: { "src/user.ts": USER, "src/old.ts": "export const limit = 20;\n", "deploy.sh": "echo\n", "logo.png": "\0a" },
  web: { "src/profile.js": "export const title = (user) => user.name;\n", "legacy.css": "a { color: red; }\n" },
};
const EVERY_KIND = [
  "sed -i 's/name/displayName/' src/user.ts ../web/src/profile.js",
  "git mv src/old.ts src/limits.ts",
  "chmod 755 deploy.sh",
  "printf '\\0b' > logo.png",
  "rm ../web/legacy.css",
  `printf '<script>alert(2)</script> caf\\351' > '../web/${MARKUP}.html'`,
  "seq 6000 > ../web/z-numbers.txt",
  "seq 900000 > ../web/z-sales.csv",
].join("; ");

const changes = (page) => page.getByRole("region", { name: "Changes", exact: true });
const fileList = (page) => page.getByRole("navigation", { name: "Changed files" });

async function showsEveryKind(page) {
  for (const text of ["displayName: string;", "renamed from src/old.ts", "644 → 755", "A binary file."]) {
    await changes(page).getByText(text).waitFor();
  }
  assert.deepEqual(await fileList(page).getByRole("heading").allTextContents(), ["api4", "web5"]);
  await fileList(page).getByText(`${MARKUP}.html`).click();
  await changes(page).getByText("<script>alert(2)</script> caf").waitFor();
  assert.equal(await page.locator("main img, main script").count(), 0);
  await fileList(page).getByText("z-sales.csv").click();
  await changes(page).getByText("Too large to show.").waitFor();
  await changes(page).getByText("Cut off: 1,000 more lines are not shown.").waitFor();
  await changes(page).getByRole("button", { name: "Show all" }).click();
  await changes(page).getByText("Cut off").waitFor({ state: "detached" });
  await fileList(page).getByText("z-sales.csv").click();
  await changes(page).getByText("6000", { exact: true }).first().waitFor();
}

test("a turn's diff shows each kind of change as text, follows the keyboard, and is undone", async (t) => {
  const { world } = createDirectionShop(t, FILES);
  addScriptedAgent(world, { scripts: { "Rename name to displayName": [{ shell: EVERY_KIND }] } });
  world.ok(["-w", "shop", "chat", "--approve", "all", "-p", "Rename name to displayName"]);
  const { turn } = world.json(["-w", "shop", "checkpoint", "list"]).checkpoints[0];
  const page = await openPage(t, world, { view: `/sessions/${turn.session}/turns/${turn.id}` });
  await changes(page).locator(".hljs-keyword", { hasText: "interface" }).waitFor();
  await checkScreen(page, "turn-diff");
  await showsEveryKind(page);

  const current = (name) => fileList(page).locator("[aria-current]", { hasText: name }).waitFor();
  await page.keyboard.press("k");
  await current("z-numbers.txt");
  await page.keyboard.press("x");
  await changes(page).getByRole("button", { name: "web:z-numbers.txt", expanded: false }).waitFor();
  await changes(page).getByText("6000", { exact: true }).first().waitFor({ state: "detached" });
  await page.reload();
  await current("z-numbers.txt");
  await page.keyboard.press("f");
  await page.keyboard.type("profile");
  await page.getByText("1 of 9 files").waitFor();
  await changes(page).getByText("user.displayName").waitFor();

  world.write("api/logo.png", "\0by hand");
  await page.getByRole("button", { name: "Undo" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText(/changed later: api:logo\.png/).waitFor();
  await dialog.getByRole("checkbox", { name: "web:src/profile.js" }).uncheck();
  await checkScreen(page, "undo");
  await dialog.getByRole("button", { name: "Undo 8 files" }).click();
  await dialog.waitFor({ state: "detached" });
  assert.equal(world.read("api/src/user.ts"), USER);
  assert.equal(world.read("api/logo.png"), "\0by hand");
  assert.match(world.read("web/src/profile.js"), /displayName/);
  assert.ok(world.exists("web/legacy.css") && !world.exists("web/z-sales.csv"));

  await page.getByText("Partly undone").waitFor();
  await checkScreen(page, "partly-undone");
  await page.getByRole("button", { name: "Undo the rest" }).click();
  await dialog.getByRole("button", { name: "Undo 1 file" }).click();
  await dialog.waitFor({ state: "detached" });
  assert.equal(world.read("web/src/profile.js"), FILES.web["src/profile.js"]);
  await page.getByRole("button", { name: "Redo" }).click();
  await dialog.getByRole("button", { name: "Redo 1 file" }).click();
  await dialog.waitFor({ state: "detached" });
  assert.match(world.read("web/src/profile.js"), /displayName/);
});

test("a direction's changes leave out the mainline's, which show what is uncommitted", async (t) => {
  const { world, api, open, inside, commit } = createDirectionShop(t, FILES);
  const copy = open("rename");
  assert.equal(inside("rename", `${EVERY_KIND}; git commit -qam Rename`).status, 0);
  commit(api, { "CHANGELOG.md": "Later\n" });
  const page = await openPage(t, world, { view: "/directions/rename/changes" });
  await showsEveryKind(page);
  fs.rmSync(`${copy.web}/z-numbers.txt`);
  await page.getByText("8 files").waitFor();

  await page.visit("/directions/mainline/changes");
  await page.getByText("No changes").waitFor();
  await checkScreen(page, "no-changes");
  const names = ['a "b".txt', "line\nbreak.txt", "café b/é.txt", "tab\t.txt"];
  commit(api, { [names[0]]: "one\r\ntwo\r\n", [names[3]]: "old\n" });
  world.mkdir(api, Object.fromEntries(names.map((name) => [name, "one\ntwo\r\ndiff --git a/x b/x\n"])));
  await page.getByText("4 files").waitFor();
  const listed = await fileList(page)
    .locator("[title]")
    .evaluateAll((all) => all.map(({ title }) => title));
  assert.deepEqual(listed.sort(), names.sort());
  await changes(page).getByText("one␍").waitFor();
});

test("a checkpoint is made, compared and restored, and the restore is undone", async (t) => {
  const { world } = createDirectionShop(t, FILES);
  addScriptedAgent(world);
  const page = await openPage(t, world, { view: "/directions/mainline/checkpoints" });
  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: "New checkpoint" }).click();
  await dialog.getByLabel("Message").fill("Before the rename");
  await dialog.getByRole("button", { name: "Save" }).click();
  await page.getByRole("link", { name: "Before the rename" }).waitFor();

  const rename = "sed -i s/name/displayName/ src/user.ts ../web/src/profile.js";
  world.ok(["-w", "shop", "run", "--", "sh", "-c", rename]);
  await page.getByRole("listitem").filter({ hasText: "web 1" }).getByRole("link", { name: /sed/ }).waitFor();
  world.ok(["-w", "shop", "chat", "--approve", "all", "-p", script({ shell: "echo draft > notes.md" })]);
  await page.getByRole("link", { name: "Before the rename" }).click();
  await changes(page).getByText("draft").waitFor();
  await page.getByRole("button", { name: /^Restore/ }).click();
  await dialog.getByRole("checkbox", { name: "api:notes.md" }).uncheck();
  await dialog.getByRole("button", { name: "Restore 2 files" }).click();
  await page.getByText("1 file", { exact: true }).waitFor();
  assert.equal(world.read("api/src/user.ts") + world.read("api/notes.md"), `${USER}draft\n`);

  await page.getByRole("link", { name: "Checkpoints" }).click();
  await page.getByRole("button", { name: "Undo latest turn" }).click();
  await dialog.getByRole("button", { name: "Undo 2 files" }).click();
  await page.getByText("Undone", { exact: true }).waitFor();
  assert.match(world.read("api/src/user.ts"), /displayName/);
  await checkScreen(page, "checkpoints");
});
