// ACP's published schema, as the official SDK ships it. The unstable one, since Banyan uses session/fork.
import assert from "node:assert/strict";
import fs from "node:fs";
import { schemaChecker, takeRequest } from "./schema.js";
import { linesIn, requestsIn } from "./wire.js";

const SCHEMA = "../../../node_modules/@agentclientprotocol/sdk/schema/v1/schema.unstable.json";
const { $defs } = JSON.parse(fs.readFileSync(new URL(SCHEMA, import.meta.url), "utf8"));
// The schema lets other members pass, but the specification reserves their names.
const check = schemaChecker({ $defs }, { closed: true });

function definitionOf(method, suffix, sides) {
  return Object.keys($defs).find(
    (name) => $defs[name]["x-method"] === method && name.endsWith(suffix) && sides.includes($defs[name]["x-side"]),
  );
}

/** Asserts that all that Banyan sent on a wire (see wire.js) is valid from a client. */
export function assertValidAcp({ input, output }) {
  const requests = requestsIn(input);
  for (const line of linesIn(output)) {
    const message = JSON.parse(line);
    const { jsonrpc, id, method, params, result, error } = message;
    const answered = method ? undefined : takeRequest(requests, message, line);
    const [definition, value] = method
      ? [definitionOf(method, id === undefined ? "Notification" : "Request", ["agent", "protocol"]), params]
      : [error ? "Error" : definitionOf(answered.method, "Response", ["client"]), error ?? result];
    assert.ok(jsonrpc === "2.0" && definition, `ACP has no such message: ${line.slice(0, 500)}`);
    if (id !== undefined) check("RequestId", id, line);
    check(definition, value, line);
  }
}
