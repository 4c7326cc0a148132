// A repository's state as git itself tells it.
import assert from "node:assert/strict";

// How git words a detached HEAD depends on the reflog, to which an undo adds.
const SCRIPT = `git symbolic-ref -q HEAD || git rev-parse HEAD; git for-each-ref | grep -v refs/banyan/held/; git stash list --format='%H %gs'
  git ls-files -stv; git --no-optional-locks status | grep -vE '^(HEAD detached|Not currently)'`;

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
