// What a confined process can and cannot reach, and how the user grants more.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import test from "node:test";
import {
  ABSENT,
  confined,
  confinedFails,
  confinedOk,
  needsMounts,
  READ_ONLY,
  underLandlock,
} from "./support/sandbox.js";
import { banyanBin, createWorld } from "./support/world.js";

function worldWithApp(t, options) {
  const world = createWorld(t, options);
  world.repo("app");
  world.write("app-old/secret.txt", "secret");
  return world;
}

/** A server of the test's own. The kernel completes a connection even while the test waits for Banyan. */
async function listen(t, address) {
  const server = net.createServer((socket) => socket.destroy()).listen(address);
  t.after(() => server.close());
  await once(server, "listening");
  return server;
}

function landlockVersion(world) {
  return Number(world.exec("python3", ["-c", "import ctypes; print(ctypes.CDLL(None).syscall(444, 0, 0, 1))"]).stdout);
}

const connect = (address) => `node -e 'net.connect(${address}).on("connect", () => process.exit())'`;

for (const parent of ["/var/tmp", "/tmp"]) {
  test(`roots under ${parent} have their access, and nothing else is there`, (t) => {
    const world = worldWithApp(t, { parent });
    world.mkdir("app/vendor/lib", { "a.txt": "nested\n" });
    world.mkdir("real/wéb site");
    const link = world.symlink("real/wéb site", "web");
    world.write("home/.ssh/id_ed25519", "secret");
    world.ok(["workspace", "create", "shop", "app", "web"]);
    world.ok(["-w", "shop", "project", "add", "app/vendor/lib", "--read-only"]);

    confinedOk(world, `echo a > ${link}/a; echo b >> "${world.path("real/wéb site")}/a"; cat vendor/lib/a.txt`);
    assert.equal(world.read("web/a"), "a\nb\n");
    if (underLandlock) {
      assert.match(confined(world, "true").stderr, /so commands can change \S+app.vendor.lib/);
    } else {
      confinedFails(world, "touch $PWD/vendor/lib/b", /Read-only file system[^]*root lib is read-only/);
      confinedFails(world, "mv vendor moved", /busy/);
    }
    const docs = world.mkdir("docs", { "a.txt": "read-only\n" });
    world.ok(["-w", "shop", "project", "add", docs, "--read-only"]);
    assert.equal(confinedOk(world, `cat ${docs}/a.txt`), "read-only");
    for (const verb of ["rm", "truncate -s 0", "tee"])
      confinedFails(world, `${verb} ${docs}/a.txt`, /root docs is read-only/);
    confinedFails(world, "touch /usr/new", READ_ONLY);
    for (const path of ["../app-old", "~/.ssh", `${world.banyanHome}/run`]) confinedFails(world, `ls ${path}`, ABSENT);
  });
}

test("a process has no capabilities, and no hold on processes outside", (t) => {
  const world = worldWithApp(t);
  assert.match(confinedOk(world, "cat /proc/self/status"), /CapPrm:\s+0+\nCapEff:\s+0+\n[^]*NoNewPrivs:\s+1/);
  confinedFails(world, `cat /proc/${process.pid}/environ`, ABSENT);
  assert.doesNotMatch(confined(world, `cat /proc/${process.pid}/environ`).stderr, /banyan grant/);
  if (!underLandlock || landlockVersion(world) >= 6) {
    confinedFails(world, `kill -0 ${process.pid}`, /No such process|not permitted/);
  }
  assert.equal(confinedOk(world, "cat /etc/shadow 2>/dev/null || true"), "");
});

test("abstract sockets outside are out of reach where the kernel allows, and those inside work", async (t) => {
  const world = worldWithApp(t);
  if (landlockVersion(world) < 6) return t.skip("it takes Linux 6.12");
  const name = `banyan-test-${process.pid}`;
  await listen(t, `\0${name}`);
  assert.equal(world.exec("sh", ["-c", connect(`"\\0${name}"`)]).status, 0);
  confinedFails(world, connect(`"\\0${name}"`), /EPERM/);
  confinedOk(
    world,
    `node -e 'const at = "\\0${name}-inner"; net.createServer(() => process.exit()).listen(at, () => net.connect(at))'`,
  );
});

