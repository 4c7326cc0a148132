// `banyan run`, through pipes and on a terminal.
import assert from "node:assert/strict";
import test from "node:test";
import { confined, confinedFails, confinedOk, sleeper, underLandlock } from "./support/sandbox.js";
import { openTerminal } from "./support/terminal.js";
import { banyanBin, createWorld, eventually } from "./support/world.js";

const MODES = { "in the sandbox": [], "with --no-sandbox": ["--no-sandbox"] };

function worldWithApp(t) {
  const world = createWorld(t);
  world.mkdir("app", { "src/a.txt": "text\n" });
  return world;
}

for (const [mode, flags] of Object.entries(MODES)) {
  const start = (world, script) => world.start(["run", ...flags, "--", "bash", "-c", script], { cwd: "app" });

  test(`pipes, arguments and the exit status pass through ${mode}`, (t) => {
    const world = worldWithApp(t);
    const input = "é\r\n\0".repeat(100_000);
    const { status, stdout, stderr } = confined(world, "cat; echo oops >&2; exit 7", { flags, input });
    assert.equal(status, 7);
    assert.ok(stdout === input);
    assert.match(stderr, /^Session s-\w+\n +app .*read-write[^]*oops\n$/);
    assert.equal(world.ok(["run", ...flags, "--", "echo", "--json", "$A", ""], { cwd: "app" }), "--json $A \n");
    const missing = world.run(["run", ...flags, "--", "no-such-program"], { cwd: "app" });
    assert.equal(missing.status, 127);
    assert.match(missing.stderr, /no-such-program.* on .*PATH/);
  });

  test(`nothing is left behind ${mode}`, (t) => {
    const world = worldWithApp(t);
    const sleep = sleeper(world);
    confinedOk(world, `${sleep.command} & (setsid ${sleep.command} &); sleep 0.2`, { flags });
    assert.equal(sleep.count(), 0);
  });

  test(`a signal reaches the command ${mode}`, async (t) => {
    const run = start(worldWithApp(t), "trap 'echo tidied; exit 3' TERM; echo ready; while :; do sleep 1; done");
    await eventually(() => run.output.stdout.includes("ready"));
    run.child.kill("SIGTERM");
    const { status, stdout } = await run.done;
    assert.deepEqual([status, stdout], [3, "ready\ntidied\n"]);
  });

  test(`session stop ends it ${mode}`, async (t) => {
    const world = worldWithApp(t);
    const sleep = sleeper(world);
    const run = start(world, `trap '' TERM; ${sleep.command}`);
    await eventually(() => sleep.count() === 1 && run.output.stderr);
    world.ok(["session", "stop", "-s", /s-\w+/.exec(run.output.stderr)[0]]);
    assert.equal(sleep.count(), 0);
    assert.match((await run.done).stderr, /session was stopped/);
  });

  test(`bash has its own terminal, job control, Ctrl-C and resizing ${mode}`, async (t) => {
    const world = worldWithApp(t);
    const sleep = sleeper(world);
    const terminal = openTerminal(t, world, ["run", ...flags, "--", "bash", "--norc"], { cwd: "app" });
    const enter = (line) => terminal.type(`${line}\r`);
    await terminal.waitFor(/bash-.*[$#]$/);
    enter(sleep.command);
    await eventually(() => sleep.count() === 1);
    terminal.press("C-z");
    await terminal.waitFor(/Stopped/);
    enter("fg");
    await terminal.waitFor(/fg\nsleep/);
    terminal.press("C-c");
    await eventually(() => sleep.count() === 0);
    terminal.resize(101, 33);
    enter('until [ "$(stty size)" = "33 101" ]; do sleep 0.1; done; echo "size $(stty size)"');
    await terminal.waitFor(/size 33 101/);
    enter("exit 5");
    await terminal.waitFor(/\[exit 5\]/);
    assert.doesNotMatch(terminal.screen(), /no job control/);
  });
}

test("Ctrl-C is left to a program that handles it", async (t) => {
  const world = worldWithApp(t);
  const script = "trap 'echo caught; exit 4' INT; echo ready; while :; do sleep 1; done";
  const terminal = openTerminal(t, world, ["run", "--", "sh", "-c", script], { cwd: "app" });
  await terminal.waitFor(/ready/);
  terminal.press("C-c");
  await terminal.waitFor(/caught\n\[exit 4\]/);
});

test("the user's terminal is never the command's controlling one", async (t) => {
  const world = worldWithApp(t);
  // Only its controlling terminal takes pushed input from a process. Field 7 of `stat` is that device.
  const script = `echo "outer $(cut -d' ' -f7 /proc/$$/stat)"
    for tail in "" "| cat"; do eval "$0 run -- awk '{ print \\"inner \\" \\$7 }' /proc/self/stat $tail"; done`;
  const args = ["run", "--no-sandbox", "--", "env", "-u", "BANYAN_SESSION_SOCKET", "sh", "-c", script, banyanBin];
  const terminal = openTerminal(t, world, args, { cwd: "app" });
  await terminal.waitFor(/\[exit 0\]/);
  const [outer, onTerminal, inPipe] = [...terminal.screen().matchAll(/(?:outer|inner) (\d+)/g)].map(([, id]) => id);
  assert.ok(![outer, "0"].includes(onTerminal), terminal.screen());
  assert.equal(inPipe, "0");
});

test("killing Banyan ends the sandbox", async (t) => {
  const world = worldWithApp(t);
  const sleep = sleeper(world);
  const run = world.start(["run", "--", ...sleep.command.split(" ")], { cwd: "app" });
  await eventually(() => sleep.count() === 1);
  run.child.kill("SIGKILL");
  await eventually(() => sleep.count() === 0);
});

test("it starts in the launch directory if that is in scope, else in the active project", (t) => {
  const world = worldWithApp(t);
  world.ok(["workspace", "create", "shop", "app"]);
  assert.equal(confinedOk(world, "pwd", { cwd: "app/src" }), world.path("app/src"));
  assert.equal(confinedOk(world, "pwd", { cwd: ".", flags: ["-w", "shop"] }), world.path("app"));
});

test("the tools work inside, and other commands do not", (t) => {
  const world = worldWithApp(t);
  assert.match(confinedOk(world, `banyan tool read '{"path":"src/a.txt"}'`), /text/);
  const file = underLandlock ? "$TMPDIR/a" : "/tmp/a";
  assert.match(
    confinedOk(world, `echo shared > ${file}; banyan tool run_command '{"command":"cat ${file}"}'`),
    /shared/,
  );
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`;
  assert.match(confinedOk(world, "banyan mcp", { input }), /"serverInfo"/);
  confinedFails(world, "banyan workspace list", /only Banyan's tools/);
});
