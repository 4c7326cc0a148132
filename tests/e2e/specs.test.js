// The index of specs and guidelines that a session gets.
import assert from "node:assert/strict";
import { test } from "node:test";

import { createShop } from "./support/shop.js";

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
