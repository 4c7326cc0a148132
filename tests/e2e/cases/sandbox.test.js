// Everyday work in the sandbox: git, package managers, toolchains, and machines that allow no sandbox.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import test from "node:test";
import {
  confined,
  confinedFails,
  confinedOk,
  needCargo,
  needsMounts,
  READ_ONLY,
  underLandlock,
} from "../support/sandbox.js";
import { addSubmodule } from "../support/submodules.js";
import { banyanBin, createWorld } from "../support/world.js";

const COMMIT = "echo new > new.txt; git add -A; git commit -qm Inside";

function appWithSubmodule(world) {
  world.repo("app");
  addSubmodule(world, "app", world.repo("lib"), "libs/lib");
  world.git("app", "commit", "-qm", "Add lib");
}

/** Each builds a layout, and returns where to launch and which work tree to commit in. */
const LAYOUTS = {
  "a repository": (world) => [world.repo("app")],
  "a linked worktree": (world) => {
    world.git(world.repo("main"), "worktree", "add", "-q", "../app");
    return [world.path("app")];
  },
  "a repository that has a worktree elsewhere": (world) => {
    world.git(world.repo("app"), "worktree", "add", "-q", "../other");
    return [world.path("app")];
  },
  "a submodule, launched in its parent": (world) => {
    appWithSubmodule(world);
    return [world.path("app"), world.path("app/libs/lib")];
  },
  "a submodule, launched in itself": (world) => {
    appWithSubmodule(world);
    return [world.path("app/libs/lib")];
  },
  "a repository nested in a plain folder": (world) => [world.mkdir("app"), world.repo("app/group/api")],
  "a subfolder of a repository": (world) => {
    world.repo("mono", { "app/a.txt": "a\n", "sibling/b.txt": "b\n" });
    return [world.path("mono/app")];
  },
};

for (const [name, build] of Object.entries(LAYOUTS)) {
  test(`git works, and its hooks and config stay as they are, in ${name}`, (t) => {
    const world = createWorld(t);
    const [cwd, tree = cwd] = build(world);
    const inTree = (script) => `cd ${tree}; ${script}`;
    world.write(`${tree}/untracked.txt`, "");
    assert.equal(confinedOk(world, inTree("git status --short"), { cwd }), world.git(tree, "status", "--short"));

    confinedOk(world, inTree(`${COMMIT}; echo more >> new.txt; git stash -q; git stash pop -q; git gc -q`), { cwd });
    assert.equal(world.git(tree, "log", "-1", "--format=%an: %s"), "Test User: Inside");
    assert.doesNotMatch(world.git(tree, "show", "--name-status", "--format="), /^D/m);

    if (underLandlock) {
      const { stderr } = confined(world, inTree("git config core.pager less"), { cwd });
      return assert.match(stderr, /hooks and config are taken back[^]*Set aside: the change to \S+config/);
    }
    const hook = '"$(git rev-parse --git-path hooks)/pre-commit"';
    confinedOk(world, inTree(`touch ${hook}; git config core.pager less`), { cwd });
    assert.equal(world.exec("sh", ["-c", `test -e ${hook} || git config core.pager`], { cwd: tree }).status, 1);
    if (tree !== cwd && name.includes("submodule")) return;
    confinedFails(world, inTree('cd "$(git rev-parse --show-toplevel)"; mv .git moved'), READ_ONLY, { cwd });
  });
}

test("hooks stay as they are while a repository is broken", needsMounts, (t) => {
  const world = createWorld(t);
  appWithSubmodule(world);
  const dirs = [".git/modules/libs/lib", ".git"];
  for (const dir of dirs) {
    fs.rmSync(world.path(`app/${dir}/HEAD`));
    confined(world, `mkdir -p ${dir}/hooks; touch ${dir}/hooks/pre-commit`);
    assert.ok(!world.exists(`app/${dir}/hooks/pre-commit`));
  }
});

test("packs are read-only, and new ones are carried out", needsMounts, (t) => {
  const world = createWorld(t);
  world.git(world.repo("app", { "large.txt": randomBytes(400_000).toString("base64") }), "gc", "-q");
  const packs = ".git/objects/pack";
  const name = fs.readdirSync(world.path(`app/${packs}`)).find((file) => file.endsWith(".pack"));
  const before = fs.readFileSync(world.path(`app/${packs}/${name}`));
  confinedFails(world, `chmod u+w "$(cat .git/objects/info/alternates)/pack/${name}"`, READ_ONLY);

  const other = world.repo("other", { "theirs.txt": "theirs\n" });
  confinedOk(world, "git gc -q --prune=now");
  confinedOk(world, `touch large.txt; ${COMMIT}; git gc -q --prune=now`);
  confinedOk(world, `git -c fetch.unpackLimit=1 fetch -q ${other} main:theirs`, { flags: ["--add-dir", other] });
  assert.deepEqual(fs.readFileSync(world.path(`app/${packs}/${name}`)), before);
  world.git("app", "fsck", "--full");
  world.git("app", "gc", "-q");
  assert.equal(fs.readdirSync(world.path(`app/${packs}`)).filter((file) => file.endsWith(".pack")).length, 1);
});

