// `direction push`, to bare repositories on this machine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createDirectionShop } from "../support/directions.js";

function shopWithRemotes(t) {
  const shop = createDirectionShop(t);
  const { world } = shop;
  for (const name of ["api", "web"]) {
    world.git(".", "clone", "--quiet", "--bare", name, `${name}.git`);
    world.git(name, "remote", "add", "origin", `../${name}.git`);
  }
  const copy = shop.open("x");
  const branch = world.git(copy.api, "branch", "--show-current");
  const push = (...flags) => {
    const { stdout, stderr } = shop.direction("push", "x", "--json", ...flags);
    assert.ok(stdout, stderr);
    return JSON.parse(stdout).repositories.map(({ outcome }) => outcome);
  };
  const onRemote = (name) => world.git(`${name}.git`, "for-each-ref", "--format=%(subject)", `refs/heads/${branch}`);
  return { ...shop, copy, branch, push, onRemote };
}

test("pushes the repositories that changed, and forces only when asked, with a lease", (t) => {
  const { world, branch, direction, inside, push, onRemote } = shopWithRemotes(t);
  inside("x", "git commit -q --allow-empty -m one; echo x > loose");
  assert.deepEqual(push("--dry-run", "--committed-only"), ["ready", "unchanged"]);
  assert.equal(onRemote("api"), "");
  assert.deepEqual(push("--committed-only"), ["pushed", "unchanged"]);
  assert.deepEqual([onRemote("api"), onRemote("web")], ["one", ""]);
  world.git("api", "config", "status.showUntrackedFiles", "no");
  const again = direction("push", "x", "--committed-only");
  assert.match(again.stdout, /^api: up to date/);
  assert.match(again.stderr, /api has uncommitted changes/);

  inside("x", "rm loose; git commit -q --allow-empty --amend -m two");
  assert.deepEqual(push(), ["rejected", "unchanged"]);
  assert.deepEqual(push("--force"), ["forced", "unchanged"]);

  const theirs = world.git("api.git", "commit-tree", "-m", "theirs", "-p", branch, `${branch}^{tree}`);
  world.git("api.git", "update-ref", `refs/heads/${branch}`, theirs);
  assert.deepEqual(push("--force"), ["rejected", "unchanged"]);
  assert.equal(onRemote("api"), "theirs");
});

test("nothing is pushed if a repository has no remote, or one that sessions can write", (t) => {
  const { world, api, web, copy, commit, direction, onRemote } = shopWithRemotes(t);
  for (const directory of [copy.api, copy.web]) commit(directory, { a: "a\n" });
  world.git(web, "remote", "set-url", "origin", api);
  assert.match(direction("push", "x").stdout, /web: failed\n {2}sessions can write the remote/);
  world.git(web, "remote", "remove", "origin");
  const { status, stdout } = direction("push", "x");
  assert.equal(status, 1);
  assert.match(stdout, /no remote named origin/);
  assert.equal(onRemote("api"), "");
});

test("an address that a session gave a remote is told of, and is pushed to only when the remote is named", (t) => {
  const { world, copy, commit, direction, push, onRemote } = shopWithRemotes(t);
  commit(copy.api, { a: "a\n" });
  world.git(".", "init", "--quiet", "--bare", "other.git");
  const turn = world.run(["run", "--", "git", "config", "remote.origin.pushurl", "../other.git"], { cwd: "api" });
  assert.match(turn.stderr, /a session gave your remote origin the address \.\.\/other\.git/);
  assert.match(direction("push", "x").stdout, /api: failed\n.*the address \.\.\/other\.git.* --remote origin/);
  assert.equal(onRemote("other"), "");
  assert.deepEqual(push("--remote", "origin"), ["pushed", "unchanged"]);
  assert.equal(onRemote("other"), "Change");
});

