// Specs and guidelines, and the index of them that a session gets.
import assert from "node:assert/strict";
import { test } from "node:test";

import { spec } from "./support/proposals.js";
import { createShop } from "./support/shop.js";
import { createProjects } from "./support/tools.js";

test("specs and guidelines are listed with their owners, however they were saved", (t) => {
  const { world, data } = createProjects(t, {
    api: {
      "openspec/specs/users/spec.md": spec(),
      "openspec/specs/users/design.md": "# Not a spec\n",
      "openspec/changes/x/specs/users/spec.md": "# A delta\n",
      "guidelines/logo.png": "\0",
    },
    web: {
      "guidelines/a/deep é.md": "\ufeff---\r\ntags: x\r\n---\r\n<!--\r\nLicence\r\n-->\r\n# Café\r\nText",
      "guidelines/b.md": Buffer.from("\ufeff# Café\n", "utf16le"),
      "guidelines/c.md": Buffer.from("Café\n====\n", "latin1"),
    },
  });
  world.symlink(world.write("outside.md", "# Secret\n"), "web/guidelines/link.md");
  const { stdout, stderr } = world.run(["-w", "shop", "spec", "list", "--json"]);
  assert.match(stderr, /web:guidelines\/link.md is left out/);
  const { documents } = JSON.parse(stdout);
  assert.deepEqual(
    documents.map(({ kind, project, path, summary }) => [kind, project, path, summary.slice(0, 14)]),
    [
      ["spec", "api", "api:openspec/specs/users/spec.md", "Says how users"],
      ["guideline", "web", "web:guidelines/a/deep é.md", "Café"],
      ["guideline", "web", "web:guidelines/b.md", "Café"],
      ["guideline", "web", "web:guidelines/c.md", "Café"],
    ],
  );
  assert.deepEqual(data("specs", { root: "web" }).documents, documents.slice(1));
  const show = (path) => world.run(["-w", "shop", "spec", "show", path]);
  assert.equal(show("web:guidelines/b.md").stdout, "# Café\n");
  assert.match(show("api:openspec/specs/users/design.md").stderr, /no spec or guideline/);
  assert.deepEqual([show("web:guidelines/link.md").status, show("web:guidelines/link.md").stdout], [1, ""]);
});

test("a session gets bounded indexes, in which no project crowds out another", (t) => {
  const { world, agent, chat } = createShop(t);
  for (let n = 0; n < 200; ++n) world.write(`api/guidelines/rule-${n}.md`, `# Rule ${n}\nThe long story\n`);
  world.write("web/guidelines/style.md", "# Style\n");
  world.ok(["-w", "shop", "knowledge", "add", "Web is named", "--evidence", "web:README.md:1"]);
  world.write("web/README.md", "# site\n");
  chat("hi");
  const [prompt] = agent.prompts();
  const [index] = prompt.match(/<specs>[^]*<\/specs>/);
  assert.match(index, /- web:guidelines\/style.md Style\n[^]*\[\d+ more; find them with `specs`/);
  assert.ok(index.length < 3500);
  assert.doesNotMatch(prompt, /long story/);
  assert.match(prompt, /<knowledge>[^]*\(suspect: its evidence changed\): Web is named/);
});
