// What a newcomer meets: the first start, help, slips of the fingers, hints and the use of the disk.
import assert from "node:assert/strict";
import { test } from "node:test";

import { addScriptedAgent } from "./support/agents.js";
import { createDirectionShop } from "./support/directions.js";
import { openTerminal } from "./support/terminal.js";
import { createWorld } from "./support/world.js";

test("plain banyan in a folder of repositories makes them a workspace and gets to an answer, and finds it again", async (t) => {
  const world = createWorld(t);
  for (const name of ["api", "web"]) world.repo(`shop/${name}`);
  world.mkdir("shop/notes");
  addScriptedAgent(world);
  const first = openTerminal(t, world, [], { cwd: "shop" });
  await first.waitFor(/Save api, web as the workspace shop, and work there\? \[Y\/n]$/);
  first.press("Enter");
  await first.enter("Hello");
  await first.waitFor(/in shop\n {2}api .*\n {2}web [^]*You said: Hello/);
  assert.deepEqual(world.json(["workspace", "show"], { cwd: "shop" }).name, "shop");
  assert.match(world.ok(["status"], { cwd: "shop" }), /^api[^]*\nweb/);

  world.repo("more/lib");
  world.ok(["workspace", "create", "libs", "more/lib"]);
  await openTerminal(t, world, [], { cwd: "more" }).waitFor(/Work in the workspace libs \(lib\)\?/);
  assert.match(world.run(["grep", "x", "-g", "*.js", "-g", "*.ts"], { cwd: "shop" }).stderr, /--glob takes one value/);
});

test("the help is one screen that names every command, and each command's example is accepted", (t) => {
  const world = createWorld(t);
  const screen = world.ok(["--help"]).trimEnd().split("\n");
  assert.ok(screen.length <= 23 && screen.every((line) => line.length <= 80));
  const commands = [...world.ok(["help", "all"]).matchAll(/^ {2}([a-z]+(?: [a-z]+)?) {2}/gm)].map(([, words]) => words);
  assert.ok(commands.length > 100);
  // Without a session's socket a command gets as far as its arguments, and does nothing.
  const env = { BANYAN_SESSION_SOCKET: world.path("nothing") };
  for (const words of commands) {
    assert.match(screen.join("\n"), RegExp(`\\b${words.split(" ")[0]}\\b`));
    const [, example] = /^Example: banyan (.*)/m.exec(world.ok([...words.split(" "), "--help"]));
    const typed = [...example.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map((found) => found[2] ?? found[1] ?? found[3]);
    assert.doesNotMatch(world.run(typed, { env }).stderr, /Usage:/, example);
  }
});

test("a slip gets a suggestion, and a hint works from where the user stands", (t) => {
  const { world, direction, open } = createDirectionShop(t);
  const copy = open("gift-cards");
  for (const [typed, meant] of [
    ["stauts", "status"],
    ["merge", "direction merge"],
    ["direction mrege", "direction merge"],
    ["undo --dry-rnu", "--dry-run"],
    ["-w shpo status", "shop"],
    ["-w shop -d gift-card status", "gift-cards"],
    ["-w shop direction path gift-cards wbe", "web"],
  ]) {
    assert.ok(world.run(typed.split(" ")).stderr.includes(`Did you mean ${meant}?`), typed);
  }
  assert.doesNotMatch(world.run(["zebra"]).stderr, /Did you mean/);

  world.write(`${copy.api}/new.txt`, "new\n");
  const [, hinted] = /`banyan (direction merge [^`]*)`/.exec(direction("remove", "gift-cards").stderr);
  assert.match(world.ok(hinted.split(" ")), /`banyan direction remove gift-cards -w shop`/);
});

test("disk shows what is kept, and frees the spare and the caches but no work", (t) => {
  const { world, direction, open } = createDirectionShop(t, undefined, { spares: true });
  const copy = open("x");
  world.write(`${copy.api}/work.txt`, "work\n");
  assert.equal(direction("spare", "--make").status, 0);
  const sizes = (...flags) => Object.fromEntries(world.json(["disk", ...flags]).parts.map(({ name, bytes }) => [name, bytes]));
  const before = sizes();
  assert.ok(before.spares > 0 && before.directions > 0 && before.indexes > 0);
  const after = sizes("--free");
  assert.deepEqual([after.spares, after.indexes, after.directions], [0, 0, before.directions]);
  assert.equal(world.ok(["-w", "shop", "-d", "x", "grep", "work"]), "api:work.txt:1:work\n");
  assert.match(world.ok(["disk"]), /^directions +\d.* kB +`banyan direction remove NAME`$/im);
});
