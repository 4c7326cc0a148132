import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { addScriptedAgent } from "../support/agents.js";
import { killDaemon } from "../support/daemon.js";
import { createDirectionShop } from "../support/directions.js";
import { assertRefused, gitState, seenByMerge } from "../support/merges.js";
import { eventually } from "../support/world.js";

const RESOLVE = "echo both > a.txt; echo both > ../web/a.txt";

/** The direction `fix` and the mainline have changed `a.txt` in both projects. Some of the work is uncommitted. */
function conflicted(t) {
  const files = { "a.txt": "base\n", "b.txt": "b\n", "logo.bin": "\0base", ".gitignore": ".env\n" };
  const shop = createDirectionShop(t, { api: files, web: files });
  const { world, api, web, commit } = shop;
  const copy = shop.open("fix", "--no-start", "--goal", "Rename the field in @web:/missing.txt");
  commit(copy.api, { "a.txt": "direction\n" }, "Rename in the direction");
  world.mkdir(copy.web, { "a.txt": "staged\n", ".env": "SECRET\n", "draft.txt": "draft\n" });
  world.git(copy.web, "add", "a.txt");
  world.write(`${copy.web}/a.txt`, "direction\n");
  for (const directory of [api, web])
    commit(directory, { "a.txt": "mainline\n", "new.txt": "" }, "Change the mainline");
  const all = [api, web, copy.api, copy.web];
  const refused = (pattern, ...flags) =>
    assertRefused(world, all, () => shop.direction("merge", "fix", ...flags), pattern);
  return { ...shop, copy, all, refused };
}

test("without a mediator nothing changes, and the advice works", (t) => {
  const { world, copy, refused, directionJson } = conflicted(t);
  assert.deepEqual(directionJson("merge", "fix", "--dry-run").repositories[1].conflicts, ["a.txt"]);
  refused(/no agent is installed/);
  const advice = refused(/conflicts with the mainline in api \(a\.txt\) and web \(a\.txt\)/, "--no-mediator");
  for (const command of advice.match(/^ {2}cd .*/gm) ?? []) world.exec("sh", ["-c", command]);
  refused(/api is in the middle of a merge/);
  for (const directory of [copy.api, copy.web]) {
    world.write(`${directory}/a.txt`, "by hand\n");
    world.git(directory, "commit", "--quiet", "--all", "--no-edit");
  }
  directionJson("merge", "fix", "--no-mediator");
  assert.equal(world.read("web/a.txt"), "by hand\n");
});

test("a mediator is briefed and confined, and its other changes are reported", (t) => {
  const { world, api, web, copy, all, directionJson } = conflicted(t);
  const shell = `git status -s; ${RESOLVE}; echo more > b.txt; : > ../web/.gitignore; touch ${api}/escaped; git commit -qam x`;
  const agent = addScriptedAgent(world, { otherwise: [{ shell }] });
  world.toolOk("ledger_note", { criteria: ["Old name is gone"] }, { flags: ["-w", "shop", "-d", "fix"] });
  const result = directionJson("merge", "fix");
  assert.match(agent.prompts()[0], /Acceptance criteria\n {2}C1 Old name is gone/);
  assert.match(world.run(["-w", "shop", "-d", "fix", "--continue", "-p", "x"]).stderr, /no chat to continue/);
  assert.deepEqual(
    result.repositories.map((each) => each.mediator_changes),
    [["b.txt"], [".gitignore"]],
  );
  assert.equal(world.read("api/a.txt") + world.read("web/a.txt") + world.read("api/b.txt"), "both\nboth\nmore\n");
  assert.ok(!world.exists("api/escaped") && !world.exists("web/.env") && world.exists("web/draft.txt"));
  assert.equal(world.git(web, "rev-parse", "HEAD"), world.git(copy.web, "rev-parse", "HEAD"));
  assert.equal(world.git(copy.api, "status", "-s"), "");
  assert.deepEqual(
    gitState(world, ...all).flatMap((state) => state.leftovers),
    [],
  );
  assert.match(agent.prompts()[0], /Rename the field.*a\.txt.*Rename in the direction.*Change the mainline/s);
  assert.match(world.run(["session", "attach", result.mediator_session]).stdout, /UU a\.txt/);
});

