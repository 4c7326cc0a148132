// The tools `run_command` and `background_command`.
import assert from "node:assert/strict";
import test from "node:test";
import { sleeper } from "./support/sandbox.js";
import { createWorld, eventually } from "./support/world.js";

/** A session on `api` and `web`, and ways to call the two tools in it. */
function openSession(t, options = []) {
  const world = createWorld(t);
  world.mkdir("api", { "src/a.txt": "" });
  world.mkdir("web/src");
  world.ok(["workspace", "create", "shop", "api", "web"]);
  const flags = ["-s", world.ok(["session", "new", "-w", "shop", ...options]).trim()];
  const caller = (name) => (input) => {
    const { status, stdout, stderr } = world.tool(name, input, { flags });
    return { status, text: (stdout + stderr).replace(/^note: the sandbox is Landlock.*\n/m, "") };
  };
  return { world, flags, run: caller("run_command"), background: caller("background_command") };
}

test("it starts in the active project or where cwd says", (t) => {
  const { world, run } = openSession(t);
  for (const [cwd, expected] of [
    [undefined, "api"],
    ["src", "api/src"],
    ["web", "web"],
    ["web:", "web"],
    ["web:src", "web/src"],
  ]) {
    assert.equal(run({ command: "pwd", cwd }).text, `${world.path(expected)}\n[exit status 0]\n`);
  }
  for (const cwd of ["..", "missing", "src/a.txt", "wbe:src"]) {
    const { status, text } = run({ command: "echo started", cwd });
    assert.equal(status, 1, cwd);
    assert.doesNotMatch(text, /started/);
  }
});

test("a failure has both streams, the status and the grant that would help", (t) => {
  const { world, run } = openSession(t);
  const { status, text } = run({ command: `echo first; cat ${world.write("outside.txt", "secret")}` });
  assert.equal(status, 1);
  assert.match(
    text,
    /^first\ncat: .*(No such file|Permission denied).*\n\[exit status 1\]\n.*banyan grant read .*outside.txt/,
  );
});

test("long output keeps its start and its end, as valid text", (t) => {
  const { run } = openSession(t);
  const { text } = run({ command: "seq 1000000; printf '\\xff'" });
  assert.match(text, /^1\n2\n[^]*\n\[output truncated: [\d.]+ MB left out\]\n99\d{4}\n[^]*\n1000000\n\uFFFD\n/);
  assert.ok(text.length < 32_000);
  assert.doesNotMatch(run({ command: "yes € | head -n 50000 | tr -d '\\n'" }).text, /\uFFFD/);
});

test("bad arguments are refused", (t) => {
  const { run, background } = openSession(t);
  assert.match(run({ command: " " }).text, /empty/);
  assert.match(run({ command: "echo \0" }).text, /NUL/);
  assert.match(run({ command: "true", timeout: 120_000 }).text, /in seconds/);
  assert.match(background({ id: 9 }).text, /no background command 9/);
});

for (const options of [[], ["--no-sandbox"]]) {
  const mode = options[0] ?? "sandboxed";

  test(`no process outlasts the command, its time limit or its caller (${mode})`, async (t) => {
    const { world, flags, run } = openSession(t, options);
    const sleep = sleeper(world);
    const strays = `${sleep.command} & (setsid ${sleep.command} &);`;
    assert.equal(run({ command: `${strays} sleep 0.2` }).status, 0);
    assert.equal(sleep.count(), 0);

    const late = run({ command: `trap '' TERM; ${strays} echo so far; wait`, timeout: 1 });
    assert.equal(late.status, 1);
    assert.match(late.text, /so far\n\[timed out after 1 s/);
    assert.equal(sleep.count(), 0);

    const call = world.start([...flags, "tool", "run_command", JSON.stringify({ command: `${strays} wait` })]);
    await eventually(() => sleep.count() === 2);
    call.child.kill("SIGKILL");
    await eventually(() => sleep.count() === 0);
  });

  test(`a background command runs until it or its session is stopped (${mode})`, async (t) => {
    const { world, flags, run, background } = openSession(t, options);
    const sleep = sleeper(world);
    const command = `until [ -e go ]; do sleep 0.05; done; echo serving; ${sleep.command}`;
    assert.match(run({ command, background: true }).text, /background command 1: running/);
    world.write("api/go", "");
    await eventually(() => background({ id: 1 }).text.includes("serving"));
    assert.equal(background({ id: 1 }).text, "[background command 1: running]\n");
    run({ command: sleep.command, background: true });
    await eventually(() => sleep.count() === 2);

    assert.match(background({ id: 1, stop: true }).text, /1: stopped/);
    assert.match(background({}).text, /1 +stopped .*\n2 +running +sleep/);
    assert.equal(sleep.count(), 1);
    world.ok([...flags, "session", "stop"]);
    assert.equal(sleep.count(), 0);
  });
}

test("a background command started from a shell outlives the call, and its session is named", (t) => {
  const world = createWorld(t);
  const cwd = world.mkdir("app");
  const { session } = world.json(["tool", "run_command", '{"command": "sleep 600", "background": true}'], { cwd });
  const unnamed = world.tool("background_command", {}, { cwd });
  assert.equal(unnamed.status, 2);
  assert.match(unnamed.stderr, new RegExp(`-s ID.*${session}`));
  assert.match(world.toolOk("background_command", {}, { flags: ["-s", session] }), /running +sleep 600/);
});
