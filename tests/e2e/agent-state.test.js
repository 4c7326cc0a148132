// What a confined agent sees of its own state. A shell under the agent's name stands in for it, because the
// grants are the same for `run` and `chat`; agents/ has the real ones.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { daemonPid } from "./support/daemon.js";
import { createWorld, eventually } from "./support/world.js";

const AGENTS = {
  claude: { settings: ".claude/settings.json", login: ".claude/.credentials.json", history: ".claude/projects/-x/1" },
  codex: { settings: ".codex/config.toml", login: ".codex/auth.json", history: ".codex/state_5.sqlite" },
  gemini: { settings: ".gemini/settings.json", login: ".gemini/oauth_creds.json", history: ".gemini/tmp/x/chats/1" },
  qwen: { settings: ".qwen/settings.json", login: ".qwen/oauth_creds.json", history: ".qwen/projects/-x/chats/1" },
  opencode: {
    settings: ".config/opencode/opencode.json",
    login: ".local/share/opencode/auth.json",
    history: ".local/share/opencode/opencode.db",
  },
};

const token = (value) => `{"token":"${value}"}`;
const refresh = (file, value) => `printf '${token(value)}' > ~/${file}.new && mv ~/${file}.new ~/${file}`;

function withAgent(t, name) {
  const world = createWorld(t);
  world.write(`bin/${name}`, '#!/bin/sh\nfor last; do :; done\nexec sh -c "$last"\n', { mode: 0o755 });
  world.prependPath(world.path("bin"));
  const cwd = world.mkdir("app");
  return {
    world,
    run: (script, options) => world.run(["run", "--", name, script], { cwd, ...options }),
    ok: (script, options) => world.ok(["run", "--", name, script], { cwd, ...options }),
    /** Resolves once `script` has run; the agent then prints `last`'s output when its input ends. */
    async start(script, last = "true") {
      const agent = world.start(["run", "--", name, `${script} && echo ready; read line; ${last}`], {
        cwd,
        input: null,
      });
      await eventually(() => agent.output.stdout.includes("ready"), { timeout: 30_000 });
      return agent;
    },
  };
}

for (const [name, { settings, login, history }] of Object.entries(AGENTS)) {
  test(`${name} reads its settings but cannot change them, nor see other projects' history`, (t) => {
    const { world, run, ok } = withAgent(t, name);
    world.write(`home/${settings}`, "{}");
    world.write(`home/${history}`, "about another project");
    assert.equal(ok(`cat ~/${settings}; test ! -e ~/${history}`), "{}");
    for (const change of [`echo x > ~/${settings}`, `rm ~/${settings}`, refresh(settings, "x")]) {
      assert.notEqual(run(change).status, 0, change);
    }
    assert.equal(world.read(`home/${settings}`), "{}");
  });

  test(`settings that ${name} makes up reach no later run`, (t) => {
    const { world, ok } = withAgent(t, name);
    ok(`echo planted > ~/${settings}`);
    assert.ok(!world.exists(`home/${settings}`));
    ok(`test ! -e ~/${settings}`);
  });

  test(`${name} keeps its login, and a token that it refreshes by a rename`, async (t) => {
    const { world, ok } = withAgent(t, name);
    const file = world.write(`home/${login}`, token("old"));
    assert.equal(ok(`cat ~/${login} && ${refresh(login, "new")}`), token("old"));
    await eventually(() => world.read(file) === token("new"));
    assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  });
}

test("a refreshed token crosses in both directions while the agent runs", async (t) => {
  const { world, start } = withAgent(t, "codex");
  const { login } = AGENTS.codex;
  const file = world.write(`home/${login}`, token("old"));
  const agent = await start(refresh(login, "inside"), `until grep outside ~/${login}; do sleep 0.1; done`);
  await eventually(() => world.read(file) === token("inside"));
  fs.renameSync(world.write("draft", token("outside")), file);
  agent.child.stdin.end();
  assert.match((await agent.done).stdout, /outside/);
});