test("a mediator that leaves markers, gives up, crashes or hangs changes nothing", (t) => {
  const { world, refused } = conflicted(t);
  const agent = addScriptedAgent(world);
  const mess = { shell: `${RESOLVE}; echo junk > junk.txt; rm b.txt; : > ../web/.gitignore; git commit -qam mess` };
  const fails = (otherwise, pattern) => {
    agent.setOptions({ otherwise });
    assert.match(refused(pattern), /To resolve it by hand/);
  };
  fails([{ shell: "echo both > a.txt; git -C ../web add -A" }], /left conflict markers in web: a\.txt/);
  fails([{ shell: "git reset --hard; git -C ../web reset --hard" }], /gave up the merge in api/);
  fails([mess, { crash: 3 }], /the mediator failed/);
  world.configure("[merge]\nmediator_timeout = 2");
  fails([mess, { hang: true }], /had not finished after 2 s/);
});

test("a conflict without markers must be decided too", (t) => {
  const { world, api, copy, commit, refused, directionJson } = conflicted(t);
  commit(api, { "logo.bin": "\0mainline", "b.txt": "edited\n" });
  world.write(`${copy.api}/logo.bin`, "\0direction");
  fs.rmSync(`${copy.api}/b.txt`);
  const agent = addScriptedAgent(world, { otherwise: [{ shell: RESOLVE }] });
  refused(/left unmerged files in api: b\.txt, logo\.bin/);
  agent.setOptions({ otherwise: [{ shell: `${RESOLVE}; git add logo.bin; git rm -q b.txt` }] });
  directionJson("sync", "fix");
  directionJson("merge", "fix", "--no-mediator");
  assert.equal(world.read("api/logo.bin"), "\0direction");
  assert.ok(!world.exists("api/b.txt"));
});

async function killDuringMediation(t) {
  const shop = conflicted(t);
  const { world, copy, all } = shop;
  const shell = `${RESOLVE}; rm b.txt; git commit -qam x; touch done`;
  addScriptedAgent(world, { otherwise: [{ shell }, { hang: true }] });
  const before = gitState(world, ...all);
  const merge = world.start(["-w", "shop", "direction", "merge", "fix"]);
  await eventually(() => world.exists(`${copy.api}/done`), { timeout: 50_000 });
  await seenByMerge(world, `${copy.api}/done`);
  await killDaemon(world);
  await merge.done;
  return { ...shop, before };
}

test("a kill during mediation leaves both sides as they were", async (t) => {
  const { world, all, before } = await killDuringMediation(t);
  assert.match(world.run(["workspace", "list"]).stderr, /Took back the interrupted merge of fix. Its work is as it was/);
  assert.deepEqual(gitState(world, ...all), before);
});

test("what the user edits after a kill during mediation stays, and the inbox tells of the recovery", async (t) => {
  const { world, copy } = await killDuringMediation(t);
  const edits = { "draft.txt": "edited after the crash\n", "a.txt": "resolved by hand\n", "later.txt": "new\n" };
  world.mkdir(copy.web, edits);
  fs.rmSync(`${copy.web}/b.txt`);
  world.ok(["workspace", "list"]);
  for (const [name, text] of Object.entries(edits)) assert.equal(world.read(`${copy.web}/${name}`), text);
  assert.ok(!world.exists(`${copy.web}/b.txt`) && !world.exists(`${copy.web}/new.txt`));
  assert.equal(world.git(copy.api, "status", "-s") + world.git(copy.api, "log", "-1", "--format=%s"), "Rename in the direction");

  world.ok(["daemon", "stop"]);
  const [item] = world.json(["inbox"]).items;
  assert.deepEqual([item.kind, item.direction], ["recovery", "fix"]);
  assert.match(item.details.join("\n"), /stay.*web:a\.txt, web:b\.txt, web:draft\.txt, web:later\.txt.*Took back/s);
  world.ok(["inbox", "approve", item.id]);
  assert.deepEqual(world.json(["inbox"]).items, []);
});
