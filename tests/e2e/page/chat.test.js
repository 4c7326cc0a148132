// Chatting on the page.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { addScriptedAgent, script } from "../support/agents.js";
import { button, checkScreen, openPage } from "../support/browser.js";
import { createDirectionShop } from "../support/directions.js";
import { createShop } from "../support/shop.js";
import { eventually } from "../support/world.js";

const USER = "export interface User {\n  id: number;\n  name: string;\n}\n";
const FILES = {
  api: { "src/user.ts": USER },
  web: { "src/profile.js": "export const title = (user) => user.name;\n" },
};
const REQUEST = "Rename name to displayName in api, and update its callers in web";
const RENAME = [
  { think: "The field is defined in api, and web only reads it." },
  { plan: { "Rename the field in api": "completed", "Update the callers in web": "completed" } },
  { tool: { title: "Search for user.name", kind: "search", output: "web:src/profile.js:1" } },
  {
    ask: {
      title: "Edit api/src/user.ts",
      kind: "edit",
      diff: { path: "src/user.ts", oldText: USER, newText: USER.replace("name", "displayName") },
      allowed: [{ shell: "sed -i s/name/displayName/ src/user.ts ../web/src/profile.js" }],
    },
  },
  { say: "\nThe field is now **displayName** in both projects:\n\n```ts\nconst title = user.displayName;\n```\n" },
];

const promptBox = (page) => page.getByRole("textbox", { name: "Prompt", exact: true });
const transcript = (page) => page.getByRole("region", { name: "Transcript" });

async function send(page, text) {
  await promptBox(page).fill(text);
  await button(page, "Send").click();
}

test("a chat changes two projects, warns of a changed workspace, and its turn is undone", async (t) => {
  const { world } = createDirectionShop(t, FILES);
  world.env.DEPLOY_TOKEN = "dummy";
  const agent = addScriptedAgent(world, {
    scripts: { [REQUEST]: RENAME },
    modes: ["default", "plan"],
    models: ["small", "large"],
  });
  const page = await openPage(t, world);
  await page.getByText("What should change in shop?").waitFor();
  await checkScreen(page, "new-chat");
  await button(page, "Mode and model").click();
  await page.getByLabel("Model", { exact: true }).selectOption("large");
  await eventually(() => agent.received("session/set_config_option").at(-1)?.value === "large");
  await send(page, REQUEST);

  const request = page.getByRole("article", { name: "Edit api/src/user.ts" });
  await request.getByText("displayName: string;").waitFor();
  await checkScreen(page, "chat-permission");
  assert.equal(world.read("api/src/user.ts"), USER);
  await button(request, "Allow").click();
  const changed = page.getByRole("group", { name: "Changed 2 files" });
  await changed.getByRole("list", { name: "api" }).getByText("src/user.ts").waitFor();
  await changed.getByRole("list", { name: "web" }).getByText("src/profile.js").waitFor();
  await transcript(page).locator("strong", { hasText: "displayName" }).waitFor();
  await transcript(page).locator(".hljs-keyword", { hasText: "const" }).waitFor();
  assert.equal(await page.getByText("web:src/profile.js:1").count(), 0);
  await page.getByRole("button", { name: "Search for user.name" }).click();
  await page.getByText("web:src/profile.js:1").waitFor();
  await checkScreen(page, "chat");

  const session = page.url().split("/").at(-1);
  world.ok(["-w", "shop", "session", "stop", session]);
  const before = agent.received("session/set_config_option").length;
  const elsewhere = await openPage(t, world, { view: `/sessions/${session}` });
  await button(elsewhere, "large").click();
  await eventually(() => agent.received("session/set_config_option")[before]?.value === "large");
  await elsewhere.close();

  world.ok(["-w", "shop", "project", "add", world.repo("billing")]);
  await page.getByText("The workspace has changed, and this session keeps its scope.").waitFor();
  await button(page, "Scope: 2 roots").click();
  const roots = page.getByRole("dialog", { name: "Scope" }).getByRole("listitem");
  await roots.first().waitFor();
  assert.deepEqual(
    (await roots.allInnerTexts()).map((text) => text.split(/\s+/)),
    [
      ["api", "primary", "read-write", world.path("api")],
      ["web", "read-write", world.path("web")],
    ],
  );
  await page.getByRole("region", { name: "Withheld variables" }).getByText("DEPLOY_TOKEN").waitFor();
  await checkScreen(page, "chat-scope");
  await page.keyboard.press("Escape");

  await button(changed, "Undo").click();
  await button(page.getByRole("dialog"), "Undo 2 files").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await changed.getByText("Undone", { exact: true }).waitFor();
  assert.equal(world.read("api/src/user.ts"), USER);
  assert.equal(world.read("web/src/profile.js"), FILES.web["src/profile.js"]);

  await send(page, "/add-dir /no/such/folder");
  await page.getByRole("region", { name: "Notices" }).getByText("/no/such/folder").waitFor();
  await eventually(async () => (await promptBox(page).inputValue()) === "/add-dir /no/such/folder");
  await send(page, "/fork Now billing too");
  await button(page, "Scope: 3 roots").waitFor();
  assert.equal(await promptBox(page).inputValue(), "Now billing too");
  await transcript(page).getByText(REQUEST).waitFor();
});

