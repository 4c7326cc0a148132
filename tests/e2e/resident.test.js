// Banyan's own git calls share sandboxes, and each call finds one as it would find a new one.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { sleeper } from "./support/sandbox.js";
import { createWorld } from "./support/world.js";

function filteredWorld(t, filter) {
  const world = createWorld(t);
  world.repo("app", { "a.txt": "old\n", ".gitattributes": "a.txt filter=mine\n" });
  world.git("app", "config", "filter.mine.clean", filter(world));
  world.write("app/a.txt", "newer\n");
  return { world, diff: () => world.ok(["diff"], { cwd: "app" }) };
}

test("what a filter leaves running ends with its git call", (t) => {
  let sleep;
  const { diff } = filteredWorld(t, (world) => {
    sleep = sleeper(world);
    return `setsid ${sleep.command} </dev/null >/dev/null 2>&1 & sleep 0.1; tr a-z A-Z`;
  });
  assert.match(diff(), /^\+NEWER$/m);
  assert.equal(sleep.count(), 0);
});

test("a grant, a replaced folder and a removed grant hold for the very next call", (t) => {
  const { world, diff } = filteredWorld(t, (world) => `cat >/dev/null; cat ${world.path("data/text")} || echo unseen`);
  const data = world.mkdir("data", { text: "first\n" });
  assert.match(diff(), /^\+unseen$/m);
  world.ok(["grant", "read", data, "--global"]);
  assert.match(diff(), /^\+first$/m);
  fs.rmSync(data, { recursive: true });
  world.mkdir("data", { text: "second\n" });
  assert.match(diff(), /^\+second$/m);
  world.ok(["grant", "remove", data, "--global"]);
  assert.match(diff(), /^\+unseen$/m);
});
