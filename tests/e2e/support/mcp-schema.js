// MCP's published schemas, as the official conformance suite ships them.
import assert from "node:assert/strict";
import fs from "node:fs";
import vm from "node:vm";
import { schemaChecker, takeRequest } from "./schema.js";
import { linesIn, requestsIn } from "./wire.js";

const SUITE = "../../../node_modules/@modelcontextprotocol/conformance/dist/index.js";
const [OLDEST, HANDSHAKE, STATELESS] = ["2025-06-18", "2025-11-25", "2026-07-28"];
const RESULTS = {
  initialize: "InitializeResult",
  ping: "EmptyResult",
  "server/discover": "DiscoverResult",
  "tools/list": "ListToolsResult",
  "tools/call": "CallToolResult",
};

/** The suite is one program that exports nothing. Its schemas are a run of literals, followed by a table of them. */
function loadCheckers() {
  const program = fs.readFileSync(new URL(SUITE, import.meta.url), "utf8");
  const table = /;const \w+=\{"2025-03-26":(\w+),"2025-06-18":(\w+),"2025-11-25":(\w+),\[\w+\]:(\w+)\}/.exec(program);
  assert.ok(table, "this release of @modelcontextprotocol/conformance keeps its schemas in another way");
  const literals = program.slice(program.indexOf(`${table[1]}={$schema:`), table.index);
  const schemas = JSON.parse(vm.runInNewContext(`const ${literals}; JSON.stringify([${table.slice(2)}])`));
  return new Map([OLDEST, HANDSHAKE, STATELESS].map((version, index) => [version, schemaChecker(schemas[index])]));
}

let checkers;

function isStateless({ method, params }) {
  const version = params?._meta?.["io.modelcontextprotocol/protocolVersion"];
  return method === "server/discover" || ![undefined, OLDEST, HANDSHAKE].includes(version);
}

/** Asserts that all that Banyan sent on a wire (see wire.js) is valid in the version that applies to it. */
export function assertValidMcp({ input, output }) {
  const requests = requestsIn(input);
  let agreed = HANDSHAKE;
  for (const line of linesIn(output)) {
    checkers ??= loadCheckers();
    const message = JSON.parse(line);
    if (message.method) {
      checkers.get(agreed)("ProgressNotification", message, line);
      continue;
    }
    if (!("id" in message)) {
      // The oldest schema has no form for the answer to an unreadable request.
      checkers.get(HANDSHAKE)("JSONRPCErrorResponse", message, line);
      continue;
    }
    const request = takeRequest(requests, message, line);
    if (request.method === "initialize" && message.result) agreed = message.result.protocolVersion;
    const version = isStateless(request) ? STATELESS : agreed;
    const check = checkers.get(version);
    assert.ok(check, `there is no schema for this version: ${line.slice(0, 500)}`);
    if (message.error) {
      check(version === OLDEST ? "JSONRPCError" : "JSONRPCErrorResponse", message, line);
      if (message.error.code === -32022) check("UnsupportedProtocolVersionError", message, line);
    } else {
      check(version === OLDEST ? "JSONRPCResponse" : "JSONRPCResultResponse", message, line);
      assert.ok(RESULTS[request.method], `add the result of ${request.method} to mcp-schema.js`);
      check(RESULTS[request.method], message.result, line);
    }
  }
}
