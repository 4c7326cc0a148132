// A direction on the page, from opening it to merging and removing it.
import assert from "node:assert/strict";
import test from "node:test";

import { addScriptedAgent } from "../support/agents.js";
import { checkScreen, openPage } from "../support/browser.js";
import { createDirectionShop } from "../support/directions.js";
import { call, createTeamShop, start } from "../support/teams.js";

const section = (page, name) => page.getByRole("main").getByRole("region", { name, exact: true });
const tab = (page, name) => page.getByRole("navigation", { name: "Views of the direction" }).getByText(name).click();

async function chooseAction(page, name) {
  await page.getByRole("button", { name: "More actions" }).click();
  await page.getByRole("menuitem", { name }).click();
}

test("a direction is opened, synced, pushed, merged in two projects and removed", async (t) => {
  const { world, api, web, commit, directionJson } = createDirectionShop(t);
  const remote = world.mkdir("api.git");
  world.git(remote, "init", "--quiet", "--bare");
  world.git(api, "remote", "add", "fork", remote);
  world.git(api, "remote", "add", "upstream", world.path("upstream.git"));
  const page = await openPage(t, world, { view: "/directions/mainline" });
  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: "New direction" }).click();
  await dialog.getByLabel("Name").fill("nicknames");
  await dialog.getByRole("button", { name: "Open" }).click();
  await dialog.waitFor({ state: "detached" });
  await page.getByRole("region", { name: "Direction nicknames" }).getByText("nicknames", { exact: true }).click();

  const [inApi, inWeb] = directionJson("show", "nicknames").projects;
  commit(inApi.path, { "src/user.ts": "export type User = { nick: string };\n" });
  world.write(`${inWeb.path}/profile.js`, "show(user.nick);\n");
  commit(api, { "CHANGELOG.md": "Fixed the login.\n" });
  await section(page, "Projects").getByText("1 behind").waitFor();
  await section(page, "Projects").getByText("1 uncommitted").waitFor();
  world.write("api/.git/hooks/commit-msg", '#!/bin/sh\ngrep -q ^Add "$1"\n', { mode: 0o755 });
  world.write("api/.git/hooks/pre-push", "#!/bin/sh\necho The tests fail.; false\n", { mode: 0o755 });
  await page.getByRole("button", { name: "Sync" }).click();
  await page.getByLabel("Run the hooks").uncheck();
  await checkScreen(page, "sync-refused");
  await page.getByRole("button", { name: "Sync again" }).click();
  await section(page, "The last sync").getByText("CHANGELOG.md").waitFor();
  assert.ok(world.exists(`${inApi.path}/CHANGELOG.md`));

  await chooseAction(page, "Push…");
  await dialog.getByText("name another with “Remote”").first().waitFor();
  await dialog.getByLabel("Remote").fill("fork");
  assert.equal(await dialog.getByRole("button", { name: /^Push/ }).count(), 0);
  await dialog.getByRole("button", { name: "Check the remote" }).click();
  await dialog.getByText(`to fork, ${remote}`).waitFor();
  await dialog.getByText("uncommitted", { exact: true }).first().waitFor();
  await dialog.getByRole("button", { name: "Push only the commits" }).click();
  await dialog.getByText("The tests fail.").waitFor();
  await dialog.getByRole("button", { name: "Push without hooks" }).click();
  await dialog.getByText("pushed", { exact: true }).waitFor();
  await checkScreen(page, "push");
  assert.equal(world.git(remote, "rev-parse", inApi.branch), world.git(inApi.path, "rev-parse", "HEAD"));
  await page.keyboard.press("Escape");

  await chooseAction(page, "Remove…");
  await dialog.getByLabel("Remove it regardless").waitFor();
  assert.ok(await dialog.getByRole("button", { name: "Remove" }).isDisabled());
  await checkScreen(page, "remove");
  await page.keyboard.press("Escape");

  await tab(page, "Merge");
  await section(page, "Preview").getByText("src/user.ts").waitFor();
  await page.getByLabel("One commit in each repository").check();
  await page.getByRole("button", { name: "Merge", exact: true }).click();
  await section(page, "The merge failed").getByText("commit-msg hook of api").waitFor();
  await page.getByLabel("Commit message").fill("Add nicknames");
  assert.ok(await page.getByLabel("One commit in each repository").isChecked());
  await page.getByRole("button", { name: "Merge", exact: true }).click();
  await page.getByText("The mainline has all the work of nicknames.").waitFor();
  assert.match(world.read("api/src/user.ts") + world.read("web/profile.js"), /nick.*nick/s);
  for (const project of [api, web]) assert.equal(world.git(project, "log", "-1", "--format=%s"), "Add nicknames");

  await page.getByRole("button", { name: "Remove direction" }).click();
  await dialog.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("heading", { name: "mainline", level: 1 }).waitFor();
  assert.deepEqual(directionJson("list").directions, []);
});

