// Files that git tracks although its rules ignore them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { toolsIn } from "./support/tools.js";
import { createWorld } from "./support/world.js";

const SOURCE = "int needle(void) {}\n";

test("search finds what git tracks, in ignored folders, nested repositories, submodules and directions", (t) => {
  const world = createWorld(t);
  const git = (cwd, ...args) => assert.equal(world.exec("git", args, { cwd }).status, 0, args.join(" "));
  const lib = world.repo("lib", { "lib.c": SOURCE });
  const api = world.repo("api", { ".gitignore": "*.gen.c\nout/\n" });
  world.mkdir("api", { "a.gen.c": SOURCE, "b.gen.c": SOURCE, "out/deep/kept.c": SOURCE, "out/deep/loose.c": SOURCE });
  world.ok(["workspace", "create", "shop", api]);
  const { ok } = toolsIn(world, { flags: ["-w", "shop"] });
  const named = (text) => [...new Set(text.match(/(?<=api:)[\w/.]+\.c\b/g))].sort();
  const finds = (expected, call = ok) => {
    assert.deepEqual(named(call("grep", { pattern: "needle" })), expected);
    assert.deepEqual(named(call("glob", { pattern: "*.c" })), expected);
    assert.deepEqual(named(call("find_files", { query: ".c" })), expected);
    assert.deepEqual(named(call("find_definition", { symbol: "needle" })), expected);
  };
  finds([]);

  git(api, "add", "-f", "a.gen.c", "out/deep/kept.c");
  git(api, "commit", "-m", "Keep them");
  finds(["a.gen.c", "out/deep/kept.c"]);
  assert.match(ok("repo_map", {}), /kept\.c/);
  assert.deepEqual(named(ok("grep", { pattern: "needle", path: "out" })), ["out/deep/kept.c", "out/deep/loose.c"]);
  world.ok(["-w", "shop", "direction", "new", "try"]);
  finds(["a.gen.c", "out/deep/kept.c"], toolsIn(world, { flags: ["-w", "shop", "-d", "try"] }).ok);

  const stagedAndFound = `for n in 1 2 3; do
    echo staged$n > out/$n.txt; git add -f out/$n.txt; banyan tool grep '{"pattern": "staged"}' | grep staged$n; done`;
  for (const place of ["mainline", "try"]) world.ok(["-w", "shop", "-d", place, "run", "--", "sh", "-ec", stagedAndFound]);

  fs.appendFileSync(`${api}/out/deep/kept.c`, "// later\n");
  assert.deepEqual(named(ok("grep", { pattern: "later" })), ["out/deep/kept.c"]);
  git(api, "rm", "--cached", "a.gen.c");
  git(api, "-c", "protocol.file.allow=always", "submodule", "add", "-f", lib, "out/lib");
  const inner = world.repo("api/inner", { ".gitignore": "*.c\n" });
  world.mkdir("api/inner", { "in.c": SOURCE, "not.c": SOURCE });
  git(inner, "add", "-f", "in.c");
  finds(["inner/in.c", "out/deep/kept.c", "out/lib/lib.c"]);

  fs.writeFileSync(`${inner}/.git/index`, "damaged");
  const { stdout, stderr } = world.tool("grep", { pattern: "needle" }, { flags: ["-w", "shop"] });
  assert.match(stdout + stderr, /Skipped: api:inner \(any ignored files that git tracks/);
});
