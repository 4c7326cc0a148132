// ACP's published schema, as the official SDK ships it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import Ajv from "ajv/dist/2020.js";
import { checkout } from "./world.js";

const SCHEMA = path.join(checkout, "node_modules/@agentclientprotocol/sdk/schema/v1/schema.unstable.json");
const { $defs } = JSON.parse(fs.readFileSync(SCHEMA, "utf8"));
const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false }).addSchema({ $id: "acp", $defs });

function definitionOf(method, suffix) {
  return Object.keys($defs).find((name) => $defs[name]["x-method"] === method && name.endsWith(suffix));
}

/** `wire` holds each line that an agent read, and `{asked: message}` for each request that it sent. */
export function assertValidAcp(wire) {
  const asked = new Map();
  for (const line of wire.split("\n").slice(0, -1)) {
    const { asked: request, ...message } = JSON.parse(line);
    if (request) {
      asked.set(request.id, request.method);
      continue;
    }
    const { jsonrpc, id, method, params, result, error } = message;
    const [definition, value] = method
      ? [definitionOf(method, id === undefined ? "Notification" : "Request"), params]
      : [error ? "Error" : definitionOf(asked.get(id), "Response"), error ?? result];
    assert.ok(jsonrpc === "2.0" && definition, `ACP has no such message: ${line.slice(0, 500)}`);
    assert.ok(ajv.validate(`acp#/$defs/${definition}`, value), `${ajv.errorsText()}: ${line.slice(0, 500)}`);
  }
}