test("a reload during a turn keeps its text and the draft, and a turn can be cancelled", async (t) => {
  const { world } = createShop(t);
  const page = await openPage(t, world);
  await send(
    page,
    script({ say: "One. " }, { waitForFile: world.path("api/go") }, { say: "Two." }, { waitForCancel: 1 }),
  );
  await transcript(page).getByText("One.", { exact: true }).waitFor();
  await promptBox(page).fill("And then");
  await page.reload();
  world.write("api/go", "");
  await transcript(page).getByText("One. Two.", { exact: true }).waitFor();
  assert.equal(await promptBox(page).inputValue(), "And then");

  await button(page, "Cancel").click();
  await button(page, "Send").click();
  await transcript(page).getByText("You said: And then").waitFor();
  assert.equal(await promptBox(page).inputValue(), "");

  const [{ id }] = world.json(["-w", "shop", "session", "list"]).sessions;
  world.ok(["chat", "-s", id, "-p", "From a terminal"]);
  await transcript(page).getByText("You said: From a terminal").waitFor();
});

test("a first send that loses its connection runs once, under the scope of that moment", async (t) => {
  const { world, agent } = createShop(t);
  const page = await openPage(t, world);
  let dropped = false;
  await page.routeWebSocket(/socket/, (socket) => {
    const daemon = socket.connectToServer();
    socket.onMessage((message) => {
      daemon.send(message);
      if (dropped || !message.includes('"chat.prompt"')) return;
      dropped = true;
      daemon.onMessage(() => {});
      void eventually(() => agent.prompts().length > 0).then(() => socket.close());
    });
  });
  await page.reload();
  await button(page, "Mode and model").click();
  await button(page, "Mode and model").waitFor({ state: "detached" });
  world.ok(["-w", "shop", "project", "add", world.repo("extra")]);
  await page.getByRole("main").getByText("extra", { exact: true }).waitFor();
  await send(page, "Once");
  await page.getByRole("main").getByText("connection to Banyan is lost").waitFor();
  await button(page, "Send").click();
  await transcript(page).getByText("You said:").waitFor();
  const { sessions } = world.json(["-w", "shop", "session", "list"]);
  assert.deepEqual([agent.prompts().length, sessions.length], [1, 1]);
  assert.ok(sessions[0].roots.some(({ name }) => name === "extra"));
});

test("two tabs share a draft, a second click approves nothing, and a project at work is not removed unasked", async (t) => {
  const { world } = createShop(t);
  const page = await openPage(t, world);
  await send(page, script({ ask: { title: "First" } }, { ask: { title: "Second" } }));
  await page.evaluate(() => {
    const clickAsItAppears = new MutationObserver(() => {
      const allow = document.querySelector("[aria-label=Second] [data-answer=approve]");
      allow?.click();
      if (allow) clickAsItAppears.disconnect();
    });
    clickAsItAppears.observe(document.body, { childList: true, subtree: true });
  });
  await button(page.getByRole("article", { name: "First" }), "Allow").click();
  const second = page.getByRole("article", { name: "Second" });
  await second.waitFor();

  const other = await page.context().newPage();
  await other.goto(page.url());
  await promptBox(other).fill("Typed in the other tab");
  await eventually(async () => (await promptBox(page).inputValue()) === "Typed in the other tab");
  await other.close();

  await button(page, "Edit web").click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await button(page.getByRole("dialog"), "Remove").click();
  await page.getByRole("dialog").getByText("That cuts off 1 session").waitFor();
  await button(page.getByRole("dialog"), "Cancel").click();
  await button(second, "Reject").click();
  await transcript(page).getByText("Second: reject").waitFor();
});

test("markup from an agent or in a file's name stays text", async (t) => {
  const name = "<img src=x onerror=alert(1)>.txt";
  const said = "<script>alert(2)</script>\n\n![pixel](http://localhost:1/p.png) [run](javascript:alert(3))";
  const { world } = createShop(t, {
    otherwise: [{ tool: { title: "<b>bold</b>" } }, { shell: `echo > '${name}'` }, { say: `\n${said}` }],
  });
  const page = await openPage(t, world);
  await send(page, "<i>Go</i>");
  for (const text of ["<i>Go</i>", "<b>bold</b>", "<script>alert(2)</script>", name]) {
    await transcript(page).getByText(text).waitFor();
  }
  assert.equal(await page.locator("main :is(img, script, b, i, [href^=javascript])").count(), 0);
});

