import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { banyanBin, createWorld } from "./support/world.js";

function createApp(t, files = { "a.txt": "needle\n" }) {
  const world = createWorld(t);
  world.ok(["workspace", "create", "w", world.repo("app", files)]);
  return world;
}

const grep = (world, ...args) => world.ok(["-w", "w", "grep", ...args]);
const filesWith = (world, pattern) => grep(world, pattern).match(/(?<=^app:)[^:]+/gm) ?? [];
const manyFiles = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`src/f${i}.txt`, `word${i}x\n`]));

/** Only files that have been still for a moment are indexed. */
async function buildIndex(world, flags = ["-w", "w"]) {
  await sleep(80);
  return world.json([...flags, "index"]);
}

test("grep prints every match of every root in order, as text or JSON", async (t) => {
  const long = `${"filler line\n".repeat(5000)}Needle\n`;
  const world = createApp(t, {
    "big.txt": long.repeat(3),
    "crlf.txt": "x\r\nneedle\r\n",
    "bin.dat": "needle\0",
    "many.txt": "a.c\n".repeat(30_000),
  });
  world.ok(["-w", "w", "project", "add", world.mkdir("web", { ".hidden": "needle" })]);
  const expected =
    "app:big.txt:5001:Needle\napp:big.txt:10002:Needle\napp:big.txt:15003:Needle\napp:crlf.txt:2:needle\nweb:.hidden:1:needle\n";
  assert.equal(grep(world, "-i", "needle"), expected);
  await buildIndex(world);
  assert.equal(grep(world, "-i", "needle"), expected);
  assert.equal(grep(world, "needle$", "web:"), "web:.hidden:1:needle\n");
  assert.equal(grep(world, "-F", "a.c").split("\n").length, 30_001);
  assert.deepEqual(world.json(["-w", "w", "grep", "needle", "-g", "*.txt"]), {
    matches: [{ path: "app:crlf.txt", line: 2, text: "needle" }],
    total: 1,
    skipped: [],
  });
  assert.equal(world.json(["-w", "w", "grep", "absent"]).total, 0);
  assert.equal(world.ok(["-w", "w", "glob", "**/b*"]), "app:big.txt\napp:bin.dat\n");
  assert.equal(world.run(["-w", "w", "grep", "("]).status, 2);
});

test("1,000 rounds of write-then-search from another process miss nothing", async (t) => {
  const world = createApp(t, manyFiles(100));
  await buildIndex(world);
  for (let round = 1000; round < 2000; round++) {
    const file = [`src/f${round % 100}.txt`, "same-size.txt", `new${round}/deep/er/f.txt`][round % 3];
    world.write(`app/${file}`, `token${round}\n`);
    assert.equal(grep(world, `token${round}`), `app:${file}:1:token${round}\n`);
  }
});

test("moved directories, ignore rules and branch switches are seen at once", async (t) => {
  const world = createApp(t, { "old/deep/a.txt": "needle\n" });
  await buildIndex(world);
  fs.renameSync(world.path("app/old"), world.path("app/new"));
  world.write("app/old/deep/b.txt", "needle\n");
  assert.deepEqual(filesWith(world, "needle"), ["new/deep/a.txt", "old/deep/b.txt"]);
  world.write("app/new/deep/c.txt", "needle\n");
  for (const rules of ["app/.gitignore", "app/.git/info/exclude", "home/.config/git/ignore"]) {
    world.write(rules, "new/\n");
    assert.deepEqual(filesWith(world, "needle"), ["old/deep/b.txt"]);
    assert.match(grep(world, "needle", "new"), /a.txt.*\n.*c.txt/);
    world.write(rules, "");
    assert.equal(filesWith(world, "needle").length, 3);
  }
  world.git("app", "switch", "--quiet", "--create", "other");
  world.git("app", "add", "--all");
  world.git("app", "commit", "--quiet", "--message", "Move");
  world.git("app", "switch", "--quiet", "main");
  assert.deepEqual(filesWith(world, "needle"), ["old/deep/a.txt"]);
});

test("a nested repository's own rules are followed as they change", (t) => {
  const world = createApp(t, { ".gitignore": "*.log\n" });
  world.write("app/lib/a.log", "needle\n");
  assert.deepEqual(filesWith(world, "needle"), []);
  world.git("app/lib", "init", "--quiet");
  assert.deepEqual(filesWith(world, "needle"), ["lib/a.log"]);
  world.write("app/lib/.git/info/exclude", "a.*\n");
  assert.deepEqual(filesWith(world, "needle"), []);
});

test("a root whose parent was replaced is read anew", (t) => {
  const world = createWorld(t);
  world.ok(["workspace", "create", "w", world.mkdir("up/app", { "a.txt": "needle\n" })]);
  assert.deepEqual(filesWith(world, "needle"), ["a.txt"]);
  fs.renameSync(world.path("up"), world.path("away"));
  world.write("up/app/b.txt", "needle\n");
  assert.deepEqual(filesWith(world, "needle"), ["b.txt"]);
});

