import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { script } from "./support/agents.js";
import { daemonPid, killDaemon } from "./support/daemon.js";
import { sleeper } from "./support/sandbox.js";
import { createShop } from "./support/shop.js";
import { banyanBin, createWorld, eventually } from "./support/world.js";

test("the daemon starts on demand, and neither status nor stop starts one", (t) => {
  const world = createWorld(t);
  world.ok(["daemon", "stop"]);
  assert.equal(world.json(["daemon", "status"]).running, false);
  world.ok(["workspace", "list"]);
  assert.equal(world.json(["daemon", "status"]).running, true);
  world.ok(["daemon", "stop"]);
  assert.equal(world.json(["daemon", "status"]).running, false);
});

test("clients that start at once share one daemon and lose no write", async (t) => {
  const world = createWorld(t);
  const dir = world.mkdir("app");
  const results = await Promise.all(
    Array.from({ length: 8 }, (_, i) => world.start(["workspace", "create", `w${i}`, dir]).done),
  );
  for (const { status, stderr } of results) assert.equal(status, 0, stderr);
  assert.equal(world.json(["workspace", "list"]).workspaces.length, 8);
});

test("what was acknowledged survives kill -9", async (t) => {
  const world = createWorld(t);
  world.ok(["workspace", "create", "shop", world.mkdir("app")]);
  await killDaemon(world);
  assert.equal(world.json(["workspace", "show", "shop"]).projects[0].name, "app");
});

test("another build replaces an idle daemon", (t) => {
  const world = createWorld(t);
  world.ok(["workspace", "list"]);
  const first = daemonPid(world);
  fs.copyFileSync(banyanBin, world.path("newer"));
  assert.equal(world.exec(world.path("newer"), ["workspace", "list"]).status, 0);
  assert.notEqual(daemonPid(world), first);
});

test("another build warns of a busy daemon, and works through it", async (t) => {
  const world = createWorld(t);
  const run = world.start(["run", "--", "sh", "-c", "touch started; cat"], { cwd: world.mkdir("app"), input: null });
  await eventually(() => world.exists("app/started"));
  const first = daemonPid(world);
  fs.copyFileSync(banyanBin, world.path("newer"));
  const { status, stderr } = world.exec(world.path("newer"), ["workspace", "list"]);
  assert.equal(status, 0);
  assert.match(stderr, /another build of Banyan and is in use/);
  assert.equal(daemonPid(world), first);
  run.child.stdin.end();
  assert.equal((await run.done).status, 0);
});

test("a home deeper than a socket's path may be works", (t) => {
  const world = createWorld(t);
  world.env.BANYAN_HOME = world.path("d".repeat(120), "e".repeat(120));
  world.ok(["workspace", "list"]);
  assert.ok(daemonPid(world) > 0);
});

test("without BANYAN_HOME the files follow XDG", (t) => {
  const world = createWorld(t);
  world.env.BANYAN_HOME = "";
  world.ok(["workspace", "list"]);
  assert.equal(fs.statSync(world.path("home/.local/share/banyan")).mode & 0o777, 0o700);
  assert.ok(world.exists("home/.local/share/banyan/banyan.db"));
});

test("the environment is never stored, nor kept by the daemon's process", (t) => {
  const world = createWorld(t);
  world.ok(["session", "new"], { cwd: world.mkdir("app"), env: { API_TOKEN: "hush-hush" } });
  assert.doesNotMatch(fs.readFileSync(`/proc/${daemonPid(world)}/environ`, "utf8"), /hush-hush/);
  assert.equal(world.exec("grep", ["-r", "hush-hush", world.banyanHome]).status, 1);
});

test("a store from a newer Banyan is refused untouched", (t) => {
  const world = createWorld(t);
  world.ok(["workspace", "list"]);
  world.ok(["daemon", "stop"]);
  const store = "banyan-home/data/banyan.db";
  world.exec("sqlite3", [store, "PRAGMA user_version = 999"]);
  const before = world.readBytes(store);
  assert.match(world.run(["workspace", "list"]).stderr, /format 999.*\nhint: Upgrade Banyan/);
  assert.deepEqual(world.readBytes(store), before);
});

test("a mistake in the settings is reported with its line", (t) => {
  const world = createWorld(t);
  const run = (toml) => {
    world.write("banyan-home/config/config.toml", toml);
    return world.run(["run", "--", "true"], { cwd: world.mkdir("app") });
  };
  assert.match(run("[sandbox]\nnetwrok = false\n").stderr, /config.toml:2: unknown setting sandbox.netwrok/);
  assert.match(run('[workspaces.other.sandbox]\nread = "~/x"\n').stderr, /config.toml:2: sandbox.read must be a list/);
  assert.match(run("agent = \n").stderr, /config.toml:1: /);
  assert.equal(run("\uFEFF# é\r\n[sandbox]\r\nnetwork = false\r\n").status, 0);
});

for (const flags of [[], ["--no-sandbox"]]) {
  for (const ending of ["daemon stop", "kill -9"]) {
    test(`${ending} leaves no process of an agent or a command with [${flags}]`, async (t) => {
      const { world } = createShop(t);
      const { command, count } = sleeper(world);
      const twice = `setsid ${command} & ${command}; true`;
      const steps = [{ mcp: { name: "run_command", input: { command: twice, background: true } } }, { shell: twice }];
      const chat = world.start(["chat", "-w", "shop", "-p", script(...steps), ...flags]);
      await eventually(() => count() === 4, { timeout: 30_000 });
      if (ending === "kill -9") await killDaemon(world);
      else world.ok(["daemon", "stop"]);
      await eventually(() => count() === 0);
      assert.equal((await chat.done).status, 1);
    });
  }
}
