// The official SDK's client on `banyan acp`, as an editor would use it.
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { assertValidAcp } from "./acp-schema.js";
import { tapWrites } from "./wire.js";

export const text = (words) => ({ type: "text", text: words });

/** An answer to a permission request: its first option of this kind. */
export const choose =
  (wanted) =>
  ({ options }) => ({
    outcome: { outcome: "selected", optionId: options.find(({ kind }) => kind === wanted).optionId },
  });

export class Editor {
  /** What it was sent: each update with its `sessionId`, the permission requests and the questions. */
  updates = [];
  requests = [];
  questions = [];
  /** These take the parameters, and a signal that aborts if Banyan withdraws the request. */
  onPermission = choose("allow_once");
  onQuestion = () => ({ action: "decline" });

  /** All that Banyan sends is checked against the stable schema as the test ends. */
  static async start(world, args = [], { forms = true, ...options } = {}) {
    const editor = new Editor(world, world.start(["acp", ...args], { input: null, timeout: 300_000, ...options }));
    const clientCapabilities = forms ? { elicitation: { form: {} } } : {};
    editor.introduction = await editor.call("initialize", { protocolVersion: 1, clientCapabilities });
    return editor;
  }

  constructor(world, process) {
    this.process = process;
    const { stdin, stdout } = process.child;
    const input = [];
    tapWrites(stdin, (chunk) => input.push(Buffer.from(chunk)));
    world.lastChecks.push(() =>
      assertValidAcp({ input: Buffer.concat(input), output: process.output.stdout }, "agent"),
    );
    const answer = (kept, handler) => (context) => {
      kept.push(context.params);
      return this[handler](context.params, context.signal);
    };
    const app = acp.client({ name: "editor" });
    app.onNotification(
      "session/update",
      ({ params }) => void this.updates.push({ ...params.update, sessionId: params.sessionId }),
    );
    app.onRequest("session/request_permission", answer(this.requests, "onPermission"));
    app.onRequest("elicitation/create", answer(this.questions, "onQuestion"));
    const bytes = Readable.toWeb(stdout.map((chunk) => Buffer.from(chunk)));
    this.agent = app.connect(acp.ndJsonStream(Writable.toWeb(stdin), bytes)).agent;
  }

  call(method, params = {}) {
    return this.agent.request(method, params);
  }

  /** Later prompts go to this session. */
  async open(cwd, params = {}, method = params.sessionId ? "session/load" : "session/new") {
    const opened = await this.call(method, { cwd, mcpServers: [], ...params });
    this.sessionId = params.sessionId ?? opened.sessionId;
    return opened;
  }

  /** Takes text or blocks, and returns the stop reason. What it was sent before is forgotten. */
  async prompt(...blocks) {
    for (const kept of [this.updates, this.requests, this.questions]) kept.length = 0;
    const prompt = blocks.map((block) => (typeof block === "string" ? text(block) : block));
    return (await this.call("session/prompt", { sessionId: this.sessionId, prompt })).stopReason;
  }

  select(configId, value) {
    return this.call("session/set_config_option", { sessionId: this.sessionId, configId, value });
  }

  cancel() {
    return this.agent.notify("session/cancel", { sessionId: this.sessionId });
  }

  of(kind) {
    return this.updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  }

  get said() {
    return this.of("agent_message_chunk")
      .map(({ content }) => content.text)
      .join("");
  }

  /** Resolves to the exit status. */
  async quit() {
    this.process.child.stdin.end();
    return (await this.process.done).status;
  }
}