test("a mediated merge can be followed and cancelled from any page, and outlives a reload", async (t) => {
  const files = { "config.toml": "timeout = 10\n" };
  const { world, api, open, commit } = createDirectionShop(t, { api: files, web: files });
  const gate = world.path("scripted-agents/gate");
  addScriptedAgent(world, { otherwise: [{ waitForFile: gate }, { shell: "echo 'timeout = 45' > config.toml" }] });
  const copy = open("timeouts", "--no-start", "--goal", "Give slow clients **more time** before a request fails.");
  commit(copy.api, { "config.toml": "timeout = 60\n" });
  world.write(`${copy.web}/config.toml`, "timeout = 60\n");
  commit(api, { "config.toml": "timeout = 30\n" });
  const page = await openPage(t, world, { view: "/directions/timeouts" });
  await section(page, "Projects").getByText("Conflicts with mainline in config.toml").waitFor();
  await checkScreen(page, "direction");
  // No button may cover a tab in a narrow window.
  await page.setViewportSize({ width: 800, height: 800 });
  for (const link of await page.getByRole("navigation", { name: "Views of the direction" }).getByRole("link").all())
    await link.click({ trial: true });
  await tab(page, "Merge");
  await page.getByLabel("Mediator").waitFor();
  await checkScreen(page, "merge-preview");

  const mediating = () => section(page, "Merging").getByRole("link", { name: "Mediator’s session" }).waitFor();
  const fromTerminal = world.start(["-w", "shop", "direction", "merge", "timeouts"]);
  await mediating();
  await page.getByRole("button", { name: "Cancel" }).click();
  await section(page, "The merge was cancelled").waitFor();
  assert.notEqual((await fromTerminal.done).status, 0);
  assert.equal(world.read("web/config.toml") + world.read(`${copy.api}/config.toml`), "timeout = 10\ntimeout = 60\n");

  await page.getByRole("button", { name: "Resolve and merge" }).click();
  await mediating();
  await page.reload();
  await mediating();
  await checkScreen(page, "merge-mediating");
  world.write(gate, "");
  await section(page, "The last merge").getByText("Mediator resolved").waitFor();
  await page.getByRole("button", { name: "Remove direction" }).waitFor();
  await checkScreen(page, "merge-done");
  assert.equal(world.read("api/config.toml") + world.read("web/config.toml"), "timeout = 45\ntimeout = 60\n");
});

test("the team's view shows ledgers and members as they change, and stops and resumes them", async (t) => {
  const { world, open, lead, reaches, show } = createTeamShop(t, { resume: true });
  open("nicknames", "--no-start", "--goal", "Let each user choose a nickname, and show it on the profile.");
  const page = await openPage(t, world, { view: "/directions/nicknames/team" });
  await page.getByText("No team yet").waitFor();
  lead(
    "nicknames",
    "all",
    call("ledger_note", {
      facts: ["`User` is defined in api:src/user.ts"],
      assumptions: ["Nicknames need not be unique"],
      criteria: ["The profile shows the <b>nickname</b>"],
    }),
    call("ledger_step", { id: "field", title: "Add the field", member: "backend", state: "done", result: "Migrated." }),
    call("ledger_step", { id: "profile", title: "Show it", after: ["field"], member: "frontend", state: "started" }),
    call("ledger_step", { id: "docs", title: "Document it", after: ["profile"] }),
    start("backend", { project: "api" }, { say: "The field `nick` is in place." }),
    start("frontend", { project: "web" }, { waitForCancel: true }),
  );
  const member = (role) => section(page, "Members").getByRole("listitem", { name: role });
  await member("backend").getByText("done", { exact: true }).waitFor();
  await member("frontend").getByText("working", { exact: true }).waitFor();
  await section(page, "Steps").getByText("waits for profile").waitFor();
  await section(page, "Acceptance criteria").getByText("<b>nickname</b>").waitFor();
  await checkScreen(page, "team");

  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Stop" }).click();
  await reaches("nicknames", "frontend", "cancelled");
  await member("orchestrator").getByText("stopped", { exact: true }).waitFor();
  await page.getByRole("button", { name: "Resume" }).click();
  await member("orchestrator").getByText("stopped", { exact: true }).waitFor({ state: "detached" });
  await page.getByRole("link", { name: "Orchestrator", exact: true }).click();
  await page.waitForURL(`**/sessions/${show("nicknames").orchestrator.session}`);

  await page.visit("/directions/mainline");
  await page.getByRole("button", { name: "Start orchestrator" }).click();
  await page.waitForURL("**/sessions/*");
  assert.ok(page.url().endsWith(show("mainline").orchestrator.session));
});
