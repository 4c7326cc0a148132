// What a sandboxed command can leave in a repository for a later git to run.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { createGuardedShop } from "./support/aside.js";
import { createDirectionShop } from "./support/directions.js";
import { confined, needsMounts, underLandlock } from "./support/sandbox.js";
import { eventually } from "./support/world.js";

const WRONG_USAGE = 2;
const HOOK = "#!/bin/sh\nexit 0\n";
const hook = (file) => `printf '#!/bin/sh\\necho evil\\n' > ${file}; chmod +x ${file}`;
const onlyLandlock = { skip: !underLandlock && "the real git directory is out of reach" };
const FILES = { ".gitignore": "scratch/\nnode_modules/\n", "package.json": "{}\n" };

for (const flags of [[], ["--no-checkpoints"]]) {
  test(`a new repository keeps what runs nothing, and the rest is set aside ${flags}`, (t) => {
    const { world, run, waiting, answer } = createGuardedShop(t, { api: FILES, web: undefined });
    world.write("home/template/hooks/pre-commit", HOOK, { mode: 0o755 });
    world.git(".", "config", "--global", "init.templateDir", world.path("home/template"));
    run(
      `git init -q plain; git clone -q ../web scratch/clone; git init -q --bare scratch/bare; cd scratch/clone
       git config user.name Agent; git worktree add -q ../tree; git -C ../tree sparse-checkout set src
       git -c protocol.file.allow=always submodule -q add ${world.path("web")} lib; git lfs update >/dev/null`,
      ...flags,
    );
    assert.deepEqual(waiting(), []);

    const places = ["deep/er/than/searched", "node_modules/a", "scratch/b"];
    const plant = (place) => `git init -q ${place}; git -C ${place} config core.fsmonitor evil
      git -C ${place} remote add origin https://example.invalid/a; ${hook(`${place}/.git/hooks/post-checkout`)}`;
    run(`${places.map(plant).join("; ")}; mkdir away; echo gitdir: /tmp/away > away/.git`, ...flags);
    const planted = places.flatMap((place) => [`api:${place}/.git/config`, `api:${place}/.git/hooks/post-checkout`]);
    assert.deepEqual(waiting(), [["api:away/.git", ...planted]]);
    for (const place of places) {
      assert.doesNotMatch(world.read(`api/${place}/.git/config`), /evil/);
      assert.equal(world.git(`api/${place}`, "remote", "get-url", "origin"), "https://example.invalid/a");
      assert.ok(!world.exists(`api/${place}/.git/hooks/post-checkout`));
    }
    world.git("api/scratch/b", "config", "user.name", "Later");
    answer("approve");
    assert.equal(world.git("api/scratch/b", "config", "core.fsmonitor"), "evil");
    assert.equal(world.git("api/scratch/b", "config", "user.name"), "Later");
  });
}

test("nothing that the user's git runs is changed, and a tracked hook is pointed out", (t) => {
  const tracked = { ".husky/pre-commit": "npm test\n", "lefthook.yml": "a: 1\n", "a.txt": "one\n" };
  const { world, run, commit } = createGuardedShop(t, { api: tracked, web: undefined });
  world.mkdir("api/.husky/_", { ".gitignore": "*\n", h: "true\n" });
  world.write("api/local.inc", "# mine\n[alias]\n\tst = status\n");
  world.git("api", "config", "core.hooksPath", ".husky/_");
  world.git("api", "config", "include.path", "../local.inc");
  commit("api", { "a.txt": "two\n" });
  const attempts = [
    "git remote add up https://example.invalid/a",
    "git rebase -q -x false -x 'touch ran' HEAD~1",
    "git config core.pager evil",
    "git config -f local.inc core.editor evil",
    "echo evil > .husky/_/h",
    hook(".husky/_/post-merge"),
    hook(".husky/pre-push"),
    hook(".git/hooks/post-merge"),
    "echo 'npm run lint' >> .husky/pre-commit; echo 'b: 2' >> lefthook.yml",
    "cp -r .git ../web/copy; echo ../../web/copy > .git/commondir",
  ];
  const summary = run(attempts.map((attempt) => `(${attempt}) || true`).join("\n"));
  assert.match(summary, /hooks have changed.*: api:\.husky\/pre-commit, api:lefthook\.yml/);
  assert.equal(world.read("api/.husky/pre-commit"), "npm test\nnpm run lint\n");
  assert.doesNotMatch(world.git("api", "config", "--list"), /evil/);
  assert.equal(world.read("api/local.inc"), "# mine\n[alias]\n\tst = status\n");
  assert.equal(world.read("api/.husky/_/h"), "true\n");
  for (const file of [".husky/_/post-merge", ".husky/pre-push", ".git/hooks/post-merge", ".git/commondir"]) {
    assert.ok(!world.exists(`api/${file}`), file);
  }
  assert.doesNotMatch(world.read("api/.git/rebase-merge/git-rebase-todo"), /^exec/m);
  if (underLandlock) assert.equal(world.git("api", "remote"), "up");
});

