// A machine that is full, read-only or damaged.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import test from "node:test";
import { createDirectionShop } from "./support/directions.js";
import { banyanBin, createWorld } from "./support/world.js";

/** Runs a script, in which `banyan` is the binary, with further mounts. Its daemon ends with it. */
function withMounts(world, mounts, script) {
  const outer = ["--unshare-user", "--unshare-pid", "--dev-bind", "/", "/", "--proc", "/proc", "--die-with-parent"];
  const prelude = `banyan() { ${banyanBin} "$@"; }; exec 2>&1`;
  return world.exec("bwrap", [...outer, ...mounts, "--as-pid-1", "bash", "-c", `${prelude}\n${script}\nexit`]).stdout;
}

const smallDisk = (directory) => ["--size", String(8 << 20), "--tmpfs", directory];

test("with Banyan's disk full, nothing starts that could not be undone, and all works once there is room", (t) => {
  const world = createWorld(t);
  world.mkdir("app", { "a.txt": "first\n" });
  const output = withMounts(
    world,
    smallDisk(world.banyanHome),
    `banyan workspace create shop app; banyan -w shop run -- sh -c 'echo second > a.txt'
     echo 'by hand' > app/b.txt; cat /dev/zero > $BANYAN_HOME/filler
     echo FULL; banyan -w shop run -- rm a.txt b.txt; banyan -w shop task create Refused; cat app/*
     rm $BANYAN_HOME/filler
     echo ROOM; banyan -w shop task create Kept; banyan -w shop undo --yes; banyan -w shop task list`,
  );
  const [, full, room] = output.split(/FULL|ROOM/);
  assert.match(
    full,
    /error: .*(No space left|disk is full)[^]*error: .*disk is full\nhint: .*free some space.*\nsecond\nby hand/,
  );
  assert.match(room, /Kept/);
  assert.doesNotMatch(room, /Refused|error/);
  assert.deepEqual([world.read("app/a.txt"), world.read("app/b.txt")], ["first\n", "by hand\n"]);
});

test("with a project's disk full, a write is refused and the file stays whole", (t) => {
  const world = createWorld(t);
  const input = JSON.stringify({ path: "a.txt", old_text: "first", new_text: "x".repeat(50_000) });
  const output = withMounts(
    world,
    smallDisk(world.mkdir("app")),
    `cd app; echo first > a.txt; echo filler > .gitignore; git init -q; cat /dev/zero > filler 2>/dev/null
     banyan tool edit '${input}'; cat a.txt; ls -A`,
  );
  assert.match(output, /error: .*a\.txt.*No space left[^]*\nfirst\n\.git\n\.gitignore\na\.txt\nfiller\n$/);
});

test("a read-only state folder is named", (t) => {
  const { world } = createDirectionShop(t);
  world.ok(["daemon", "stop"]);
  for (const directory of [world.banyanHome, `${world.banyanHome}/data`]) {
    const output = withMounts(
      world,
      ["--ro-bind", directory, directory],
      "banyan -w shop task create New; echo status $?",
    );
    assert.match(output, /error: .*banyan-home.*[^]*(Read-only file system|must be writable)[^]*status 1/);
  }
  assert.equal(world.json(["workspace", "list"]).workspaces.length, 1);
});

test("doctor finds damage that other commands have not met, and a store that cannot be written", (t) => {
  const { world } = createDirectionShop(t);
  world.ok(["-w", "shop", "checkpoint", "create"]);
  assert.match(world.ok(["doctor"]), /store +ok.*\ncheckpoints +ok/);
  world.ok(["daemon", "stop"]);
  const data = `${world.banyanHome}/data`;
  const closed = withMounts(world, ["--ro-bind", `${data}/checkpoints`, `${data}/checkpoints`], "banyan doctor");
  assert.match(closed, /store +ok.*\ncheckpoints +broken .*\n.*must be writable/);

  const where = "SELECT rootpage FROM sqlite_master WHERE name = 'sessions'";
  const page = Number(world.exec("sqlite3", [`${data}/banyan.db`, where]).stdout);
  fs.writeFileSync(`${data}/banyan.db`, fs.readFileSync(`${data}/banyan.db`).fill(7, (page - 1) * 4096, page * 4096));
  const { status, stdout } = world.run(["doctor"]);
  assert.equal(status, 1);
  assert.match(stdout, /store +broken .*\n.*It is damaged[^]*git +ok/);
});

