// What a confined process can and cannot reach, and how the user grants more.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import test from "node:test";
import { confined, confinedFails, confinedOk } from "./support/sandbox.js";
import { createWorld } from "./support/world.js";

const ABSENT = /No such file/;
const READ_ONLY = /Read-only file system/;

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
    confinedFails(world, "touch $PWD/vendor/lib/b", /Read-only file system[^]*root lib is read-only/);
    confinedFails(world, "mv vendor moved", /busy/);
    confinedFails(world, "touch /usr/new", READ_ONLY);
    for (const path of ["../app-old", "~/.ssh", `${world.banyanHome}/run`]) confinedFails(world, `ls ${path}`, ABSENT);
  });
}

test("a process has no capabilities and sees only its own processes", (t) => {
  const world = worldWithApp(t);
  assert.match(confinedOk(world, "cat /proc/self/status"), /CapEff:\s+0+\nCapBnd:\s+0+\n[^]*NoNewPrivs:\s+1/);
  confinedFails(world, `ls /proc/${process.pid}`, ABSENT);
  assert.equal(confinedOk(world, "cat /etc/shadow 2>/dev/null || true"), "");
});

test("-w DIR widens the sandbox, and -w / does not", (t) => {
  const world = worldWithApp(t);
  confinedOk(world, "echo more >> ../app-old/secret.txt", { flags: ["-w", world.dir] });
  assert.equal(world.read("app-old/secret.txt"), "secretmore\n");
  assert.equal(confinedOk(world, `find ${world.banyanHome} -mindepth 2`, { flags: ["-w", world.dir] }), "");
  confinedFails(world, "ls ../app-old", ABSENT, { flags: ["-w", "/"] });
});

test("launched in HOME, Banyan's own directories are empty and cannot be replaced", (t) => {
  const world = createWorld(t);
  delete world.env.BANYAN_HOME;
  const options = { cwd: "home" };
  assert.equal(confinedOk(world, "touch made; find .config/banyan .local/share/banyan -mindepth 1", options), "");
  assert.ok(world.exists("home/made"));
  confinedFails(world, "touch .config/banyan/config.toml", READ_ONLY, options);
  confinedFails(world, "mv .config moved", /busy/, options);
});

test("the environment arrives whole, and stays out of bubblewrap's own", (t) => {
  const world = worldWithApp(t);
  const env = { TOKEN: "s3cret = ü\nline" };
  assert.equal(confinedOk(world, 'printf %s "$TOKEN"', { env }), env.TOKEN);
  assert.doesNotMatch(confinedOk(world, "cat /proc/1/cmdline /proc/1/environ || true", { env }), /s3cret/);
});

test("bwrap and git are not taken from a project", (t) => {
  const world = worldWithApp(t);
  for (const name of ["bwrap", "git"]) world.write(`app/bin/${name}`, "#!/bin/sh\necho impostor\n", { mode: 0o755 });
  const commit = world.git("app", "rev-parse", "HEAD");
  world.prependPath(world.path("app/bin"));
  assert.equal(confinedOk(world, "echo real"), "real");
  assert.match(world.toolOk("roots", {}, { cwd: "app" }), new RegExp(commit));
});

test("a link that a session can write brings nothing in", (t) => {
  const world = worldWithApp(t);
  fs.chmodSync(world.path("app-old/secret.txt"), 0o755);
  world.symlink("../../app-old/secret.txt", "app/bin/tool");
  world.prependPath(world.path("app/bin"));
  world.prependPath(world.symlink("../app-old", "app/tools"));
  world.configure(`[sandbox]\nread = ["${world.path("app/tools")}"]`);
  confinedFails(world, "cat ../app-old/secret.txt", /a link that a session can change[^]*No such file/);
});

test("the network is open unless switched off", async (t) => {
  const world = worldWithApp(t);
  const { port } = (await listen(t, { host: "127.0.0.1", port: 0 })).address();
  const script = connect(`${port}, "127.0.0.1"`);
  confinedOk(world, `${script}; getent hosts localhost; test -s /etc/ssl/certs/ca-certificates.crt`);
  assert.equal(confinedOk(world, "cat /etc/resolv.conf"), world.read("/etc/resolv.conf").replace(/\n$/, ""));
  world.configure("[sandbox]\nnetwork = false");
  confinedFails(world, script, /ECONNREFUSED[^]*network = true/);
});

test("a failure names the grant that helps, and the grant holds for its workspace alone", (t) => {
  const world = worldWithApp(t);
  const file = world.write("home/.npmrc", "fund=false\n");
  const out = world.mkdir("out");
  world.ok(["workspace", "create", "shop", "app"]);
  assert.ok(confined(world, "cat ~/.npmrc").stderr.includes(`read = ["${file}"]`));

  assert.ok(confined(world, "ls ../out").stderr.includes(`read = ["${out}"]`));
  assert.doesNotMatch(confined(world, "cat $PWD/typo /tmp/typo /api/users").stderr, /hint/);

  world.configure(`[workspaces.shop.sandbox]\nread = ["~/.npmrc"]\nwrite = ["${out}"]`);
  assert.equal(confinedOk(world, `touch ${out}/made; cat ~/.npmrc`), "fund=false");
  assert.ok(world.exists("out/made"));
  assert.ok(confined(world, "touch ~/.npmrc").stderr.includes(`write = ["${file}"]`));
  confinedFails(world, "cat ~/.npmrc", ABSENT, { cwd: "app-old" });
});

test("sockets, and the variables that name them, are there only when granted", async (t) => {
  const world = worldWithApp(t);
  const [agent, docker] = [world.path("agent.sock"), world.path("docker.sock")];
  await Promise.all([listen(t, agent), listen(t, docker)]);
  const env = { SSH_AUTH_SOCK: agent, DOCKER_HOST: `unix://${docker}` };
  assert.equal(confinedOk(world, 'echo "[$SSH_AUTH_SOCK$DOCKER_HOST]"', { env }), "[]");
  const refusal = "echo 'git@host: Permission denied (publickey).' >&2; false";
  confinedFails(world, refusal, /variables = \["SSH_AUTH_SOCK"\]/, { env });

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
  assert.match(world.ok(["doctor"]), /sandbox +ok +bubblewrap[^]*git +ok +git version[^]*agent claude/);
  world.configure("[sandbox]\nnetwrok = false");
  const { status, stdout } = world.run(["doctor"]);
  assert.equal(status, 1);
  assert.match(stdout, /settings +broken .*netwrok/);
});
