// An undo that leaves something stays open for it, and can itself be undone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createHistory, labels } from "../support/checkpoints.js";

function createUndos(t) {
  const history = createHistory(t);
  const turn = (id) => history.json("checkpoint", "list").checkpoints.find((each) => each.turn?.id === id).turn;
  return { ...history, stateOf: (id) => (turn(id).undone ? "undone" : turn(id).remainder) };
}

test("what is left out of an undo is offered by the next, and nothing else is", (t) => {
  const { world, ok, json, shell, stateOf } = createUndos(t);
  shell("echo new | tee a.txt src/b.txt src/new.txt ../web/c.txt");
  const output = ok("undo", "--yes", "--except", "src", "--except", "web:c.txt");
  assert.match(output, /only partly undone\. `banyan undo --turn 1` offers the rest: api:src, web:c\.txt\./);
  assert.match(ok("checkpoint", "list"), /turn 1: 4 files, partly undone/);

  world.write("api/a.txt", "new\n");
  assert.deepEqual(labels(json("undo", "--yes", "--except", "src/b.txt").files), ["api:src/new.txt", "web:c.txt"]);
  assert.deepEqual(stateOf(1), ["api:src/b.txt"]);
  assert.match(ok("undo", "--yes"), /Undid the rest of turn 1/);
  assert.deepEqual([stateOf(1), world.read("api/a.txt"), world.read("api/src/b.txt")], ["undone", "new\n", "two\n"]);
});

test("a remainder about which nothing can be done is passed over, until something can", (t) => {
  const { world, ok, run, shell, refused, stateOf } = createUndos(t);
  shell("echo earlier > ../web/c.txt");
  shell("echo new | tee a.txt src/b.txt");
  world.write("api/a.txt", "mine\n");
  ok("undo", "--yes", "--except-changed");
  assert.match(run("undo", "--yes").stderr, /Passed over turn 2 /);
  assert.deepEqual([stateOf(1), stateOf(2), world.read("api/a.txt")], ["undone", ["api:a.txt"], "mine\n"]);
  refused(["undo", "--yes"], /nothing to undo/);
  refused(["undo", "--yes", "--turn", "2", "--except-changed"], /Nothing was changed/);

  world.write("api/a.txt", "new\n");
  ok("undo", "--yes");
  assert.equal(world.read("api/a.txt"), "one\n");
});

test("an undo that finds nothing to do fails, and the next goes further back", (t) => {
  const { world, ok, shell, refused } = createUndos(t);
  shell("echo earlier > ../web/c.txt");
  shell("echo new > a.txt");
  world.write("api/a.txt", "one\n");
  refused(["undo", "--yes"], /Nothing of turn 2 .* The next undo goes further back/);
  assert.equal(world.read("web/c.txt"), "earlier\n");
  ok("undo", "--yes");
  assert.equal(world.read("web/c.txt"), "three\n");
});

test("an undo is undone by the command that it names, and so is that", (t) => {
  const { world, shell, trees, stateOf } = createUndos(t);
  const before = trees();
  shell("echo new > a.txt; rm ../web/c.txt");
  const after = trees();
  const takeBack = (output) => world.ok([...output.match(/`banyan (.*)` takes this back/)[1].split(" "), "--yes"]);
  const writers = () => world.json(["-w", "shop", "why", "api:a.txt"]).turns.length;

  const redone = takeBack(world.ok(["-w", "shop", "undo", "--yes"]));
  assert.deepEqual([trees(), stateOf(1), stateOf(2), writers()], [after, [], "undone", 1]);
  const undoneAgain = takeBack(redone);
  assert.deepEqual([trees(), stateOf(1), stateOf(2), writers()], [before, "undone", [], 0]);
  takeBack(undoneAgain);
  world.ok(["-w", "shop", "undo", "--yes"]);
  assert.deepEqual(trees(), before);
});

test("two partial undos are undone in either order", (t) => {
  for (const order of ["23", "32"]) {
    const { ok, json, shell, stateOf } = createUndos(t);
    shell("echo new | tee a.txt src/b.txt");
    ok("undo", "--yes", "--except", "a.txt");
    ok("undo", "--yes");
    ok("undo", "--yes", "--turn", order[0]);
    assert.deepEqual(labels(json("undo", "--dry-run").files), [order[0] === "2" ? "api:src/b.txt" : "api:a.txt"]);
    ok("undo", "--yes", "--turn", order[1]);
    assert.deepEqual([stateOf(1), labels(json("undo", "--dry-run").files)], [[], ["api:a.txt", "api:src/b.txt"]]);
  }
});
