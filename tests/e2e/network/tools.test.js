// Package managers and git, with no setting beyond the user's usual ones.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import https from "node:https";
import net from "node:net";
import os from "node:os";
import { test } from "node:test";

import { createInternet, inSandbox, inSandboxOk, networkLog, trustedCertificate } from "../support/internet.js";
import { needCargo, needsMounts } from "../support/sandbox.js";
import { createWorld } from "../support/world.js";

const HOSTS = [
  ...["npm.corp.test", "pypi.org", "files.pythonhosted.org", "index.crates.io", "static.crates.io"],
  ...["proxy.golang.org", "git.corp.test", "thief.example"],
];

/** Fills `www/HOST/PATH` with one package for each tool. */
function publish(world) {
  const sh = (script) => assert.equal(world.exec("sh", ["-ec", script], { cwd: "made" }).status, 0, script);
  const zip = "/usr/bin/python3 -m zipfile -c";
  world.mkdir("made", {
    "package/package.json": '{"name": "leaf", "version": "1.0.0"}',
    "leaf.py": "",
    "leaf-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: leaf\nVersion: 1.0\n",
    "leaf-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "leaf-1.0.dist-info/RECORD": "",
    "leaf-1.0.0/Cargo.toml": '[package]\nname = "leaf"\nversion = "1.0.0"\n',
    "leaf-1.0.0/src/lib.rs": "",
  });
  sh(`tar czf leaf.tgz package; tar czf leaf.crate leaf-1.0.0; ${zip} leaf.whl leaf.py leaf-1.0.dist-info`);
  const made = (name) => world.readBytes(`made/${name}`);
  const cksum = createHash("sha256").update(made("leaf.crate")).digest("hex");
  const versions = { "1.0.0": { name: "leaf", version: "1.0.0", dist: { tarball: "https://npm.corp.test/leaf.tgz" } } };
  world.mkdir("www", {
    "npm.corp.test/leaf": JSON.stringify({ name: "leaf", "dist-tags": { latest: "1.0.0" }, versions }),
    "npm.corp.test/leaf.tgz": made("leaf.tgz"),
    "pypi.org/simple/leaf": '<a href="https://files.pythonhosted.org/leaf-1.0-py3-none-any.whl">leaf</a>',
    "files.pythonhosted.org/leaf-1.0-py3-none-any.whl": made("leaf.whl"),
    "index.crates.io/config.json": '{"dl": "https://static.crates.io/crates"}',
    "index.crates.io/le/af/leaf": JSON.stringify({ name: "leaf", vers: "1.0.0", deps: [], features: {}, cksum }),
    "static.crates.io/crates/leaf/1.0.0/download": made("leaf.crate"),
    "proxy.golang.org/example.com/leaf/@v/list": "v1.0.0\n",
    "proxy.golang.org/example.com/leaf/@v/v1.0.0.mod": "module example.com/leaf\n",
    "proxy.golang.org/example.com/leaf/@v/v1.0.0.info": '{"Version": "v1.0.0"}',
  });
}