test("uses the user's settings, and nothing of the repository's but the URL", (t) => {
  const { world, api, copy, commit, push, onRemote } = shopWithRemotes(t);
  commit(copy.api, { a: "a\n" });
  const program = (name, body) => world.write(name, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const trap = `touch ${world.path("ran")}`;
  for (const hook of ["pre-push", "reference-transaction"]) program(`api/.git/hooks/${hook}`, trap);
  for (const key of ["core.sshCommand", "remote.origin.receivepack"]) world.git(api, "config", key, program("t", trap));
  program("api/bin/own-ssh", trap);
  program("home/bin/own-ssh", 'for last; do :; done; exec sh -c "$last"');
  world.prependPath(`${api}/bin:${world.home}/bin`);
  const work = world.write("home/work.gitconfig", "[core]\nsshCommand = own-ssh\n[ssh]\nvariant = simple\n");
  world.git(".", "config", "--global", `includeIf.gitdir:${api}/.path`, work);
  world.git(api, "remote", "set-url", "origin", `forge.invalid:${world.path("api.git")}`);
  // Should the settings be missed, no real ssh is started.
  program("home/bin/ssh", "exit 1");

  assert.deepEqual(push(), ["pushed", "unchanged"]);
  assert.equal(onRemote("api"), "Change");
  assert.ok(!world.exists("ran"));
});

test("--remote chooses the remote, and a token in its URL is never shown", (t) => {
  const { world, api, copy, commit, direction, push, onRemote } = shopWithRemotes(t);
  commit(copy.api, { a: "a\n" });
  // Should the dry run push after all, it does not reach the network.
  world.git(".", "config", "--global", "protocol.https.allow", "never");
  world.git(api, "remote", "add", "forge", "https://me:s3cret@forge.invalid/api.git");
  for (const flags of [[], ["--json"]]) {
    const { stdout, stderr } = direction("push", "x", "--dry-run", "--remote", "forge", ...flags);
    assert.match(stdout, /https:\/\/forge\.invalid\/api\.git/);
    assert.doesNotMatch(stdout + stderr, /s3cret/);
  }
  world.git(".", "clone", "--quiet", "--bare", "api.git", "my fork.git");
  world.git(api, "remote", "add", "fork", "../my fork.git");
  assert.deepEqual(push("--remote", "fork"), ["pushed", "unchanged"]);
  assert.deepEqual([onRemote("my fork"), onRemote("api")], ["Change", ""]);
});

test("sends LFS objects", (t) => {
  const { world, copy, commit, push } = shopWithRemotes(t);
  if (world.exec("git", ["lfs", "install", "--skip-repo"]).status !== 0) return t.skip("git-lfs is not installed");
  commit(copy.api, { ".gitattributes": "*.bin filter=lfs -text\n", "a.bin": "big\n" });
  assert.deepEqual(push(), ["pushed", "unchanged"]);
  const [, id] = /sha256:(\w+)/.exec(world.git(copy.api, "show", "HEAD:a.bin"));
  assert.equal(world.read(`api.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`), "big\n");
});

test("an agent cannot push", (t) => {
  const { inside, onRemote } = shopWithRemotes(t);
  const { status, stderr } = inside("x", "git commit -q --allow-empty -m one; banyan direction push x");
  assert.equal(status, 1);
  assert.match(stderr, /only Banyan's tools can be called/);
  assert.equal(onRemote("api"), "");
});

test("a login that the user's insteadOf adds is used, though the sandbox never sees it", (t) => {
  const { world, api, copy, commit, push } = shopWithRemotes(t);
  commit(copy.api, { a: "a\n" });
  const ssh = `#!/bin/sh\n[ "$1" = me:s3cret@forge.invalid ] && exec git receive-pack '${world.path("api.git")}'\n`;
  Object.assign(world.env, { GIT_SSH: world.write("ssh", ssh, { mode: 0o755 }), GIT_SSH_VARIANT: "simple" });
  world.git(".", "config", "--global", "url.ssh://me:s3cret@forge.invalid/.insteadOf", "forge:");
  world.git(api, "remote", "set-url", "origin", "forge:api.git");
  assert.deepEqual(push(), ["pushed", "unchanged"]);
});
