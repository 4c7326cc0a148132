// The turns of an agent's own interface under `banyan run`. A shell under Claude's name calls the hook that it is
// given, as anything in the sandbox can; agents/terminal.test.js has the real ones.
import assert from "node:assert/strict";
import { test } from "node:test";

import { killDaemon } from "./support/daemon.js";
import { createDirectionShop } from "./support/directions.js";
import { eventually } from "./support/world.js";

const AGENT = `#!/bin/sh
hook=$(printf '%s\\n' "$@" | sed -n 's/^--settings=.*"command":"\\([^"]*\\) --follow-transcript".*/\\1/p')
event() { printf '{"hook_event_name":"%s","prompt":"%s"}' "$1" "$2" | $hook; }
prompt() { event UserPromptSubmit "$1" && event PreToolUse; }
while read -r line; do eval "$line" < /dev/null; echo "[done $?]"; done
`;

function startAgent(t) {
  const { world } = createDirectionShop(t);
  world.write("bin/claude", AGENT, { mode: 0o755 });
  world.prependPath(world.path("bin"));
  const { child, output, done } = world.start(["run", "-w", "shop", "--", "claude"], { input: null });
  return {
    world,
    /** Has the agent run a line, and resolves to what that printed. */
    async agent(line) {
      const from = output.stdout.length;
      child.stdin.write(`${line}\n`);
      await eventually(() => output.stdout.includes("[done", from), { timeout: 30_000 });
      return output.stdout.slice(from);
    },
    /** Resolves to the run's stderr. */
    async exit() {
      child.stdin.end();
      return (await done).stderr;
    },
    undo: (...flags) => world.run(["-w", "shop", "undo", "--yes", ...flags]),
    existing: (...files) => files.filter((file) => world.exists(file)),
  };
}

test("a prompt is one turn however long it pauses, and what the user saves between prompts stays", async (t) => {
  const { world, agent, exit, undo, existing } = startAgent(t);
  const files = ["api/one", "web/one", "api/two", "api/early", "api/mine", "api/late"];
  await agent("true");
  world.write("api/early", "");
  await agent("prompt First; touch one");
  await eventually(() => /settled/.test(world.ok(["-w", "shop", "checkpoint", "list"])));
  await agent("touch ../web/one; event Stop");
  world.write("api/mine", "");
  await agent("prompt Second; touch two; event Stop");
  world.write("api/late", "");

  assert.match(undo().stdout, /prompt "Second"/);
  assert.deepEqual(existing(...files), ["api/one", "web/one", "api/early", "api/mine", "api/late"]);
  const [{ id }] = world.json(["session", "list"]).sessions;
  world.ok(["undo", "-s", id, "--yes"]);
  assert.equal(undo().status, 1);
  assert.deepEqual(existing(...files), ["api/early", "api/mine", "api/late"]);

  assert.match(await agent("prompt Third; touch three; event Stop"), /additionalContext.*undid/);
  assert.match(await exit(), /Changed 1 file:[^]*three[^]*Changed outside the prompts.*api:early, api:late, api:mine/);
});

test("--whole takes back all prompts of a run, and nothing between them", async (t) => {
  const { world, agent, exit, undo, existing } = startAgent(t);
  await agent("prompt First; touch one; event Stop");
  world.write("api/mine", "");
  await agent("prompt Second; touch two; event Stop");
  world.write("api/late", "");
  await exit();
  undo("--whole");
  assert.deepEqual(existing("api/one", "api/two", "api/mine", "api/late"), ["api/mine", "api/late"]);
});

test("a prompt that goes on after its stop is still one turn", async (t) => {
  const { agent, undo, existing } = startAgent(t);
  await agent("prompt First; touch one; event Stop; event PreToolUse; touch two");
  assert.match(undo().stderr, /nothing to undo/);
  await agent("event Stop");
  undo();
  assert.deepEqual(existing("api/one", "api/two"), []);
});

test("a prompt without an end ends with the next, and owns nothing if it ran no tool", async (t) => {
  const { world, agent, exit, undo, existing } = startAgent(t);
  await agent("prompt First; touch one; event UserPromptSubmit Withdrawn");
  world.write("api/mine", "");
  await agent("prompt Third; touch three");
  await exit();
  undo();
  assert.deepEqual(existing("api/one", "api/mine", "api/three"), ["api/one", "api/mine"]);
  undo();
  assert.deepEqual(existing("api/one", "api/mine"), ["api/mine"]);
});

test("what the agent changes after a false stop is named, and can be taken back", async (t) => {
  const { world, agent, exit, undo } = startAgent(t);
  await agent("prompt First; touch one; event Stop; rm README.md");
  assert.match(undo("--dry-run").stderr, /Passed over turn \d+ \(between/);
  const named = /outside the prompts.*api:README\.md\. `banyan undo --turn (\d+) --whole[^`]*`/;
  assert.match(await agent("event Stop"), named);
  const [, turn] = (await exit()).match(named);
  assert.equal(undo("--turn", turn, "--whole").status, 0);
  assert.equal(world.read("api/README.md"), "# api\n");
});

test("false prompts cannot push the run's start out of the checkpoints", async (t) => {
  const { world, agent, exit } = startAgent(t);
  world.configure("[checkpoints]\nkeep_count = 3");
  await agent("prompt First; rm README.md; for n in 1 2 3 4 5; do prompt False; echo $n > noise; event Stop; done");
  await exit();
  world.ok(["-w", "shop", "checkpoint", "prune", "--yes"]);
  const { checkpoints } = world.json(["-w", "shop", "checkpoint", "list"]);
  assert.ok(checkpoints.length <= 5);
  world.ok(["-w", "shop", "checkpoint", "restore", checkpoints.at(-1).id, "--yes"]);
  assert.equal(world.read("api/README.md"), "# api\n");
});

test("a prompt is refused in a stale session", async (t) => {
  const { world, agent } = startAgent(t);
  await agent("true");
  world.ok(["-w", "shop", "project", "remove", "web", "--yes"]);
  assert.match(await agent("prompt First 2>&1"), /is stale[^]*\[done 2\]/);
});

test("prompts go on without the daemon, and what they change can be taken back", async (t) => {
  const { world, agent, exit, undo, existing } = startAgent(t);
  await agent("prompt First; touch one; event Stop");
  await killDaemon(world);
  assert.match(await agent("prompt Second && touch two"), /daemon has ended[^]*\[done 0\]/);
  await exit();
  const [, turn] = undo("--dry-run").stderr.match(/--turn (\d+)/);
  undo("--turn", turn);
  assert.deepEqual(existing("api/one", "api/two"), ["api/one"]);
});