test("git fetches from another root", (t) => {
  const world = createWorld(t);
  world.repo("app");
  const other = world.repo("other");
  confinedOk(world, `git -c fetch.unpackLimit=1 fetch -q ${other} main:theirs`, { flags: ["--add-dir", other] });
  assert.equal(world.git("app", "rev-parse", "theirs"), world.git(other, "rev-parse", "HEAD"));
});

test("a worktree that is out of sight is not pruned", needsMounts, (t) => {
  const world = createWorld(t);
  world.git(world.repo("app"), "worktree", "add", "-q", "../other");
  world.write("other/staged.txt", "work\n");
  world.git("other", "add", "-A");
  confinedOk(world, "git worktree prune || true; git gc -q --prune=now");
  assert.equal(world.git("other", "show", ":staged.txt"), "work");
});

test("status honours the user's included settings and ignore file, and stored logins stay out", (t) => {
  const world = createWorld(t);
  world.repo("app");
  world.write("app/notes.bak", "");
  world.write("home/dotfiles/config", '\uFEFF[includeIf "gitdir:/"]\r\n\tpath = "~/dotfiles/wörk config" # mine\r\n');
  world.symlink("../../dotfiles/config", "home/.config/git/config");
  world.write("home/dotfiles/wörk config", "[core]\nexcludesFile = ~/ignored\n[alias]\nst = status --short\n");
  world.write("home/ignored", "*.bak\n");
  world.write("home/.config/git/credentials", "secret");
  assert.equal(confinedOk(world, "git st; ls ~/.config/git"), "config");
});

test("a .git file or a commondir that names another repository does not bring it in", (t) => {
  const world = createWorld(t);
  const other = world.repo("other");
  world.git(other, "worktree", "add", "-q", "../linked");
  world.write("app/plain/.git", `gitdir: ${other}/.git\n`);
  world.write("app/linked/.git", `gitdir: ${other}/.git/worktrees/linked\n`);
  world.write(`${world.repo("app/common")}/.git/commondir`, `${other}/.git\n`);
  world.symlink(`${other}/.git`, "app/link/.git");
  confinedFails(world, `cat ${other}/.git/HEAD`, /git will not work in .*plain[^]*(No such file|Permission denied)/);
});

test("npm installs a package, and its cache is private and lasts", (t) => {
  const world = createWorld(t);
  world.mkdir("app", { "package.json": "{}", "dep/package.json": '{"name":"dep","version":"1.0.0"}' });
  world.write("home/.npm/users-own", "");
  confinedOk(world, "npm pack --offline ./dep; npm install --offline --no-audit ./dep-1.0.0.tgz");
  assert.ok(world.exists("app/node_modules/dep/package.json"));
  confinedOk(world, "test -d ~/.npm/_cacache; test ! -e ~/.npm/users-own");
  assert.deepEqual(fs.readdirSync(world.path("home/.npm")), ["users-own"]);
  world.mkdir("other");
  confinedOk(world, "test ! -e ~/.npm/_cacache", { cwd: "other" });
});

test("pip installs into a virtual environment", (t) => {
  const world = createWorld(t);
  const info = "wheel/dep-1.dist-info";
  world.mkdir("app", {
    "wheel/dep.py": "print('from dep')\n",
    [`${info}/METADATA`]: "Metadata-Version: 2.1\nName: dep\nVersion: 1\n",
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`${info}/RECORD`]: "",
  });
  const script = `python3 -m venv .venv; python3 -m zipfile -c dep-1-py3-none-any.whl wheel/*
    .venv/bin/pip install -q --no-index ./*.whl; .venv/bin/python -m dep; mkdir -p "$(.venv/bin/pip cache dir)"`;
  assert.equal(confinedOk(world, script), "from dep");
  assert.ok(!world.exists("home/.cache"));
});

test("go builds, with its cache kept", (t) => {
  const world = createWorld(t);
  world.mkdir("app", { "go.mod": "module app\n", "main.go": "package main\nfunc main() {}\n" });
  confinedOk(world, "go build; ./app");
  confinedOk(world, 'test -d "$(go env GOCACHE)/00"; mkdir -p "$(go env GOMODCACHE)"');
  assert.ok(!world.exists("home/go"));
});

