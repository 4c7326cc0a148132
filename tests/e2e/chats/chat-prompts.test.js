// Follow-ups, images, options, usage, rewinds, titles and what needs the user.
import assert from "node:assert/strict";
import test from "node:test";

import { script } from "../support/agents.js";
import { openChat, PIXEL } from "../support/chat-client.js";
import { killDaemon } from "../support/daemon.js";
import { createShop } from "../support/shop.js";
import { eventually } from "../support/world.js";

const textsOf = (events, wanted) => events.filter(({ type }) => type === wanted).map(({ text }) => text);
const select = (id, category, ...values) => ({
  id,
  name: id,
  category,
  type: "select",
  currentValue: values[0],
  options: values.map((value) => ({ value, name: value })),
});

test("follow-ups go out in order after a completed turn, and are held after a cancel and a crash", async (t) => {
  const { world } = createShop(t, {
    scripts: { Wait: [{ waitForFile: "go" }], Hang: [{ waitForCancel: 1 }] },
  });
  const chat = await openChat(t, world);
  await chat.prompt("Wait");
  await assert.rejects(chat.prompt("Now"), /middle of a turn/);
  const queue = async (text, more) => (await chat.prompt(text, { queue: true, ...more })).id;
  const [edited, dropped] = [await queue("Frist"), await queue("Never")];
  await queue("Hang", { key: "k" });
  assert.equal((await chat.prompt("Hang", { queue: true, key: "k" })).outcome, "repeated");
  assert.equal((await chat.prompt("Last", { steer: true })).outcome, "queued");
  await chat.call("chat.queue.edit", { id: edited, text: "First" });
  await chat.call("chat.queue.remove", { id: dropped });
  world.write("api/go", "");
  await chat.awaitEvent(({ text }) => text === "Hang");
  await assert.rejects(chat.call("chat.queue.edit", { id: edited, text: "Late" }), /has been sent/);
  await chat.call("chat.cancel");
  assert.deepEqual(textsOf(await chat.settled(), "prompt"), ["Wait", "First", "Hang"]);

  await killDaemon(world);
  const again = await openChat(t, world, { session: chat.session });
  const { queue: left, queue_held } = await again.call("chat.state");
  assert.deepEqual([left.map(({ text }) => text), queue_held], [["Last"], true]);
  await again.call("chat.queue.send", { id: left[0].id });
  assert.equal(textsOf(await again.settled(), "prompt").at(-1), "Last");
});

