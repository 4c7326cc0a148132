// The spare in a daemon and a sandbox. tests/unit/spare_test.cpp has what becomes of its files.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { interruptEachStep, sampled } from "../support/crash.js";
import { createDirectionShop, keptDirectories } from "../support/directions.js";
import { addSubmodule } from "../support/submodules.js";
import { openTerminal } from "../support/terminal.js";
import { eventually } from "../support/world.js";

const API = { ".gitignore": "node_modules/\n", "package.json": "{}", "a.txt": "one\n" };

test("a spare follows an opening by itself, outlasts the daemon, and becomes a direction that can be undone", async (t) => {
  const shop = createDirectionShop(t, { api: API, web: undefined }, { spares: true });
  const { world, api, open, inside, commit, directionJson } = shop;
  world.write("api/node_modules/x/index.js", "x");
  addSubmodule(world, api, world.repo("lib"), "lib");
  commit(api, { "b.txt": "b\n" });
  world.write(`${open("first").api}/work.txt`, "of the first");
  directionJson("remove", "first", "--force");
  const { directory } = await eventually(() => directionJson("spare").directory && directionJson("spare"), {
    timeout: 120_000,
  });
  world.ok(["daemon", "stop"]);
  commit(api, { "a.txt": "two\n" });
  const copy = open("second").api;
  assert.ok(copy.startsWith(directory) && !world.exists(`${copy}/work.txt`));
  const script = "cat a.txt node_modules/x/index.js; test -f lib/README.md; rm a.txt; git commit -qam Delete";
  assert.equal(inside("second", script).stdout, "two\nx");
  world.ok(["-w", "shop", "-d", "second", "undo", "--yes"]);
  assert.equal(world.read(`${copy}/a.txt`), "two\n");
  assert.equal(world.git(api, "rev-parse", "banyan/second"), world.git(api, "rev-parse", "main"));
});

test("a kill at any step of making or taking a spare leaves a whole one, a whole direction or nothing", async (t) => {
  const { world, api, direction, directionJson } = createDirectionShop(t, { api: API }, { spares: true });
  world.write("api/node_modules/x/index.js", "x");
  await interruptEachStep(world, {
    stride: () => sampled(23),
    act: () => direction("spare", "--make").status === 0 && direction("new", "x"),
    check() {
      const [made = directionJson("new", "x")] = directionJson("list").directions;
      const copy = made.projects[0].path;
      assert.equal(world.git(copy, "status", "--porcelain", "--branch"), "## banyan/x");
      assert.equal(world.read(`${copy}/node_modules/x/index.js`), "x");
      directionJson("remove", "x");
      assert.deepEqual(keptDirectories(world), []);
      assert.deepEqual(fs.readdirSync(`${api}/.git/worktrees`), []);
      assert.equal(world.exec("find", [`${api}/.git`, "-name", "*.lock", "-o", "-name", "banyan-adding"]).stdout, "");
    },
  });
});

test("a terminal shows what long work is at, on a line that goes away", async (t) => {
  const setup = "[commands]\nsetup = 'until test -e go; do sleep 0.05; done'\n";
  const { world, directionJson } = createDirectionShop(t, { api: { ".banyan.toml": setup } });
  const terminal = openTerminal(t, world, ["-w", "shop", "direction", "new", "x"]);
  await terminal.waitFor(/^\[\d+s\] setting up api/m);
  world.write(`${directionJson("path", "x").path}/go`, "");
  await terminal.waitFor(/x is ready[^]*\[exit 0\]/);
  assert.doesNotMatch(terminal.screen(), /\[\d+s\]/);
});
