// What tests of merges share.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { picture } from "./checkpoints.js";
import { eventually } from "./world.js";

export const verifyWith = (command) => ({ ".banyan.toml": `[commands]\nverify = ${JSON.stringify(command)}\n` });

export const gitDirOf = (world, directory) => world.git(directory, "rev-parse", "--absolute-git-dir");

/** Waits until the running merge has given a sign of life since this file was written. */
export function seenByMerge(world, file) {
  const merges = path.join(world.banyanHome, "data/merges");
  const sign = path.join(merges, fs.readdirSync(merges)[0], "alive");
  return eventually(() => fs.statSync(sign).mtimeMs > fs.statSync(file).ctimeMs);
}

/** All that a merge could change in these work trees: files, HEAD, the index, and git's locks and merge state. */
export function gitState(world, ...directories) {
  return directories.map((directory) => {
    const gitDir = gitDirOf(world, directory);
    return {
      files: picture(directory),
      status: world.git(directory, "--no-optional-locks", "status", "--porcelain=v2", "--branch", "-uall"),
      leftovers: fs.readdirSync(gitDir).filter((name) => /^\w+\.lock$|^MERGE_|^banyan-index/.test(name)),
    };
  });
}

/** Asserts that `act` fails, says `pattern`, and leaves these work trees as they were. Returns its stderr. */
export function assertRefused(world, directories, act, pattern) {
  const before = gitState(world, ...directories);
  const { status, stderr } = act();
  assert.equal(status, 1, stderr);
  assert.match(stderr, pattern);
  assert.deepEqual(gitState(world, ...directories), before);
  return stderr;
}

/** The contents of the copies that Banyan has kept of files with this name. */
export function copiesOf(world, name) {
  const store = path.join(world.banyanHome, "data/copies");
  if (!fs.existsSync(store)) return [];
  const files = fs.readdirSync(store, { recursive: true, encoding: "utf8" });
  return files.filter((file) => path.basename(file) === name).map((file) => world.read(path.join(store, file)));
}
