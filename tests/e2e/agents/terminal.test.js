// An agent's own program under `banyan run`.
import assert from "node:assert/strict";
import { test } from "node:test";

import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";
import { openTerminal } from "../support/terminal.js";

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