test("cargo builds, without the user's token", (t) => {
  const world = createWorld(t);
  needCargo(world);
  world.write("home/.cargo/credentials.toml", "");
  world.mkdir("app", {
    "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\n',
    "src/main.rs": 'fn main() { println!("built"); }\n',
  });
  assert.equal(confinedOk(world, "cargo run -q --offline; test ! -e ~/.cargo/credentials.toml"), "built");
});

test("mktemp works in a private /tmp, whatever TMPDIR says", (t) => {
  const world = createWorld(t);
  world.mkdir("app");
  const file = confinedOk(world, 'test -z "$(ls -A "$TMPDIR")"; mktemp', { env: { TMPDIR: world.mkdir("elsewhere") } });
  assert.ok(file.startsWith(underLandlock ? world.banyanHome : "/tmp/"), file);
  if (underLandlock) world.ok(["daemon", "stop"]);
  assert.ok(!fs.existsSync(file));
});

test("toolchains under HOME run, read-only, without what lies beside them", (t) => {
  const world = createWorld(t);
  world.mkdir("app");
  const tool = (file, data) => {
    world.write(`home/${data}`, `${file}\n`);
    return world.write(`home/${file}`, `#!/bin/sh\ncat ~/${data}\n`, { mode: 0o755 });
  };
  const tools = [
    [".nvm/versions/node/v22/bin/t0", ".nvm/versions/node/v22/lib/node_modules/npm/index.js"],
    [".cargo/bin/t1", ".rustup/toolchains/stable/lib/std"],
    [".pyenv/shims/t2", ".pyenv/versions/3.12/lib/os.py"],
    ["sdk/go/bin/t3", "sdk/go/pkg/tool/compile"],
    ["miniconda3/bin/t4", "miniconda3/conda-meta/history"],
  ];
  for (const [file, data] of tools) world.prependPath(tool(file, data).replace(/\/t\d$/, ""));
  tool(".local/share/pipx/venvs/x/bin/t5", ".local/share/pipx/venvs/x/pyvenv.cfg");
  world.symlink("../share/pipx/venvs/x/bin/t5", "home/.local/bin/t5");
  world.repo("home/other", { "node_modules/.bin/t6": "", "src/a.js": "secret" });
  for (const dir of [".local/bin", "bin", "other/node_modules/.bin"]) world.prependPath(world.mkdir(`home/${dir}`));
  const secrets = [
    ".ssh/id_ed25519",
    ".cargo/credentials.toml",
    ".local/share/keyrings/login",
    ".nvm/versions/node/v22/etc/npmrc",
    "miniconda3/.condarc",
  ];
  for (const file of secrets) world.write(`home/${file}`, "secret");

  assert.equal(confinedOk(world, "t0; t1; t2; t3; t4; t5").split("\n").length, 6);
  assert.equal(confinedOk(world, "grep -rl secret ~ || true; test ! -e ~/other"), "");
  confinedFails(world, "touch ~/.cargo/bin/new", READ_ONLY);
});

/** Runs Banyan, and so its daemon, inside an outer bubblewrap that forbids user namespaces. */
function runRestricted(world, args) {
  const outer = ["--unshare-user", "--unshare-pid", "--dev-bind", "/", "/", "--proc", "/proc", "--disable-userns"];
  // Otherwise bubblewrap returns while the daemon is still being killed, and the next command may reach that one.
  const asInit = ["--as-pid-1", "sh", "-c", '"$@"; exit', "sh"];
  return world.exec("bwrap", [...outer, "--die-with-parent", ...asInit, banyanBin, ...args], { cwd: "app" });
}

test("nothing runs unconfined when user namespaces are forbidden and Landlock is not wanted, unless asked", needsMounts, (t) => {
  const world = createWorld(t);
  world.configure("[sandbox]\nlandlock = false");
  world.mkdir("app");
  for (const args of [
    ["run", "--", "touch", "ran"],
    ["tool", "run_command", '{"command":"touch ran"}'],
    ["doctor"],
  ]) {
    const { status, stdout, stderr } = runRestricted(world, args);
    assert.equal(status, 1);
    assert.match(stdout + stderr, /user namespaces.*landlock is false/);
    assert.match(stdout + stderr, /--no-sandbox/);
  }
  assert.ok(!world.exists("app/ran"));

  assert.match(runRestricted(world, ["run", "--no-sandbox", "--", "touch", "ran"]).stderr, /No sandbox/);
  assert.ok(world.exists("app/ran"));
});
