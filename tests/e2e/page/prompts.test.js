// Images, follow-ups, questions, rewinds and what needs the user, on the page.
import assert from "node:assert/strict";
import test from "node:test";

import { button, checkScreen, openPage } from "../support/browser.js";
import { openChat, PIXEL } from "../support/chat-client.js";
import { createShop } from "../support/shop.js";
import { eventually } from "../support/world.js";

const promptBox = (page) => page.getByRole("textbox", { name: "Prompt", exact: true });
const transcript = (page) => page.getByRole("region", { name: "Transcript" });

async function type(page, text, key = "Enter") {
  await promptBox(page).fill(text);
  await page.locator(".chat-composer .primary:enabled").waitFor();
  await promptBox(page).press(key);
  await eventually(async () => (await promptBox(page).inputValue()) === "");
}

/** `how` is "paste" or "drop". */
function giveFile(page, how, name, type) {
  return promptBox(page).evaluate(
    (box, given) => {
      const files = new DataTransfer();
      const bytes = Uint8Array.from(atob(given.data), (byte) => byte.charCodeAt(0));
      files.items.add(new File([bytes], given.name, { type: given.type }));
      const init = { bubbles: true, cancelable: true, clipboardData: files, dataTransfer: files };
      box.dispatchEvent(new (given.how === "paste" ? ClipboardEvent : DragEvent)(given.how, init));
    },
    { how, name, type, data: PIXEL },
  );
}

test("images and follow-ups reach the agent, and a rewind gives the prompt back", async (t) => {
  const usage = { sessionUpdate: "usage_update", used: 84_000, size: 200_000, cost: { amount: 0.31, currency: "USD" } };
  const { world, agent } = createShop(t, {
    images: true,
    steering: true,
    usage: { inputTokens: 1200, outputTokens: 300, totalTokens: 1500 },
    scripts: {
      "Match this mock-up": [{ say: "Looking." }, { update: usage }, { waitForFile: "go" }],
      "Then add tests": [{ shell: "echo test > ../web/test.js" }],
    },
  });
  const page = await openPage(t, world);
  await giveFile(page, "drop", "notes.pdf", "application/pdf");
  await page.getByText("notes.pdf is no PNG").waitFor();
  for (const how of ["paste", "drop"]) await giveFile(page, how, "shot.png", "image/png");
  await page.getByRole("img", { name: "Image 2" }).waitFor();
  await type(page, "Match this mock-up");
  await transcript(page).getByText("Looking.").waitFor();
  await eventually(() => transcript(page).getByAltText("Image 2").evaluate((image) => image.naturalWidth));
  assert.equal(agent.received("session/prompt")[0].prompt.filter(({ data }) => data === PIXEL).length, 2);

  await type(page, "Use tabs", "Control+Enter");
  await transcript(page).getByText("Steered").waitFor();
  await type(page, "Then add tets");
  const queue = page.getByRole("region", { name: "Follow-ups" });
  await queue.getByText("Then add tets").waitFor();
  await promptBox(page).press("ArrowUp");
  await eventually(async () => (await promptBox(page).inputValue()) === "Then add tets");
  await type(page, "Then add tests");
  await checkScreen(page, "chat-follow-ups");
  world.write("api/go", "");
  await page.getByRole("group", { name: "Changed 1 file" }).waitFor();
  await button(page, "42% · $0.31").click();
  await page.getByRole("row", { name: "This chat 2.4k 0 600 $0.31" }).waitFor();
  await checkScreen(page, "chat-usage");
  await page.keyboard.press("Escape");

  await button(page, "Rewind to here and edit").last().click();
  const dialog = page.getByRole("dialog", { name: "Rewind" });
  await dialog.getByText("test.js").waitFor();
  await checkScreen(page, "chat-rewind");
  await button(dialog, "Rewind").click();
  await transcript(page).getByText("Rewound", { exact: true }).waitFor();
  await eventually(async () => (await promptBox(page).inputValue()) === "Then add tests");
  assert.ok(!world.exists("web/test.js"));
  await checkScreen(page, "chat-rewound");
});

test("a question is a form, and a request has its own options and takes a reason", async (t) => {
  const properties = {
    store: { type: "string", title: "Store", oneOf: ["SQLite", "Postgres"].map((id) => ({ const: id, title: id })) },
    extras: { type: "array", title: "Extras", items: { type: "string", enum: ["tests", "docs"] } },
    port: { type: "integer", title: "Port" },
  };
  const params = { mode: "form", message: "How shall I build it?", requestedSchema: { type: "object", properties } };
  const options = [
    { optionId: "auto", name: "Yes, and use auto mode", kind: "allow_always" },
    { optionId: "edits", name: "Yes, and accept edits", kind: "allow_always" },
    { optionId: "no", name: "No, keep planning", kind: "reject_once" },
  ];
  const steps = [
    { request: { method: "elicitation/create", params } },
    { ask: { title: "Ready to code?", options } },
    { ask: { title: "npm publish" } },
  ];
  const { world, agent } = createShop(t, { scripts: { Build: steps } });
  const page = await openPage(t, world);
  await type(page, "Build");
  const question = page.getByRole("article", { name: "How shall I build it?" });
  for (const name of ["Postgres", "tests", "docs"]) await question.getByLabel(name, { exact: true }).check();
  await question.getByLabel("Port").fill("5432");
  await checkScreen(page, "chat-question");
  await button(question, "Answer").click();
  for (const value of ['"store":"Postgres"', '"extras":["tests","docs"]', '"port":5432'])
    await transcript(page).getByText(value).waitFor();

  await button(page, "Yes, and accept edits").click();
  await transcript(page).getByText("Ready to code?: edits").waitFor();
  await button(page.getByRole("article", { name: "npm publish" }), "Say why not…").click();
  await page.getByLabel("Reason").fill("Bump the version first");
  await checkScreen(page, "chat-reason");
  await page.keyboard.press("Enter");
  await eventually(() => agent.prompts().at(-1).includes("Bump the version first"));
});

test("a chat that ends is announced and stays unread until it is seen, and is found and renamed", async (t) => {
  const { world } = createShop(t);
  const page = await openPage(t, world, { view: "/inbox" });
  await page.getByText("Nothing waits for you", { exact: true }).waitFor();
  await page.evaluate(() => {
    document.hasFocus = () => false;
    window.Notification = class {
      static permission = "granted";
      constructor(title, { body }) {
        document.body.dataset.notified = `${title}: ${body}`;
      }
    };
  });
  await (await openChat(t, world)).turn("Count the herons");
  await page.locator("[data-notified='A chat has finished: Count the herons']").waitFor();
  await eventually(async () => (await page.title()) === "(1) Inbox · Banyan");
  await checkScreen(page, "inbox-chats");
  await page.getByRole("main").getByRole("link", { name: "Count the herons" }).click();
  await transcript(page).getByText("You said: Count the herons").waitFor();
  assert.equal(world.json(["inbox"]).chats[0].attention, "unread");
  await page.evaluate(() => delete document.hasFocus && dispatchEvent(new Event("focus")));
  await eventually(() => world.json(["inbox"]).chats.length === 0);

  await page.getByRole("link", { name: "Chats", exact: true }).click();
  await page.getByLabel("Search chats").fill("otters");
  await page.getByText("No chat has all of these words").waitFor();
  await page.getByLabel("Search chats").fill("said heron");
  await button(page, "Rename").click();
  await page.getByLabel("Title").fill("Bird census");
  await page.keyboard.press("Enter");
  await page.getByRole("main").getByRole("link", { name: "Bird census" }).waitFor();
  await checkScreen(page, "chats");
});
