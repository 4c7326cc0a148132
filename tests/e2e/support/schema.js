// What the checks of ACP and of MCP share.
import assert from "node:assert/strict";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** Returns a function that asserts that a value fits the definition of that name. `line` is for its message. */
export function schemaChecker({ $defs, definitions }, { closed = false } = {}) {
  // Loaded late, since most tests speak neither protocol.
  const Ajv = require("ajv/dist/2020.js");
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false });
  ajv.addSchema({ $id: "published", $defs, definitions });
  const validators = new Map();
  return (name, value, line) => {
    const $ref = `published#/${$defs ? "$defs" : "definitions"}/${name}`;
    if (!validators.has(name)) validators.set(name, ajv.compile({ $ref, unevaluatedProperties: !closed }));
    const validate = validators.get(name);
    if (!validate(value)) assert.fail(`not a valid ${name}: ${ajv.errorsText(validate.errors)}: ${line.slice(0, 500)}`);
  };
}

/** Takes the request that a response answers out of `requests`, so that a second answer fails. */
export function takeRequest(requests, response, line) {
  const request = requests.get(response.id);
  assert.ok(requests.delete(response.id), `no request waits for this answer: ${line.slice(0, 500)}`);
  assert.ok("result" in response !== "error" in response, `not one of result and error: ${line.slice(0, 500)}`);
  return request;
}
