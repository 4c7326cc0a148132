// What a new direction has of the mainline's ignored files: hooks, rules, settings and installed dependencies.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";

import { createDirectionShop } from "../support/directions.js";
import { checkout } from "../support/world.js";

const packages = fs.realpathSync(path.join(checkout, "node_modules"));
const json = JSON.stringify;

function succeeded({ status, stdout, stderr }) {
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

const shell = (world, cwd, script) => succeeded(world.exec("sh", ["-ec", script], { cwd }));
const keptFiles = (shop, name) => shop.directionJson("remove", name).worktrees.flatMap((tree) => tree.kept_files);

/** A commit of a file named `forbidden` is refused by the hook, and any other is made. */
function assertHookDecides(shop, name) {
  const refused = shop.inside(name, "touch forbidden; git add forbidden; git commit -qm no");
  assert.notEqual(refused.status, 0);
  assert.match(refused.stdout + refused.stderr, /the hook refuses/);
  succeeded(shop.inside(name, "git rm -qf forbidden; touch fine; git add fine; git commit -qm yes"));
}
const REFUSE = "if test -e forbidden; then echo the hook refuses; exit 1; fi\n";

test("rules, skills and local settings are carried without the bulk, and are work only once they are changed", (t) => {
  const shop = createDirectionShop(t, { api: { "web/a.txt": "a\n", "AGENTS.md": "@private/style.md\n" } });
  const { world } = shop;
  const carried = [
    ...["CLAUDE.md", "CLAUDE.local.md", "AGENTS.override.md", "GEMINI.md", "QWEN.md", "opencode.jsonc", ".mcp.json"],
    ...[".claude/skills/ship/SKILL.md", ".codex/config.toml", ".gemini/settings.json", ".qwen/settings.json"],
    ...[".opencode/agent/a.md", ".agents/skills/cache/SKILL.md", ".cursor/rules/a.mdc", ".vscode/settings.json"],
    ...["web/CLAUDE.local.md", "web/.claude/rules/é b.md", "private/style.md", "private/dev.env"],
  ];
  const left = [".claude/worktrees/w/CLAUDE.md", ".codex/sessions/1.jsonl", ".cursor/w/.git", "private/other.md"];
  world.mkdir("api", Object.fromEntries([...carried, ...left].map((file) => [file, `${file}\r\n`])));
  world.write("api/.claude/settings.local.json", json([`${shop.api}/web/a.txt`, `${shop.api}-old`]));
  world.symlink(`${shop.api}/private/dev.env`, "api/.env");
  world.symlink(`${shop.api}/web`, "api/current");
  world.symlink("../../home/skills", "api/.claude/shared");
  world.symlink("private/other.md", "api/latest");
  // Not committed, so the direction ignores none of them.
  world.write("api/.gitignore", "*\n!*/\n.claude/\n.codex/\n.cursor/\nprivate/\n");

  const { api } = shop.open("x");
  for (const file of carried) assert.equal(world.read(`${api}/${file}`), `${file}\r\n`);
  for (const file of [...left, "latest"]) assert.ok(!fs.lstatSync(`${api}/${file}`, { throwIfNoEntry: false }), file);
  assert.equal(world.read(`${api}/.claude/settings.local.json`), json([`${api}/web/a.txt`, `${shop.api}-old`]));
  assert.deepEqual(
    [".env", "current", ".claude/shared"].map((link) => fs.readlinkSync(`${api}/${link}`)),
    [`${api}/private/dev.env`, `${api}/web`, world.path("home/skills")],
  );

  world.mkdir(api, { "web/a.txt": "work\n", "CLAUDE.local.md": "edited in the direction\n" });
  world.write("api/CLAUDE.md", "edited in the mainline\n");
  world.toolOk("git_commit", { message: "Work", paths: ["web"] }, { flags: ["-w", "shop", "-d", "x"] });
  shop.directionJson("merge", "x");
  assert.equal(world.git(shop.api, "ls-files"), "AGENTS.md\nweb/a.txt");
  assert.deepEqual(keptFiles(shop, "x"), ["CLAUDE.local.md"]);
});

test("a carried file gives way when the mainline commits it", (t) => {
  const shop = createDirectionShop(t, { api: { ".gitignore": "CLAUDE.md\n" } });
  shop.world.write("api/CLAUDE.md", "draft\n");
  const { api } = shop.open("x");
  shop.world.write("api/.gitignore", "");
  shop.commit(shop.api, { ".gitignore": "", "CLAUDE.md": "final\n" });
  shop.directionJson("sync", "x");
  assert.equal(shop.world.read(`${api}/CLAUDE.md`), "final\n");
});

test("husky's hooks run, as do those of any core.hooksPath and those that are links", (t) => {
  const shop = createDirectionShop(t, { api: { ".husky/pre-commit": REFUSE, ".gitignore": ".tools/\n" } });
  const { world } = shop;
  shell(world, shop.api, `node ${packages}/husky/bin.js`);
  const { api } = shop.open("x");
  assertHookDecides(shop, "x");
  world.write(`${api}/forbidden`, "");
  assert.match(world.exec("git", ["commit", "--allow-empty", "-m", "outside"], { cwd: api }).stderr, /hook refuses/);
  fs.rmSync(`${api}/forbidden`);

  world.git(shop.api, "config", "core.hooksPath", `${shop.api}/.husky/_`);
  shop.open("absolute");
  assertHookDecides(shop, "absolute");

  world.write("api/.tools/hooks/pre-commit", `#!/bin/sh\n${REFUSE}`, { mode: 0o755 });
  world.git(shop.api, "config", "core.hooksPath", ".tools/hooks/");
  shop.open("ignored");
  assertHookDecides(shop, "ignored");

  world.git(shop.api, "config", "--unset", "core.hooksPath");
  world.symlink("../../.tools/hooks/pre-commit", "api/.git/hooks/pre-commit");
  shop.open("linked");
  assertHookDecides(shop, "linked");

  world.git(shop.api, "config", "core.hooksPath", ".git/hooks");
  shop.open("inner");
  assertHookDecides(shop, "inner");
  const withoutKeys = "unset $(env | cut -d= -f1 | grep KEY); git config core.hooksPath";
  assert.equal(shop.inside("inner", withoutKeys).stdout, `${shop.api}/.git/hooks\n`);
  assert.deepEqual(shop.directionJson("remove", "x", "--force").worktrees[0].kept_files, []);
});

test("a hook that names a hidden file of the mainline does not show it", (t) => {
  const shop = createDirectionShop(t, { api: { "package.json": "{}", ".gitignore": "*.key\nnode_modules\n" } });
  const files = ["a.key", "node_modules/b.key", "node_modules/tool"];
  shop.world.mkdir("api", Object.fromEntries(files.map((file) => [file, `${file}\n`])));
  const paths = files.map((file) => `${shop.api}/${file}`).join(" ");
  shop.world.write("api/.git/hooks/pre-push", `#!/bin/sh\ncat ${paths}\n`, { mode: 0o755 });
  shop.open("x");
  assert.equal(shop.inside("x", `cat ${paths}`).stdout, `${files.join("\n")}\n`);
  shop.world.ok(["-w", "shop", "grant", "hide", "a.key", "/node_modules/b.key"]);
  assert.equal(shop.inside("x", `cat ${paths}`).stdout, "node_modules/tool\n");
});

test("a virtual environment is carried with its editable install, and hooks and filters use the mainline's", (t) => {
  const hook = { id: "a", name: "a", entry: "sh check.sh", language: "system" };
  const shop = createDirectionShop(t, {
    api: {
      "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n[project.scripts]\nshop = "shop:main"\n',
      "src/shop/__init__.py": "import sys\ndef main(): print(__file__, sys.prefix)\n",
      ".pre-commit-config.yaml": json({ repos: [{ repo: "local", hooks: [hook] }] }),
      "check.sh": REFUSE,
      ".gitignore": "*.egg-info\n__pycache__\nsecret.txt\n",
    },
  });
  const { world } = shop;
  const site = shell(
    world,
    shop.api,
    `/usr/bin/python3 -m venv --without-pip --system-site-packages .venv; echo '*' > .venv/.gitignore
     .venv/bin/python -m pip install -q --no-index --no-build-isolation -e . >&2
     .venv/bin/python -m pre_commit install >&2; echo .venv/lib/*/site-packages`,
  ).trim();
  // As nbstripout installs itself.
  world.write(`api/${site}/strip.py`, "import sys\nsys.stdout.write(sys.stdin.read().replace('OUTPUT', ''))\n");
  world.git(shop.api, "config", "filter.strip.clean", `"${shop.api}/.venv/bin/python" -m strip`);
  world.git(shop.api, "config", "filter.strip.smudge", ".venv/bin/python -m strip");
  world.git(shop.api, "config", "filter.strip.required", "true");
  world.mkdir("api", { ".gitattributes": "*.ipynb filter=strip\n", "a.ipynb": "a\n", "secret.txt": "secret\n" });
  shell(world, shop.api, "git add -A; git commit -qnm Notebook");
  // The hook falls back on this one.
  world.prependPath(path.dirname(world.write("other/pre-commit", "#!/bin/sh\nexit 1\n", { mode: 0o755 })));

  const { api } = shop.open("x");
  const inCopy = `${api}/src/shop/__init__.py ${api}/.venv\n`;
  assert.equal(succeeded(shop.inside("x", ".venv/bin/shop; . .venv/bin/activate; shop")), inCopy + inCopy);
  const activated = { PATH: `${shop.api}/.venv/bin:${world.env.PATH}`, VIRTUAL_ENV: `${shop.api}/.venv` };
  assert.equal(world.ok(["-w", "shop", "-d", "x", "run", "--", "shop"], { env: activated }), inCopy);
  assertHookDecides(shop, "x");
  for (const script of [`touch ${shop.api}/.venv/new`, `cat ${shop.api}/secret.txt`, `cat ${shop.api}/check.sh`]) {
    assert.notEqual(shop.inside("x", script).status, 0, script);
  }
  world.write(`${api}/a.ipynb`, "bOUTPUT\n");
  assert.match(world.ok(["-w", "shop", "-d", "x", "status"]), /a\.ipynb/);
  shop.directionJson("merge", "x");
  assert.equal(world.git(shop.api, "show", "HEAD:a.ipynb"), "b");
  assert.deepEqual(keptFiles(shop, "x"), ["a.ipynb"]);
});

test("the workspaces of npm, pnpm and yarn run at once, on their own copies", (t) => {
  const project = (version) => ({
    "package.json": json({ name: "top", private: true, workspaces: ["packages/*"] }),
    "pnpm-workspace.yaml": "packages: [packages/*]\n",
    "packages/lib/package.json": json({ name: "lib", version: "1.0.0" }),
    "packages/lib/index.js": "module.exports = __dirname;\n",
    "packages/app/package.json": json({
      name: "app",
      version: "1.0.0",
      dependencies: { lib: version, tool: "file:../../../tool.tgz" },
    }),
  });
  const shop = createDirectionShop(t, { npm: project("*"), pnpm: project("workspace:*"), yarn: project("*") });
  const { world } = shop;
  world.mkdir("package", {
    "package.json": json({ name: "tool", version: "1.0.0", bin: "tool.js" }),
    "tool.js": "#!/usr/bin/env node\nconsole.log(__filename, require(require.resolve('lib', { paths: ['.'] })));\n",
  });
  shell(world, ".", "tar czf tool.tgz package");
  for (const [name, command] of Object.entries({
    npm: "npm install --offline --no-audit --no-update-notifier",
    pnpm: `node ${packages}/pnpm/bin/pnpm.cjs install --offline`,
    yarn: `node ${packages}/yarn/bin/yarn.js install --offline`,
  })) {
    shell(world, name, `${command}; git add '*lock*.json' 2>&- || git add *lock*; git commit -qm Lock`);
    world.write(`${name}/.gitignore`, "node_modules\n.gitignore\n");
  }

  const opened = shop.direction("new", "x");
  assert.equal(opened.stderr, "");
  for (const { name, path: copy, uncommitted } of shop.directionJson("show", "x").projects) {
    assert.deepEqual(uncommitted, []);
    const script = `cd ${copy}/packages/app; PATH=$PATH:node_modules/.bin:../../node_modules/.bin tool`;
    const [tool, lib] = succeeded(shop.inside("x", script)).trim().split(" ");
    assert.ok(tool.startsWith(`${copy}/`), tool);
    assert.equal(lib, `${copy}/packages/lib`);
    assert.equal(fs.statSync(tool).nlink, 1);
    assert.equal(world.exec("grep", ["-rlE", `["=:]${shop[name]}[/"]`, copy]).stdout, "");
  }
  assert.deepEqual(keptFiles(shop, "x"), []);
});

test("installing is left out while the lockfile is the mainline's, and else is run or proposed", (t) => {
  const manifest = json({ dependencies: { a: "1" } });
  const shop = createDirectionShop(t, {
    api: { "package.json": manifest, "package-lock.json": "{}\n", ".gitignore": "node_modules/\nenv/\n" },
  });
  const { world } = shop;
  world.prependPath(path.dirname(world.write("bin/npm", '#!/bin/sh\necho "$@" > ran\n', { mode: 0o755 })));
  const opening = (...args) => {
    const { status, stderr } = shop.direction("new", ...args);
    assert.equal(status, 0, stderr);
    const copy = shop.direction("path", args[0]).stdout.trim();
    return { stderr, has: ["node_modules/a/index.js", "ran"].filter((file) => world.exists(`${copy}/${file}`)) };
  };
  assert.match(opening("none").stderr, /api may not run yet: no installed packages.*`banyan run -w shop -- npm ci`/);

  world.mkdir("api", { "node_modules/a/index.js": "", "env/conda-meta/history": "", "package-lock.json": "{ }\n" });
  const differing = opening("differing");
  assert.match(differing.stderr, /package-lock.json differs from the mainline's.*`banyan run -w shop -- npm ci`/);
  assert.match(differing.stderr, /env was not copied: a conda environment cannot be moved/);
  assert.deepEqual(differing.has, ["node_modules/a/index.js"]);

  world.write("api/.banyan.toml", '[commands]\nsetup = "npm ci"\n');
  assert.deepEqual(opening("set-up").has, ["node_modules/a/index.js", "ran"]);
  world.write("api/package-lock.json", "{}\r\n");
  assert.deepEqual(opening("equal").has, ["node_modules/a/index.js"]);
  assert.deepEqual(opening("bare", "--no-dependencies").has, ["ran"]);
});

test("lefthook runs from the mainline's node_modules, and a setup command can install it again", (t) => {
  const shop = createDirectionShop(t, {
    api: {
      "package.json": json({ scripts: { prepare: "lefthook install --force" } }),
      "lefthook.yml": json({ "pre-commit": { commands: { check: { run: "sh check.sh" } } } }),
      "check.sh": REFUSE,
      ".gitignore": "node_modules/\npackage-lock.json\n",
    },
  });
  const { world } = shop;
  const binary = `lefthook-linux-${process.arch}/bin/lefthook`;
  fs.cpSync(`${packages}/${binary}`, `${shop.api}/node_modules/${binary}`);
  shell(world, shop.api, `node_modules/${binary} install`);
  const hook = world.read("api/.git/hooks/pre-commit");
  shop.open("x", "--no-dependencies");
  assertHookDecides(shop, "x");

  const lefthook = { name: "lefthook", version: "1.0.0", bin: "lefthook" };
  world.mkdir("api/lefthook", { "package.json": json(lefthook) });
  fs.cpSync(`${packages}/${binary}`, `${shop.api}/lefthook/lefthook`);
  world.mkdir("api", {
    "package.json": json({ dependencies: { lefthook: "file:lefthook" }, scripts: { prepare: "lefthook install -f" } }),
    ".banyan.toml": '[commands]\nsetup = "npm install --offline --no-audit --no-update-notifier"\n',
  });
  shell(world, shop.api, "git -c core.compression=0 add -A; git commit -qnm Install");
  shop.open("y");
  assertHookDecides(shop, "y");
  assert.equal(world.read("api/.git/hooks/pre-commit"), hook);
});
