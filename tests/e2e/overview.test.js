// The workspace summed up by project.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { createDirectionShop } from "./support/directions.js";
import { toolsIn } from "./support/tools.js";

test("the overview goes by project, and calls its totals partial when one is missing", (t) => {
  const { world, open, commit } = createDirectionShop(t);
  const shop = (...args) => world.json(["-w", "shop", ...args]);
  commit(open("trial").web, { "new.js": "x\n" });
  shop("proposal", "create", "web/cookie");
  const both = shop("task", "create", "Both", "--project", "api", "--project", "web").id;
  shop("task", "create", "Someday");
  shop("task", "update", shop("task", "create", "Over", "--project", "api").id, "--state", "done");
  const fact = shop("knowledge", "add", "Named", "--evidence", "api:README.md:1", "--evidence", "web:README.md:1").id;
  world.write("api/README.md", "# server\n");

  const whole = shop("overview");
  const ids = (items) => items.map(({ id }) => id);
  assert.deepEqual(
    whole.projects.map((each) => [
      each.name,
      each.repositories[0].branch,
      each.directions[0].ahead,
      ...[each.proposals, each.tasks, each.suspect].map(ids),
    ]),
    [
      ["api", "main", 0, [], [both], [fact]],
      ["web", "main", 1, ["cookie"], [both], []],
    ],
  );
  assert.equal(whole.projects[0].repositories[0].changed_files, 1);
  assert.equal(whole.tasks_without_project[0].title, "Someday");
  const { directions, proposals, tasks, suspect } = whole.totals;
  assert.deepEqual([whole.partial, directions, proposals, tasks, suspect], [false, 1, 1, 2, 1]);
  assert.deepEqual(toolsIn(world, { flags: ["-w", "shop"] }).data("overview").totals, whole.totals);
  assert.equal(shop("-d", "trial", "overview").totals.suspect, 0);

  fs.renameSync(world.path("api"), world.path("api-away"));
  assert.match(
    world.ok(["-w", "shop", "overview"]),
    /api \(primary\) .* MISSING\n[^]*proposal +cookie[^]*Partial totals \(api is missing\)/,
  );
  fs.renameSync(world.path("web"), world.path("web-away"));
  const none = shop("overview");
  assert.deepEqual([none.partial, none.projects.map(({ missing }) => missing)], [true, [true, true]]);
});

test("a project whose git fails makes the totals partial too", (t) => {
  const { world } = createDirectionShop(t);
  world.write("web/.git/index", "broken");
  assert.deepEqual(world.json(["-w", "shop", "overview"]).gaps, ["git failed in web"]);
});
