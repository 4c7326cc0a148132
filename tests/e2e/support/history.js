// A repository's state as git itself tells it.
import assert from "node:assert/strict";

const SCRIPT = `git symbolic-ref -q HEAD || git rev-parse HEAD; git for-each-ref | grep -v refs/banyan/held/; git stash list --format='%H %gs'
  git ls-files -stv; git --no-optional-locks status`;

/** HEAD, the refs, the stash, the index, and what git says of a stopped merge or rebase. */
export function historyOf(world, directory) {
  const { stdout, stderr } = world.exec("sh", ["-c", SCRIPT], { cwd: directory });
  return (stdout + stderr).split("\n");
}

export function assertSound(world, ...directories) {
  for (const cwd of directories) {
    const { status, stdout, stderr } = world.exec("git", ["fsck", "--strict", "--no-dangling"], { cwd });
    assert.deepEqual([status, stdout + stderr], [0, ""], `fsck in ${cwd}: ${stdout}${stderr}`);
  }
}
