// Sets a world up for one real agent, as scripts/install-agents installs it, talking to a scripted model.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { checkWiresIn } from "./agents.js";
import { ScriptedModel } from "./scripted-model.js";

const DUMMY_KEY = "dummy-key";

const call = (name, input) => ({ name, input });
const prefixLines = (prefix, text) => text.replace(/\n$/, "").replace(/^/gm, prefix);
const patch = (body) => call("apply_patch", `*** Begin Patch\n${body}\n*** End Patch\n`);

const asked = ({ question, options }, more = {}) => ({
  questions: [
    { question, header: "Choice", options: options.map((label) => ({ label, description: label })), ...more },
  ],
});

const geminiFamilyCalls = {
  read: ({ read }) => call("read_file", { file_path: read }),
  write: ({ write, content }) => call("write_file", { file_path: write, content }),
  shell: ({ shell }) => call("run_shell_command", { command: shell, is_background: false }),
};

/**
 * `acp` is how the command that makes it speak ACP begins.
 * `setUp(world, url)` writes the user's settings and returns their environment; `calls` maps the steps of a script to
 * the agent's tools. An `edit` must replace whole lines, because Codex patches by line.
 */
const AGENTS = {
  claude: {
    acp: ["claude-agent-acp"],
    setUp: (_world, url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: DUMMY_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
    calls: {
      read: ({ read }) => call("Read", { file_path: read }),
      edit: ({ edit, from, to }) => call("Edit", { file_path: edit, old_string: from, new_string: to }),
      write: ({ write, content }) => call("Write", { file_path: write, content }),
      shell: ({ shell }) => call("Bash", { command: shell }),
      background: ({ background }) => call("Bash", { command: background, run_in_background: true }),
      question: (step) => call("AskUserQuestion", asked(step, { multiSelect: false })),
      tool: ({ tool, input = {} }) => call(`mcp__banyan__${tool}`, input),
    },
  },
  codex: {
    acp: ["codex-acp"],
    setUp(world, url) {
      const settings = [
        'model = "gpt-5.5"',
        'model_provider = "scripted"',
        "analytics.enabled = false",
        "[model_providers.scripted]",
        'name = "Scripted"',
        `base_url = "${url}/v1"`,
        'wire_api = "responses"',
        'env_key = "SCRIPTED_API_KEY"',
      ];
      world.write("home/.codex/config.toml", `${settings.join("\n")}\n`);
      return { SCRIPTED_API_KEY: DUMMY_KEY, NO_BROWSER: "1" };
    },
    calls: {
      // Codex has no tool that reads a file.
      read: ({ read }) => call("exec_command", { cmd: `cat '${read}'` }),
      edit: ({ edit, from, to }) =>
        patch(`*** Update File: ${edit}\n@@\n${prefixLines("-", from)}\n${prefixLines("+", to)}`),
      write: ({ write, content }) => patch(`*** Add File: ${write}\n${prefixLines("+", content)}`),
      shell: ({ shell }) => call("exec_command", { cmd: shell }),
      question: (step) => call("request_user_input", asked(step, { id: "choice" })),
      tool: ({ tool, input = {} }) => ({ ...call(tool, input), namespace: "mcp__banyan" }),
    },
  },
  gemini: {
    acp: ["gemini", "--acp"],
    setUp(world, url) {
      const settings = {
        security: { auth: { selectedType: "gemini-api-key" } },
        // A named model spares the request that chooses one.
        model: { name: "gemini-2.5-pro" },
        privacy: { usageStatisticsEnabled: false },
      };
      world.write("home/.gemini/settings.json", JSON.stringify(settings));
      return { GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: url };
    },
    calls: {
      ...geminiFamilyCalls,
      shell: ({ shell }) => call("run_shell_command", { command: shell }),
      edit: ({ edit, from, to }) =>
        call("replace", { file_path: edit, instruction: "Edit it", old_string: from, new_string: to }),
      tool: ({ tool, input = {} }) => call(`mcp_banyan_${tool}`, input),
    },
  },
  qwen: {
    acp: ["qwen", "--acp"],
    setUp(world, url) {
      const settings = { security: { auth: { selectedType: "openai" } }, privacy: { usageStatisticsEnabled: false } };
      settings.model = { generationConfig: { modalities: { image: true } } };
      world.write("home/.qwen/settings.json", JSON.stringify(settings));
      return { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: DUMMY_KEY, OPENAI_MODEL: "scripted" };
    },
    calls: {
      ...geminiFamilyCalls,
      question: (step) => call("ask_user_question", asked(step, { multiSelect: false })),
      edit: ({ edit, from, to }) => call("edit", { file_path: edit, old_string: from, new_string: to }),
      tool: ({ tool, input = {} }) => call(`mcp__banyan__${tool}`, input),
    },
  },
  opencode: {
    acp: ["opencode", "acp"],
    setUp(world, url) {
      const scripted = {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${url}/v1`, apiKey: DUMMY_KEY },
        models: { model: { attachment: true, modalities: { input: ["text", "image"], output: ["text"] } } },
      };
      world.write(
        "home/.config/opencode/opencode.json",
        JSON.stringify({ model: "scripted/model", provider: { scripted } }),
      );
      return { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1" };
    },
    calls: {
      read: ({ read }) => call("read", { filePath: read }),
      edit: ({ edit, from, to }) => call("edit", { filePath: edit, oldString: from, newString: to }),
      write: ({ write, content }) => call("write", { filePath: write, content }),
      shell: ({ shell }) => call("bash", { command: shell, description: "Run it" }),
      tool: ({ tool, input = {} }) => call(`banyan_${tool}`, input),
    },
  },
};

/** The agents that BANYAN_TEST_AGENTS names. */
export const agentsUnderTest = (process.env.BANYAN_TEST_AGENTS ?? "claude,codex").split(",").filter(Boolean);

export function installOf(name) {
  const install = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), ".cache"), "banyan-dev/agents", name);
  assert.ok(fs.existsSync(path.join(install, "installed")), `${name} is missing: run scripts/install-agents ${name}`);
  return install;
}

/**
 * Puts agent `name` on the world's PATH and points it at a scripted model, which is returned and lasts as long as test `t`.
 * The model lives in this process, so start Banyan with `world.start`, which does not block.
 */
export async function useRealAgent(t, world, name) {
  assert.ok(Object.hasOwn(AGENTS, name), `no agent is named ${name}: choose from ${Object.keys(AGENTS).join(", ")}`);
  assert.deepEqual(
    networkInterfaces(),
    ["lo"],
    "a real agent must reach only loopback: run this under scripts/isolated",
  );
  const install = installOf(name);

  const model = new ScriptedModel(AGENTS[name].calls);
  await model.listen();
  t.after(() => model.close());
  world.prependPath(path.join(install, "node_modules/.bin"));
  tapAgent(world, install, AGENTS[name].acp);
  // Claude would take zsh where that is installed, which words its errors differently.
  Object.assign(world.env, { SHELL: "/bin/bash" }, AGENTS[name].setUp(world, model.url));
  return model;
}

/** Puts a package before the agent on PATH that starts it through wire-tap.js. Its link gets the install granted. */
function tapAgent(world, install, [program, firstArgument = ""]) {
  const tap = world.mkdir(`wire-tap/${program}`, { "package.json": '{"type": "module"}' });
  for (const file of ["wire.js", "wire-tap.js"]) fs.copyFileSync(new URL(file, import.meta.url), path.join(tap, file));
  world.symlink(path.join(install, "node_modules"), `${tap}/node_modules`);
  const wires = world.path("wires");
  if (!world.exists(wires)) {
    world.configure(`[sandbox]\nwrite = ${JSON.stringify([world.mkdir(wires)])}`);
    checkWiresIn(world, wires);
  }

  const agent = `'${fs.realpathSync(path.join(install, "node_modules/.bin", program))}' "$@"`;
  const tapped = `node '${tap}/wire-tap.js' '${wires}' acp ${agent}`;
  const script = `#!/bin/sh\n[ "$1" = '${firstArgument}' ] && exec ${tapped}\nexec ${agent}\n`;
  world.prependPath(path.dirname(world.write(`${tap}/bin/${program}`, script, { mode: 0o755 })));
}

/** Those that have an address: some kernels put idle tunnel devices into every namespace. */
function networkInterfaces() {
  return Object.keys(os.networkInterfaces());
}
