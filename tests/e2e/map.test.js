import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { createProjects, toolsIn } from "./support/tools.js";

const numbered = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));
const headings = (map) => map.split("\n").filter((line) => /^\w+:/.test(line));

const shop = {
  ...numbered(60, (n) => [`pages/page${n}.py`, `# tax_rate\ndef show_page${n}():\n    return format_money(1)\n`]),
  "report.py": "def yearly_report():\n    return tax_rate()\n",
  "tax.py": "def tax_rate(): pass\n",
  "util/money.py": "def format_money(cents): pass\n",
};

test("a map that has room shows every symbol and file", (t) => {
  const { world, ok, refused } = createProjects(t, {
    api: {
      "cart.ts": "export class Cart {\n  items = [];\n  total(): number {\n    return 1;\n  }\n}\n",
      "README.md": "# Shop\n",
    },
    web: { "app.py": "def serve(): pass\n" },
  });
  assert.equal(
    ok("repo_map", {}),
    "api:cart.ts\n  1: export class Cart\n  3: total(): number [in Cart]\napi:README.md\n",
  );
  assert.equal(world.ok(["map", "web", "-w", "shop"]), "web:app.py\n  1: def serve(): pass\n");
  refused("repo_map", { root: "nope" }, /api, web/);
});

test("references rank, a focus shifts the ranking, and an edit shows at once", (t) => {
  const { world, ok } = createProjects(t, { api: shop });
  const top = (focus) => headings(ok("repo_map", { budget: 500, focus }));
  assert.deepEqual(top([]).slice(0, 2), ["api:util/money.py", "api:tax.py"]);
  for (const focus of ["report.py", "api:report.py", world.path("api/report.py"), "yearly_report"]) {
    assert.deepEqual(top([focus]).slice(0, 3), ["api:report.py", "api:tax.py", "api:util/money.py"]);
  }
  assert.match(top(["pages/"])[0], /^api:pages\//);
  assert.match(ok("repo_map", { focus: ["absent"] }), /\[1 in the focus not found: absent\.\]/);
  for (let n = 0; n < 60; n++) world.write(`api/pages/page${n}.py`, "yearly_report()\n");
  assert.equal(top([])[0], "api:report.py");
});

test("every budget is kept to, and what is left out is stated", (t) => {
  const { data, refused } = createProjects(t, { api: { ...shop, "größe.js": `const ä = "${"ö".repeat(5000)}";\n` } });
  for (const budget of [200, 201, 333, 700, 1500, 2400]) {
    const { map, files, files_shown } = data("repo_map", { budget });
    assert.ok(Buffer.byteLength(map) <= budget && Buffer.byteLength(map) > budget / 2, `${budget}: ${map}`);
    assert.deepEqual([files, files_shown], [64, headings(map).length]);
    assert.match(map, new RegExp(`of 64 symbols, ${files_shown} of 64 files`));
  }
  assert.equal(data("repo_map", {}).files_shown, 64);
  refused("repo_map", { budget: 10 }, /200/);
});

test("the map stops at each kind of nested repository, and at the project under a widened boundary", (t) => {
  const code = "def hidden(): pass\n";
  const { world, data } = createProjects(t, {
    api: {
      "main.py": "def main(): pass\n",
      ".gitignore": ".svn\n",
      "link/.git": "gitdir: ../elsewhere\n",
      "hg/.hg/requires": "",
      "deep/svn/.svn/entries": "",
      "jj/.jj/repo": "",
      ...Object.fromEntries(["link", "hg", "deep/svn", "jj"].map((folder) => [`${folder}/src/a.py`, code])),
    },
  });
  world.repo("api/clone", { "a.py": code });
  const { map, nested } = data("repo_map", {});
  assert.deepEqual(headings(map), ["api:main.py", "api:.gitignore"]);
  assert.deepEqual(nested, ["api:clone/", "api:deep/svn/", "api:hg/", "api:jj/", "api:link/"]);
  fs.rmSync(world.path("api/hg/.hg"), { recursive: true });
  assert.match(data("repo_map", {}).map, /api:hg\/src\/a.py\n {2}1: def hidden/);
  const wide = toolsIn(world, { cwd: world.mkdir("solo", { "a.py": code }), flags: ["-w", "/"] });
  assert.deepEqual(headings(wide.ok("repo_map", {})), ["solo:a.py"]);
});

test("a nested repository is mapped when it is named, and a folder outside the roots is not", (t) => {
  const { world, data, refused } = createProjects(t, { api: { "main.py": "def main(): pass\n" } });
  world.repo("api/clone", { "a.py": "def inner(): pass\n", "deeper/.hg/requires": "" });
  assert.match(data("repo_map", {}).map, /not mapped: api:clone\/\. Give one as the root/);
  const { map, nested, unmatched_focus } = data("repo_map", { root: "api:clone/", focus: ["api:clone/a.py"] });
  assert.match(map, /^api:clone\/a.py\n {2}1: def inner\(\): pass\n\[/);
  assert.deepEqual([nested, unmatched_focus], [["api:clone/deeper/"], []]);
  world.mkdir("other", { "a.py": "" });
  refused("repo_map", { root: "api:../other" }, /outside/);
});
