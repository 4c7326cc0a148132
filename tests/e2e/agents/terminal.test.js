// An agent's own program under `banyan run`.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";

import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";
import { underLandlock } from "../support/sandbox.js";
import { openTerminal } from "../support/terminal.js";
import { eventually } from "../support/world.js";

const PROMPT = "Rename the field";
const ANSWER = "The field is renamed.";

/**
 * `headless` makes the program take one turn without its UI. The UI takes input once `ready` is on the screen.
 * `awaitTools` is for a program that begins a turn without an MCP server that is slow to start. Codex is told to wait.
 */
const PROGRAMS = {
  claude: {
    options: ["--permission-mode=default", "--allowedTools=Bash,Read,mcp__banyan"],
    headless: "-p",
    skipFirstRun({ world, api }) {
      const answers = {
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [world.env.ANTHROPIC_API_KEY] },
        projects: { [api]: { hasTrustDialogAccepted: true } },
      };
      world.write("home/.claude.json", JSON.stringify(answers));
    },
    ready: /\? for shortcuts/,
    async awaitTools(terminal) {
      await submit(terminal, "/mcp");
      await terminal.waitFor(/banyan +\d+ tools/);
      terminal.press("Escape");
      await terminal.waitFor(this.ready);
    },
  },
  codex: {
    options: [],
    headless: "exec",
    // Declines the offer of a newer model. Trusting the folder is left to Banyan.
    skipFirstRun({ world }) {
      const declined = '[notice.model_migrations]\n"gpt-5.5" = "gpt-6-sol"\n';
      world.write("home/.codex/config.toml", world.read("home/.codex/config.toml") + declined);
    },
    // The status line. The input line is drawn earlier, before any first-run screen.
    ready: /GPT-5\.5 .*\/api/,
  },
};

/** Pasted, and sent once it shows: these UIs take an Enter that closely follows typed keys for a line break. */
async function submit(terminal, line) {
  terminal.paste(line);
  await terminal.waitFor(new RegExp(`^[❯›]\\s${line}\\s*$`, "m"));
  terminal.press("Enter");
}

/** Scripts a turn across the roots, lets `takeTurn(shop)` run the agent to its end, then checks and undoes the turn. */
async function checkTurn(t, agent, takeTurn) {
  const shop = await shopWithAgent(t, agent);
  const { world, model, web, vendor } = shop;
  const read = { tool: "read", input: { path: "vendor:lib.txt" } };
  const write = { shell: `echo renamed > '${web}/caller.txt'; echo patched > '${vendor}/lib.txt'` };
  model.play([read, write, { say: ANSWER }]);
  await takeTurn(shop);
  assert.match(model.resultOf(read), /vendored/);
  assert.match(model.resultOf(write), /lib\.txt: (Read-only file system|Permission denied)/);
  assert.deepEqual([world.read("web/caller.txt"), world.read("vendor/lib.txt")], ["renamed\n", "vendored\n"]);
  world.ok(["undo", "-w", "shop", "--yes"]);
  assert.equal(world.read("web/caller.txt"), "show(user_name)\n");
}

for (const agent of agentsUnderTest.filter((name) => name in PROGRAMS)) {
  const program = PROGRAMS[agent];
  const command = ["run", "-w", "shop", "--", agent, ...program.options];

  test(`\`banyan run -- ${agent} ${program.headless}\` has the roots, the tools, the sandbox and undo`, (t) =>
    checkTurn(t, agent, async ({ world }) => {
      const run = world.start([...command, program.headless, PROMPT], { timeout: 180_000 });
      const { status, stdout, stderr } = await run.done;
      assert.equal(status, 0, stdout + stderr);
    }));

  test(`\`banyan run -- ${agent}\` has them in its interactive UI`, (t) =>
    checkTurn(t, agent, async (shop) => {
      program.skipFirstRun(shop);
      const terminal = openTerminal(t, shop.world, command);
      await terminal.waitFor(program.ready);
      await program.awaitTools?.(terminal);
      await submit(terminal, PROMPT);
      await terminal.waitFor(new RegExp(ANSWER));
      await submit(terminal, "/exit");
      await terminal.waitFor(/modified +caller\.txt\s+\[exit 0\]/);
    }));
}

/** Opens the agent's UI. `ask` plays a script through one prompt, and `finished` waits until the turn of one has ended. */
async function openAgent(t, agent, ...options) {
  const program = PROGRAMS[agent];
  const shop = await shopWithAgent(t, agent);
  const { world, model } = shop;
  program.skipFirstRun(shop);
  const terminal = openTerminal(t, world, ["run", "-w", "shop", "--", agent, ...program.options, ...options]);
  await terminal.waitFor(program.ready);
  const undo = (...flags) => world.start(["undo", "-w", "shop", ...flags]).done;
  return {
    ...shop,
    terminal,
    undo,
    async ask(prompt, steps) {
      model.play(steps);
      await submit(terminal, prompt);
    },
    async finished(start) {
      const offered = async () => (await undo("--dry-run")).stdout.includes(`(prompt "${start}`);
      await eventually(offered, { timeout: 30_000 }).catch(() => assert.fail(`no turn ended:\n${terminal.screen()}`));
    },
  };
}

