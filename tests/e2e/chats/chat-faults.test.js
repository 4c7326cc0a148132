// Agents that misbehave: each yields a clear message and an intact transcript.
import assert from "node:assert/strict";
import { test } from "node:test";
import { script } from "../support/agents.js";
import { createShop } from "../support/shop.js";
import { eventually } from "../support/world.js";

test("a crash shows the status and the agent's last words, and the session goes on", (t) => {
  const { world, events, transcript } = createShop(t);
  const [{ session }] = events(script({ say: "so far" }, { stderr: "out of cheese" }, { crash: 3 }));
  const [, text, end] = transcript(session);
  assert.equal(text.text, "so far");
  assert.equal(end.outcome, "failed");
  assert.match(end.text, /status 3[^]*out of cheese/);
  assert.equal(world.ok(["chat", "-s", session, "-p", "again"]), "You said: again\n");
});

for (const [situation, options, message] of [
  ["exits at once", { startup: [{ stderr: "bad flag" }, { crash: 2 }] }, /status 2[^]*bad flag/],
  ["needs a login to start", { login: "session" }, /banyan agent login scripted/],
  ["needs a login to answer", { login: "prompt" }, /banyan agent login scripted/],
  ["speaks another version", { protocolVersion: 7 }, /version 7/],
]) {
  test(`an agent that ${situation}`, (t) => {
    const { status, stdout, stderr } = createShop(t, options).chat("hi");
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, message);
  });
}

test("an agent that never starts is given up on, with what it printed", (t) => {
  const { world, chat } = createShop(t, { startup: [{ junk: "Press any key" }, { hang: true }] });
  world.configure("[chat]\nstart_timeout = 3");
  const { status, stderr } = chat("hi");
  assert.equal(status, 1);
  assert.match(stderr, /did not answer[^]*Press any key/);
});

test("an agent that ignores a cancellation is stopped", async (t) => {
  const { world } = createShop(t);
  const chat = world.start(["chat", "-w", "shop", "-p", script({ say: "working" }, { hang: true })]);
  await eventually(() => chat.output.stdout.includes("working"), { timeout: 30_000 });
  chat.child.kill("SIGINT");
  const { status, stderr } = await chat.done;
  assert.equal(status, 1);
  assert.match(stderr, /did not stop/);
});

test("a long silence is reported, and the turn goes on", async (t) => {
  const { world, api } = createShop(t);
  world.configure("[chat]\nsilence_notice = 1");
  const chat = world.start(["chat", "-w", "shop", "-p", script({ waitForFile: `${api}/go` }, { say: "done" })]);
  await eventually(() => chat.output.stderr.includes("sent nothing"), { timeout: 30_000 });
  world.write("api/go", "");
  assert.equal((await chat.done).stdout, "done\n");
});

test("text that is not protocol is reported once, and skipped", (t) => {
  const { chat } = createShop(t);
  const { status, stdout, stderr } = chat(script({ junk: "Update available!" }, { junk: "[1, 2]" }, { say: "fine" }));
  assert.deepEqual([status, stdout], [0, "fine\n"]);
  assert.equal(stderr.match(/not part of the protocol/g).length, 1);
  assert.match(stderr, /Update available!/);
});

test("an agent's message over a limit is refused, and nobody is left waiting", (t) => {
  const { chat } = createShop(t);
  const deep = JSON.parse("[".repeat(126) + "]".repeat(126));
  const raw = (message) => ({ junk: JSON.stringify({ jsonrpc: "2.0", ...message }) });
  const { status, stdout, stderr } = chat(
    script(
      { junk: "Update available!" },
      raw({ method: "session/update", params: { update: { _meta: deep } } }),
      { write: { path: "new.txt", content: "x", _meta: { deep } } },
      { say: "fine" },
    ),
  );
  assert.equal(status, 0);
  assert.match(stdout, /write failed: .*over the limit of 128 levels[^]*fine/);
  assert.equal(stderr.match(/sent a message over the limit of 128 levels of nesting, which was refused/g).length, 2);

  // The prompt's request has one of these ids.
  const answers = [2, 3, 4, 5].map((id) => raw({ result: { _meta: { deep } }, id }));
  assert.match(chat(script(...answers, { hang: true })).stderr, /failed at session\/prompt: a message over the limit/);
});

test("updates of an unknown kind or a wrong shape do not end the turn", (t) => {
  const { chat } = createShop(t);
  const raw = (update) => ({ junk: JSON.stringify({ jsonrpc: "2.0", method: "session/update", params: { update } }) });
  const { status, stdout } = chat(
    script(
      raw({ sessionUpdate: "from_the_future" }),
      raw({ sessionUpdate: "plan", entries: 7 }),
      raw({ sessionUpdate: "tool_call_update", content: [null, { type: "diff" }] }),
      raw(null),
      { say: "fine" },
    ),
  );
  assert.deepEqual([status, stdout], [0, "fine\n"]);
});

test("an error or an early stop fails the command", (t) => {
  const { chat } = createShop(t);
  for (const [step, message] of [
    [{ fail: "quota used up" }, /quota used up/],
    [{ stop: "max_tokens" }, /token limit/],
  ]) {
    const { status, stderr } = chat(script(step));
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});