test("images are sent as given and as mentioned, also to a running turn, and anything else is refused", async (t) => {
  const { world, agent } = createShop(t, { images: true, steering: true, scripts: { Hang: [{ waitForCancel: 1 }] } });
  world.write("web/shot.png", Buffer.from(PIXEL, "base64"));
  const image = { type: "image", mimeType: "image/png", data: PIXEL };
  const lastBlocks = (method) => agent.received(method).at(-1).prompt;
  const chat = await openChat(t, world);
  await assert.rejects(chat.prompt("Look", { images: [btoa("<svg/>")] }), /no PNG, JPEG, GIF or WebP/);
  await assert.rejects(chat.prompt("Look", { images: Array(21).fill(PIXEL) }), /at most 20 images/);
  const [{ images }] = await chat.turn("Compare with @web:/shot.png", { images: [PIXEL] });
  assert.deepEqual(lastBlocks("session/prompt").slice(-3, -1), [image, image]);
  assert.equal((await chat.call("chat.image", { id: images[0].id })).data, PIXEL);

  await chat.prompt("Hang");
  await eventually(() => agent.prompts().length === 2);
  assert.equal((await chat.prompt("See @web:/README.md", { steer: true, images: [PIXEL] })).outcome, "steered");
  assert.match(lastBlocks("_session/steering")[0].text, /# web/);
  assert.deepEqual(lastBlocks("_session/steering")[1], image);
  assert.equal((await chat.awaitEvent(({ type }) => type === "steer")).images.length, 1);
});

test("options stay with the session, and usage adds up for it and its direction", async (t) => {
  const configOptions = [select("reasoning", "thought_level", "low", "high"), select("fast", undefined, "off", "on")];
  const { world, agent } = createShop(t, {
    configOptions,
    resume: true,
    usage: { inputTokens: 100, outputTokens: 20, totalTokens: 120 },
  });
  const spend = (amount) =>
    script({ update: { sessionUpdate: "usage_update", used: 50, size: 200, cost: { amount, currency: "USD" } } });
  await assert.rejects(openChat(t, world, { effort: "most" }), /has no effort most/);
  const chat = await openChat(t, world, { effort: "high", option: ["fast=on"] });
  await chat.turn(spend(0.25));
  assert.equal((await chat.turn(spend(0.75))).at(-1).usage.cost, 0.5);
  await (await openChat(t, world)).turn(spend(1));

  world.ok(["daemon", "stop"]);
  const before = agent.received("session/set_config_option").length;
  world.ok(["chat", "-s", chat.session, "-p", "Again"]);
  const chosen = agent.received("session/set_config_option").slice(before);
  assert.deepEqual(chosen.map(({ configId, value }) => `${configId}=${value}`).sort(), ["fast=on", "reasoning=high"]);
  const { usage } = await (await openChat(t, world, { session: chat.session })).call("chat.state");
  assert.deepEqual([usage.context_used, usage.context_size], [50, 200]);
  assert.deepEqual([usage.session.input_tokens, usage.session.cost], [300, 0.75]);
  assert.deepEqual([usage.direction.output_tokens, usage.direction.cost], [80, 1.75]);
  assert.match(world.ok(["direction", "list", "-w", "shop"]), /used: 480 tokens, \$1\.75/);
});

test("a rewind takes back files and commits, spares the user's edits, and can itself be undone", async (t) => {
  const scripts = {
    One: [{ shell: "echo one > one.txt" }],
    Two: [{ shell: "echo two > ../web/two.txt && git add one.txt && git commit -qm Two" }],
    Three: [{ shell: "echo three > three.txt" }],
  };
  const { world, agent, api } = createShop(t, { scripts, resume: true });
  const chat = await openChat(t, world);
  for (const text of Object.keys(scripts)) await chat.turn(text);
  const [one, two, three] = (await chat.call("chat.prompts")).prompts;
  const standing = () => ["api/one.txt", "web/two.txt", "api/three.txt"].filter((file) => world.exists(file));
  world.write("api/three.txt", "mine\n");

  const refused = await chat.call("chat.rewind", { seq: two.seq });
  assert.deepEqual([refused.rewound, refused.conflicts.map(({ label }) => label)], [false, ["api:three.txt"]]);
  assert.equal(standing().length, 3);
  assert.ok((await chat.call("chat.rewind", { seq: two.seq, except_changed: true })).rewound);
  assert.deepEqual([standing(), world.read("api/three.txt")], [["api/one.txt", "api/three.txt"], "mine\n"]);
  assert.equal(world.git(api, "log", "--format=%s"), "Initial commit");
  await assert.rejects(chat.call("chat.rewind", { seq: three.seq }), /no such prompt/);

  assert.deepEqual(textsOf(await chat.turn("Instead"), "prompt"), ["One", "Two", "Three", "Instead"]);
  assert.match(agent.prompts().at(-1), /User: One/);
  assert.doesNotMatch(agent.prompts().at(-1), /Two|Three/);
  assert.deepEqual(agent.received("session/resume"), []);

  const { checkpoints } = world.json(["checkpoint", "list", "-w", "shop"]);
  const undo = checkpoints.find(({ turn }) => turn?.kind === "undo").turn;
  world.ok(["undo", "-w", "shop", "--yes", "--turn", String(undo.id)]);
  assert.equal(standing().length, 3);
  await chat.call("chat.rewind", { seq: one.seq, keep_files: true });
  assert.equal(standing().length, 3);
  await chat.turn("Afresh");
  assert.equal((await chat.call("chat.state")).title, "Afresh");
});

test("chats are ordered by use, renamed and searched, and tell what they need", async (t) => {
  const scripts = { Ask: [{ ask: { title: "npm publish" } }, { waitForCancel: 1 }], Break: [{ fail: "no" }] };
  const { world } = createShop(t, { scripts: { ...scripts, Birds: [{ say: "A king" }, { say: "fisher" }] } });
  const log = world.path("notified");
  const settings = "banyan-home/config/config.toml";
  const command = `echo "$BANYAN_EVENT $BANYAN_CHAT_TITLE" >> ${log}`;
  world.write(settings, `notify = '${command}'\n${world.read(settings)}`);
  const [birds, broken, asking] = [await openChat(t, world), await openChat(t, world), await openChat(t, world)];
  const title = "$(touch pwned) fowl";
  world.ok(["session", "rename", "-s", birds.session, title]);
  assert.equal(world.run(["session", "rename", "-s", birds.session, "two\nlines"]).status, 2);
  await broken.turn("Break");
  await asking.prompt("Ask", { approve: "ask", attended: true });
  const { request } = await asking.awaitEvent(({ type }) => type === "permission_request");
  await birds.turn("Birds");

  const titles = (...flags) => world.json(["session", "list", ...flags]).sessions.map((each) => each.title);
  assert.deepEqual(titles(), [title, "Ask", "Break"]);
  assert.deepEqual(titles("--search", "KINGFISHER fowl"), [title]);
  assert.deepEqual(titles("--search", 'king "OR" break'), []);
  const needs = () => world.json(["inbox"]).chats.map((chat) => `${chat.attention} ${chat.title}`);
  assert.deepEqual(needs(), ["waiting Ask", "failed Break", `unread ${title}`]);
  assert.equal(world.json(["direction", "list", "-w", "shop"]).activity.mainline.attention, "waiting");
  const notified = () => (world.exists(log) ? world.read(log).trim().split("\n").sort() : []);
  await eventually(() => notified().length === 3);
  assert.deepEqual(notified(), ["failed Break", `finished ${title}`, "waiting Ask"]);

  world.ok(["inbox", "approve", request]);
  world.ok(["session", "attach", birds.session]);
  assert.deepEqual(needs(), ["failed Break", "working Ask"]);
  world.ok(["inbox", "read"]);
  await killDaemon(world);
  assert.deepEqual(needs(), ["failed Ask"]);
  world.ok(["inbox", "read"]);
  assert.deepEqual(needs(), []);
});