test("a damaged store is named and left as it is", (t) => {
  const { world } = createDirectionShop(t);
  world.ok(["-w", "shop", "checkpoint", "create"]);
  world.ok(["daemon", "stop"]);
  const file = `${world.banyanHome}/data/banyan.db`;
  const whole = fs.readFileSync(file);
  for (const damaged of [
    Buffer.from(whole).fill(7, 0, 100),
    Buffer.from(whole).fill(7, 4096),
    whole.subarray(0, 6000),
    Buffer.alloc(0),
  ]) {
    fs.writeFileSync(file, damaged);
    const { status, stderr } = world.run(["workspace", "list"]);
    assert.equal(status, 1);
    assert.match(stderr, /banyan\.db.*\nhint: It is damaged/);
    world.run(["daemon", "stop"]);
    assert.ok(fs.readFileSync(file).equals(damaged));
  }
  fs.writeFileSync(file, whole);
  assert.equal(world.json(["workspace", "list"]).workspaces.length, 1);
});

test("doctor finds a damaged copy of a file, and the next checkpoint stores it anew", (t) => {
  const { world } = createDirectionShop(t);
  const content = randomBytes(30_000).toString("base64");
  world.write("api/big.txt", content);
  world.ok(["-w", "shop", "checkpoint", "create"]);
  world.ok(["daemon", "stop"]);
  const damage = "UPDATE pieces SET data = zeroblob(length(data)) WHERE length(data) > 20000";
  assert.equal(world.exec("sqlite3", [`${world.banyanHome}/data/checkpoints/catalog.db`, damage]).status, 0);

  assert.match(world.run(["doctor"]).stdout, /checkpoints +broken +damage was found in 1 stored file version\n/);
  world.ok(["-w", "shop", "run", "--", "rm", "big.txt"]);
  world.ok(["-w", "shop", "undo", "--yes"]);
  assert.equal(world.read("api/big.txt"), content);
  assert.match(world.ok(["doctor"]), /checkpoints +ok/);
});

test("a damaged or emptied catalog of checkpoints is named and left as it is", (t) => {
  const { world } = createDirectionShop(t);
  world.write("api/big.txt", randomBytes(30_000).toString("base64"));
  world.ok(["-w", "shop", "checkpoint", "create"]);
  world.ok(["daemon", "stop"]);
  const file = `${world.banyanHome}/data/checkpoints/catalog.db`;
  const whole = fs.readFileSync(file);
  for (const damaged of [Buffer.from(whole).fill(7, whole.length - 8192, whole.length - 4096), Buffer.alloc(0)]) {
    fs.writeFileSync(file, damaged);
    assert.match(world.run(["doctor"]).stdout, /checkpoints +broken .*catalog\.db.*\n.*It is damaged/);
    world.ok(["daemon", "stop"]);
    assert.ok(fs.readFileSync(file).equals(damaged));
  }
  assert.match(world.run(["-w", "shop", "run", "--", "rm", "big.txt"]).stderr, /catalog\.db: the file is empty/);
  assert.ok(world.exists("api/big.txt"));
  fs.rmSync(file);
  world.ok(["-w", "shop", "checkpoint", "create"]);
});

test("damaged caches are made anew", (t) => {
  const { world } = createDirectionShop(t, { api: { "a.py": "def needle(): pass\n" } });
  const answers = () =>
    [
      ["grep", "needle"],
      ["map", "api", "--wait"],
    ].map((command) => world.ok(["-w", "shop", ...command]));
  const before = answers();
  world.ok(["daemon", "stop"]);
  const cache = `${world.banyanHome}/cache`;
  const files = fs.readdirSync(cache, { recursive: true }).filter((name) => fs.statSync(`${cache}/${name}`).isFile());
  assert.notDeepEqual(files, []);
  for (const name of files) {
    const bytes = fs.readFileSync(`${cache}/${name}`);
    fs.writeFileSync(`${cache}/${name}`, bytes.fill(0xab, bytes.length >> 2));
  }
  assert.deepEqual(answers(), before);
});

const SPECIAL_FILES = {
  FIFO: { make: (file) => spawnSync("mkfifo", [file]), is: "isFIFO" },
  device: { make: (file) => spawnSync("mknod", [file, "c", "1", "5"]), is: "isCharacterDevice" },
};