test("the daemon serves no process that Landlock confines, even if its socket is in reach", (t) => {
  const world = worldWithApp(t);
  world.ok(["workspace", "list"]);
  const marked = world.exec("prlimit", ["--locks=0:0", banyanBin, "workspace", "create", "shop", "app"]);
  assert.equal(marked.status, 1);
  assert.deepEqual(world.json(["workspace", "list"]).workspaces, []);
  if (underLandlock) assert.equal(confinedOk(world, "ulimit -Hx"), "0");
});

test("-w DIR widens the sandbox, and -w / does not", (t) => {
  const world = worldWithApp(t);
  const flags = ["-w", world.dir];
  confinedOk(world, "echo more >> ../app-old/secret.txt", { flags });
  assert.equal(world.read("app-old/secret.txt"), "secretmore\n");
  confinedFails(world, `cat ${world.banyanHome}/data/banyan.db`, ABSENT, { flags });
  // The repository's own objects are shown there.
  const listing = `find ${world.banyanHome} -mindepth 2 -name borrowed -prune -o -print`;
  if (!underLandlock) assert.equal(confinedOk(world, listing, { flags }), "");
  confinedFails(world, "ls ../app-old", ABSENT, { flags: ["-w", "/"] });
});

test("launched in HOME, Banyan's own directories cannot be read or replaced", (t) => {
  const world = createWorld(t);
  delete world.env.BANYAN_HOME;
  const options = { cwd: "home" };
  world.mkdir("home/notes");
  confinedOk(world, "touch notes/made", options);
  assert.ok(world.exists("home/notes/made"));
  confinedFails(world, "cat .local/share/banyan/banyan.db", ABSENT, options);
  confinedFails(world, "touch .config/banyan/config.toml", READ_ONLY, options);
  confinedFails(world, "mv .config moved", READ_ONLY, options);
  if (underLandlock) confinedFails(world, "touch made", /holds Banyan's own files, so nothing can be created/, options);
  else assert.equal(confinedOk(world, "touch made; find .config/banyan .local/share/banyan -mindepth 1", options), "");
});

test("the environment arrives whole, and stays out of the sandbox's own", (t) => {
  const world = worldWithApp(t);
  const env = { NOTE: "s3cret = ü\nline" };
  assert.equal(confinedOk(world, 'printf %s "$NOTE"', { env }), env.NOTE);
  assert.doesNotMatch(confinedOk(world, "cat /proc/1/cmdline /proc/1/environ || true", { env }), /s3cret/);
});

test("the sandbox's first process is closed to it, and the kernel's settings are read-only", needsMounts, (t) => {
  const world = worldWithApp(t);
  for (const look of ["cat /proc/1/maps", "readlink -v /proc/1/exe", "readlink -v /proc/1/root"]) {
    confinedFails(world, look, /Permission denied/);
  }
  const capabilities = confinedOk(world, "grep -h ^Cap /proc/1/status /proc/self/status | cut -f2 | sort -u");
  assert.equal(capabilities, "0".repeat(16));
  assert.equal(confinedOk(world, "find /proc/sys/kernel /proc/sys/vm -name '*pattern' -writable -o -name swappiness -writable"), "");
  assert.equal(confinedOk(world, "grep -v nosuid /proc/self/mountinfo || true"), "");
});

test("Banyan's own folders may lie behind a link that leads over the top of the file system", (t) => {
  const world = worldWithApp(t);
  world.symlink("../".repeat(30) + world.mkdir("elsewhere").slice(1), "banyan-home/cache");
  assert.equal(confinedOk(world, "echo kept > ${TMPDIR:-/tmp}/x; cat ${TMPDIR:-/tmp}/x"), "kept");
});

test("git is not taken from a project", (t) => {
  const world = worldWithApp(t);
  world.write("app/bin/git", "#!/bin/sh\necho impostor\n", { mode: 0o755 });
  const commit = world.git("app", "rev-parse", "HEAD");
  world.prependPath(world.path("app/bin"));
  assert.match(world.toolOk("roots", {}, { cwd: "app" }), new RegExp(commit));
});

test("a link that a session can write brings nothing in", (t) => {
  const world = worldWithApp(t);
  fs.chmodSync(world.path("app-old/secret.txt"), 0o755);
  world.symlink("../../app-old/secret.txt", "app/bin/tool");
  world.prependPath(world.path("app/bin"));
  world.prependPath(world.symlink("../app-old", "app/tools"));
  world.configure(`[sandbox]\nread = ["${world.path("app/tools")}"]`);
  confinedFails(
    world,
    "cat ../app-old/secret.txt",
    /a link that a session can change[^]*(No such file|Permission denied)/,
  );
});

test("a granted server is in reach unless the network is switched off", async (t) => {
  const world = worldWithApp(t);
  const { port } = (await listen(t, { host: "127.0.0.1", port: 0 })).address();
  const script = connect(`${port}, "127.0.0.1"`);
  world.ok(["network", "allow", `localhost:${port}`, "--global"]);
  confinedOk(world, `${script}; getent hosts localhost; test -s /etc/ssl/certs/ca-certificates.crt`);
  assert.equal(confinedOk(world, "cat /etc/resolv.conf"), world.read("/etc/resolv.conf").replace(/\n$/, ""));
  world.configure("network = false");
  confinedFails(world, script, /(ECONNREFUSED|ENETUNREACH)[^]*sandbox\.network/);
});

test("a failure names the grant that helps, and a typo gets no hint", (t) => {
  const world = worldWithApp(t);
  const out = world.mkdir("out");
  assert.ok(confined(world, "ls ../out").stderr.includes(`\`banyan grant read ${out} --global\``));
  assert.ok(confined(world, `git fetch ${out}`).stderr.includes(`\`banyan grant read ${out} --global\``));
  assert.doesNotMatch(confined(world, "cat $PWD/typo /tmp/typo /api/users").stderr, /hint/);
});

test("sockets, and the variables that name them, are there only when granted", async (t) => {
  const world = worldWithApp(t);
  const [agent, docker] = [world.path("agent.sock"), world.path("docker.sock")];
  await Promise.all([listen(t, agent), listen(t, docker)]);
  const env = { SSH_AUTH_SOCK: agent, DOCKER_HOST: `unix://${docker}` };
  assert.equal(confinedOk(world, 'echo "[$SSH_AUTH_SOCK$DOCKER_HOST]"', { env }), "[]");
  const refusal = "echo 'git@host: Permission denied (publickey).' >&2; false";
  confinedFails(world, refusal, /banyan grant variable SSH_AUTH_SOCK --global/, { env });

  if (!underLandlock || landlockVersion(world) >= 9) confinedFails(world, connect(`"${docker}"`), /ENOENT|EACCES/);

  world.configure(`[sandbox]\nvariables = ["SSH_AUTH_SOCK", "MODE=a=b"]\nsockets = ["${docker}"]`);
  const script = `${connect("process.env.SSH_AUTH_SOCK")}; ${connect(`"${docker}"`)}; echo $DOCKER_HOST $MODE`;
  assert.equal(confinedOk(world, script, { env }), `${env.DOCKER_HOST} a=b`);
});

test("a grant that cannot be honoured is stated", (t) => {
  const world = worldWithApp(t);
  world.configure(`[sandbox]\nread = ["~/typo", "${world.banyanHome}/run"]`);
  confinedFails(world, `ls ${world.banyanHome}/run`, /Banyan's own files[^]*typo is not granted/);
  world.configure('write = ["relative"]');
  confinedFails(world, "true", /sandbox.write holds "relative", which is not an absolute path/);
});

test("doctor reports on each part, and fails on broken settings", (t) => {
  const world = createWorld(t);
  const report = world.ok(["doctor"]);
  assert.match(
    report,
    underLandlock ? /sandbox +ok +Landlock.*\n.*git's hooks and config are taken back/ : /sandbox +ok +namespaces/,
  );
  assert.match(report, /git +ok +git version[^]*agent claude/);
  world.configure("[sandbox]\nnetwrok = false");
  const { status, stdout } = world.run(["doctor"]);
  assert.equal(status, 1);
  assert.match(stdout, /settings +broken .*netwrok/);
});

test("Banyan's own binary stays as it is, even in a root", needsMounts, (t) => {
  const world = createWorld(t);
  const own = `${world.mkdir("app/bin")}/banyan`;
  fs.copyFileSync(banyanBin, own);
  const script = "! touch bin/banyan && ! rm bin/banyan && ! mv bin aside && touch bin/other";
  const { status, stderr } = world.exec(own, ["run", "--no-checkpoints", "--", "sh", "-c", script], { cwd: "app" });
  assert.equal(status, 0, stderr);
  assert.deepEqual(fs.readdirSync(world.path("app/bin")), ["banyan", "other"]);
});
