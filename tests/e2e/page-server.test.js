// Who gets an answer from the page's server.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import { once } from "node:events";
import test from "node:test";
import { createWorld, eventually } from "./support/world.js";

function servePage(t) {
  const world = createWorld(t);
  world.ok(["workspace", "create", "shop", world.repo("api")]);
  const url = new URL(world.ok(["ui", "--no-open"]).trim());
  const key = new URLSearchParams(url.hash.slice(1)).get("key");

  /** Resolves to {status, headers, body}. A WebSocket that is accepted has the status 101. */
  const ask = (path, headers = {}, method = "GET") =>
    new Promise((resolve, reject) => {
      const request = http.request({ host: url.hostname, port: url.port, path, method, headers, agent: false });
      request.on("upgrade", (response, socket) => {
        socket.destroy();
        resolve({ status: response.statusCode, headers: response.headers });
      });
      request.on("response", async (response) => {
        const body = Buffer.concat(await response.toArray()).toString();
        resolve({ status: response.statusCode, headers: response.headers, body });
      });
      request.on("error", reject).end();
    });
  const redeem = (secret, headers) =>
    ask("/api/key", { origin: url.origin, authorization: `Bearer ${secret}`, ...headers }, "POST");
  const openSocket = (secret, headers) =>
    ask("/api/socket", {
      connection: "Upgrade",
      upgrade: "websocket",
      "sec-websocket-version": "13",
      "sec-websocket-key": Buffer.alloc(16).toString("base64"),
      "sec-websocket-protocol": `banyan.v1, ${secret}`,
      origin: url.origin,
      ...headers,
    });
  const askPass = (secret, headers) =>
    ask("/api/pass", { origin: url.origin, authorization: `Bearer ${secret}`, ...headers }, "POST");
  const askProof = (id) => ask("/api/proof", { origin: url.origin, authorization: `Pass ${id} challenge` }, "POST");
  return { world, url, key, ask, redeem, openSocket, askPass, askProof };
}

test("the API answers only the key, from the page's own origin and host", async (t) => {
  const { url, key, redeem, openSocket } = servePage(t);
  for (const [call, accepted] of [
    [redeem, 200],
    [openSocket, 101],
  ]) {
    const reply = await call(key);
    assert.equal(reply.status, accepted);
    assert.equal(reply.headers["set-cookie"], undefined);
    for (const wrong of ["", key.slice(1), "0".repeat(key.length)]) assert.equal((await call(wrong)).status, 401);
    for (const origin of ["", "null", "http://127.0.0.1:1", "http://example.invalid"]) {
      assert.equal((await call(key, { origin })).status, 403, origin);
    }
    const host = `example.invalid:${url.port}`;
    assert.equal((await call(key, { host, origin: `http://${host}` })).status, 403);
  }
});

