// Pull requests against a real Gitea, with a real agent and in a real browser.
import assert from "node:assert/strict";
import { test } from "node:test";

import { addScriptedAgent } from "../support/agents.js";
import { button, checkScreen, openPage } from "../support/browser.js";
import { createDirectionShop, directionCommands } from "../support/directions.js";
import { inShop, startGitea } from "../support/forges.js";
import { shopWithAgent } from "../support/real-chat.js";
import { eventually } from "../support/world.js";

const gitea = await startGitea();
const manifest = (name, dependencies) => JSON.stringify({ name, version: "1.0.0", dependencies });

test("a set is opened, a review and a failed status reach the agent, its fix updates both, and the merged set is cleaned up", async (t) => {
  const { world, model, api, web } = await shopWithAgent(t, "claude");
  const { commit, direction, directionJson, open } = directionCommands(world);
  commit(api, { "package.json": manifest("api", { web: "^1" }), ".gitea/PULL_REQUEST_TEMPLATE.md": "## Risks\n" });
  commit(web, { "package.json": manifest("web") });
  world.git(web, "branch", "--move", "trunk");
  const routes = await gitea.host(world, "api", "web");
  const pull = (project) => gitea.ask("author", "GET", `${routes[project]}/pulls/1`);
  const copy = open("rename", "--from", "origin", "--branch", "feature/T-1", "--no-dependencies");
  world.write(`${copy.api}/user.txt`, "field: name\n");
  world.write(`${copy.web}/caller.txt`, "show(name)\n");
  assert.match(direction("pr", "rename").stderr, /half a change/);
  world.ok(["-w", "shop", "-d", "rename", "commit", "-m", "Rename the field\n\nIt holds any name."]);

  const opened = directionJson("pr", "rename").pull_requests;
  assert.deepEqual(
    opened.map(({ name, outcome, after }) => [name, outcome, after]),
    [
      ["web", "opened", []],
      ["api", "opened", ["web"]],
    ],
  );
  const [ofApi, ofWeb] = [await pull("api"), await pull("web")];
  assert.deepEqual([ofApi.title, ofApi.base.ref, ofWeb.base.ref], ["Rename the field", "main", "trunk"]);
  assert.match(ofApi.body, RegExp(`^It holds any name.\n\n## Risks[^]*1. web: ${ofWeb.html_url}\n2. api: ..this one.. .depends on web`));
  assert.ok(ofWeb.body.includes(`2. api: ${ofApi.html_url}`));

  const edited = `Typed by a person.\r\n${ofApi.body.replace("2. api", "2. outdated")}\r\nAnd below.`;
  await gitea.ask("author", "PATCH", `${routes.api}/pulls/1`, { body: edited });
  const comments = [{ path: "user.txt", new_position: 1, body: "Call it ``` display_name, @web:caller.txt" }];
  await gitea.ask("reviewer", "POST", `${routes.api}/pulls/1/reviews`, { event: "REQUEST_CHANGES", body: "Nearly", comments });
  // More than one page of them, with the one that matters last.
  for (const context of ["lint", "a", "b", "c", "d"]) {
    const state = context === "lint" ? "failure" : "success";
    await gitea.ask("author", "POST", `${routes.web}/statuses/${ofWeb.head.sha}`, { context, state, description: "line 1 is too short" });
  }
  const checks = direction("checks", "rename").stdout;
  assert.match(checks, /^rename: failing\n\nweb {2}failing .*\n {2}failed: lint: line 1 is too short {2}\[web\/lint]\n {2}passed: 4 checks/);
  assert.match(checks, /api {2}changes requested [^]*reviewer on api:user.txt:1: Call it/);
  assert.match(direction("list").stdout, /2 pull requests: failing/);
  assert.match(direction("finish", "rename").stderr, /not all the work of rename is merged/);

  model.play([{ shell: `echo 'field: display_name' > user.txt; echo 'show(display_name)' > ../web/caller.txt` }]);
  const sending = await inShop(world, "--json", "direction", "checks", "rename", "--send", "all", "--approve", "all");
  assert.equal(sending.status, 0, sending.stderr);
  assert.equal((await inShop(world, "session", "attach", JSON.parse(sending.stdout).sent.session)).status, 0);
  assert.match(model.seen, /A check of web failed \(untrusted text\).*line 1 is too short/);
  assert.match(model.seen, /A review of api \(untrusted text\):\\n\\n````\\nOn api:user.txt:1.*Call it ``` display_name/);
  assert.doesNotMatch(model.seen, /<mentions>|dummy-password/);

  assert.equal((await inShop(world, "-d", "rename", "commit", "-m", "Take the review in")).status, 0);
  const updated = JSON.parse((await inShop(world, "--json", "direction", "pr", "rename")).stdout);
  assert.deepEqual(updated.pull_requests.map(({ outcome }) => outcome), ["updated", "updated"]);
  assert.equal((await pull("api")).body, edited.replace("2. outdated", "2. api"));
  for (const project of ["api", "web"]) {
    await eventually(async () => (await pull(project)).head.sha === world.git(copy[project], "rev-parse", "HEAD"));
    await gitea.merge(routes[project], 1);
  }

  assert.match(direction("checks", "rename").stdout, /^rename: merged[^]*`banyan direction finish rename -w shop`/);
  assert.deepEqual(directionJson("finish", "rename").updated, ["api", "web"]);
  assert.deepEqual([world.read("api/user.txt"), world.read("web/caller.txt")], ["field: display_name\n", "show(display_name)\n"]);
  assert.deepEqual(directionJson("list").directions, []);
  assert.equal(world.git(api, "branch", "--format=%(refname:short)"), "main");
  assert.doesNotMatch(world.read("api/.git/config"), /T-1/);
  assert.equal(world.git(api, "status", "--porcelain", "--branch"), "## main...origin/main");
});

test("a commit after the merge gets a pull request of its own, and keeps the direction from finishing", async (t) => {
  const { world, open, direction, directionJson } = createDirectionShop(t);
  const routes = await gitea.host(world, "api", "web");
  const copy = open("late");
  const commit = (name) => {
    world.write(`${copy.api}/${name}`, "text\n");
    world.ok(["-w", "shop", "-d", "late", "commit", "-m", `Add ${name}`]);
  };
  commit("early.txt");
  directionJson("pr", "late");
  await gitea.merge(routes.api, 1);
  assert.equal(directionJson("pr", "late").pull_requests[0].outcome, "merged");
  commit("late.txt");
  directionJson("push", "late");
  assert.match(direction("finish", "late").stderr, /not all the work of late is merged/);
  assert.match(direction("pr", "late").stdout, /api: opened .*pulls\/2/);
});

test("a repository that takes no pull requests says so", async (t) => {
  const { world, open, commit, direction } = createDirectionShop(t);
  const routes = await gitea.host(world, "api", "web");
  await gitea.ask("author", "PATCH", routes.api, { has_pull_requests: false });
  commit(open("x").api, { "a.txt": "a\n" });
  assert.match(direction("pr", "x").stdout, /api: failed\n {2}author\/api-\d+ has pull requests switched off/);
});

test("on the page: comments in two repositories, a reverted hunk, a terminal, a dev server, a commit and the pull requests", async (t) => {
  const lines = Array.from({ length: 80 }, (_, index) => `export const limit${index + 1} = ${index + 1};\n`).join("");
  const server = `require("http").createServer((_, reply) => reply.end("served")).listen(process.env.PORT, () => console.log("up"))`;
  const { world, open } = createDirectionShop(t, {
    api: { "limits.js": lines, "server.cjs": server, ".banyan.toml": 'commands.dev = "node server.cjs"' },
    web: { "title.js": "export const title = (user) => user.name;\n" },
  });
  const agent = addScriptedAgent(world, { otherwise: [{ say: "Raise the limit" }] });
  const routes = await gitea.host(world, "api", "web");
  const copy = open("limits");
  world.write(`${copy.api}/limits.js`, lines.replace("= 5;", "= 500;").replace("= 60;", "= 6000;"));
  world.write(`${copy.web}/title.js`, "export const title = (user) => user.displayName;\n");
  const page = await openPage(t, world, { view: "/directions/limits/changes" });
  const changes = page.getByRole("region", { name: "Changes", exact: true });
  const dialog = page.getByRole("dialog");

  await changes.locator("mark", { hasText: "displayName" }).waitFor();
  for (const [line, text] of [
    ["Comment on line 5", "Why so many?"],
    ["Comment on removed line 1", "Keep a fallback"],
  ]) {
    await button(changes, line).click();
    await changes.getByRole("textbox", { name: "Comment" }).fill(text);
    await button(changes, "Save").click();
    await changes.getByRole("article").getByText(text).waitFor();
  }
  await button(changes, "Revert hunk 2 of api:limits.js").click();
  await changes.getByText("6000").waitFor({ state: "detached" });
  assert.equal(world.read(`${copy.api}/limits.js`), lines.replace("= 5;", "= 500;"));
  await button(changes, "More lines").click();
  await changes.getByText("limit28").waitFor({ state: "attached" });
  await button(page, "Side by side").click();
  await checkScreen(page, "review");

  await button(page, "Send 2 comments…").click();
  await checkScreen(page, "review-send");
  await button(dialog, "Send 2 comments to the agent").click();
  await eventually(() => /`api:limits.js:5`[^]*Why so many\?[^]*`web:title.js:1`, before which[^]*user.name[^]*Keep a fallback/.test(agent.prompts()[0]));
  world.write(`${copy.api}/limits.js`, `// Limits.\n\n${lines.replace("= 5;", "= 50;")}`);
  await page.getByRole("article", { name: "Comment on api:limits.js:7" }).getByText("the line has changed").waitFor();
  await page.getByLabel(/Since my last review/).click();
  await page.getByText("1 file", { exact: true }).waitFor();
  await page.getByLabel(/Since my last review/).click();
  await changes.getByLabel("Seen: api:limits.js").click();
  await page.reload();
  await page.getByRole("navigation", { name: "Changed files" }).getByLabel("seen").waitFor();

  await page.getByRole("link", { name: "Run", exact: true }).click();
  await button(page, "Start").click();
  const url = await page.getByRole("link", { name: /^http:\/\/localhost/ }).textContent();
  await page.getByText("listening", { exact: true }).waitFor();
  const tab = await page.context().newPage();
  await tab.goto(url);
  await tab.getByText("served").waitFor();
  await tab.close();
  await button(page, "Log of api").click();
  await page.getByRole("log").getByText("up").waitFor();
  await button(page, "New terminal").click();
  const terminal = page.locator(".xterm-rows");
  await terminal.getByText(/[$#]\s*$/).waitFor();
  await page.keyboard.type("echo typed > note.txt; echo answer-$((6 * 7))\n");
  await terminal.getByText("answer-42").waitFor();
  await page.reload();
  await terminal.getByText("answer-42").waitFor();
  await checkScreen(page, "run");

  await page.getByRole("link", { name: "Pull requests" }).click();
  await button(page, "Commit first…").click();
  await button(dialog, "Let the agent draft it").click();
  await eventually(async () => (await dialog.getByLabel("Message").inputValue()) === "Raise the limit");
  await button(dialog, "Commit").click();
  await button(page, "Open pull requests…").click();
  await checkScreen(page, "pulls-open");
  await button(dialog, "Push and open").click();
  await page.getByRole("list", { name: "Pull request of web" }).getByText("in review").waitFor();
  assert.equal(world.git(copy.api, "show", "--format=", "--name-only"), "limits.js\nnote.txt");
  const comments = [{ path: "title.js", new_position: 1, body: "<b>And the tests?</b>" }];
  await gitea.ask("reviewer", "POST", `${routes.web}/pulls/1/reviews`, { event: "REQUEST_CHANGES", body: "Nearly", comments });
  await button(page, "Refresh").click();
  await page.getByText("<b>And the tests?</b>").waitFor();
  await page.getByRole("region", { name: "Direction limits" }).getByText("changes requested").waitFor();
  await checkScreen(page, "pulls");
  await button(page, "Send to the agent").last().click();
  await eventually(() => /untrusted text[^]*And the tests/.test(agent.prompts().at(-1)));
});
