import assert from "node:assert/strict";

/** Asserts that a command exited with `status`, printed no result, and gave a cause that matches. */
export function assertFails(result, cause, status = 1) {
  assert.equal(result.status, status, result.stdout + result.stderr);
  assert.match(result.stderr, cause);
  assert.equal(result.stdout, "");
}
