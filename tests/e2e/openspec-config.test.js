// openspec/config.yaml, compared with the real OpenSpec.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { openspec, proposalCommands } from "./support/proposals.js";
import { createProjects } from "./support/tools.js";

const SCHEMA = `name: lean
version: 1
artifacts:
  - { id: brief, generates: brief.md, description: Why, template: brief.md }
  - { id: steps, generates: "steps/*.md", description: How, template: brief.md, requires: [brief] }
apply: { requires: [steps], tracks: "steps/*.md" }
`;

test("a project whose changes are in a store gets none of its own", (t) => {
  const { world } = createProjects(t, { api: { "openspec/config.yml": "\uFEFFstore: plans\r\n" }, web: { a: "" } });
  const proposal = proposalCommands(world);
  assert.match(openspec(world, "api", "list", "--json").stdout, /Unknown store 'plans'/);
  assert.match(proposal.run("create", "web/use", "api/add").stderr, /api:openspec\/config.yml .* store 'plans'/);
  assert.deepEqual([fs.readdirSync(world.path("api/openspec")), fs.readdirSync(world.path("web"))], [["config.yml"], ["a"]]);
  assert.match(proposal.json("list").unreadable[0].cause, /store 'plans'/);

  // OpenSpec ignores the key beside specs of the project's own.
  world.mkdir("api/openspec/specs");
  proposal.ok("create", "api/add");
  assert.match(openspec(world, "api", "list", "--json").stdout, /"add"/);
});

test("a proposal follows the project's schema as OpenSpec's own change does", (t) => {
  const config = { "openspec/config.yaml": "# ours\nschema: lean\n" };
  const { world } = createProjects(t, { api: { ...config, "openspec/schemas/lean/schema.yaml": SCHEMA }, web: config });
  const proposal = proposalCommands(world);
  assert.match(proposal.run("create", "web/use").stderr, /the schema lean of web is not installed/);
  world.write("home/.local/share/openspec/schemas/lean/schema.yaml", SCHEMA);
  proposal.ok("create", "web/use", "api/ours: Add a nick");

  assert.equal(openspec(world, "api", "new", "change", "theirs").status, 0);
  const metadata = (id) => world.read(`api/openspec/changes/${id}/.openspec.yaml`).replaceAll('"', "");
  assert.equal(metadata("ours"), metadata("theirs"));
  const status = (id) => JSON.parse(openspec(world, "api", "status", "--change", id, "--json").stdout).artifacts;
  assert.deepEqual(status("ours"), status("theirs"));

  world.mkdir("api/openspec/changes/ours/steps", { "a.md": "- [x] One\n", "b.md": "- [ ] Two\n" });
  const theirs = JSON.parse(openspec(world, "api", "list", "--json").stdout).changes.find(({ name }) => name === "ours");
  const ours = proposal.json("list").proposals.find(({ id }) => id === "ours");
  assert.deepEqual([ours.tasks_done, ours.tasks_total, ours.summary], [theirs.completedTasks, 2, "Add a nick"]);
  assert.match(proposal.run("archive", "api/ours", "--yes").stderr, /1 unfinished task/);
});
