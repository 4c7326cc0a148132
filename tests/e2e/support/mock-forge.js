// A forge's API on loopback. Git's own traffic goes to bare repositories, through a stand-in for ssh.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import { text as readText } from "node:stream/consumers";

import { createDirectionShop } from "./directions.js";
import { devCache, inShop } from "./forges.js";

/** `answer({method, url, headers, body})` returns {status, headers, body}. All requests are kept in `requests`. */
export async function serve(t, answer) {
  const requests = [];
  const faults = [];
  const server = http.createServer(async (incoming, outgoing) => {
    const text = await readText(incoming);
    const url = new URL(incoming.url, `http://${incoming.headers.host}`);
    const request = { method: incoming.method, url, headers: incoming.headers, body: text ? JSON.parse(text) : undefined };
    requests.push(request);
    try {
      const { status = 200, headers, body = "" } = answer(request);
      const isText = typeof body === "string";
      outgoing.writeHead(status, { "content-type": isText ? "text/plain" : "application/json", ...headers });
      outgoing.end(isText ? body : JSON.stringify(body));
    } catch (fault) {
      faults.push(fault.stack);
      outgoing.writeHead(500).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    assert.deepEqual(faults, []);
  });
  return { site: `http://127.0.0.1:${server.address().port}`, requests };
}

/** The direction "x", with a commit in api and in web, whose remotes are `git@127.0.0.1:GROUP/NAME.git`. */
export function shopOnForge(t, group) {
  const shop = createDirectionShop(t);
  const { world } = shop;
  world.prependPath(world.mkdir("bin"));
  const program = (name, script) => world.write(`bin/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  program("ssh", `[ "$1" = -G ] && exit; for last; do :; done; cd ${world.mkdir("forge")} && exec sh -c "$last"`);
  for (const name of ["api", "web"]) {
    world.git(".", "clone", "--quiet", "--bare", name, `forge/${group}/${name}.git`);
    world.git(name, "remote", "add", "origin", `git@127.0.0.1:${group}/${name}.git`);
  }
  const copy = shop.open("x");
  const heads = Object.fromEntries(["api", "web"].map((name) => [name, shop.commit(copy[name], { a: "a\n" }, "Add a")]));
  return { ...shop, copy, heads, program, ask: (...args) => inShop(world, "direction", ...args) };
}

/** GitHub's published description of its API. */
export function githubSchema() {
  const description = JSON.parse(fs.readFileSync(`${devCache}/github-openapi-24.0.0.json`, "utf8"), (_, value) => {
    // OpenAPI 3.0's way to allow null.
    if (typeof value?.nullable !== "boolean") return value;
    const { nullable, ...rest } = value;
    return nullable ? { anyOf: [rest, { type: "null" }] } : rest;
  });
  const { components, paths } = description;
  const Ajv = createRequire(import.meta.url)("ajv");
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, inlineRefs: false });
  const resolved = (value) => (value?.$ref ? value.$ref.split("/").slice(1).reduce((at, key) => at[key], description) : value);
  const validators = new Map();
  function check(schema, value, what) {
    if (!validators.has(schema)) validators.set(schema, ajv.compile({ allOf: [schema], components: { schemas: components.schemas } }));
    assert.ok(validators.get(schema)(value), `${what}: ${ajv.errorsText(validators.get(schema).errors)}`);
  }

  /** `given`, with the least that the schema demands beside it. */
  function filled(reference, given) {
    const schema = resolved(reference);
    if (given === null) return given;
    const choices = schema.anyOf ?? schema.oneOf;
    if (choices) return given === undefined && choices.at(-1).type === "null" ? null : filled(choices[0], given);
    if (schema.type === "array") return (given ?? []).map((item) => filled(schema.items, item));
    if (!schema.properties) return given ?? schema.enum?.[0] ?? { string: "", integer: 0, number: 0, boolean: false }[schema.type] ?? {};
    const keys = new Set([...(schema.required ?? []), ...Object.keys(given ?? {})]);
    for (const key of keys) assert.ok(schema.properties[key], `the schema has no ${key}`);
    return Object.fromEntries([...keys].map((key) => [key, filled(schema.properties[key], given?.[key])]));
  }

  /** Checks a request, and returns the reply with its body completed and checked. */
  return ({ method, url, body }, reply) => {
    const route = url.pathname.replace("/api/v3", "");
    const pattern = Object.keys(paths).find((each) => RegExp(`^${each.replace(/{[^}]+}/g, "[^/]+")}$`).test(route));
    const operation = paths[pattern]?.[method.toLowerCase()];
    assert.ok(operation, `GitHub has no ${method} ${route}`);
    for (const [name, value] of url.searchParams) {
      const parameter = operation.parameters.map(resolved).find((each) => each.in === "query" && each.name === name);
      assert.ok(parameter, `${pattern} takes no ${name}`);
      check(parameter.schema, parameter.schema.type === "integer" ? Number(value) : value, name);
    }
    if (body) {
      const { schema } = operation.requestBody.content["application/json"];
      check(schema, body, `${method} ${pattern}`);
      for (const key of Object.keys(body)) assert.ok(schema.properties[key], `${pattern} takes no ${key}`);
    }
    const response = resolved(operation.responses[reply.status ?? 200]);
    assert.ok(response, `${method} ${pattern} never answers ${reply.status}`);
    const schema = response.content?.["application/json"].schema;
    if (!schema) return reply;
    const whole = filled(schema, reply.body);
    check(schema, whole, `the reply to ${method} ${pattern}`);
    return { ...reply, body: whole };
  };
}
