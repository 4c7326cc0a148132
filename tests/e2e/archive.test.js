// Archiving proposals, and agreement with the real OpenSpec.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { picture, treeOf } from "./support/checkpoints.js";
import { interruptEachStep, sampled } from "./support/crash.js";
import {
  change,
  openspec,
  PROPOSAL,
  proposalCommands,
  PURPOSE,
  rename,
  requirement,
  section,
  spec,
} from "./support/proposals.js";
import { openTerminal } from "./support/terminal.js";
import { createProjects } from "./support/tools.js";

const USERS = "openspec/specs/users/spec.md";
const THREE = spec(requirement("Name"), requirement("Größe 大"), requirement("Login", "ask", ["Good", "Bad"]));
const ADD = section("ADDED", requirement("Nick"));
const FENCE = "\n````md\n```\n## Not a section\n\n\n### Requirement: Not one\n#### Scenario: Nor this\n````\n";
const crlf = (text) => text.replaceAll("\n", "\r\n");

function shop(t, files) {
  const projects = createProjects(t, { api: files, web: { "a.txt": "a" } });
  const all = () => picture(projects.world.path("api"), projects.world.path("web"));
  return { ...projects, proposal: proposalCommands(projects.world), all };
}

/** {capability: [the spec or nothing, its delta]} */
const CAPABILITIES = {
  added: [THREE, ADD],
  all: [
    THREE,
    section("ADDED", requirement("Nick"), requirement("Avatar")) +
      section("MODIFIED", requirement("Full name", "join both", ["Usual", "Long"])) +
      section("REMOVED", "### Requirement: Größe 大\n**Reason**: unused\n") +
      section("RENAMED", rename("Name", "Full name")),
  ],
  "old-name-again": [THREE, section("RENAMED", rename("Name", "Title")) + section("ADDED", requirement("Name", "be"))],
  "removed-by-bullet": [THREE, section("REMOVED", "- `### Requirement: Name`\n* ### Requirement: Login\n")],
  "any-case": [THREE, `## added requirements\n###requirement:  Nick ##\n${requirement("x").replace(/.*\n/, "")}`],
  "two-sections": [THREE, ADD + section("ADDED", requirement("Avatar"))],
  crlf: [crlf(THREE), crlf(section("MODIFIED", requirement("Größe 大", "grow")) + ADD)],
  bom: [`\ufeff${THREE}`, `\ufeff${ADD}`],
  fences: [
    spec(requirement("Name") + FENCE, requirement("Last")),
    section("ADDED", requirement("Nick") + FENCE) + FENCE,
  ],
  untidy: [`${THREE.replace("## Requirements\n", "\n\n## Requirements\nIntro.  \n\n\n")}\n\n\n## Notes\nKept.`, ADD],
  "no-requirements-yet": [`# users\n\n${PURPOSE}`, ADD],
  "already-there": [
    `${spec(requirement("Nick"), requirement("Other"))}\n\n\n`,
    ADD + section("RENAMED", rename("Gone", "Other")),
  ],
  new: [undefined, `${PURPOSE}\n${ADD}`],
  "new-without-purpose": [undefined, `## Purpose\n<!-- later -->\n\n${ADD}`],
  "new-with-comment": [undefined, `${PURPOSE}<!-- check -->\n\n${ADD}`],
  pasted: [
    THREE.replace("### Requirement: Login", "###\u00a0Requirement:\u00a0Login\u00a0"),
    section("REMOVED", "### Requirement: Größe 大\u3000\n"),
  ],
  "nested/données": [undefined, ADD],
  retired: [spec(requirement("Name")), section("REMOVED", "### Requirement: Name\n")],
};

test("Banyan's archive yields the same files as openspec archive", (t) => {
  const entries = Object.entries(CAPABILITIES);
  const files = {
    ...Object.fromEntries(
      entries.filter(([, [text]]) => text).map(([name, [text]]) => [`openspec/specs/${name}/spec.md`, text]),
    ),
    ...change("many", Object.fromEntries(entries.map(([name, [, delta]]) => [name, delta])), {
      ".openspec.yaml": "schema: spec-driven\nretire_capabilities: true\n",
    }),
    ...change("2020-01-02-next", {
      all: section("RENAMED", rename("Nick", "Alias")),
      new: section("ADDED", requirement("B")),
    }),
  };
  const { world, proposal } = shop(t, files);
  world.mkdir("theirs", files);
  for (const id of ["many", "2020-01-02-next"]) {
    const { status, stdout, stderr } = openspec(world, "theirs", "archive", id, "--yes");
    assert.equal(status, 0, stdout + stderr);
    proposal.ok("archive", `api/${id}`, "--yes");
  }
  // OpenSpec drops a byte order mark, which Banyan keeps.
  world.write("theirs/openspec/specs/bom/spec.md", `\ufeff${world.read("theirs/openspec/specs/bom/spec.md")}`);
  assert.deepEqual(treeOf(world.path("api")), treeOf(world.path("theirs")));
  assert.match(world.read("api/openspec/specs/all/spec.md"), /Full name[^]*Login[^]*Alias[^]*Avatar/);
});

