// An ACP agent on the official SDK that plays scripts instead of asking a model. agents.js registers it in a World.
//
// Usage: node scripted-agent.js DIR. It reads DIR/options.json, and appends each message that it receives to
// DIR/received.jsonl. A prompt is played if it is a JSON array of steps (see STEPS) or a key of the option `scripts`.
// Any other prompt is echoed.
//
// Options, all off unless stated:
//   load, resume, fork, additionalDirectories, images, steering   capabilities to advertise
//   usage              the tokens that it reports for each turn
//   forgets            load, resume and fork fail, as they do when an agent's own history is gone
//   modes, models      lists of ids; the first is current
//   configOptions      as in the protocol, in place of the one that `models` makes
//   commands           names of slash commands
//   scripts            {prompt: steps}
//   otherwise          steps played for any other prompt
//   startup            steps played before the protocol starts (junk, stderr, crash, hang)
//   login              "session" or "prompt": where it answers that it needs a login
//   protocolVersion    what it claims to speak (default 1)
//   mcpDelay           milliseconds until it lists the tools of its MCP servers (default 0), or "never"
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import * as acp from "@agentclientprotocol/sdk/unstable";
import { recordWire, tapTransport, tapWrites } from "./wire.js";

const directory = process.argv[2];
const options = JSON.parse(fs.readFileSync(path.join(directory, "options.json"), "utf8"));
const sessions = new Map();

function record(method, params) {
  fs.appendFileSync(path.join(directory, "received.jsonl"), `${JSON.stringify({ method, params })}\n`);
}

class Turn {
  constructor(client, sessionId) {
    this.client = client;
    this.sessionId = sessionId;
    this.session = sessions.get(sessionId);
    this.cancellation = new AbortController();
  }

  update(update) {
    return this.client.notify("session/update", { sessionId: this.sessionId, update });
  }

  say(text) {
    return this.update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
  }

  request(method, params) {
    return this.client.request(method, { sessionId: this.sessionId, ...params });
  }

  /** Says "LABEL: RESULT" or "LABEL failed: WHY". */
  async report(label, action) {
    const line = await action().then(
      (result) => `${label}: ${result}`,
      (error) => `${label} failed: ${error.message}`,
    );
    await this.say(`${line.trimEnd()}\n`);
  }

  async play(steps) {
    for (const step of steps) {
      const [name, argument] = Object.entries(step)[0];
      const stopReason = await STEPS[name](this, argument);
      if (this.cancellation.signal.aborted) return "cancelled";
      if (name === "stop") return stopReason;
    }
    return "end_turn";
  }
}

const PERMISSION_OPTIONS = [
  { optionId: "always", name: "Always allow", kind: "allow_always" },
  { optionId: "allow", name: "Allow", kind: "allow_once" },
  { optionId: "reject", name: "Reject", kind: "reject_once" },
];

