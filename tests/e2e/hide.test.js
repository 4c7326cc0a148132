// `sandbox.hide` keeps files inside a root from the agent.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { addScriptedAgent, script } from "./support/agents.js";
import { createGuardedShop } from "./support/aside.js";
import { confined, needsMounts, underLandlock } from "./support/sandbox.js";

const COMMITTED = {
  "a.txt": "one\n",
  ".env.example": "sample\n",
  "config/prod.key": "CANARY committed\n",
  "secrets/tracked.py": "def canary_function(): return 'CANARY'\n",
  ".gitignore": ".env\nnode_modules/\n",
  ".worktreeinclude": ".env\n",
  "package.json": "{}\n",
};
const UNCOMMITTED = {
  ".env": "CANARY ignored\n",
  "new [1].key": "CANARY untracked\n",
  "secrets/more/new.txt": "CANARY in a folder\n",
  "node_modules/a/.env": "CANARY rebuildable\n",
  "config/prod.key": "CANARY committed, and edited\n",
};

function createShop(t) {
  const shop = createGuardedShop(t, { api: COMMITTED, web: { "public.key": "public\n" } });
  const { world } = shop;
  world.mkdir("api", UNCOMMITTED);
  world.symlink("secrets/tracked.py", "api/link");
  world.configure('[workspaces.shop.sandbox]\nhide = [".env", "api:*.key", "/secrets/"]');
  const assertIntact = () => {
    for (const [file, text] of Object.entries(UNCOMMITTED)) assert.equal(world.read(`api/${file}`), text);
    assert.equal(world.read("api/secrets/tracked.py"), COMMITTED["secrets/tracked.py"]);
  };
  return { ...shop, assertIntact, sh: (command) => confined(world, command, { cwd: "api" }) };
}

test("no tool, mention or rule shows them, and the user's own commands do", (t) => {
  const { world, banyan, assertIntact } = createShop(t);
  const tool = (name, input) => {
    const { stdout, stderr } = world.tool(name, input, { flags: ["-w", "shop"] });
    return stdout + stderr;
  };
  for (const path of [".env", "link", "secrets/more/new.txt", "./config/../config/prod.key"]) {
    assert.match(tool("read", { path }), /hidden from agents/, path);
  }
  assert.match(tool("write", { path: ".env", content: "" }), /hidden from agents/);
  assert.match(tool("move", { from: "config", to: "other" }), /holds files that are hidden/);
  assert.match(tool("git_show", { path: "config/prod.key", content: true }), /hidden from agents/);
  assert.match(tool("read", { path: "web:public.key" }), /public/);
  for (const [name, input, shown] of [
    ["grep", { pattern: "CANARY|sample" }, /\.env\.example/],
    ["grep", { pattern: "CANARY", path: "node_modules" }, /No match/i],
    ["glob", { pattern: "**/*" }, /\.env\.example/],
    ["find_files", { query: "key" }, /public\.key/],
    ["list_dir", { path: "api:" }, /a\.txt/],
    ["find_definition", { symbol: "canary_function" }, /No definition/i],
    ["repo_map", {}, /a\.txt/],
    ["git_status", {}, /link/],
    ["git_diff", {}, /link/],
    ["git_show", {}, /a\.txt[^]*2 hidden files not shown/],
  ]) {
    const text = tool(name, input);
    assert.match(text, shown);
    assert.doesNotMatch(text, /CANARY [a-z]|'CANARY'|prod\.key|new \[1|api:secrets/);
  }

  world.symlink(".env", "web/AGENTS.md");
  world.write("web/.env", "CANARY rule\n");
  const agent = addScriptedAgent(world);
  world.ok(["chat", "-w", "shop", "-p", "Look at @git-changes and @api:config/"]);
  assert.match(world.run(["chat", "-w", "shop", "-p", "Read @api:.env"]).stderr, /hidden from agents/);
  assert.match(agent.prompts()[0], /link/);
  assert.doesNotMatch(agent.prompts().join(), /CANARY/);

  assert.match(banyan("grep", "CANARY"), /prod\.key/);
  assert.match(banyan("diff"), /and edited/);
  assertIntact();
});

test("no process reads them, and git inside takes none for changed", needsMounts, (t) => {
  const { world, sh, run, banyan, assertIntact, open, inside } = createShop(t);
  const read = sh("cat link || true; grep -r --exclude-dir=.git CANARY . || true; mv config other || ln .env b");
  assert.doesNotMatch(read.stdout, /CANARY/);
  assert.match(read.stderr, /git tracks the hidden api:config\/prod\.key, api:secrets/);
  assert.notEqual(read.status, 0);

  // As in the shell of an agent that drops such variables.
  assert.equal(sh("unset $(env | cut -d= -f1 | grep KEY); git status --short").stdout, "?? link\n");
  run("echo two > a.txt; git stash -qu; git stash pop -q; git add -A; git commit -qm Work; git reset -q --hard");
  assert.equal(world.git("api", "show", "--format=", "--name-only"), "a.txt\nlink");
  assert.match(world.git("api", "status", "--short"), /^ M config\/prod\.key\n\?\? "new \[1\]\.key"\n\?\? secrets\/more\/$/);
  world.write("api/a.txt", "three\n");
  world.tool("git_commit", { message: "All", paths: ["."] }, { flags: ["-w", "shop"] });
  assert.equal(world.git("api", "show", "--format=", "--name-only"), "a.txt");
  banyan("undo", "--yes");
  assertIntact();

  const { api } = open("x");
  assert.equal(fs.readFileSync(`${api}/.env`, "utf8"), UNCOMMITTED[".env"]);
  const { stdout } = inside("x", "grep -r CANARY . || true; git add -A; git status --short; echo done");
  assert.equal(stdout, "done\n");
});

test("an agent that is running loses sight of a file that an editor has replaced", needsMounts, (t) => {
  const { world } = createShop(t);
  addScriptedAgent(world);
  const session = world.ok(["session", "new", "-w", "shop"]).trim();
  const look = () => world.ok(["chat", "-s", session, "-p", script({ shell: "cat .env later.key; echo looked" })]);
  assert.match(look(), /looked/);
  fs.renameSync(world.write("api/saved", "CANARY anew\n"), world.path("api/.env"));
  world.write("api/later.key", "CANARY later\n");
  assert.doesNotMatch(look(), /CANARY/);
});

test("a session says where it cannot hide them", (t) => {
  const { world, sh } = createShop(t);
  const unconfined = world.run(["run", "--no-sandbox", "--", "true"], { cwd: "api" });
  assert.match(unconfined.stderr, /without a sandbox, commands can read the hidden api:\.env/);
  assert.equal(/Landlock cannot hide .* api:\.env/.test(sh("true").stderr), underLandlock);
});
