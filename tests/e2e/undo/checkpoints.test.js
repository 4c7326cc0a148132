import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { test } from "node:test";
import { script } from "../support/agents.js";
import { createHistory, treeOf } from "../support/checkpoints.js";
import { createShop } from "../support/shop.js";
import { addSubmodule } from "../support/submodules.js";
import { openTerminal } from "../support/terminal.js";
import { banyanBin, createWorld, eventually } from "../support/world.js";

test("restore takes paths, a root or everything, and can itself be undone", (t) => {
  const { world, ok, refused, create, shell, trees } = createHistory(t);
  const [before, id] = [trees(), create()];
  shell("rm -r a.txt src ../web/c.txt; echo new > ../notes/new.txt");
  refused(["checkpoint", "restore", id], /--yes/);
  refused(["checkpoint", "restore", id, "wbe:c.txt", "--yes"], /no root is named wbe/);
  assert.match(ok("checkpoint", "restore", id, "--dry-run"), /deleted +new\.txt/);
  ok("checkpoint", "restore", id, "src/b.txt", "--yes");
  ok("checkpoint", "restore", id, "--root", "web", "--yes");
  const files = ["api/a.txt", "api/src/b.txt", "web/c.txt", "notes/new.txt"];
  assert.deepEqual(
    files.map((file) => world.exists(file)),
    [false, true, true, true],
  );
  const partly = trees();
  ok("checkpoint", "restore", id, "--yes");
  assert.deepEqual(trees(), before);
  ok("undo", "--yes");
  assert.deepEqual(trees(), partly);
});