/** A step is an object with one of these keys, such as {say: "Hello"}. */
const STEPS = {
  say: (turn, text) => turn.say(text),
  think: (turn, text) => turn.update({ sessionUpdate: "agent_thought_chunk", content: { type: "text", text } }),
  update: (turn, update) => turn.update(update),

  async flood(turn, count) {
    for (let line = 0; line < count; line++) await turn.say(`line ${line} ${"x".repeat(100)}\n`);
  },

  /** `entries` is {text: status}. */
  plan: (turn, entries) =>
    turn.update({
      sessionUpdate: "plan",
      entries: Object.entries(entries).map(([content, status]) => ({ content, status, priority: "medium" })),
    }),

  async tool(turn, { title, kind = "other", status = "completed", diff, output }) {
    const toolCallId = randomUUID();
    await turn.update({ sessionUpdate: "tool_call", toolCallId, title, kind, status: "in_progress" });
    await turn.update({ sessionUpdate: "tool_call_update", toolCallId, status, content: toolContent(diff, output) });
  },

  /** Says "TITLE: OPTION", and plays the steps `allowed` if it may. The request names the call by its id alone. */
  async ask(turn, { title, kind = "execute", diff, input, allowed = [], options = PERMISSION_OPTIONS }) {
    const toolCallId = randomUUID();
    const call = { toolCallId, title, kind, rawInput: input, content: toolContent(diff) };
    await turn.update({ sessionUpdate: "tool_call", ...call, status: "pending" });
    const { outcome } = await turn.request("session/request_permission", { toolCall: { toolCallId }, options });
    const granted = options.find(({ optionId }) => optionId === outcome.optionId)?.kind.startsWith("allow");
    await turn.update({ sessionUpdate: "tool_call_update", toolCallId, status: granted ? "completed" : "failed" });
    await turn.say(`${title}: ${outcome.optionId ?? outcome.outcome}\n`);
    if (granted) await turn.play(allowed);
  },

  read: (turn, params) => turn.report("read", async () => (await turn.request("fs/read_text_file", params)).content),
  write: (turn, params) => turn.report("write", () => turn.request("fs/write_text_file", params).then(() => "done")),
  request: (turn, { method, params }) => turn.report(method, () => turn.request(method, params).then(JSON.stringify)),

  /** Says "METHOD: CODE" with the code of the error that answers it. */
  errorCode: (turn, { method, params }) =>
    turn.report(method, () => turn.request(method, params).then(JSON.stringify, ({ code }) => code)),

  /** Calls a tool of the first MCP server. */
  mcp: (turn, { name, input = {} }) =>
    turn.report(name, async () => {
      const signal = AbortSignal.any([turn.cancellation.signal]); // its own, since the client leaves a listener on it
      const result = await (await turn.session.mcp).callTool({ name, arguments: input }, undefined, { signal });
      const text = result.content.map((block) => block.text).join("");
      if (result.isError) throw new Error(text);
      return text;
    }),

  shell: (turn, command) =>
    turn.report(
      "shell",
      () =>
        new Promise((resolve, reject) =>
          execFile("sh", ["-c", command], { cwd: turn.session.cwd }, (error, stdout, stderr) =>
            error ? reject(new Error(stdout + stderr)) : resolve(stdout + stderr),
          ),
        ),
    ),

  /** As `shell`, but says nothing. */
  quietShell: (turn, command) => once(execFile("sh", ["-c", command], { cwd: turn.session.cwd }), "exit").then(() => {}),

  async waitForFile(turn, file) {
    while (!fs.existsSync(path.resolve(turn.session.cwd, file)) && !turn.cancellation.signal.aborted) await sleep(20);
  },

  waitForCancel: ({ cancellation: { signal } }) => signal.aborted || once(signal, "abort"),
  /** Answers nothing from now on, not even a cancellation. */
  hang: () => new Promise(() => setInterval(() => {}, 60_000)),
  junk: (_, text) => new Promise((resolve) => process.stdout.write(`${text}\n`, resolve)),
  stderr: (_, text) => new Promise((resolve) => process.stderr.write(`${text}\n`, resolve)),
  crash: (_, status) => process.exit(status),
  fail: (_, message) => Promise.reject(acp.RequestError.internalError(undefined, message)),
  failWithCode: (_, code) => Promise.reject(new acp.RequestError(code, `its own error ${code}`)),
  stop: (_, reason) => reason,
};

function toolContent(diff, output) {
  return [
    ...(diff ? [{ type: "diff", ...diff }] : []),
    ...(output ? [{ type: "content", content: { type: "text", text: output } }] : []),
  ];
}

async function connectMcp({ command, args, env }) {
  await sleep(options.mcpDelay ?? 0);
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const client = new Client({ name: "scripted-agent", version: "1" });
  const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
  const transport = new StdioClientTransport({ command, args, env: variables });
  await client.connect(tapTransport(transport, recordWire(directory, "mcp")));
  record("mcp/listing", {});
  await client.listTools();
  return client;
}

function modelOptions(currentValue) {
  const choices = options.models.map((value) => ({ value, name: value.toUpperCase() }));
  return [{ id: "model", name: "Model", category: "model", type: "select", currentValue, options: choices }];
}