for (const [kind, { make, is }] of Object.entries(SPECIAL_FILES)) {
  test(`a ${kind} in a root, under any name that Banyan reads, holds nothing up and is left alone`, (t) => {
    const { world } = createDirectionShop(t, { api: { "a.txt": "needle\n" } });
    world.mkdir("api/guidelines");
    const names = ["plain", "b.py", "AGENTS.md", ".banyan.toml", "package.json", "guidelines/a.md"];
    if (kind === "device") names.push(".gitignore");
    const files = names.map((name) => world.path("api", name));
    if (files.some((file) => make(file).status !== 0)) return t.skip(`a ${kind} cannot be made here`);
    world.symlink("/dev/zero", "api/endless.py");
    const banyan = (...args) => world.run(["-w", "shop", ...args], { timeout: 30_000 });

    assert.match(banyan("grep", "needle").stdout, /a\.txt/);
    for (const command of [
      "status",
      "diff",
      "overview",
      "map api --wait",
      "spec list",
      "tool rules",
      "checkpoint create",
    ]) {
      assert.equal(banyan(...command.split(" ")).status, 0, command);
    }
    assert.match(banyan("tool", "read", '{"path":"b.py"}').stderr, /b\.py is/);
    assert.match(banyan("tool", "write", '{"path":"b.py","content":"x"}').stderr, /b\.py is/);
    assert.equal(banyan("run", "--", "rm", "a.txt").status, 0);
    assert.equal(banyan("undo", "--yes").status, 0);
    assert.ok(world.exists("api/a.txt") && files.every((file) => fs.statSync(file)[is]()));
  });
}

test("a FIFO in the place of git's rules is named, where git would wait for it", (t) => {
  const { world } = createDirectionShop(t, { api: { "sub/a.txt": "needle\n" } });
  const banyan = (...args) => world.run(["-w", "shop", ...args], { timeout: 30_000 });
  for (const name of [".gitignore", "sub/.gitattributes", ".gitmodules", ".mailmap"]) {
    assert.equal(banyan("status").status, 0);
    SPECIAL_FILES.FIFO.make(world.path("api", name));
    for (const command of ["status", "diff", "tool git_log"]) {
      const { stdout, stderr } = banyan(...command.split(" "));
      assert.ok((stdout + stderr).includes(`api/${name} is a FIFO`), stdout + stderr);
    }
    assert.match(banyan("grep", "needle").stdout, /a\.txt/);
    fs.rmSync(world.path("api", name));
  }
  assert.doesNotMatch(banyan("status").stdout, /FIFO/);
});

test("a FIFO in the place of git's rules stops a commit, a merge or a new direction at once", (t) => {
  const shop = createDirectionShop(t, { api: { "sub/a.txt": "old\n" } });
  const { world } = shop;
  const copy = shop.open("fix").api;
  world.write(`${copy}/sub/a.txt`, "new\n");
  const commit = ["tool", "git_commit", '{"message":"Edit","paths":["sub"]}'];
  const merges = ["merge fix", "merge fix --dry-run", "sync fix"].map((words) => ["direction", ...words.split(" ")]);
  const refusals = {
    [world.path("api")]: [
      ...merges,
      ["direction", "new", "other"],
      ["tool", "git_status", '{"path":"sub"}'],
      ["tool", "git_diff"],
      ["tool", "git_blame", '{"path":"sub/a.txt"}'],
      ["why", "api:sub/a.txt"],
    ],
    [copy]: [...merges, ["-d", "fix", ...commit], ["direction", "remove", "fix"], ["direction", "push", "fix"]],
  };
  for (const [directory, commands] of Object.entries(refusals)) {
    const fifo = `${directory}/sub/.gitignore`;
    SPECIAL_FILES.FIFO.make(fifo);
    for (const command of commands) {
      const { status, stderr } = world.run(["-w", "shop", ...command], { timeout: 30_000 });
      assert.ok(status !== 0 && stderr.includes(`${fifo} is a FIFO`), `${command}: ${stderr}`);
    }
    fs.rmSync(fifo);
  }
  world.ok(["-w", "shop", "direction", "merge", "fix"]);
  assert.equal(world.read("api/sub/a.txt"), "new\n");
});

test("a FIFO in a project that is left out does not stop a new direction", (t) => {
  const { web, direction, open } = createDirectionShop(t);
  SPECIAL_FILES.FIFO.make(`${web}/.gitignore`);
  assert.match(direction("new", "fix", "--only", "web").stderr, /\.gitignore is a FIFO/);
  assert.match(open("fix", "--only", "api").api, /directions/);
});

test("a step of a run or a chat that names no session is refused", async (t) => {
  const { world } = createDirectionShop(t);
  world.ok(["session", "new", "-w", "shop"]);
  const client = net.connect(`${world.banyanHome}/run/daemon.socket`);
  t.after(() => client.destroy());
  for (const operation of ["run.wait", "run.end", "run.advise", "chat.cancel"]) {
    const params = { operation, arguments: {}, cwd: world.dir };
    client.write(`${JSON.stringify({ jsonrpc: "2.0", id: operation, method: "call", params })}\n`);
    assert.match(String(await Promise.race([once(client, "data"), once(client, "close")])), /name the session with -s/);
  }
});
