import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { assertFails } from "./support/failures.js";
import { checkout, createWorld } from "./support/world.js";

/** A world whose PATH has none of this machine's agents, and no npm. */
function bareWorld(t) {
  const world = createWorld(t);
  world.env.PATH = world.mkdir("bin");
  return world;
}

const program = (world, name, script) =>
  world.write(`bin/${name}`, `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`, { mode: 0o755 });

/** An npm that notes its arguments and installs programs that print theirs. */
function fakeNpm(world) {
  program(world, "node", "echo v22.0.0");
  program(
    world,
    "npm",
    `echo "$@" >> '${world.path("npm.log")}'
     mkdir -p node_modules/.bin
     for name in claude-agent-acp codex-acp gemini qwen opencode; do
       printf '#!/bin/sh\\necho "pinned $*"\\n' > node_modules/.bin/$name && chmod +x node_modules/.bin/$name
     done`,
  );
}

const sources = (world) =>
  Object.fromEntries(world.json(["agent", "list"]).agents.map(({ name, source }) => [name, source]));

test("agent list tells which agents are on PATH", (t) => {
  const world = bareWorld(t);
  const gemini = program(world, "gemini", "");
  const missing = "not installed";
  assert.deepEqual(sources(world), {
    claude: missing,
    codex: missing,
    gemini: "on PATH",
    qwen: missing,
    opencode: missing,
  });
  assert.ok(world.ok(["agent", "list"]).includes(`${gemini} --acp`));
});

test("agent install pins the versions that the tests run", (t) => {
  const world = bareWorld(t);
  fakeNpm(world);
  const tested = [
    ...fs.readFileSync(path.join(checkout, "scripts/install-agents"), "utf8").matchAll(/\[(\w+)\]=(\S+)/g),
  ].filter(([, name]) => name !== "acpx");
  assert.deepEqual(
    tested.map(([, name]) => name),
    Object.keys(sources(world)),
  );
  for (const [, name, pinned] of tested) {
    world.ok(["agent", "install", name]);
    assert.ok(world.read("npm.log").endsWith(` ${pinned}\n`), world.read("npm.log"));
  }
});

test("an installed agent is preferred, is installed once and can be removed", (t) => {
  const world = bareWorld(t);
  fakeNpm(world);
  program(world, "codex-acp", "");
  world.ok(["agent", "install", "codex"]);
  assert.match(world.ok(["agent", "install", "codex"]), /installed already/);
  assert.equal(world.read("npm.log").trim().split("\n").length, 1);
  assert.equal(sources(world).codex, "installed");

  world.ok(["agent", "remove", "codex"]);
  assert.equal(sources(world).codex, "on PATH");
  assertFails(world.run(["agent", "remove", "codex"]), /Banyan did not install codex/);
});

test("an install that fails says why and leaves nothing", (t) => {
  const world = bareWorld(t);
  assertFails(world.run(["agent", "install", "qwen"]), /Node\.js could not be fetched[^]*Install Node\.js 22/);
  program(world, "node", "echo v22.0.0");
  program(world, "npm", "mkdir -p node_modules/.bin; touch node_modules/.bin/qwen; echo 'no space left' >&2; exit 1");
  assertFails(world.run(["agent", "install", "qwen"]), /no space left/);
  assert.equal(sources(world).qwen, "not installed");
  assert.ok(!world.exists("banyan-home/data/agents/qwen"));
});

test("an install brings its own Node.js where the user's is too old, and refuses a damaged one", (t) => {
  const world = createWorld(t);
  world.prependPath(world.mkdir("bin"));
  program(world, "node", "echo v18.19.0");
  const script = (name, text) => world.write(`release/node/bin/${name}`, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  script("node", 'echo "own node runs ${1##*/}, and the PATH has $(node)"');
  script("npm", "mkdir -p node_modules/.bin; echo '#!/usr/bin/env node' > node_modules/.bin/qwen");
  const archive = `node-v22.1.0-linux-${process.arch}.tar.gz`;
  const cwd = world.mkdir("node-releases/latest-v22.x");
  world.exec("sh", ["-ec", `tar -czf ${archive} -C ../../release node; sha256sum ${archive} > SHASUMS256.txt`], { cwd });
  world.ok(["agent", "install", "qwen"]);
  assert.equal(world.ok(["run", "--", "qwen"], { cwd: world.repo("api") }), "own node runs qwen, and the PATH has v18.19.0\n");

  world.ok(["agent", "remove", "qwen"]);
  fs.appendFileSync(path.join(cwd, archive), "more");
  assertFails(world.run(["agent", "install", "qwen"]), /lacks its published checksum/);
});

test("an added agent keeps its arguments and starts from any directory", (t) => {
  const world = bareWorld(t);
  const mine = program(world, "mine", "");
  world.ok(["agent", "add", "mine", "--", "./mine", "--json", "two words", "é"], { cwd: "bin" });
  assert.deepEqual(world.json(["agent", "list"]).agents.at(-1).command, [mine, "--json", "two words", "é"]);
  assertFails(world.run(["agent", "add", "mine", "--", "mine"]), /exists already/);
  assertFails(world.run(["agent", "login", "mine"]), /does not know how mine logs in/);
  world.ok(["agent", "remove", "mine"]);
  assert.equal(sources(world).mine, undefined);
});

test("bad names and commands are refused", (t) => {
  const world = bareWorld(t);
  program(world, "mine", "");
  assertFails(world.run(["agent", "add", "claude", "--", "mine"]), /built-in/);
  assertFails(world.run(["agent", "add", "a.b", "--", "mine"]), /cannot be the name/, 2);
  assertFails(world.run(["agent", "add", "other", "--", "mine --acp"]), /cannot find the program/);
  assertFails(world.run(["agent", "install", "clod"]), /no agent named clod[^]*claude, codex/);
  assert.equal(Object.keys(sources(world)).length, 5);
});

test("agent login runs the agent's own, at home, and passes on its status", (t) => {
  const world = bareWorld(t);
  assertFails(world.run(["agent", "login", "claude"]), /banyan agent install claude/);
  program(world, "claude-agent-acp", 'read code; echo "$* $code" > login; exit 3');
  assert.equal(world.run(["agent", "login", "claude"], { input: "1234\n" }).status, 3);
  assert.equal(world.read("home/login"), "--cli auth login 1234\n");
});

test("run starts the terminal program of an installed agent", (t) => {
  const world = bareWorld(t);
  fakeNpm(world);
  world.ok(["agent", "install", "claude"]);
  assert.match(
    world.ok(["run", "--", "claude", "-c"], { cwd: world.mkdir("app") }),
    /^pinned --cli --mcp-config=\S+ --add-dir=\S+app --settings[= ].+ -c\n$/,
  );
});