test("@ offers files of every root", async (t) => {
  const { world } = createDirectionShop(t, FILES);
  const agent = addScriptedAgent(world, { otherwise: [{ say: "Read." }] });
  const page = await openPage(t, world);
  await promptBox(page).pressSequentially("Café: see @prof");
  await page.getByRole("option", { name: "@web:/src/profile.js", selected: true }).waitFor();
  await checkScreen(page, "chat-mention");
  await page.keyboard.press("Enter");
  assert.equal(await promptBox(page).inputValue(), "Café: see @web:/src/profile.js ");
  await page.keyboard.press("Enter");
  await transcript(page).getByText("Read.").waitFor();
  assert.match(JSON.stringify(agent.received("session/prompt")), /user\.name/);
});

test("a failed checkpoint offers to retry or to disable, and a stale session says why", async (t) => {
  const { world, agent } = createShop(t);
  world.configure("[checkpoints]\nmax_file_mb = 0");
  const page = await openPage(t, world);
  await send(page, "Hello");
  const question = page.getByRole("dialog", { name: "The checkpoint failed" });
  await question.getByText("max_file_mb").waitFor();
  await checkScreen(page, "chat-checkpoint-failed");
  await button(question, "Retry").click();
  await button(question, "Disable checkpoints").waitFor();
  assert.deepEqual(agent.prompts(), []);
  await button(question, "Disable checkpoints").click();
  await transcript(page).getByText("You said: Hello").waitFor();
  await page.getByText("no checkpoints", { exact: true }).waitFor();

  fs.renameSync(world.path("web"), world.path("moved"));
  await page.getByRole("main").getByText(world.path("web")).first().waitFor();
  await promptBox(page).fill("Again");
  assert.ok(await button(page, "Send").isDisabled());
  await checkScreen(page, "chat-stale");
  world.ok(["-w", "shop", "project", "relocate", "web", world.path("moved")]);
  await button(page, "Fork").click();
  await page.getByRole("link", { name: /^fork of/ }).waitFor();
  assert.equal(await promptBox(page).inputValue(), "Again");
});

test("approving a plan between turns lets the agent go on", async (t) => {
  const plan = { mcp: { name: "submit_plan", input: { title: "Nicknames", text: "1. Add the column" } } };
  const { world, agent } = createShop(t, { scripts: { Plan: [plan] }, otherwise: [{ say: "Going on." }] });
  const page = await openPage(t, world);
  await send(page, "Plan");
  await button(page, "Send").waitFor();
  await transcript(page).getByText("submit_plan:").waitFor();
  await button(page.getByRole("article", { name: "Plan: Nicknames" }), "Approve").click();
  await transcript(page).getByText("Going on.").waitFor();
  assert.match(agent.prompts().at(-1), /approved/);
});

test("a long transcript opens at its end, and scrolls back to its start", async (t) => {
  const { world, events } = createShop(t);
  const [{ session }] = events("Question #");
  world.ok(["daemon", "stop"]);
  const copies = `INSERT INTO events SELECT session, seq + value * 100, type, time,
    json_set(replace(body, '#', value || '.'), '$.seq', seq + value * 100) FROM events, generate_series(1, 300)`;
  assert.equal(world.exec("sqlite3", ["banyan-home/data/banyan.db", copies]).stderr, "");
  const page = await openPage(t, world, { view: `/sessions/${session}` });
  await transcript(page).getByText("You said: Question 300.").waitFor();
  await transcript(page).hover();
  const first = transcript(page).getByText("You said: Question #");
  await eventually(() => page.mouse.wheel(0, -5000).then(() => first.isVisible()), { timeout: 60_000 });
  await button(page, "Latest").click();
  await transcript(page).getByText("You said: Question 300.").waitFor();
});

test("the mainline is the mainline, even if `banyan ui` ran in a direction", async (t) => {
  const { world, open } = createDirectionShop(t, FILES);
  addScriptedAgent(world, { otherwise: [{ shell: "echo Made in the chat > made.txt" }] });
  const copy = open("other");
  const page = await openPage(t, world, { cwd: copy.api });
  await send(page, "Make it");
  await page.getByRole("group", { name: "Changed 1 file" }).waitFor();
  assert.deepEqual([world.exists("api/made.txt"), world.exists(`${copy.api}/made.txt`)], [true, false]);

  await page.keyboard.press("Control+k");
  await page.keyboard.type("made.txt");
  await page.getByRole("option", { name: "api:made.txt" }).click();
  await page.getByText("Made in the chat").waitFor();
  await page.visit("/search?q=Made");
  await page.getByText("1 line in 1 file").waitFor();
  await page.getByRole("region", { name: "api:made.txt" }).waitFor();
});
