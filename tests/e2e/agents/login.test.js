// Claude with a login that has expired, against a token server that takes each refresh token once.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import { agentsUnderTest, useRealAgent } from "../support/real-agents.js";
import { createWorld } from "../support/world.js";

const LOGIN = "home/.claude/.credentials.json";
const SCOPES = ["user:inference", "user:profile"];
const NEW_TOKENS = { access_token: "dummy-new", refresh_token: "dummy-next", expires_in: 28_800 };
// Long enough for the other session to reach its own refresh, and shorter than Claude waits for a lock.
const REFRESH_MS = 3000;
const needsClaude = { skip: !agentsUnderTest.includes("claude") };

/** Leads Claude's token requests to a server in this process, and returns the refresh tokens that it is sent. */
async function withExpiredLogin(t, world, refreshToken) {
  await useRealAgent(t, world, "claude");
  delete world.env.ANTHROPIC_API_KEY;
  const claudeAiOauth = { accessToken: "dummy-old", refreshToken, expiresAt: 1, scopes: SCOPES };
  world.write(LOGIN, JSON.stringify({ claudeAiOauth }));

  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=mock -keyout key.pem -out wires/mock.pem";
  const made = world.exec("openssl", [...request.split(" "), "-addext", "subjectAltName=DNS:platform.claude.com"]);
  assert.equal(made.status, 0, made.stderr);
  const spent = [];
  const server = https.createServer({ key: world.read("key.pem"), cert: world.read("wires/mock.pem") });
  server.on("request", async (incoming, response) => {
    if (incoming.url !== "/v1/oauth/token") return void response.writeHead(404).end();
    const token = Object(await json(incoming)).refresh_token;
    const valid = token === "dummy-valid" && !spent.includes(token);
    spent.push(token);
    if (valid) await pause(REFRESH_MS);
    response.writeHead(valid ? 200 : 400, { "content-type": "application/json", connection: "close" });
    response.end(JSON.stringify(valid ? { ...NEW_TOKENS, scope: SCOPES.join(" ") } : { error: "invalid_grant" }));
  });
  const proxy = http.createServer().on("connect", (incoming, socket) => {
    socket.on("error", () => {});
    if (incoming.url !== "platform.claude.com:443") return void socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    server.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  Object.assign(world.env, {
    HTTPS_PROXY: `http://127.0.0.1:${Object(proxy.address()).port}`,
    NO_PROXY: "127.0.0.1",
    NODE_EXTRA_CA_CERTS: world.path("wires/mock.pem"),
  });
  return spent;
}

const ask = (world, project) =>
  world.start(["run", "--", "claude", "-p", "Hello"], { cwd: world.repo(project), timeout: 180_000 }).done;

test("two Claude sessions in different projects refresh an expired login once", needsClaude, async (t) => {
  const world = createWorld(t);
  const spent = await withExpiredLogin(t, world, "dummy-valid");
  const results = await Promise.all([ask(world, "api"), ask(world, "web")]);
  world.ok(["daemon", "stop"]);
  assert.deepEqual(spent, ["dummy-valid"]);
  for (const { status, stdout, stderr } of results) assert.equal(status, 0, stdout + stderr);
  assert.equal(JSON.parse(world.read(LOGIN)).claudeAiOauth.refreshToken, "dummy-next");
});

test("a refresh that is refused leaves the user's login as it was", needsClaude, async (t) => {
  const world = createWorld(t);
  const spent = await withExpiredLogin(t, world, "dummy-revoked");
  const before = world.read(LOGIN);
  await ask(world, "api");
  world.ok(["daemon", "stop"]);
  assert.ok(spent.length > 0);
  assert.equal(world.read(LOGIN), before);
});
