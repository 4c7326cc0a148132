import assert from "node:assert/strict";
import { test } from "node:test";
import { createProjects } from "./support/tools.js";

test("uses by project and function, code before tests, under other names too", (t) => {
  const tools = createProjects(t, {
    web: {
      "a_test.py": "def test_it():\n    assert total()\n",
      "page.py": [
        "\ufefffrom api.cart import (",
        "    total as sum_up,",
        ")",
        "class Page:",
        "    def show(",
        "        self,",
        "    ):",
        '        """The total."""',
        "        a = sum_up()",
        "        return f'total: {sum_up()}'",
        "print(sum_up(), other.total)",
        "other.sum_up()",
      ].join("\r\n"),
      "README.md": "total\n",
    },
    api: { "cart.py": "def total():\n    pass  # total\nclass Bag:\n    def total(self):\n        return subtotal\n" },
  });
  assert.deepEqual(tools.lines("find_references", { symbol: "total" }), [
    "7 lines in 3 files, matched by name.",
    "api:cart.py:1 definition; 4 definition in Bag",
    "web:page.py:2 import as sum_up; 9,10 in Page.show; 11",
    "web:a_test.py:2 in test_it",
    "[3 more in comments, strings or prose: use grep.]",
  ]);
  assert.match(
    tools.ok("find_references", { symbol: "Bag.total" }),
    /^api:cart.py:1 definition; 4 definition in Bag\nweb:page.py:11\n.*\n\[4 more follow no dot/m,
  );
  const page = tools.data("find_references", { symbol: "total", offset: 3, limit: 1, source: true });
  assert.deepEqual([page.total, page.next_offset], [7, 4]);
  assert.deepEqual(page.references, [
    {
      path: "web:page.py",
      line: 9,
      kind: "use",
      alias: null,
      within: "Page.show",
      test: false,
      unrelated: false,
      text: "a = sum_up()",
    },
  ]);

  tools.world.write("web/a_test.py", "");
  assert.match(tools.world.ok(["-w", "shop", "references", "total"]), /^6 lines in 2 files/);
  assert.match(tools.ok("find_references", { symbol: "nothing" }), /^No references/);
  tools.refused("find_references", { symbol: "operator==" }, /operator/);
});

test("a default export is followed into its importers, and projects that cannot use it come last", (t) => {
  const manifest = (name, dependencies) => JSON.stringify({ name, version: "1.0.0", dependencies });
  const tools = createProjects(t, {
    other: { "package.json": manifest("other"), "a.js": "stream.getRaw()\n" },
    parser: {
      "package.json": manifest("parser", { raw: "^1.0.0" }),
      "read.js":
        "const getBody = require('raw')\nconst more = require('raw-more')\nfunction read () {\n  getBody(more)\n}\n",
    },
    raw: {
      "package.json": manifest("raw"),
      "index.js": "module.exports = getRaw\nfunction getRaw () {}\n",
      "test/a.js": "import load from '..'\nload()\nrequire('../index.js')()\n",
      "test/b.js": "import { default as get, more } from '..'\nget(more)\n",
    },
  });
  assert.deepEqual(tools.lines("find_references", { symbol: "getRaw" }).slice(1), [
    "raw:index.js:1; 2 definition",
    "raw:test/a.js:1 import as load; 2; 3 import",
    "raw:test/b.js:1 import as get; 2",
    "parser:read.js:1 import as getBody; 4 in read",
    "In projects that do not depend on raw:",
    "other:a.js:1",
  ]);
});

test("the map puts source before tests and examples, unless they are in focus", (t) => {
  const users = Object.fromEntries([1, 2, 3].map((n) => [`test/t${n}.py`, "make_fixture()\n"]));
  const tools = createProjects(t, {
    api: { ...users, "test/support.py": "def make_fixture(): pass\n", "lib/z.py": "def unused(): pass\n" },
  });
  assert.match(tools.ok("repo_map"), /^api:lib\/z.py\n.*\napi:test\/support.py\n/);
  assert.match(tools.ok("repo_map", { focus: ["test"] }), /^api:test\/support.py\n/);
});