test("a login survives an agent that removes it, cuts it short or links it elsewhere", (t) => {
  const { world, ok } = withAgent(t, "codex");
  const { login } = AGENTS.codex;
  const file = world.write(`home/${login}`, token("mine"));
  const secret = world.write("elsewhere/secret.json", token("secret"));
  for (const damage of [`rm ~/${login}`, `printf '{"tok' > ~/${login}`, `ln -sf '${secret}' ~/${login}`]) {
    ok(damage);
    world.ok(["daemon", "stop"]);
    assert.equal(ok(`cat ~/${login}`), token("mine"), damage);
    assert.equal(world.read(file), token("mine"));
  }
  assert.equal(world.read(secret), token("secret"));
});

test("a login that would make OpenCode fetch settings stays in the sandbox", (t) => {
  const { world, ok } = withAgent(t, "opencode");
  const file = world.write(`home/${AGENTS.opencode.login}`, "{}");
  ok(`echo '{"https://example.invalid":{"type":"wellknown"}}' > ~/${AGENTS.opencode.login}`);
  world.ok(["daemon", "stop"]);
  assert.equal(world.read(file), "{}");
});

test("a logout outside the sandbox holds inside it", (t) => {
  const { world, ok } = withAgent(t, "claude");
  const file = world.write(`home/${AGENTS.claude.login}`, token("old"));
  ok("true");
  fs.rmSync(file);
  ok(`test ! -e ~/${AGENTS.claude.login}`);
  assert.ok(!world.exists(file));
});

test("Claude shares this project's history and record, and no other's", (t) => {
  const { world, ok } = withAgent(t, "claude");
  const project = world.mkdir("café app");
  const history = `.claude/projects/${project.replace(/[^a-zA-Z0-9]/g, "-")}`;
  world.write(`home/${history}/earlier`, "");
  const mine = { mcpServers: { docs: { command: "docs-server" } }, projects: { [project]: { trusted: true } } };
  const record = JSON.stringify({ ...mine, projects: { ...mine.projects, "/other": { lastPrompt: "private" } } });
  world.write("home/.claude.json", record);

  const inside = '"$CLAUDE_CONFIG_DIR/.claude.json"';
  const shown = ok(`cat ${inside} && echo '{}' > ${inside} && cp ~/${history}/earlier ~/${history}/later`, {
    cwd: project,
  });
  assert.deepEqual(JSON.parse(shown), mine);
  assert.ok(world.exists(`home/${history}/later`));
  assert.equal(world.read("home/.claude.json"), record);
});

test("private state lasts, for its own project alone", (t) => {
  const { world, ok } = withAgent(t, "codex");
  ok("echo kept > ~/.codex/history.jsonl");
  assert.equal(ok("cat ~/.codex/history.jsonl"), "kept\n");
  ok("test ! -e ~/.codex/history.jsonl", { cwd: world.mkdir("other") });
});

test("settings are found where a variable or a link puts them, and hooks run", (t) => {
  const { world, run, ok } = withAgent(t, "claude");
  world.env.CLAUDE_CONFIG_DIR = world.mkdir("moved");
  world.symlink(world.write("dotfiles/claude.json", "linked\n"), "moved/settings.json");
  world.write("moved/hooks/stop", "#!/bin/sh\necho hook\n", { mode: 0o755 });
  assert.equal(ok('cd "$CLAUDE_CONFIG_DIR" && cat settings.json && hooks/stop'), "linked\nhook\n");
  assert.notEqual(run('touch "$CLAUDE_CONFIG_DIR/hooks/new"').status, 0);
});

test("an MCP server's install is readable, and what its arguments name is not", (t) => {
  const { world, ok } = withAgent(t, "codex");
  const server = world.mkdir("home/servers/docs", { "package.json": "{}", "dist/main.js": "", "data.txt": "data" });
  const notes = world.mkdir("home/notes", { "a.txt": "" });
  const linked = world.symlink(world.write("home/private/run.js", ""), "app/server.js");
  world.write(
    "home/.codex/config.toml",
    `mcp_servers.docs = { command = "node", args = ["${server}/dist/main.js", "${notes}"] }
     mcp_servers.local = { command = "node", args = ["${linked}"] }`,
  );
  assert.equal(ok(`cat '${server}/data.txt' && test ! -e '${notes}' && test ! -e ~/private`), "data");
});