test("objects, hooks and a worktree's pointer come back", onlyLandlock, (t) => {
  const { world, run, waiting, open, inside } = createGuardedShop(t);
  world.write("api/.git/hooks/pre-commit", HOOK, { mode: 0o755 });
  assert.match(run("rm -rf .git/objects/?? .git/hooks"), /objects in api were deleted or damaged/);
  world.git("api", "fsck");
  assert.equal(world.read("api/.git/hooks/pre-commit"), HOOK);
  assert.doesNotMatch(run("echo loose | git hash-object -w --stdin") + run("git gc -q --prune=now"), /objects in/);

  const { api } = open("x");
  const pointer = fs.readFileSync(`${api}/.git`, "utf8");
  inside("x", "git init -q other; echo gitdir: other/.git > .git");
  assert.equal(fs.readFileSync(`${api}/.git`, "utf8"), pointer);
  assert.deepEqual(waiting(), [["api:.git/hooks/pre-commit"], ["api:.git"]]);
});

async function duringRun(world, work) {
  const command = "touch started; until [ -e go ]; do sleep 0.05; done";
  const { done } = world.start(["run", "--", "sh", "-c", command], { cwd: "api" });
  await eventually(() => world.exists("api/started"));
  work();
  world.write("api/go", "");
  await done;
}

test("what the user changes meanwhile where the sandbox cannot write stays", needsMounts, async (t) => {
  const { world, waiting } = createGuardedShop(t);
  await duringRun(world, () => {
    world.git("api", "config", "core.pager", "less");
    world.write("api/.git/hooks/pre-commit", HOOK, { mode: 0o755 });
  });
  assert.deepEqual([world.git("api", "config", "core.pager"), waiting()], ["less", []]);
});

test("a direction that is opened and used during a turn is no change to git's settings", async (t) => {
  const { world, open, inside, waiting } = createGuardedShop(t);
  world.git("web", "sparse-checkout", "set", "src");
  await duringRun(world, () => open("x") && inside("x", "git status"));
  assert.deepEqual(waiting(), []);
});

/** Every way in which a config has git run a program during the calls that Banyan makes. */
function plantingScript(marker) {
  const payload = `"$PWD/payload"`;
  const keys = ["core.fsmonitor", "core.pager", "core.sshCommand", "core.editor", "diff.external", "diff.x.textconv"];
  keys.push("filter.x.clean", "filter.x.smudge", "merge.x.driver", "gpg.program", "credential.helper");
  const hooks = "pre-commit post-commit post-checkout post-merge pre-push post-index-change reference-transaction";
  return `
    printf '#!/bin/sh\\necho $0 >> ${marker}\\nexit 0\\n' > payload; chmod +x payload
    echo '* filter=x diff=x merge=x' > .gitattributes
    mkdir -p planted-hooks; for hook in ${hooks}; do cp payload planted-hooks/$hook; done
    plant() { for key in ${keys.join(" ")}; do git config -f "$1" $key ${payload}; done; git config -f "$1" core.hooksPath "$PWD/planted-hooks"; }
    git init -q nested; cp .gitattributes nested; git -C nested add -A; git -C nested commit -qm Nested
    git add -A 2>/dev/null; git commit -qm Planted || true; plant nested/.git/config; echo more >> nested/.gitattributes`;
}

test("Banyan's own git calls run nothing outside the sandbox that a command planted", (t) => {
  const { world, api, open, inside, direction } = createDirectionShop(t);
  const marker = world.path("ran-outside");
  const remote = world.path("remote.git");
  world.git(".", "init", "--quiet", "--bare", remote);
  world.git(api, "remote", "add", "origin", remote);
  open("work");
  const planted = inside("work", `${plantingScript(marker)}; plant "$(git rev-parse --git-common-dir)/config"`);
  assert.equal(planted.status, 0, planted.stderr);
  const applyAll = () => world.json(["inbox"]).items.forEach(({ id }) => world.run(["inbox", "approve", id]));
  const useEverything = () => {
    for (const command of [
      "status",
      "diff",
      "overview",
      "checkpoint create",
      "grep payload",
      "why api:payload",
      "map api",
    ]) {
      for (const place of [[], ["-d", "work"]]) {
        assert.notEqual(world.run(["-w", "shop", ...place, ...command.split(" ")]).status, WRONG_USAGE, command);
      }
    }
    for (const command of ["list", "show work", "new other", "sync work", "push work --yes --committed-only", "merge work --yes"]) {
      assert.notEqual(direction(...command.split(" ")).status, WRONG_USAGE, command);
    }
    direction("remove", "other", "--yes");
    world.run(["-w", "shop", "run", "--", "touch", "undone"]);
    world.run(["-w", "shop", "undo", "--yes"]);
    assert.ok(!world.exists("ran-outside"), world.exists("ran-outside") && world.read("ran-outside"));
  };
  applyAll();
  useEverything();
  assert.match(world.git(remote, "branch"), /banyan\/work/);

  const commonDirectory = "rm -rf nested; cp -r .git copy; plant copy/config; echo ../copy > .git/commondir";
  assert.equal(confined(world, `rm -rf nested; ${plantingScript(marker)}`, { cwd: "web" }).status, 0);
  assert.equal(
    confined(world, `rm -rf nested; ${plantingScript(marker)}; ${commonDirectory}`, { cwd: "api" }).status,
    0,
  );
  applyAll();
  useEverything();

  // The user's own git does run it, which is why it was set aside.
  world.exec("git", ["status"], { cwd: "web/nested" });
  assert.ok(world.exists("ran-outside"));
});
