// ACP's published schema, as the official SDK ships it. As a client Banyan needs the unstable one, for session/fork.
import assert from "node:assert/strict";
import fs from "node:fs";
import { schemaChecker, takeRequest } from "./schema.js";
import { linesIn, requestsIn } from "./wire.js";

function published(file) {
  const url = new URL(`../../../node_modules/@agentclientprotocol/sdk/schema/v1/${file}`, import.meta.url);
  const { $defs } = JSON.parse(fs.readFileSync(url, "utf8"));
  // The schema lets other members pass, but the specification reserves their names.
  return { $defs, check: schemaChecker({ $defs }, { closed: true }) };
}

const schemas = {};

function definitionOf($defs, method, suffix, sides) {
  return Object.keys($defs).find(
    (name) => $defs[name]["x-method"] === method && name.endsWith(suffix) && sides.includes($defs[name]["x-side"]),
  );
}

/** Asserts that all that Banyan sent on a wire (see wire.js) is valid from that side. */
export function assertValidAcp({ input, output }, side = "client") {
  const { $defs, check } = (schemas[side] ??= published(side === "client" ? "schema.unstable.json" : "schema.json"));
  const other = side === "client" ? "agent" : "client";
  const requests = requestsIn(input);
  for (const line of linesIn(output)) {
    const message = JSON.parse(line);
    const { jsonrpc, id, method, params, result, error } = message;
    // An extension, which takes what a prompt does.
    if (method === "_session/steering") {
      check("PromptRequest", params, line);
      continue;
    }
    const answered = method ? undefined : takeRequest(requests, message, line);
    const [definition, value] = method
      ? [definitionOf($defs, method, id === undefined ? "Notification" : "Request", [other, "protocol"]), params]
      : [error ? "Error" : definitionOf($defs, answered.method, "Response", [side]), error ?? result];
    assert.ok(jsonrpc === "2.0" && definition, `ACP has no such message: ${line.slice(0, 500)}`);
    if (id !== undefined) check("RequestId", id, line);
    // Qwen takes the answers to its questions there.
    if (answered?.params?.toolCall?._meta?.qwenQuestions) delete result?.answers;
    check(definition, value, line);
  }
}