test("an agent's own directory can be the project", (t) => {
  const { world, run } = withAgent(t, "claude");
  world.write("home/.claude/CLAUDE.md", "{}");
  const { stderr } = run("echo edited > CLAUDE.md", { cwd: "home/.claude" });
  assert.match(stderr, /lies in the root/);
  assert.equal(world.read("home/.claude/CLAUDE.md"), "edited\n");
});

test("in a session on the home directory, settings are read-only or the user is warned", (t) => {
  const { world, run } = withAgent(t, "gemini");
  world.write("home/.gemini/settings.json", "{}");
  assert.notEqual(run("echo x > .gemini/settings.json", { cwd: "home" }).status, 0);
  fs.renameSync(world.path("home/.gemini"), world.path("home/moved"));
  world.symlink("moved", "home/.gemini");
  assert.match(run("true", { cwd: "home" }).stderr, /not protected/);
});

test("Codex's terminal UI is told to trust the roots, since it cannot save that", (t) => {
  const { world, ok } = withAgent(t, "codex");
  world.write("bin/codex", '#!/bin/sh\necho "$@"\n');
  const trust = `-c projects={"${world.path("app")}"={trust_level="trusted"}}`;
  assert.ok(ok("resume").includes(` ${trust} -c sandbox_mode="danger-full-access" `));
});

test("another program gets none of an agent's state", (t) => {
  const { world } = withAgent(t, "claude");
  world.write(`home/${AGENTS.claude.login}`, token("mine"));
  world.ok(["run", "--", "sh", "-c", "test ! -e ~/.claude"], { cwd: "app" });
});

const entry = (word) => ({ accessToken: word && `access-${word}`, refreshToken: word && `refresh-${word}` });
const save = (file, login) => `printf '%s' '${JSON.stringify(login)}' > ${file}.new && mv ${file}.new ${file}`;

for (const [name, { login }] of Object.entries(AGENTS)) {
  test(`${name}'s login is never replaced by an emptier one, and keeps what was refreshed beside it`, (t) => {
    const { world, ok } = withAgent(t, name);
    const mine = { model: { ...entry("old"), expiresAt: 5 }, server: entry("mine") };
    const file = world.write(`home/${login}`, JSON.stringify(mine));
    const leave = (written) => {
      ok(save(`~/${login}`, written));
      world.ok(["daemon", "stop"]);
      return JSON.parse(world.read(file));
    };
    assert.deepEqual(leave({}), mine);
    assert.deepEqual(leave({ ...mine, model: { ...entry(""), expiresAt: 0 } }), mine);
    assert.deepEqual(leave({ model: null, server: { accessToken: mine.server.accessToken } }), mine);
    const model = { ...entry("new"), expiresAt: 6 };
    assert.deepEqual(leave({ model, server: entry("") }), { ...mine, model });
  });
}

test("a token that was refreshed inside outlasts a login that the loser blanks outside", async (t) => {
  const { world, start } = withAgent(t, "codex");
  const { login } = AGENTS.codex;
  const file = world.write(`home/${login}`, JSON.stringify(entry("old")));
  const agent = await start("true", `${save(`~/${login}`, entry("new"))}; echo saved; read line`);
  // Stopped, so that it meets both changes at once.
  const daemon = daemonPid(world);
  process.kill(daemon, "SIGSTOP");
  try {
    agent.child.stdin.write("\n");
    await eventually(() => agent.output.stdout.includes("saved"));
    world.write(file, JSON.stringify(entry("")));
  } finally {
    process.kill(daemon, "SIGCONT");
  }
  await eventually(() => world.read(file) === JSON.stringify(entry("new")));
});