test("openspec validate --strict accepts a filled-in proposal, and Banyan reads a change of OpenSpec's", (t) => {
  const { world, proposal } = shop(t, { [USERS]: THREE });
  proposal.ok("create", "web/first", "api/add-nick: User gains a nick", "--needs", "api=web");
  const file = "api/openspec/changes/add-nick/proposal.md";
  world.write(file, world.read(file).replace(/<!--.*-->/, PROPOSAL.split("\n")[1]));
  world.write("api/openspec/changes/add-nick/specs/users/spec.md", ADD);
  const { status, stdout, stderr } = openspec(world, "api", "validate", "add-nick", "--strict");
  assert.equal(status, 0, stdout + stderr);

  assert.equal(openspec(world, "api", "new", "change", "theirs").status, 0);
  assert.equal(proposal.states()["api/theirs"], "unconfirmed");
});

test("archive previews, asks, refuses unfinished tasks, and can be undone", (t) => {
  const files = { [USERS]: THREE, ...change("nick", { users: ADD }, { "tasks.md": "- [x] a\n- [ ] b\n" }) };
  const { world, proposal, all, refused } = shop(t, files);
  const before = all();
  assert.match(proposal.ok("archive", "api/nick", "--preview"), /added +Nick\nBlocked: it has 1 unfinished task/);
  assert.match(proposal.run("archive", "api/nick", "--yes").stderr, /1 unfinished task/);
  assert.match(proposal.run("archive", "api/nick", "--force").stderr, /needs your confirmation/);
  refused("archive_proposal", { proposal: "api/nick" }, /no person has confirmed/);
  assert.deepEqual(all(), before);

  const { destination } = proposal.json("archive", "api/nick", "--force", "--yes");
  assert.match(destination, /^openspec\/changes\/archive\/\d{4}-\d\d-\d\d-nick$/);
  assert.match(world.read(`api/${USERS}`), /Requirement: Nick/);
  assert.match(proposal.run("archive", "api/nick", "--yes").stderr, /archived already/);
  world.ok(["-w", "shop", "undo", "--yes"]);
  assert.deepEqual(all(), before);
});

test("a delta that is edited while the question is open is not archived unmerged", async (t) => {
  const { world, proposal } = shop(t, { [USERS]: THREE, ...change("nick", { users: ADD }) });
  const terminal = openTerminal(t, world, ["-w", "shop", "proposal", "archive", "api/nick"]);
  await terminal.waitFor(/added +Nick\nArchive it\?/);
  world.write("api/openspec/changes/nick/specs/users/spec.md", ADD + requirement("Later"));
  terminal.press("y", "Enter");
  await terminal.waitFor(/changed since the preview/);
  assert.equal(world.read(`api/${USERS}`), THREE);
  assert.deepEqual(proposal.states(), { "api/nick": "unconfirmed" });
});

for (const errno of [undefined, "ENOSPC"]) {
  test(`after ${errno ?? "a kill"} at any step, an archive has happened in full or not at all`, async (t) => {
    const deltas = { old: section("REMOVED", "### Requirement: Name\n"), users: ADD, "x/new": ADD };
    const files = {
      [USERS]: THREE,
      "openspec/specs/old/spec.md": crlf(`\ufeff${spec(requirement("Name"))}`),
      ...change("nick", deltas, { ".openspec.yaml": "retire_capabilities: true\n" }),
    };
    const { world, proposal } = shop(t, files);
    const archive = () => proposal.run("archive", "api/nick", "--yes", "--no-checkpoints");
    const contents = () => Object.entries(picture(world.path("api"))).filter(([, each]) => each.includes(" "));
    const before = contents();
    assert.equal(archive().status, 0);
    const after = contents();
    const calls = await interruptEachStep(world, {
      errno,
      stride: () => sampled(3), // Most steps are the store's own writes.
      prepare() {
        fs.rmSync(world.path("api/openspec"), { recursive: true });
        world.mkdir("api", files);
      },
      act: archive,
      check({ result }) {
        const done = proposal.states("--all")["api/nick"] === "archived";
        assert.deepEqual(contents(), done ? after : before);
        assert.ok(done || result.status !== 0);
      },
    });
    assert.ok(calls.length > 5, `${calls}`);
  });
}

test("a spec that is edited between a kill and the next start keeps the edit", async (t) => {
  const files = { [USERS]: THREE, ...change("nick", { first: ADD, users: ADD }) };
  const { world, proposal } = shop(t, files);
  let takenBack = 0;
  await interruptEachStep(world, {
    stride: () => sampled(3),
    prepare() {
      fs.rmSync(world.path("api/openspec"), { recursive: true });
      world.mkdir("api", files);
    },
    act: () => proposal.run("archive", "api/nick", "--yes", "--no-checkpoints"),
    check() {
      const edited = `${world.read(`api/${USERS}`)}\n## Mine\n`;
      world.write(`api/${USERS}`, edited);
      const { stdout, stderr } = proposal.run("list", "--all");
      if (/has changed meanwhile/.test(stderr)) takenBack++;
      assert.equal(world.read(`api/${USERS}`), edited);
      assert.equal(world.exists("api/openspec/specs/first/spec.md"), /archived/.test(stdout));
    },
  });
  assert.ok(takenBack > 0);
});
