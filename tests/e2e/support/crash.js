// Interrupts an operation at each of its steps in turn. The product has no hook for it: a preloaded library counts.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { banyanBin } from "./world.js";

const MOST_PASSES = 5;

/** A stride that samples the steps. BANYAN_EVERY_STEP=1 stops at them all, which takes about 40 minutes for a merge. */
export const sampled = (stride) => (process.env.BANYAN_EVERY_STEP ? 1 : stride);

/**
 * For step 1, 2, ...: starts a daemon, calls `prepare`, then calls `act` and SIGKILLs the daemon as it is about to make
 * that step, which is a call that changes something on disk or starts a process. With `errno`, such as "ENOSPC", the
 * call fails instead. Then, with no daemon running, it calls `check({result, prepared, step})` with what `act` and
 * `prepare` returned; the first command in there starts the daemon that recovers.
 * `stride` says how far on the next step is, for an operation that has too many. Threads make steps in another order each time,
 * so a sample can miss what the test must see. It then starts over, a step further on, until `hasSeenEnough`.
 * It ends when `act` gets through untouched, and returns the names of the calls that were interrupted.
 */
export async function interruptEachStep(world, { prepare, act, check, errno, stride = () => 1, hasSeenEnough }) {
  const shim = buildShim(world);
  const calls = [];
  for (let step = 1, passes = 1; ; ) {
    const { call, result, prepared } = await interruptAt(world, shim, { step, prepare, act, errno });
    try {
      await check({ result, prepared, step });
    } catch (cause) {
      throw new Error(`after ${errno ?? "a kill"} at step ${step} (${call || "none"}): ${cause.message}`, { cause });
    }
    if (!call && (passes === MOST_PASSES || (hasSeenEnough?.() ?? true))) return calls;
    if (call) calls.push(call);
    step = call ? step + stride() : ++passes;
  }
}

/** One round of that. `call` names the interrupted call, and is empty if `act` had fewer steps. */
export async function interruptAt(world, shim, { step, prepare = () => {}, act, errno }) {
  const armed = world.path("fault-armed");
  world.ok(["daemon", "stop"]);
  const fault = { LD_PRELOAD: shim, FAULT_ARMED: armed, FAULT_STEP: `${step}` };
  if (errno) fault.FAULT_ERRNO = `${os.constants.errno[errno]}`;
  const daemon = spawn(banyanBin, ["daemon", "serve"], {
    env: { ...world.env, ...fault },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(daemon, "exit");
  let prepared, result;
  try {
    await once(daemon.stdout.resume(), "end"); // It closes its stdout once it listens.
    prepared = await prepare(step);
    fs.writeFileSync(armed, "");
    result = await act(prepared);
  } finally {
    daemon.kill("SIGKILL");
    await ended;
  }
  const call = fs.readFileSync(armed, "utf8");
  fs.rmSync(armed);
  return { call, result, prepared };
}

/** Compiles a library of this folder, and returns the path to preload. */
export function buildShim(world, name = "crash-shim") {
  const library = world.path(`${name}.so`);
  const source = path.join(import.meta.dirname, `${name}.c`);
  const { status, stderr } = world.exec("cc", ["-shared", "-fPIC", "-o", library, source, "-ldl"]);
  assert.equal(status, 0, stderr);
  return library;
}