for (const agent of agentsUnderTest.filter((name) => name in PROGRAMS)) {
  test(`in ${agent}'s UI a prompt is one turn, with its text, and the user's typing is in none`, async (t) => {
    const { world, api, web, ask, finished, undo } = await openAgent(t, agent);
    const long = "Rename the field in both repositories, and take your time between the two";
    const steps = [{ shell: `echo first > '${api}/a.txt'; sleep 6` }, { shell: `echo second > '${web}/b.txt'` }];
    await ask(long, [...steps, { say: ANSWER }]);
    await finished("Rename");
    world.write("api/mine.txt", "mine\n");
    await ask("Add a note", [{ shell: "echo note > c.txt" }, { say: "Noted." }]);
    await finished("Add a note");
    assert.match(world.ok(["why", "-w", "shop", "web:b.txt"]), new RegExp(`prompt +${long}\\n +answer +${ANSWER}`));

    const existing = () => ["api/a.txt", "web/b.txt", "api/c.txt", "api/mine.txt"].filter((file) => world.exists(file));
    await undo("--yes");
    assert.deepEqual(existing(), ["api/a.txt", "web/b.txt", "api/mine.txt"]);
    await undo("--yes");
    assert.deepEqual(existing(), ["api/mine.txt"]);
  });

  test(`a prompt that is interrupted in ${agent}'s UI can be undone at once`, async (t) => {
    const { world, terminal, ask, finished, undo } = await openAgent(t, agent);
    await ask("Work for ever", [{ shell: "echo begun > a.txt; tail -f /dev/null" }, { say: ANSWER }]);
    await eventually(() => world.exists("api/a.txt"), { timeout: 60_000 });
    terminal.press("Escape");
    await finished("Work for ever");
    world.write("api/mine.txt", "mine\n");
    await undo("--yes");
    assert.deepEqual([world.exists("api/a.txt"), world.exists("api/mine.txt")], [false, true]);
    assert.doesNotMatch(terminal.screen(), new RegExp(ANSWER));
  });
}

const needs = (agent) => ({ skip: !agentsUnderTest.includes(agent) });
const ownHook = (word) => ({
  hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command: `echo ${word}` }] }] },
});

for (const options of [[], ["--settings", JSON.stringify(ownHook("from-the-option"))]]) {
  test(`Claude's own hooks run too, ${options.length ? "with" : "without"} --settings`, needs("claude"), async (t) => {
    const { world, model } = await shopWithAgent(t, "claude");
    world.write("home/.claude/settings.json", JSON.stringify(ownHook("from-the-file")));
    model.play([{ shell: "touch a.txt" }, { say: ANSWER }]);
    await world.start(["run", "-w", "shop", "--", "claude", ...PROGRAMS.claude.options, ...options, "-p", PROMPT]).done;
    assert.match(model.seen, /from-the-file/);
    assert.equal(model.seen.includes("from-the-option"), options.length > 0);
    assert.match(world.run(["undo", "-w", "shop", "--dry-run"]).stdout, new RegExp(`prompt "${PROMPT}"`));
  });
}

test("Codex's own hooks run beside Banyan's only if trusted", needs("codex"), async (t) => {
  const { world, model } = await shopWithAgent(t, "codex");
  const file = world.path("home/.codex/config.toml");
  const hook = (word) =>
    `[[hooks.UserPromptSubmit]]\nhooks = [{type = "command", command = "echo ${word}", timeout = 9}]\n`;
  const hooks = [{ async: false, command: "echo is-trusted", timeout: 9, type: "command" }];
  const hash = createHash("sha256").update(JSON.stringify({ event_name: "user_prompt_submit", hooks }));
  const trust = `[hooks.state."${file}:user_prompt_submit:0:0"]\ntrusted_hash = "sha256:${hash.digest("hex")}"\n`;
  world.write(file, world.read(file) + hook("is-trusted") + hook("is-unreviewed") + trust);
  model.play([{ shell: "touch a.txt" }, { say: ANSWER }]);
  await world.start(["run", "-w", "shop", "--", "codex", "exec", PROMPT]).done;
  // Codex files its trust under the path of the settings, which Landlock cannot keep.
  if (!underLandlock) assert.match(model.seen, /is-trusted/);
  assert.doesNotMatch(model.seen, /is-unreviewed/);
  assert.match(world.run(["undo", "-w", "shop", "--dry-run"]).stdout, new RegExp(`prompt "${PROMPT}"`));
});

test("a prompt ends when the user refuses one of Claude's tools", needs("claude"), async (t) => {
  const { world, api, terminal, ask, finished, undo } = await openAgent(t, "claude");
  await ask("Write two files", [{ shell: "touch a.txt" }, { write: `${api}/b.txt`, content: "b" }, { say: ANSWER }]);
  await terminal.waitFor(/Do you want to create b\.txt/);
  // Claude takes no key in the first moments of a question.
  await eventually(async () => {
    terminal.press("Escape");
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return !/Do you want to create/.test(terminal.screen());
  });
  await finished("Write two files");
  await undo("--yes");
  assert.ok(!world.exists("api/a.txt"));
});
