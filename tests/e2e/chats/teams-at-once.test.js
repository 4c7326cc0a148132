import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { call, createTeamShop, soon, start } from "../support/teams.js";

const NAMES = Array.from({ length: 8 }, (_, index) => `line${index}`);
const PROJECTS = ["api", "web"];

test("eight teams work at once, with nothing crossing and nobody held up", async (t) => {
  const { world, agent, directionJson, open, lead, show, member } = createTeamShop(t);
  const gate = world.path("scripted-agents/gate");
  const work = (name, project) => [
    { waitForFile: gate },
    call("write", { path: `${name}.txt`, content: project }),
    call("ledger_note", { facts: [`mark-${name}-${project}`] }),
    { say: `mark-${name}-${project}` },
  ];
  const goal = (name) => PROJECTS.map((project) => start(project, { project }, ...work(name, project)));
  agent.setOptions({ resume: true, scripts: Object.fromEntries(NAMES.map((name) => [`mark-${name}`, goal(name)])) });

  // A member that answers nothing any more, and a client of it that reads nothing.
  open("stuck");
  lead("stuck", "all", start("stalled", {}, { flood: 3000 }, { hang: true }));
  const reader = world.start(["session", "attach", member("stuck", "stalled").session], { timeout: 300_000 });
  reader.child.stdout.pause();

  const opened = NAMES.map((name) => directionJson("new", name, "--goal", `mark-${name}`, "--approve", "all"));
  await soon(() => agent.prompts().filter((prompt) => prompt.includes(gate)).length >= 16);
  for (const name of NAMES)
    assert.deepEqual(
      show(name).members.map(({ state }) => state),
      ["working", "working"],
    );
  fs.writeFileSync(gate, "");

  for (const [index, name] of NAMES.entries()) {
    const marks = PROJECTS.map((project) => `mark-${name}-${project}`);
    await soon(() => marks.every((mark) => agent.prompts().some((prompt) => prompt.includes(`${mark}\n</result>`))));
    const { members, ledgers } = show(name);
    assert.deepEqual(
      members.map(({ state }) => state),
      ["done", "done"],
    );
    assert.deepEqual(
      JSON.stringify(ledgers.facts)
        .match(/mark-[\w-]+/g)
        .sort(),
      marks,
    );
    for (const { name: project, path } of opened[index].projects) {
      assert.equal(world.git(path, "status", "--porcelain"), `?? ${name}.txt`);
      assert.equal(fs.readFileSync(`${path}/${name}.txt`, "utf8"), project);
    }
  }
  const heard = Object.create(null);
  for (const { sessionId, prompt } of agent.received("session/prompt")) {
    for (const mark of JSON.stringify(prompt).match(/mark-line\d/g) ?? []) (heard[sessionId] ??= new Set()).add(mark);
  }
  assert.ok(Object.keys(heard).length >= 24);
  for (const marks of Object.values(heard)) assert.equal(marks.size, 1);
  for (const project of PROJECTS) assert.equal(world.git(world.path(project), "status", "--porcelain"), "");
  assert.equal(member("stuck", "stalled").state, "working");
  assert.equal(reader.child.exitCode, null);
});
