// Large files are held up to a root's budget. What cannot be held, a session cannot change.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createHistory } from "../support/checkpoints.js";
import { banyanBin } from "../support/world.js";

test("a large file comes back", (t) => {
  const { world, shell, ok } = createHistory(t);
  const content = randomBytes(70e6);
  world.write("api/build/model.bin", content);
  assert.doesNotMatch(shell("rm -r build"), /Not covered/);
  ok("undo", "--yes");
  assert.ok(world.readBytes("api/build/model.bin").equals(content));
});

test("a file that a turn floods past the budget comes back at the first undo", (t) => {
  const { world, shell, ok } = createHistory(t);
  world.configure("[checkpoints]\nmax_root_mb = 1");
  shell("echo earlier > ../web/c.txt");
  world.write("api/draft.txt", "mine\n");
  shell("head -c 60000000 /dev/zero >> draft.txt");
  ok("undo", "--yes");
  assert.deepEqual([world.read("api/draft.txt"), world.read("web/c.txt")], ["mine\n", "earlier\n"]);
  ok("undo", "--turn", "3", "--yes");
  assert.equal(fs.statSync(world.path("api/draft.txt")).size, 60000005);
});

test("what cannot be held is read-only and named once, until the command that is named lifts that", async (t) => {
  const { world, run, ok, shell, newSession } = createHistory(t);
  const inSession = ["-s", newSession()];
  // A session that nothing is connected to leaves the memory, and forgets what it has said.
  const { child } = world.start(["mcp", ...inSession], { input: null });
  child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "roots", arguments: {} } })}\n`);
  await once(child.stdout, "data");
  shell("true", ...inSession);
  fs.truncateSync(world.write("api/build/dump.bin", "start"), 3e9);
  const attempt = "echo > build/dump.bin; rm -f build/dump.bin; mv build moved; touch build/other";
  const { stderr } = run(...inSession, "run", "--", "sh", "-c", attempt);
  world.tool("run_command", { command: attempt }, { cwd: "api" });
  assert.deepEqual([fs.statSync(world.path("api/build/dump.bin")).size, world.exists("api/build/other")], [3e9, true]);
  await sleep(1100);
  assert.doesNotMatch(shell("true", ...inSession), /dump\.bin/);

  const [, command] = stderr.match(/read-only in the sandbox.*`banyan (.*)`/);
  world.ok(command.split(" "));
  shell("truncate -s 2000000000 build/dump.bin");
  ok("checkpoint", "protect");
  assert.notEqual(run("run", "--", "rm", "build/dump.bin").status, 0);
});

test("a data set is read-only as one folder", (t) => {
  const { world, run, refused } = createHistory(t);
  world.configure("[checkpoints]\nmax_root_mb = 1");
  for (let n = 0; n < 600; n++) world.write(`api/build/${n}.jpg`, randomBytes(4000));
  assert.match(run("run", "--", "git", "clean", "-fdxq").stderr, /budget of 1\.0 MB: api:build\./);
  assert.equal(fs.readdirSync(world.path("api/build")).length, 600);
  refused(["checkpoint", "unprotect", "build/1.jpg"], /all of api:build is read-only/);
});

test("a large file is a reflink where the disk has them", (t) => {
  const { world } = createHistory(t);
  const [image, disk] = [world.write("disk.img", ""), world.mkdir("disk")];
  fs.truncateSync(image, 600e6);
  // The mount lasts as long as the script's namespace, and the daemon with it.
  const script = `mkfs.xfs -q "$0" && mount -o loop "$0" "$1" || exit 77
    export BANYAN_HOME=$1/banyan; trap '"$2" daemon stop' EXIT; mkdir "$1/data"; cd "$1/data"
    head -c 200000000 /dev/urandom > big; sum=$(cksum big)
    "$2" run -- dd if=/dev/zero of=big count=1 conv=notrunc
    df --output=used -BM "$1" | tail -n 1; "$2" undo --yes; test "$(cksum big)" = "$sum"`;
  const { status, stdout, stderr } = world.exec("unshare", ["-m", "sh", "-ec", script, image, disk, banyanBin], {
    env: { PATH: `${world.env.PATH}:/usr/sbin:/sbin` },
  });
  if (status === 77 || /unshare failed/.test(stderr)) return t.skip("no XFS image can be mounted here");
  assert.equal(status, 0, stderr);
  assert.match(stderr, /modified {2}big/);
  assert.ok(Number.parseInt(stdout) < 260, stdout);
});