test("the page comes from the binary, under a policy that allows nothing else", async (t) => {
  const { ask, key } = servePage(t);
  const { status, headers, body } = await ask("/w/any/view");
  assert.equal(status, 200);
  assert.match(headers["content-security-policy"], /^default-src 'none'; script-src 'self';/);
  assert.doesNotMatch(headers["content-security-policy"], /(?<!style-src 'self' ')unsafe|\*|(?<!img-src 'self' )data:|https?:/);
  assert.ok(!body.includes(key));
  const script = await ask(/src="(\/assets\/[^"]+\.js)"/.exec(body)[1]);
  assert.deepEqual([script.status, script.headers["content-type"]], [200, "text/javascript"]);
  assert.equal((await ask("/assets/../../../etc/passwd")).status, 404);
  assert.equal((await ask("/", { host: "example.invalid" })).status, 403);
});

test("it listens on loopback only, and outlives a client that sends nonsense", async (t) => {
  const { url, ask } = servePage(t);
  const port = Number(url.port).toString(16).toUpperCase().padStart(4, "0");
  const listeners = fs.readFileSync("/proc/net/tcp", "utf8").match(new RegExp(`\\w+(?=:${port} \\S+ 0A )`, "g"));
  assert.deepEqual(listeners, ["0100007F"]);
  for (const bytes of ["\0\0\0\r\n\r\n", `GET / HTTP/1.1\r\nX: ${"x".repeat(100_000)}`]) {
    const socket = net.connect(url.port, url.hostname).on("error", () => {});
    socket.resume().write(bytes);
    await new Promise((resolve) => socket.on("close", resolve));
  }
  assert.equal((await ask("/")).status, 200);
});

test("a sandboxed process can neither ask for a key nor find one in a file", (t) => {
  const { world, key } = servePage(t);
  const inside = world.run(["-w", "shop", "run", "--", "banyan", "ui", "--no-open"]);
  assert.equal(inside.status, 1, inside.stderr);
  assert.match(inside.stderr, /inside a session/);
  assert.equal(world.exec("grep", ["-rlF", "--devices=skip", key, world.dir]).status, 1);
});

test("a pass gives a new key for each daemon, at its own port and for a week", async (t) => {
  const { world, url, key, redeem, askPass, askProof } = servePage(t);
  const host = `localhost:${url.port}`;
  assert.equal((await askPass(key, { host, origin: `http://${host}` })).status, 404);
  assert.equal((await askPass("wrong")).status, 401);
  const [id, secret] = (await askPass(key)).body.split(" ");
  const signed = (text) => createHmac("sha256", secret).update(text).digest("hex");
  async function derivedKey() {
    const [run, proof] = (await askProof(id)).body.split(" ");
    assert.equal(proof, signed(`proof ${url.port} ${run} challenge`));
    return signed(`key ${run}`);
  }
  const first = await derivedKey();
  const file = world.path("banyan-home/run/page-passes");
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  const inside = world.run(["-w", "shop", "run", "--", "cat", file]);
  assert.deepEqual([inside.status, inside.stdout], [1, ""]);

  world.ok(["daemon", "stop"]);
  world.ok(["workspace", "list"]);
  for (const dead of [key, first, id, secret]) assert.equal((await redeem(dead)).status, 401);
  assert.equal((await askPass(await derivedKey())).body, `${id} ${secret}`);

  world.ok(["daemon", "stop"]);
  const [pass] = JSON.parse(fs.readFileSync(file, "utf8"));
  fs.writeFileSync(file, JSON.stringify([{ ...pass, granted_at: pass.granted_at - 7 * 86_400_000 }]));
  world.ok(["ui", "--no-open"]);
  assert.equal((await askProof(id)).status, 401);
});

test("a pass ends if another server has its port as the daemon starts", async (t) => {
  const { world, url, key, askPass, askProof } = servePage(t);
  const [id] = (await askPass(key)).body.split(" ");
  world.ok(["daemon", "stop"]);
  const other = net.createServer().listen(url.port, url.hostname);
  t.after(() => other.close());
  await once(other, "listening");
  world.ok(["workspace", "list"]);
  await once(other.close(), "close");
  world.ok(["daemon", "stop"]);
  world.ok(["ui", "--no-open", "--port", url.port]);
  assert.equal((await askProof(id)).status, 401);
});

test("the browser's command line gets a ticket that works once", async (t) => {
  const { world, redeem } = servePage(t);
  const browser = world.write("browser", `#!/bin/sh\necho "$1" > ${world.path("opened")}\n`, { mode: 0o755 });
  const printed = world.ok(["ui"], { env: { BROWSER: browser } });
  const opened = await eventually(() => world.exists("opened") && world.read("opened"));
  const [key, ticket] = [printed, opened].map((url) => /key=(\w+)/.exec(url)[1]);
  assert.notEqual(ticket, key);
  assert.equal((await redeem(ticket)).body, key);
  assert.equal((await redeem(ticket)).status, 401);
});

test("a port that is taken or impossible is refused with the cause", async (t) => {
  const world = createWorld(t);
  const other = net.createServer().listen(0, "127.0.0.1");
  t.after(() => other.close());
  await once(other, "listening");
  const { port } = other.address();
  const taken = world.run(["ui", "--no-open", "--port", String(port)]);
  assert.equal(taken.status, 1);
  assert.match(taken.stderr, new RegExp(`${port}.*in use`));
  assert.equal(world.run(["ui", "--no-open", "--port", "70000"]).status, 2);
});
