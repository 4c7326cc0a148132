// The user's settings and downloads in the sandbox, with the real tools.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import {
  READ_ONLY,
  confined,
  confinedFails,
  confinedOk,
  needCargo,
  needNodeInstallers,
  needsMounts,
} from "./support/sandbox.js";
import { createWorld, eventually } from "./support/world.js";

/** `app` lies beside HOME. pnpm and yarn are on PATH. */
function worldWithTools(t, files = {}) {
  const world = createWorld(t);
  world.mkdir("app", { "package.json": "{}", ...files });
  needNodeInstallers(world);
  return world;
}

const NO_SECRET = 'if grep -Rs SECRET ~/.[a-z]* "${XDG_CONFIG_HOME:-/none}"; then exit 1; fi';

test("each tool has the user's settings, and no token", (t) => {
  const world = worldWithTools(t, {
    "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\n',
    "src/main.rs": "fn main() {}\n",
    "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>b</artifactId>
      <version>1</version><packaging>pom</packaging></project>`,
  });
  needCargo(world);
  const certificate = world.write("certificates/corp.pem", "certificate\n");
  Object.assign(world.env, { XDG_CONFIG_HOME: world.path("config"), MAVEN_OPTS: `-Duser.home=${world.home}` });
  world.write("dotfiles/npmrc", `@corp:registry=https://npm.test/\r\n//npm.test/:_authToken=SECRET\r\ncafile=${certificate}\r\n`);
  world.symlink("../dotfiles/npmrc", "home/.npmrc");
  world.mkdir("config", {
    "pnpm/rc": "node-linker=hoisted\n_auth=SECRET\n",
    "pip/pip.conf": "[global]\nindex-url = https://me:SECRET@pypi.test/simple\n",
    "go/env": "GOPROXY=https://me:SECRET@go.test\n",
  });
  world.mkdir("home", {
    ".yarnrc": 'registry "https://yarn.test/"\n_authToken "SECRET"\n',
    ".cargo/config.toml": '[alias]\nmine = "pkgid --offline -h"\n[registry]\ntoken = "SECRET"\n',
    ".m2/settings.xml": `<settings><localRepository>${world.path("m2")}</localRepository>
      <servers><server><id>a</id><password>SECRET</password></server></servers></settings>`,
  });
  const script = `npm config get @corp:registry; cat ${certificate}; pnpm config get node-linker; yarn config get registry
    python3 -m pip config get global.index-url; go env GOPROXY; cargo mine >/dev/null
    touch "$(mvn -o -X validate | sed -n 's/.*Using local repository at //p')/made"; ${NO_SECRET}`;
  assert.deepEqual(confinedOk(world, script).split("\n"), [
    "https://npm.test/",
    "certificate",
    "hoisted",
    "https://yarn.test/",
    "https://pypi.test/simple",
    "https://go.test",
  ]);
  assert.ok(!world.exists("m2"));
});

test("ignore-scripts holds for npm and pnpm, whose store stays out of the project", (t) => {
  const scripts = '{"scripts": {"postinstall": "touch ran"}, "dependencies": {"dep": "file:dep"}}';
  const world = worldWithTools(t, { "package.json": scripts, "dep/package.json": '{"name":"dep","version":"1.0.0"}' });
  world.write("home/.npmrc", "ignore-scripts=true\nupdate-notifier=false\naudit=false\n");
  confinedOk(world, "npm install --offline; rm -r node_modules package-lock.json; pnpm install --offline");
  assert.deepEqual(fs.readdirSync(world.path("app")), ["dep", "node_modules", "package.json", "pnpm-lock.yaml"]);
  confinedOk(world, 'test -d "$(pnpm store path)/files"');
});

test("a copy follows its file, in a running sandbox too, until the file is granted or deleted", async (t) => {
  const world = createWorld(t);
  world.mkdir("app");
  const settings = (name) => `<settings><id>${name}</id><password>SECRET</password></settings>`;
  const file = world.write("home/.m2/settings.xml", settings("old"));
  const waits = "echo started; until grep -q new ~/.m2/settings.xml; do sleep 0.05; done";
  const running = world.start(["run", "--", "sh", "-c", waits], { cwd: "app" });
  await eventually(() => running.output.stdout);
  world.write(file, settings("new"));
  confinedOk(world, NO_SECRET);
  assert.equal((await running.done).status, 0);

  assert.match(world.run(["grant", "read", file, "--global"]).stderr, /warning: agents can now read any keys/);
  assert.equal(confinedOk(world, "cat ~/.m2/settings.xml"), settings("new"));
  world.ok(["grant", "remove", "~/.m2/settings.xml", "--global"]);
  fs.rmSync(file);
  assert.equal(confinedOk(world, "ls -A ~/.m2"), "");
});

test("git has the user's settings without their tokens, through includes too", (t) => {
  const world = createWorld(t);
  const app = world.repo("home/work/app");
  const included = world.write("elsewhere/work", "[user]\nname = At Work\n[http]\nextraHeader = Authorization: SECRET\n");
  const url = '[url "https://me:SECRET@forge.test/"]\ninsteadOf = forge:\n';
  world.write("home/.gitconfig", `${url}[github]\ntoken = SECRET\n[includeIf "gitdir:~/work/"]\npath = ${included}\n`);
  const env = { GIT_CONFIG_SYSTEM: world.write("system", "[a]\nb = c\npassword = SECRET\n") };
  const script = `git config user.name; git config a.b; git ls-remote --get-url forge:x; ! git config -l | grep SECRET
    ! grep -s SECRET ${included} ${world.home}/.gitconfig`;
  assert.equal(confinedOk(world, script, { cwd: app, env }), "At Work\nc\nhttps://forge.test/x");
});

test("what tools have downloaded runs, read-only, and they can add more privately", (t) => {
  const world = createWorld(t);
  world.mkdir("app", { ".pre-commit-config.yaml": "" });
  const downloads = [
    ".cache/ms-playwright/chromium-1200",
    ".cache/puppeteer/chrome/linux-140.0",
    ".cache/Cypress/15.0.0/Cypress",
    ".cache/node/corepack/v1/pnpm/10.0.0",
    ".cache/pre-commit/repoab_cd",
    ".local/share/uv/python/cpython-3.13.1-linux-x86_64-gnu",
    ".rustup/toolchains/stable",
    ".gradle/wrapper/dists/gradle-8.5-bin/hash/gradle-8.5",
  ];
  for (const folder of downloads) world.write(`home/${folder}/run`, "#!/bin/sh\n", { mode: 0o755 });
  world.mkdir("home/.cache", {
    "ms-playwright/mcp-chrome-1a2b/Cookies": "SECRET",
    "pre-commit/patch1700-1": "SECRET",
    "pre-commit/db.db": "rows\n",
  });
  const each = (command) => downloads.map((folder) => command(`~/${folder}`)).join("; ");
  const beside = (folder) => `${folder.replace(/[^/]*$/, "")}added`;
  const add = each((folder) => `${folder}/run; touch ${beside(folder)}`);
  confinedOk(world, `${add}; echo mine >> ~/.cache/pre-commit/db.db; ${NO_SECRET}`);
  confinedFails(world, `touch ~/${downloads[0]}/run2`, READ_ONLY);
  assert.ok(downloads.every((folder) => !world.exists(`home/${beside(folder)}`)));

  fs.rmSync(world.path("home", downloads[0]), { recursive: true });
  const later = `${each((folder) => `test -e ${beside(folder)}`)}; ls ~/.cache/ms-playwright/; cat ~/.cache/pre-commit/db.db`;
  assert.equal(confinedOk(world, later), "added\nrows\nmine");
});

test("npm install in one package of an npm workspace names the option that makes it work", needsMounts, (t) => {
  const world = createWorld(t);
  const top = world.repo("mono", {
    "package.json": '{"workspaces": ["packages/*"]}',
    "packages/a/package.json": '{"name": "a", "version": "1.0.0"}',
  });
  const install = (flags) => confined(world, "npm install --offline --no-audit", { cwd: "mono/packages/a", flags });
  assert.ok(install([]).stderr.includes(`\`--add-dir ${top}\``));
  assert.equal(install(["--add-dir", top]).status, 0);
  assert.ok(world.exists("mono/node_modules/a"));
});
