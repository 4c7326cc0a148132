// Signing through Banyan, with real keys.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";

import { addScriptedAgent, script } from "./support/agents.js";
import { createDirectionShop } from "./support/directions.js";
import { configureGit, gpgKey, moveToSshAgent, signBySsh, sshKey } from "./support/keys.js";
import { assertRefused } from "./support/merges.js";
import { ABSENT, confined, confinedFails, confinedOk } from "./support/sandbox.js";
import { createWorld } from "./support/world.js";

const COMMIT = "git commit -q --allow-empty -m Signed";
const signers = (world, directory, ...range) => world.git(directory, "log", "--format=%G? %GS", ...range).split("\n");

function appWorld(t) {
  const world = createWorld(t);
  world.repo("app");
  return world;
}

function assertSameInside(world, commands) {
  const all = `{ ${commands.map((command) => `${command} || echo status $?`).join("; ")}; } 2>&1`;
  const outside = world.exec("bash", ["-c", all], { cwd: "app" }).stdout;
  assert.equal(confinedOk(world, all), outside.trimEnd());
  return outside;
}

test("commits, rebases and tags are signed by an ssh key that stays outside, and verify as they do there", (t) => {
  const world = appWorld(t);
  const { file, publicKey } = signBySsh(world);
  confinedOk(world, `${COMMIT}; ${COMMIT} --amend; ${COMMIT}; git rebase -qf HEAD~2; git tag -s -m One v1`);
  assert.deepEqual(signers(world, "app", "-2"), ["G mine", "G mine"]);
  const checks = ["git log --show-signature", "git verify-commit HEAD", "git verify-tag v1"];
  assert.doesNotMatch(assertSameInside(world, checks), /status/);
  world.git("app", "config", "gpg.ssh.revocationFile", world.write("home/revoked", `${publicKey}\n`));
  assert.match(assertSameInside(world, ["git verify-commit HEAD"]), /status 1/);

  const { stderr } = confined(world, `cat ${file}`);
  assert.match(stderr, ABSENT);
  assert.doesNotMatch(stderr, /grant/);
  assert.match(world.ok(["doctor"]), /commit +ok +as Test User <test@example.invalid>, signed by ssh/);
});

test("only the user's own commits and tags are signed, with the key and program of the user's settings", (t) => {
  const world = appWorld(t);
  signBySsh(world);
  const other = sshKey(world, "other");
  confinedOk(world, `git -c user.signingKey=${other.file} commit -q --allow-empty -m Signed`);
  assert.deepEqual(signers(world, "app", "-1"), ["G mine"]);
  confinedFails(world, `GIT_COMMITTER_NAME=Boss ${COMMIT}`, /signs only as Test User .* this is by Boss/);
  confinedFails(world, 'echo text > f; "$(git config gpg.ssh.program)" -Y sign -n file f', /only commits and tags/);

  const marker = world.path("ran-outside");
  const program = world.write("app/sign", `#!/bin/sh\ntouch ${marker}\n`, { mode: 0o755 });
  confined(world, `git config user.signingKey ${other.file}; git config user.name Boss; ${COMMIT}`);
  assert.deepEqual(signers(world, "app"), ["G mine", "N "]);
  confinedOk(world, "git config commit.gpgsign false");
  assert.equal(world.git("app", "config", "user.name"), "Test User");
  assert.equal(world.git("app", "config", "commit.gpgsign"), "true");
  world.git("app", "config", "user.name", "Test User");
  world.git("app", "config", "commit.gpgsign", "true");
  confinedFails(world, `git init -q new; cd new; git config gpg.ssh.program /bin/true; ${COMMIT}`, /may have written/);
  configureGit(world, { "gpg.ssh.program": program });
  confinedFails(world, COMMIT, /a session can write \S+app\/sign/);
  assert.ok(!fs.existsSync(marker));

  // As a project's tests would.
  const own = "cd $(mktemp -d); git init -q; ssh-keygen -qN '' -t ed25519 -f key; git config user.signingKey $PWD/key";
  assert.match(confinedOk(world, `${own}; git config user.name T; ${COMMIT}; git cat-file -p HEAD`), /SSH SIGNATURE/);
});

