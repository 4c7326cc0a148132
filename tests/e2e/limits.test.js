// What is past a stated limit gets a refusal that reaches whoever waits for it.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import test from "node:test";
import { daemonPid } from "./support/daemon.js";
import { createDirectionShop } from "./support/directions.js";
import { banyanBin, eventually } from "./support/world.js";

const nested = (levels) => JSON.parse("[".repeat(levels) + "]".repeat(levels));

const OVER_THE_LIMIT = {
  "64 MiB": () => '\\"}'.repeat(13 << 20),
  "128 levels of nesting": () => nested(126),
  "2000000 values": () => Array(2_000_001).fill(0),
};

for (const [limit, make] of Object.entries(OVER_THE_LIMIT)) {
  test(`a command with a message over ${limit} is refused`, (t) => {
    const { world } = createDirectionShop(t);
    const input = JSON.stringify({ path: "new.txt", content: make() });
    const { status, stderr } = world.run(["-w", "shop", "tool", "write", "-"], { input });
    assert.deepEqual([status, stderr], [1, `error: a message over the limit of ${limit}\n`]);
    assert.ok(!world.exists("api/new.txt"));
  });

  test(`an MCP request over ${limit} is refused by its id, though that comes last`, (t) => {
    const { world } = createDirectionShop(t);
    const params = { name: "write", arguments: { id: "inner", content: make() } };
    const input = [
      { jsonrpc: "2.0", method: "tools/call", params, id: 'the "large" one' },
      { jsonrpc: "2.0", method: "ping", id: 2 },
    ].map((message) => JSON.stringify(message));
    const answers = world.ok(["mcp", "-w", "shop"], { input: input.join("\n") });
    const [refusal, pong] = answers.trim().split("\n").map(JSON.parse);
    assert.deepEqual([refusal.id, refusal.error.message], ['the "large" one', `a message over the limit of ${limit}`]);
    assert.deepEqual(pong.result, {});
  });
}

test("an answer to a command may be larger than any request", (t) => {
  const { world } = createDirectionShop(t);
  const { id } = world.json(["-w", "shop", "checkpoint", "create"]);
  // JSON spends six bytes on each of these.
  world.write("api/big.txt", `${"\x1b".repeat(999)}\n`.repeat(12_000));
  const script = `"$0" -w shop checkpoint diff ${id} --patch --json > answer.json`;
  assert.equal(world.exec("sh", ["-c", script, banyanBin]).status, 0);
  assert.ok(fs.statSync(world.path("answer.json")).size > 64 << 20);
});

test("a client past the limit is refused at once, and served when others have left", async (t) => {
  const { world } = createDirectionShop(t);
  const clients = Array.from({ length: 256 }, () => net.connect(`${world.banyanHome}/run/daemon.socket`));
  t.after(() => clients.forEach((client) => client.destroy()));
  await Promise.all(clients.map((client) => once(client, "connect")));
  assert.match(world.run(["workspace", "list"]).stderr, /limit of 256 clients\nhint: End some/);
  clients.forEach((client) => client.destroy());
  await eventually(() => world.run(["workspace", "list"]).status === 0);
});

const dotted = (parts) => Array(parts).fill("a").join(".");

const DEEP_TOML = {
  key: `${dotted(30_000)} = 1`,
  "key of quoted parts": `${`"#".'"'.`.repeat(15_000)}a = 1`,
  "key after long strings": `b = """\\""" """"\nc = '''#\\'''''\n${dotted(30_000)} = 1`,
  table: `[${dotted(30_000)}]`,
  "array of tables": `[[${dotted(30_000)}]]`,
  array: `a = ${"[\n".repeat(30_000)}`,
  "inline table": `a = ${`{${dotted(120)} = `.repeat(250)}1${"}".repeat(250)}`,
};

for (const [shape, text] of Object.entries(DEEP_TOML)) {
  test(`a deeply nested TOML ${shape} is refused, in every file that is read`, (t) => {
    const { world } = createDirectionShop(t, { api: { ".banyan.toml": text, "Cargo.toml": text } });
    const daemon = daemonPid(world);
    const refusal = "it is over the limit of 128 levels of nesting";
    assert.match(world.tool("test", {}, { cwd: "api" }).stderr, new RegExp(`api:.banyan.toml:\\d+: ${refusal}`));
    assert.match(world.run(["context", "list"], { cwd: "api" }).stderr, new RegExp(`Cargo.toml: ${refusal}`));

    world.write("home/.codex/config.toml", text);
    world.ok(["run", "--", world.write("api/codex", "#!/bin/sh\n", { mode: 0o755 })], { cwd: "api" });

    world.configure(text);
    assert.match(world.run(["run", "--", "true"], { cwd: "api" }).stderr, new RegExp(`config.toml:\\d+: ${refusal}`));
    assert.equal(daemonPid(world), daemon);
  });
}

test("dots and brackets in TOML's strings and comments are no nesting, and a malformed key is an error", (t) => {
  const noise = ".[{".repeat(200);
  const settings = `# ${noise}\ncommands.test = "echo '${noise}'"`;
  const { world } = createDirectionShop(t, { api: { ".banyan.toml": settings } });
  world.toolOk("test", {}, { cwd: "api" });
  world.write("api/.banyan.toml", "[[[a]]]");
  assert.match(world.tool("test", {}, { cwd: "api" }).stderr, /api:.banyan.toml:1: /);
});

test("deeply nested YAML and JSON are refused", (t) => {
  const deep = "[".repeat(30_000) + "]".repeat(30_000);
  const rule = `---\npaths:\n  ${deep}\n---\nx\n`;
  const files = { ".claude/rules/a.md": rule, "package.json": deep, "a.code-workspace": deep };
  const { world } = createDirectionShop(t, { api: files });
  assert.match(world.toolOk("rules", {}, { cwd: "api" }), /a\.md: .* over the limit of 499 levels of nesting/);
  assert.match(world.run(["context", "list"], { cwd: "api" }).stderr, /package\.json: invalid JSON: too deep/);
  assert.match(world.run(["status", "-w", "api/a.code-workspace"]).stderr, /code-workspace:1: too deep/);
});