test("a diff is a summary, a patch that git and patch take, or hunks", (t) => {
  const { world, api, ok, json, run, create, shell } = createHistory(t);
  world.write("api/image.bin", Buffer.from([0, 1, 2, 255]));
  world.write("api/turns", "a file\n");
  const from = create();
  world.exec("sh", ["-c", "mkdir copy && cp -a api web notes copy && cp -a api alone"]);
  world.write("api/image.bin", Buffer.from([0, 9, 9, 254, 0]));
  world.write('api/odd "näme"\n.txt', "diff --git a/x b/x\r\n");
  shell(`printf 'one\\nmore' > a.txt; chmod +x src/b.txt; rm turns; mkdir turns; echo in > turns/in.txt; echo > turns.c
    ln -sf ../notes/d.txt ../web/c.txt; echo five >> ../notes/d.txt`);
  const to = create();
  assert.match(ok("checkpoint", "diff", from), /web: 1 file\n +modified +c\.txt \(file to link\)/);
  assert.equal(ok("checkpoint", "diff", to), "");

  const apply = (cwd, program, args, ...flags) => {
    const { status, stderr } = world.exec(program, args, {
      cwd,
      input: ok("checkpoint", "diff", from, to, "-p", ...flags),
    });
    assert.equal(status, 0, stderr);
  };
  apply("alone", "git", ["apply"], "--root", "api");
  assert.deepEqual(treeOf(world.path("alone")), treeOf(api));
  apply("copy", "patch", ["-p1"], "--path", "notes:", "--path", "a.txt");
  assert.deepEqual([world.read("copy/notes/d.txt"), world.read("copy/api/a.txt")], ["four\nfive\n", "one\nmore"]);

  const { files } = json("checkpoint", "diff", from, to, "--patch");
  const file = (label) => files.find((entry) => entry.label === label);
  assert.deepEqual(file("api:a.txt").hunks[0].lines, [
    { kind: "same", text: "one", old_line: 1, new_line: 1 },
    { kind: "added", text: "more", new_line: 2, no_newline: true },
  ]);
  assert.equal(file("api:image.bin").binary, true);
  assert.equal(file("notes:d.txt").hunks[0].lines[1].text, "five");
  world.mkdir("api/empty");
  assert.match(run("checkpoint", "diff", to, "--patch").stderr, /cannot hold[^]*empty\//);
});

test("bytes come back exactly whatever git would convert, and git's own state is untouched", (t) => {
  const { world, api, ok, shell, trees } = createHistory(t);
  world.write("api/.gitattributes", "*.txt text eol=crlf\n*.up filter=upper\n*.psd filter=lfs -text\n*.c ident\n");
  world.git(api, "config", "core.autocrlf", "true");
  world.git(api, "config", "filter.upper.clean", "tr a-z A-Z");
  world.git(api, "config", "filter.lfs.clean", "echo version https://git-lfs.github.com/spec/v1; cat > /dev/null");
  world.mkdir("api", {
    "mixed.txt": "a\r\nb\nc",
    "x.up": "lower\n",
    "art.psd": randomBytes(2e6),
    "id.c": "$Id: 1 $\n",
  });
  world.git(api, "add", "--all");
  world.git(api, "commit", "--quiet", "--message", "Converted");
  world.git(api, "gc", "--quiet");
  world.write("api/src/b.txt", "stashed\n");
  world.git(api, "stash", "--quiet");
  world.write("api/a.txt", "staged\n");
  world.git(api, "add", "a.txt");
  const [before, gitBefore] = [trees(), treeOf(`${api}/.git`)];
  shell("rm *.txt x.up art.psd id.c");
  ok("undo", "--yes");
  assert.deepEqual(trees(), before);
  assert.deepEqual(treeOf(`${api}/.git`), gitBefore);
});

test("a checkpoint restores after git gc, and after .git was deleted", (t) => {
  const { world, api, ok, create, trees } = createHistory(t);
  for (let n = 0; n < 3; n++) world.write(`api/packed-${n}.bin`, randomBytes(1e6));
  world.git(api, "add", "--all");
  world.git(api, "commit", "--quiet", "--message", "Packed");
  world.git(api, "gc", "--quiet");
  const [before, id] = [trees(), create()];
  for (const loss of ["git reflog expire --expire=now --all && git gc -q --prune=now", "rm -rf .git"]) {
    assert.equal(
      world.exec("sh", ["-c", `git reset -q --hard $(git rev-list HEAD | tail -1); rm -f *.*; ${loss}`], { cwd: api })
        .status,
      0,
    );
    ok("checkpoint", "prune");
    ok("daemon", "stop");
    ok("checkpoint", "restore", id, "--yes");
    assert.deepEqual(trees(), before);
  }
});

test("submodules, nested repositories and ignored files are covered", (t) => {
  const { world, api, ok, shell, trees } = createHistory(t);
  addSubmodule(world, api, world.repo("lib"), "lib");
  world.repo("notes/inner");
  world.mkdir("api", { ".env": "KEY=1\n", "build/out.js": "old\n", "lib/untracked.txt": "draft\n" });
  const before = trees();
  shell("rm .env lib/*.* ../notes/inner/README.md; echo new > build/out.js");
  ok("undo", "--yes");
  assert.deepEqual(trees(), before);
});

test("a project in a subfolder, under a widened boundary, is all that is covered", (t) => {
  const world = createWorld(t);
  const mono = world.repo("mono", { "app/a.txt": "app\n", "other/b.txt": "other\n" });
  const inApp = { cwd: "mono/app" };
  const { stdout, stderr } = world.run(["checkpoint", "create", "-w", mono], inApp);
  assert.match(stderr, /cover the active project app, not the rest of/);
  world.mkdir("mono", { "app/a.txt": "changed\n", "other/b.txt": "changed\n" });
  world.ok(["checkpoint", "restore", stdout.trim(), "--yes"], inApp);
  assert.deepEqual([world.read("mono/app/a.txt"), world.read("mono/other/b.txt")], ["app\n", "changed\n"]);
});

test("prune frees space, and retention needs no command", async (t) => {
  const { world, ok, json, refused, create, shell } = createHistory(t);
  world.write("api/big.bin", randomBytes(5e6));
  const old = create();
  fs.rmSync(world.path("api/big.bin"));
  const kept = create();
  assert.match(ok("checkpoint", "list"), new RegExp(`${kept}.*\\n${old}.*\\n.* use \\d`));
  refused(["checkpoint", "prune", "--keep", "1"], /--yes/);
  assert.ok(json("checkpoint", "prune", "--keep", "1", "--yes").freed_bytes > 4e6);
  refused(["checkpoint", "restore", old, "--yes"], new RegExp(old));

  for (const n of [1, 2]) shell(`echo ${n} > a.txt`);
  world.configure("[checkpoints]\nkeep_count = 2");
  ok("daemon", "stop");
  await eventually(() => json("checkpoint", "list").total === 3);
  ok("undo", "--yes");
  assert.equal(world.read("api/a.txt"), "1\n");
  refused(["undo", "--yes"], /nothing to undo/);
  assert.equal(json("checkpoint", "list").checkpoints.at(-1).id, kept);
});

test("on a full disk nothing starts, until there is room or checkpoints are disabled", (t) => {
  const { world, api } = createHistory(t);
  world.ok(["daemon", "stop"]);
  const store = world.mkdir("banyan-home/data/checkpoints");
  world.write("api/data.bin", randomBytes(3e6));
  const steps = `mount -t tmpfs -o size=16m tmpfs "$1" || exit
    trap '"$0" daemon stop' EXIT
    head -c 15000000 /dev/zero > "$1/filler"
    "$0" run --no-sandbox -- touch refused; echo "full $?"
    "$0" run --no-sandbox --no-checkpoints -- touch unprotected; echo "disabled $?"
    rm "$1/filler"
    "$0" run --no-sandbox -- rm data.bin && "$0" undo --yes; echo "retried $?"`;
  const { stdout, stderr } = world.exec("unshare", ["-Urm", "sh", "-c", steps, banyanBin, store], { cwd: api });
  assert.match(stdout, /full 1\ndisabled 0\n[^]*retried 0/, stderr);
  assert.match(stderr, /no checkpoint could be taken.*(full|space)[^]*--no-checkpoints[^]*cannot be undone/);
  assert.deepEqual(
    ["refused", "unprotected", "data.bin"].map((file) => world.exists(`api/${file}`)),
    [false, true, true],
  );
});

test("when a chat's checkpoint fails, the user retries or disables checkpoints", async (t) => {
  const { world, agent, chat } = createShop(t);
  world.configure("[checkpoints]\nmax_file_mb = 0");
  const { status, stderr } = chat(script({ shell: "rm README.md" }));
  assert.deepEqual([status, agent.prompts()], [1, []]);
  const [, session] = /checkpoint disable -s ([\w-]+)/.exec(stderr);
  world.ok(["checkpoint", "disable", "-s", session]);
  assert.match(chat("Hello", "-s", session).stderr, /Checkpoints are disabled/);
  world.ok(["checkpoint", "enable", "-s", session]);

  const terminal = openTerminal(t, world, ["-s", session]);
  await terminal.enter("Again");
  await terminal.waitFor(/no checkpoint could be taken.*\nr retry/);
  terminal.press("r", "Enter");
  await terminal.waitFor(/r retry[^]*r retry/);
  terminal.press("d", "Enter");
  await eventually(() => agent.prompts().length === 2);
});