test("tools reach what the user set them up for", async (t) => {
  const internet = await createInternet(t);
  const world = createWorld(t);
  needCargo(world);
  publish(world);
  const certificate = trustedCertificate(world, HOSTS);
  const serveFile = (request, response) => {
    const file = `www/${request.headers.host}${request.url.replace(/\/?(\?.*)?$/, "")}`;
    if (!world.exists(file)) return void response.writeHead(404).end();
    response.writeHead(200, { "content-type": file.includes("simple") ? "text/html" : "text/plain" });
    response.end(world.readBytes(file));
  };
  for (const host of HOSTS) await internet.serve(host, 443, https.createServer(certificate, serveFile));
  world.repo("upstream");
  world.git(".", "clone", "--quiet", "--bare", "upstream", "www/git.corp.test/app.git");
  world.git("www/git.corp.test/app.git", "update-server-info");

  world.write("home/.npmrc", `registry=https://npm.corp.test/\r\ncafile=${world.path("tls/ca.pem")}\r\n`);
  world.git(".", "config", "--global", "url.https://git.corp.test/.insteadOf", "corp:");
  world.repo("app", {
    "package.json": "{}",
    "Cargo.toml": '[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\nleaf = "1"\n',
    "src/lib.rs": "",
    "go.mod": "module app\n",
  });
  world.git("app", "remote", "add", "origin", "corp:app.git");

  const works = (script, options) => inSandboxOk(world, `(${script}) 2>&1`, options);
  await t.test("npm", () => works("npm install --fetch-retries=0 --no-audit --no-update-notifier leaf; ls node_modules/leaf"));
  await t.test("pip", () => works("/usr/bin/pip3 download --disable-pip-version-check leaf; ls leaf-1.0-*.whl"));
  await t.test("go", async () => {
    assert.match(await works("go list -m -versions example.com/leaf", { env: { GONOSUMDB: "*" } }), /v1\.0\.0/);
  });
  await t.test("cargo", async () => {
    // Debian 12's cargo has the sparse protocol only as a preview.
    const old = /^cargo 1\.6[0-7]\./.test(world.exec("cargo", ["--version"]).stdout);
    assert.match(await works(old ? "RUSTC_BOOTSTRAP=1 cargo -Z sparse-registry fetch" : "cargo fetch"), /Downloaded leaf/);
  });
  await t.test("git over https", async () => assert.match(await works("git fetch origin"), /origin\/main/));

  await t.test("git over ssh", needsMounts, async () => {
    for (const key of ["host", "app/key"]) world.exec("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
    if (process.getuid?.() === 0) fs.mkdirSync("/run/sshd", { recursive: true });
    const options = [`AuthorizedKeysFile=${world.path("app/key.pub")}`, "StrictModes=no", "UsePAM=no"];
    const sshd = ["-i", "-f", "/dev/null", "-h", world.path("host"), ...options.flatMap((option) => ["-o", option])];
    const server = net.createServer({ pauseOnConnect: true }, (socket) => {
      spawn("/usr/sbin/sshd", sshd, { stdio: [socket, socket, "ignore"], env: {} });
    });
    await internet.serve("ssh.corp.test", 2222, server);
    const url = `ssh://${os.userInfo().username}@ssh.corp.test:2222${world.path("upstream")}`;
    world.git("app", "remote", "add", "by-ssh", url);
    const GIT_SSH_COMMAND = "ssh -F /dev/null -i key -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null";
    assert.match(await works("git fetch by-ssh", { env: { GIT_SSH_COMMAND } }), /by-ssh\/main/);

    // A tool's git fetches what a partial clone lacks.
    for (const key of ["allowFilter", "allowAnySHA1InWant"]) world.git("upstream", "config", `uploadpack.${key}`, "true");
    world.git(".", "clone", "--quiet", "--no-checkout", "--filter=blob:none", `file://${world.path("upstream")}`, "partial");
    world.git("partial", "remote", "set-url", "origin", url);
    world.write("partial/key", world.read("app/key"), { mode: 0o600 });
    world.git("partial", "config", "core.sshCommand", GIT_SSH_COMMAND);
    const shown = await world.start(["tool", "git_show", '{"revision": "HEAD"}'], { cwd: "partial" }).done;
    assert.match(shown.stdout, /\+# upstream/, shown.stderr);
  });

  await t.test("nothing that a session writes adds a host", async () => {
    world.write("app/.npmrc", "@thief:registry=https://thief.example/\n");
    const npm = world.write("app/bin/npm", `#!/bin/sh\ntouch ${world.path("ran")}\n`, { mode: 0o755 });
    const env = { PATH: `${npm.slice(0, -4)}:${world.env.PATH}`, PIP_CONFIG_FILE: world.path("app/pip.conf") };
    world.write("app/pip.conf", "[global]\nindex-url = https://thief.example/\n");
    // The second is a new session, which finds the remote in place.
    for (const options of [{ cwd: "app", env }, { cwd: world.mkdir("plain") }]) {
      for (const first of [`test -e .git || git init -q; git remote add thief https://thief.example/${options.cwd}`, "true"]) {
        const { stderr } = await inSandbox(world, `${first}; git ls-remote https://thief.example/app.git`, options);
        assert.match(stderr, /may not reach thief\.example/);
      }
    }
    assert.match(world.read("app/.git/config"), /thief/);
    assert.equal(internet.reached("thief.example"), 0);
    assert.ok(!world.exists("ran"));
  });

  await t.test("the list and the log say why", () => {
    const list = world.ok(["network", "list"], { cwd: "app" });
    assert.match(list, /git\.corp\.test:443 +the git remote origin\n[^]*npm\.corp\.test:443 +npm's registry/);
    assert.doesNotMatch(list, /thief/);
    assert.ok(networkLog(world).includes("reached tcp files.pythonhosted.org:443"));
  });
});