test("a write through a hard link outside the root is seen", async (t) => {
  const world = createApp(t);
  fs.linkSync(world.path("app/a.txt"), world.path("outside"));
  await buildIndex(world);
  world.write("outside", "change\n");
  assert.deepEqual(filesWith(world, "change"), ["a.txt"]);
});

test("an overflow of the kernel's queue loses nothing", async (t) => {
  const world = createApp(t);
  await buildIndex(world);
  const { pid } = world.json(["daemon", "status"]);
  process.kill(pid, "SIGSTOP");
  const files = ["x", "y"].map((name) => fs.openSync(world.path("app", name), "w"));
  const capacity = Number(fs.readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
  for (let i = 0; i < capacity + 100; i++) fs.writeSync(files[i % 2], ".");
  files.forEach((file) => fs.closeSync(file));
  world.write("app/a.txt", "change\n");
  world.write("app/late/b.txt", "change\n");
  process.kill(pid, "SIGCONT");
  assert.deepEqual(filesWith(world, "change"), ["a.txt", "late/b.txt"]);
});

// Each runs in a user namespace, which has a limit on watches and mounts of its own.
const withoutEvents = {
  "the watches are used up": ["echo 1 >/proc/sys/user/max_inotify_watches", /watches are used up/],
  "a file system is not known to report changes": ["mount -t ramfs none app/sub", /does not report changes/],
};
for (const [name, [prepare, notice]] of Object.entries(withoutEvents)) {
  test(`when ${name}, each search reads the root anew and says so`, (t) => {
    const world = createApp(t, { "sub/a.txt": "" });
    const script = `${prepare}; for word in one two; do echo $word >app/sub/a.txt; "$0" -w w grep $word; done; "$0" daemon stop >&2`;
    world.ok(["daemon", "stop"]);
    const { stdout, stderr } = world.exec("unshare", ["--map-root-user", "--mount", "sh", "-ec", script, banyanBin]);
    assert.equal(stdout, "app:sub/a.txt:1:one\napp:sub/a.txt:1:two\n", stderr);
    assert.match(stderr, notice);
  });
}

test("after a restart only what changed is read, a rewrite that keeps size and time too", async (t) => {
  const world = createApp(t, manyFiles(200));
  fs.utimesSync(world.path("app/src/f7.txt"), 1000, 1000);
  assert.equal((await buildIndex(world)).files_read, 200);
  world.ok(["daemon", "stop"]);
  world.write("app/src/f7.txt", "change\n");
  fs.utimesSync(world.path("app/src/f7.txt"), 1000, 1000);
  assert.deepEqual(filesWith(world, "change"), ["src/f7.txt"]);
  assert.equal((await buildIndex(world)).files_read, 1);
});

test("a damaged index is rebuilt", async (t) => {
  const world = createApp(t, manyFiles(200));
  const cache = world.path("banyan-home/cache/text-v2");
  const damages = [
    (bytes) => bytes.subarray(0, bytes.length >> 1),
    (bytes) => bytes.fill(0, bytes.length >> 1),
    () => "",
  ];
  await buildIndex(world);
  for (const kind of [".shard", ".manifest"]) {
    for (const damage of damages) {
      world.ok(["daemon", "stop"]);
      for (const name of fs.readdirSync(cache).filter((file) => file.endsWith(kind))) {
        fs.writeFileSync(`${cache}/${name}`, damage(fs.readFileSync(`${cache}/${name}`)));
      }
      assert.equal((await buildIndex(world)).files_read, 200);
      assert.deepEqual(filesWith(world, "word150x"), ["src/f150.txt"]);
    }
  }
});

test("a second worktree adds nothing to the text index", async (t) => {
  const world = createApp(t, manyFiles(200));
  const first = await buildIndex(world);
  world.git("app", "worktree", "add", "--quiet", world.path("copy"));
  const second = await buildIndex(world, ["-w", world.path("copy")]);
  assert.deepEqual(second.roots, [{ name: "copy", files: 200, not_indexed: 0, watched: true }]);
  assert.equal(second.bytes, first.bytes);
});

test("under --workspace / only the launch project is indexed, and other paths are scanned", (t) => {
  const world = createApp(t);
  const other = world.mkdir("other", { "b.txt": "needle\n" });
  const options = { cwd: "app" };
  assert.equal(world.ok(["-w", "/", "grep", "needle"], options), "app:a.txt:1:needle\n");
  assert.equal(world.ok(["-w", "/", "grep", "needle", other], options), `${other}/b.txt:1:needle\n`);
  assert.deepEqual(
    world.json(["-w", "/", "index"], options).roots.map((root) => root.name),
    ["app"],
  );
});
