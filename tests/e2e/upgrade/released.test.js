// What the last release stored opens whole. `scripts/test-upgrade` builds that release and runs this.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { checkout, createWorld } from "../support/world.js";

/** A workspace of two repositories, and a function that runs the released binary in it. */
function releasedShop(t) {
  const world = createWorld(t);
  const projects = ["api", "web"].map((name) => world.repo(name, { "a.txt": "one\n", ".gitignore": "*.env\n" }));
  const old = (...args) => {
    const { status, stdout, stderr } = world.exec(process.env.BANYAN_RELEASED, args);
    assert.equal(status, 0, `${args.join(" ")}: ${stderr}`);
    return stdout.trim();
  };
  old("workspace", "create", "shop", ...projects);
  return { world, old: (...args) => old("-w", "shop", ...args), now: (...args) => world.ok(["-w", "shop", ...args]) };
}

test("its turns and checkpoints can be listed, compared, undone and restored", (t) => {
  const { world, old, now } = releasedShop(t);
  world.write("api/draft.txt", "uncommitted\n");
  const saved = old("checkpoint", "create", "-m", "Before the upgrade");
  old("run", "--", "sh", "-c", "echo two > a.txt; rm draft.txt; echo new > ../web/new.txt");
  old("daemon", "stop");
  world.write("api/local.env", "kept\n");

  assert.match(now("checkpoint", "list"), /Before the upgrade/);
  assert.match(now("checkpoint", "diff", saved), /deleted +draft\.txt/);
  now("undo", "--yes");
  assert.deepEqual([world.read("api/a.txt"), world.read("api/draft.txt")], ["one\n", "uncommitted\n"]);
  assert.ok(!world.exists("web/new.txt"));
  now("run", "--", "sh", "-c", "echo three > draft.txt");
  now("checkpoint", "restore", saved, "--yes");
  assert.deepEqual([world.read("api/draft.txt"), world.read("api/local.env")], ["uncommitted\n", "kept\n"]);
});

test("its open directions keep their commits, private branches, stash and edits, and merge", (t) => {
  const { world, old, now } = releasedShop(t);
  old("direction", "new", "work");
  const script = `echo made > made.txt; git add made.txt; git commit -qm Made; git branch private
    echo stashed > a.txt; git stash -q; echo edited > edited.txt`;
  old("-d", "work", "run", "--", "sh", "-ec", script);
  world.write(path.join(old("direction", "path", "work", "web"), "a.txt"), "from the editor\n");
  old("daemon", "stop");

  assert.match(now("direction", "list"), /api .* 1 uncommitted +1 ahead/);
  assert.match(now("-d", "work", "run", "--", "sh", "-ec", "git branch; git stash show -p"), /private[^]*\+stashed/);
  now("direction", "merge", "work", "--yes");
  assert.deepEqual(
    ["api/made.txt", "api/edited.txt", "web/a.txt"].map((name) => world.read(name)),
    ["made\n", "edited\n", "from the editor\n"],
  );
  assert.equal(world.git(world.path("api"), "status", "--porcelain"), "");
  world.git(world.path("api"), "fsck", "--strict");
  now("undo", "--yes");
  assert.equal(world.read("web/a.txt"), "one\n");
});

test("its chats can be read, and go on", (t) => {
  const { world, old, now } = releasedShop(t);
  const agent = world.mkdir("agent", { "options.json": '{"additionalDirectories": true}' });
  world.configure(`[sandbox]\nread = ${JSON.stringify([checkout])}\nwrite = ${JSON.stringify([agent])}`);
  old("agent", "add", "scripted", "--", process.execPath, `${checkout}/tests/e2e/support/scripted-agent.js`, agent);
  const chat = old("session", "new");
  old("-s", chat, "chat", "--agent", "scripted", "-p", "first words");
  old("daemon", "stop");

  assert.match(now("session", "list"), /first words/);
  assert.match(world.ok(["-s", chat, "chat", "-p", "later words"]), /later words/);
  assert.match(world.ok(["session", "attach", chat]), /You said: first words[^]*later words/);
});

test("its sessions, tasks, knowledge, proposals and exports open", (t) => {
  const { world, old, now } = releasedShop(t);
  const session = old("session", "new");
  const task = old("task", "create", "Rename the field");
  const fact = old("knowledge", "add", "Totals are in cents", "--evidence", "api:a.txt:1");
  old("proposal", "create", "api/rename-total");
  const exported = world.write("knowledge.md", `${old("knowledge", "export")}\n`);
  old("daemon", "stop");

  assert.match(world.ok(["session", "show", session]), /api[^]*web/);
  assert.match(now("task", "show", task), /Rename the field/);
  assert.match(now("knowledge", "search", "cents"), /Totals are in cents/);
  assert.doesNotMatch(now("knowledge", "show", fact), /suspect/);
  assert.match(now("proposal", "list"), /rename-total/);
  now("knowledge", "forget", fact, "--yes");
  now("knowledge", "import", exported);
  assert.match(now("knowledge", "list"), /Totals are in cents/);
});
