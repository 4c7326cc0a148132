// A model on loopback that plays a script, so that a real agent runs with no network and no account.
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";

import { modelApis } from "./model-apis.js";

/**
 * A script is a list of steps that suit any agent:
 *
 *     { read: path }    { edit: path, from, to }    { write: path, content }
 *     { shell: command }    { tool: name, input }    { say: text }    { refuse: message }
 *     { question: text, options }    { background: command }    (for the agents that have such tools)
 *
 * `tool` is one of Banyan's; the others use the agent's own. `say` ends the turn, and `refuse` is an error 400. A step with `after`, a function, is
 * held back until that has resolved.
 * The next step is the first whose result the request lacks, so an agent's retries and side requests do no harm.
 */
export class ScriptedModel {
  /** Every request received, as {path, body}. */
  requests = [];
  url = "";

  #server = http.createServer((request, response) => {
    this.#answer(request, response).catch((error) => response.writeHead(400).end(String(error.stack)));
  });
  #toolCalls;
  #steps = [];
  #stepsByMarker = new Map();
  #callIds = new Map();
  #results = new Map();

  /** `toolCalls` maps each kind of step to the agent's tool call: see real-agents.js. */
  constructor(toolCalls) {
    this.#toolCalls = toolCalls;
  }

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${Object(this.#server.address()).port}`;
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  /** Sets the script of the next turn and forgets the requests so far. */
  play(steps) {
    this.#steps = steps;
    this.requests = [];
    this.#number(steps);
  }

  /** Sets a script of their own for the conversations whose requests, as JSON text, hold `marker`. */
  playFor(marker, steps) {
    this.#stepsByMarker.set(marker, steps);
    this.#number(steps);
  }

  #number(steps) {
    for (const step of steps) this.#callIds.set(step, `call_${this.#callIds.size}_scripted`);
  }

  hasStep(kind) {
    return kind in this.#toolCalls;
  }

  /** What the agent told the model about `step`, or undefined if it never did. */
  resultOf(step) {
    const callId = this.#callIds.get(step);
    // Gemini puts the tool's name in front of the id.
    return [...this.#results].find(([id]) => id?.includes(callId))?.[1];
  }

  /** Everything that the model was sent since `play`, as JSON text. */
  get seen() {
    return JSON.stringify(this.requests);
  }

  async #answer(request, response) {
    // Codex tries a WebSocket first.
    if (request.headers.upgrade) return void response.writeHead(426).end();
    const { pathname: path } = new URL(request.url, this.url);
    const body = request.method === "POST" ? Object(await json(request)) : {};
    this.requests.push({ path, body });
    const api = modelApis.find(({ matches }) => matches(path));
    if (!api) return void response.writeHead(404).end();

    for (const [id, text] of api.results(body)) this.#results.set(id, text);
    // A request that offers no tools asks for a title or the like. Claude's guess at the next prompt has them.
    const isAside = !body.tools?.length || JSON.stringify(body.messages?.at(-1) ?? "").includes("[SUGGESTION MODE");
    const move = !isAside ? await this.#nextMove(JSON.stringify(body)) : { text: "Untitled" };
    const error = move.refusal && { type: "invalid_request_error", code: 400, message: move.refusal };
    send(response, error ? { status: 400, json: { type: "error", error } } : api.reply(body, move, path));
  }

  async #nextMove(request) {
    const steps = [...this.#stepsByMarker].find(([marker]) => request.includes(marker))?.[1] ?? this.#steps;
    const step = steps.find((candidate) => this.resultOf(candidate) === undefined) ?? { say: "Done." };
    await step.after?.();
    if ("say" in step) return { text: step.say };
    if ("refuse" in step) return { refusal: step.refuse };
    const [kind] = Object.keys(step);
    return { call: { id: this.#callIds.get(step), ...this.#toolCalls[kind](step) } };
  }
}

function send(response, reply) {
  if (reply.json) {
    response.writeHead(reply.status ?? 200, { "content-type": "application/json" }).end(JSON.stringify(reply.json));
    return;
  }
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of reply.events) {
    if (event.type) response.write(`event: ${event.type}\n`);
    response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
  }
  response.end();
}
