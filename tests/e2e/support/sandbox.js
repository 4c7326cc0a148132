// Shell scripts in the sandbox, through `banyan run`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import { checkout } from "./world.js";

/** So it is under scripts/without-namespaces. */
export const underLandlock = spawnSync("unshare", ["--user", "true"]).status !== 0;
export const ABSENT = underLandlock ? /No such file|Permission denied/ : /No such file/;
export const READ_ONLY = underLandlock ? /Permission denied/ : /Read-only file system|Device or resource busy/;

/** A test's options, for what docs/sandbox.md says that Landlock cannot do. */
export const needsMounts = { skip: underLandlock && "Landlock cannot protect this" };

/** Returns {status, stdout, stderr}. Runs in `app` unless `cwd` says otherwise; `flags` are Banyan's options. */
export function confined(world, script, { flags = [], ...options } = {}) {
  return world.run(["run", ...flags, "--", "bash", "-ec", script], { cwd: "app", ...options });
}

/** Asserts success and returns stdout without the last newline. */
export function confinedOk(world, script, options) {
  const { status, stdout, stderr } = confined(world, script, options);
  assert.equal(status, 0, `${script}\n${stdout}${stderr}`);
  return stdout.replace(/\n$/, "");
}

/** Asserts that the script fails, for the reason that `cause` matches. */
export function confinedFails(world, script, cause, options) {
  const { status, stdout, stderr } = confined(world, script, options);
  assert.notEqual(status, 0, `${script} succeeded\n${stdout}`);
  assert.match(stderr, cause);
}

/** A long `sleep` that no other process shares, and a count of those that run. */
export function sleeper(world) {
  const command = `sleep 600.${randomInt(1e12)}`;
  return { command, count: () => Number(world.exec("pgrep", ["-cxf", command]).stdout) };
}

/** Debian's, or else rustup's, which lies in the real home. */
export function needCargo(world) {
  if (world.exec("sh", ["-c", "command -v cargo"]).status === 0) return;
  world.prependPath(`${os.homedir()}/.cargo/bin`);
  world.env.RUSTUP_HOME = `${os.homedir()}/.rustup`;
}

/** Puts pnpm and yarn on PATH, in the sandbox too. */
export function needNodeInstallers(world) {
  const modules = fs.realpathSync(`${checkout}/node_modules`);
  for (const [name, script] of [
    ["pnpm", "pnpm/bin/pnpm.cjs"],
    ["yarn", "yarn/bin/yarn.js"],
  ]) {
    world.write(`bin/${name}`, `#!/bin/sh\nexec node '${modules}/${script}' "$@"\n`, { mode: 0o755 });
  }
  world.prependPath(world.path("bin"));
  world.ok(["grant", "read", `${modules}/pnpm`, `${modules}/yarn`, "--global"]);
}
