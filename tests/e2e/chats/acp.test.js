// What ACP asks of a client in its corners.
import assert from "node:assert/strict";
import { test } from "node:test";
import { script } from "../support/agents.js";
import { createShop } from "../support/shop.js";
import { openTerminal } from "../support/terminal.js";

const select = (id, category, ...values) => ({
  id,
  name: id,
  category,
  type: "select",
  currentValue: values[0],
  options: values.map((value) => ({ value, name: value })),
});

test("requests that Banyan cannot serve get the protocol's errors, and a limit of 0 reads no line", (t) => {
  const { api, chat } = createShop(t);
  const cases = [
    ["fs/read_text_file", { path: `${api}/README.md`, limit: 0 }, '{"content":""}'],
    ["fs/read_text_file", { path: `${api}/README.md`, limit: null }, '{"content":"# api\\n"}'],
    ["fs/read_text_file", { path: `${api}/missing` }, -32002],
    ["fs/read_text_file", { path: "README.md" }, -32602],
    ["fs/write_text_file", { content: "" }, -32602],
    ["session/request_permission", { toolCall: { toolCallId: "1" } }, -32602],
    ["terminal/create", { command: "true" }, -32601],
    ["_vendor/extension", {}, -32601],
  ];
  assert.equal(
    chat(script(...cases.map(([method, params]) => ({ errorCode: { method, params } })))).stdout,
    cases.map(([method, , answer]) => `${method}: ${answer}\n`).join(""),
  );
});

test("an agent's own error codes are not taken for a lost connection or a timeout", (t) => {
  const { chat } = createShop(t);
  for (const code of [1, 2]) {
    assert.match(chat(script({ failWithCode: code })).stderr, new RegExp(`failed at .*: its own error ${code}`));
  }
});

test("text that was cut inside an emoji is shown, and its request is answered", (t) => {
  const { chat } = createShop(t, {
    otherwise: [{ say: "cut \ud83d\n" }, { errorCode: { method: "_vendor/extension", params: { text: "\ud83d" } } }],
  });
  assert.equal(chat("go").stdout, "cut \ufffd\n_vendor/extension: -32601\n");
});

test("updates about another session, and unknown notifications, are passed over", (t) => {
  const raw = (method, params) => ({ junk: JSON.stringify({ jsonrpc: "2.0", method, params }) });
  const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: "elsewhere " } };
  const steps = [raw("session/update", { sessionId: "other", update }), raw("_vendor/news", {}), { say: "here" }];
  assert.equal(createShop(t).chat(script(...steps)).stdout, "here\n");
});

test("configuration options outrank modes, the first of a category counts, and each list is complete", async (t) => {
  const configOptions = [
    select("style", "mode", "code", "plan"),
    select("main", "model", "small", "large"),
    select("helper", "model", "tiny"),
  ];
  const withdrawal = { sessionUpdate: "config_option_update", configOptions: configOptions.slice(0, 1) };
  const scripts = { withdraw: [{ update: withdrawal }, { say: "Withdrawn." }] };
  const { world, agent } = createShop(t, { modes: ["code", "plan"], configOptions, scripts });
  const terminal = openTerminal(t, world, ["chat", "-w", "shop"]);
  for (const [line, shown] of [
    ["/mode plan", /mode is now plan/],
    ["/model large", /model is now large/],
    ["withdraw", /Withdrawn/],
    ["/model small", /no model .?small/],
  ]) {
    await terminal.enter(line);
    await terminal.waitFor(shown);
  }
  assert.deepEqual(
    agent.received("session/set_config_option").map(({ configId }) => configId),
    ["style", "main"],
  );
});
