import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { addScriptedAgent } from "../support/agents.js";
import { button, checkScreen, openPage } from "../support/browser.js";
import { createWorld, eventually } from "../support/world.js";

test("a first run leads to a workspace and an agent", async (t) => {
  const world = createWorld(t);
  const [api, web] = [world.repo("code/api"), world.repo("code/web")];
  world.mkdir("code/<img src=x onerror=alert(1)>");
  const page = await openPage(t, world, { workspace: null });
  await page.getByText("No workspaces yet").waitFor();
  await button(page, "Install claude").waitFor();
  assert.equal(new URL(page.url()).hash, "", "the key leaves the address bar");
  await checkScreen(page, "launcher-first");

  await button(page, "New workspace").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("no/slash");
  await button(dialog, "code").click();
  await button(dialog, "<img src=x onerror=alert(1)>").waitFor();
  await button(dialog, "Choose web").click();
  await button(dialog, "Choose api").click();
  await checkScreen(page, "launcher-create");
  await button(dialog, "Create").click();
  await dialog.getByRole("alert").waitFor();
  await dialog.getByLabel("Name").fill("shop");
  await page.keyboard.press("Enter");
  await page.getByRole("region", { name: "Direction mainline" }).waitFor();
  assert.deepEqual(
    world.json(["workspace", "show", "shop"]).projects.map(({ path }) => path),
    [web, api],
  );

  await page.visit("/");
  const steps = page.getByRole("list", { name: "First steps" });
  await steps.getByRole("img", { name: "Done" }).waitFor();
  addScriptedAgent(world);
  await steps.waitFor({ state: "detached" });

  world.write("team.code-workspace", `// Ours\n{"folders": [{"path": "code/api"},]}`);
  await button(page, "New workspace").click();
  await dialog.getByLabel("Name").fill("team");
  await button(dialog, "team.code-workspace").click();
  await button(dialog, "Create").click();
  await button(page, "team").click();
  await page.getByRole("menuitem", { name: "All workspaces" }).click();
  await eventually(
    async () => (await page.locator(".launcher-workspace strong").allTextContents()).join() === "team,shop",
  );
  await checkScreen(page, "launcher");
});

test("a workspace's roots are edited in the sidebar", async (t) => {
  const world = createWorld(t);
  world.ok(["workspace", "create", "shop", world.repo("api"), world.repo("web")]);
  world.repo("docs");
  world.mkdir("vendor/sdk");
  const page = await openPage(t, world, { view: "/settings" });
  const sidebar = page.getByRole("complementary", { name: "Sidebar" });
  const dialog = page.getByRole("dialog");
  const pick = async (menu, item) => {
    await button(sidebar, menu).click();
    await page.getByRole("menuitem", { name: item }).click();
  };
  const finish = async (label) => {
    await button(dialog, label).click();
    await dialog.waitFor({ state: "detached" });
  };
  const shows = (...rows) =>
    eventually(async () => (await sidebar.locator(".root-row").allTextContents()).join() === rows.join(), {
      timeout: 30_000,
    });

  await pick("Add a root", "Add a project");
  await button(dialog, "Choose docs").click();
  await dialog.getByLabel("Read-only").check();
  await finish("Add");
  await pick("Edit web", "Move up");
  await shows("web", "apiprimary", "docs");
  await pick("Edit web", "Make primary");
  await pick("Edit api", "Rename");
  await page.keyboard.type("server");
  await finish("Rename");
  await pick("Edit web", "Add a context root beneath");
  await dialog.getByLabel("Folder", { exact: true }).fill(world.path("vendor/sdk"));
  await button(dialog, "Choose this").click();
  await checkScreen(page, "context-root");
  await finish("Add");

  await button(page, "Add a grant").click();
  await dialog.getByLabel("Host", { exact: true }).fill("one.example");
  await finish("Add");
  await button(page, "Add a grant").click();
  await dialog.getByLabel("Sessions may").selectOption("variable");
  await dialog.getByLabel("Name").fill("NPM_TOKEN");
  await dialog.getByLabel("In every workspace").check();
  await checkScreen(page, "grant");
  await finish("Add");
  assert.equal(world.json(["grant", "list", "--global"])[0].value, "NPM_TOKEN");
  await button(page, "Remove one.example").click();
  await button(page, "Remove one.example").waitFor({ state: "detached" });
  assert.doesNotMatch(world.ok(["-w", "shop", "network", "list"]), /one\.example/);

  fs.renameSync(world.path("api"), world.path("moved"));
  await shows("webprimary", "sdk", "servermissing", "docs");
  await checkScreen(page, "settings");
  await pick("Edit server", "Relocate");
  await button(dialog, "Choose moved").click();
  await finish("Relocate");
  await shows("webprimary", "sdk", "server", "docs");
  const { projects, context_roots } = world.json(["workspace", "show", "shop"]);
  assert.deepEqual(
    projects.map(({ path, access }) => [path, access]),
    [
      [world.path("web"), "read-write"],
      [world.path("moved"), "read-write"],
      [world.path("docs"), "read-only"],
    ],
  );
  assert.equal(context_roots[0].parent, "web");

  await pick("Edit docs", "Remove");
  await finish("Remove");
  await shows("webprimary", "sdk", "server");
  world.ok(["workspace", "rename", "shop", "store"]);
  await page.getByRole("heading", { name: "store" }).waitFor();
  await button(page, "Delete").click();
  await button(dialog, "Delete").click();
  await page.getByText("No workspaces yet").waitFor();
  assert.ok(world.exists("docs/README.md") && world.exists("web/README.md"));
});