const offered = options.configOptions ?? (options.models && modelOptions(options.models[0]));

function openSession(client, sessionId, { cwd, mcpServers = [] }) {
  if (options.login === "session") throw acp.RequestError.authRequired();
  const mcp = mcpServers.length > 0 && options.mcpDelay !== "never" ? connectMcp(mcpServers[0]) : undefined;
  mcp?.catch((error) => console.error(`MCP server: ${error.message}`));
  sessions.set(sessionId, { cwd, mcp });
  if (options.commands) {
    const availableCommands = options.commands.map((name) => ({ name, description: `The ${name} command` }));
    const update = { sessionUpdate: "available_commands_update", availableCommands };
    setImmediate(() => client.notify("session/update", { sessionId, update }));
  }
  return {
    sessionId,
    modes: options.modes && {
      currentModeId: options.modes[0],
      availableModes: options.modes.map((id) => ({ id, name: id.toUpperCase() })),
    },
    configOptions: offered,
  };
}

function reopenSession(client, sessionId, params) {
  if (options.forgets) throw acp.RequestError.resourceNotFound(params.sessionId);
  return openSession(client, sessionId, params);
}

function stepsOf(prompt) {
  const text = prompt.findLast((block) => block.type === "text").text;
  if (text.startsWith("[{")) return JSON.parse(text);
  return options.scripts?.[text] ?? options.otherwise ?? [{ say: "You said: " }, { say: text }];
}

const capability = (name) => (options[name] ? { [name]: {} } : {});

const HANDLERS = {
  initialize: () => ({
    protocolVersion: options.protocolVersion ?? 1,
    agentInfo: { name: "scripted-agent", version: "1" },
    authMethods: options.login ? [{ id: "key", name: "Use an API key" }] : [],
    _meta: { steering: { supported: Boolean(options.steering) } },
    agentCapabilities: {
      promptCapabilities: { image: Boolean(options.images) },
      loadSession: Boolean(options.load),
      sessionCapabilities: { ...capability("resume"), ...capability("fork"), ...capability("additionalDirectories") },
    },
  }),
  "session/new": ({ client, params }) => openSession(client, randomUUID(), params),
  "session/fork": ({ client, params }) => reopenSession(client, randomUUID(), params),
  "session/resume": ({ client, params }) => reopenSession(client, params.sessionId, params),
  async "session/load"({ client, params }) {
    const opened = reopenSession(client, params.sessionId, params);
    await new Turn(client, params.sessionId).say("Replayed history.\n");
    return opened;
  },
  "session/set_mode": () => ({}),
  "session/set_config_option": ({ params }) => {
    offered.find(({ id }) => id === params.configId).currentValue = params.value;
    return { configOptions: offered };
  },
  async "session/prompt"({ client, params }) {
    if (options.login === "prompt") throw acp.RequestError.authRequired();
    const turn = new Turn(client, params.sessionId);
    turn.session.turn = turn;
    return { stopReason: await turn.play(stepsOf(params.prompt)), usage: options.usage };
  },
};

record("start", { cwd: process.cwd(), args: process.argv.slice(3), env: process.env });
await new Turn().play(options.startup ?? []);

const app = acp.agent({ name: "scripted-agent" });
for (const [method, handler] of Object.entries(HANDLERS)) {
  app.onRequest(method, (context) => {
    record(method, context.params);
    return handler(context);
  });
}
app.onRequest("_session/steering", { parse: (params) => params }, ({ params }) => {
  record("_session/steering", params);
  return { outcome: "injected" };
});
app.onNotification("session/cancel", ({ params }) => {
  record("session/cancel", params);
  sessions.get(params.sessionId)?.turn?.cancellation.abort();
});

const wire = recordWire(directory, "acp");
tapWrites(process.stdout, wire.input);
const stdin = Readable.toWeb(process.stdin);
process.stdin.on("data", wire.output);
await app.connect(acp.ndJsonStream(Writable.toWeb(process.stdout), stdin)).closed;
process.exit(0);
