// Real signing keys and agents, which belong to one world.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import { eventually } from "./world.js";

const USER = "Test User <test@example.invalid>";

function ok(world, program, args, options) {
  const { status, stdout, stderr } = world.exec(program, args, options);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Sets each key of `settings`. `place` is `--global`, or `--file=FILE`. */
export function configureGit(world, settings, place = "--global") {
  for (const [key, value] of Object.entries(settings)) world.git(".", "config", place, key, value);
}

/** Makes `~/.ssh/NAME`, lists it among the allowed signers under that name, and returns {file, publicKey}. */
export function sshKey(world, name, passphrase = "") {
  const file = `${world.mkdir("home/.ssh")}/${name}`;
  ok(world, "ssh-keygen", ["-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-f", file]);
  const publicKey = world.read(`${file}.pub`).trim();
  fs.appendFileSync(world.path("home/.ssh/allowed_signers"), `${name} ${publicKey}\n`);
  return { file, publicKey };
}

/** The user signs all commits with the key `~/.ssh/mine`, which is returned. */
export function signBySsh(world) {
  configureGit(world, {
    "commit.gpgSign": "true",
    "gpg.format": "ssh",
    "user.signingKey": "~/.ssh/mine",
    "gpg.ssh.allowedSignersFile": "~/.ssh/allowed_signers",
  });
  return sshKey(world, "mine");
}

/** Starts an agent, and moves the key from its file into that. */
export async function moveToSshAgent(world, { file }) {
  const socket = world.path("ssh-agent");
  const agent = spawn("ssh-agent", ["-D", "-a", socket], { stdio: "ignore" });
  world.lastChecks.unshift(() => agent.kill());
  world.env.SSH_AUTH_SOCK = socket;
  await eventually(() => world.exec("ssh-add", [file]).status === 0);
  fs.rmSync(file);
}

/** Adds a key to the world's keyring. */
export function gpgKey(world, { user = USER, passphrase = "" } = {}) {
  if (!world.exists("home/.gnupg")) {
    fs.mkdirSync(world.path("home/.gnupg"), { mode: 0o700 });
    world.env.GNUPGHOME = world.path("home/.gnupg");
    world.write("home/.gnupg/gpg-agent.conf", "s2k-count 65536\n");
    world.lastChecks.unshift(() => world.exec("gpgconf", ["--kill", "gpg-agent"]));
  }
  const unasked = ["--batch", "--pinentry-mode", "loopback", "--passphrase", passphrase];
  ok(world, "gpg", [...unasked, "--quick-generate-key", user, "ed25519", "sign"]);
}