test("keys in an agent, literal keys, key commands and other programs work, from any of the user's files", async (t) => {
  const world = appWorld(t);
  signBySsh(world);
  const key = sshKey(world, "agent");
  await moveToSshAgent(world, key);
  const signedBy = () => (confinedOk(world, COMMIT), signers(world, "app", "-1")[0]);
  configureGit(world, { [`includeIf.gitdir:${world.path("app")}/.path`]: "work.gitconfig" });
  const atWork = { "user.signingKey": `key::${key.publicKey}`, "user.name": "At Work" };
  configureGit(world, atWork, "--file=home/work.gitconfig");
  assert.equal(signedBy(), "G agent");

  world.write("home/work.gitconfig", "");
  world.git(".", "config", "--global", "--unset", "user.signingKey");
  const wrapper = `#!/bin/sh\necho "$2" >> ${world.path("calls")}\nexec ssh-keygen "$@"\n`;
  world.git("app", "config", "gpg.ssh.program", world.write("home/vault/ssh sign", wrapper, { mode: 0o755 }));
  world.git("app", "config", "gpg.ssh.defaultKeyCommand", `sh -c 'echo "key::$(ssh-add -L)"'`);
  assert.equal(signedBy(), "G agent");
  assert.match(world.read("calls"), /^sign\n/);

  delete world.env.SSH_AUTH_SOCK;
  world.git("app", "config", "user.signingKey", `${key.file}.pub`);
  confinedFails(world, COMMIT, /Banyan did not sign this.*ssh-add/s);
  configureGit(world, { "user.signingKey": sshKey(world, "locked", "secret").file });
  const doctor = world.run(["doctor"]);
  assert.equal(doctor.status, 1);
  assert.match(doctor.stdout, /commit +broken .*passphrase.*ssh-add/);
});

test("gpg signs and verifies, and a locked key fails at once with the cause", (t) => {
  const world = appWorld(t);
  gpgKey(world);
  confinedOk(world, `${COMMIT} -S; git tag -s -m One v1`);
  assert.deepEqual(signers(world, "app", "-1"), ["G Test User <test@example.invalid>"]);
  assert.match(assertSameInside(world, ["git log --show-signature", "git verify-tag v1"]), /Good signature/);

  gpgKey(world, { user: "Locked <locked@example.invalid>", passphrase: "secret" });
  world.exec("gpgconf", ["--reload", "gpg-agent"]);
  configureGit(world, { "user.signingKey": "locked@example.invalid" });
  const { stdout } = world.tool("run_command", { command: `${COMMIT} -S` }, { cwd: "app" });
  assert.match(stdout, /Banyan did not sign this: gpg failed.*unlock it in a terminal/s);
  assert.doesNotMatch(stdout, /\.gnupg/);
});

test("agents, tools and merges sign, and a key that fails stops the merge", (t) => {
  const { world, api, open, commit, direction, directionJson } = createDirectionShop(t, { api: undefined });
  const { file } = signBySsh(world);
  const copy = open("fix");
  const flags = ["-w", "shop", "-d", "fix"];
  addScriptedAgent(world);
  world.ok([...flags, "chat", "-p", script({ shell: COMMIT })]);
  world.toolOk("run_command", { command: COMMIT }, { flags });
  world.mkdir(copy.api, { "tool.txt": "", "loose.txt": "" });
  world.toolOk("git_commit", { message: "By the tool", paths: ["tool.txt"] }, { flags });
  commit(api, { "later.txt": "" });

  fs.renameSync(file, `${file}.away`);
  assertRefused(world, [api, copy.api], () => direction("merge", "fix"), /commit in api could not be signed/);
  fs.renameSync(`${file}.away`, file);
  directionJson("merge", "fix");
  assert.deepEqual(signers(world, api, "--min-parents=1"), Array(6).fill("G mine"));
});
