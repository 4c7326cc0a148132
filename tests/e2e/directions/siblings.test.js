// Projects that depend on each other, with the real package managers and no registry.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { createDirectionShop } from "../support/directions.js";
import { verifyWith } from "../support/merges.js";
import { needCargo, needNodeInstallers } from "../support/sandbox.js";

/** @typedef {Record<string, string>} Files */
/**
 * `lib` exports a function of this name, which `app` calls. `install` runs in `app`, and gives it a copy of `lib`.
 * @typedef {{lib: (name: string) => Files, app: (name: string) => Files, install: string, reinstall?: string}} Pair
 */

/** @returns {Pair} */
const nodePair = (/** @type {string} */ install, /** @type {string} */ reinstall) => ({
  lib: (name) => ({ "package.json": '{"name":"lib","version":"1.0.0"}', "index.js": `exports.${name} = () => 3;\n` }),
  app: (name) => ({
    "package.json": JSON.stringify({ dependencies: { lib: "file:lib.tgz" } }),
    ".banyan.toml": '[commands]\ntest = "node test.js"\n',
    ".gitignore": "node_modules\n",
    "test.js": `require("lib").${name}();\n`,
  }),
  install: `tar -czf lib.tgz -C .. --exclude=.git --transform=s/^lib/package/ lib; ${install}`,
  reinstall: `rm -r node_modules; ${reinstall}; node test.js`,
});

const pipInstall = ".venv/bin/python -m pip install -q --no-index --no-compile --force-reinstall ./*.whl";

/** @type {Record<string, Pair>} */
const PAIRS = {
  npm: nodePair("npm install --offline", "npm ci --offline"),
  pnpm: nodePair("pnpm install --offline", "pnpm install --offline --frozen-lockfile"),
  yarn: nodePair("yarn install --offline", "yarn --offline"),
  pip: {
    lib: (name) => ({
      "pyproject.toml": '[project]\nname = "lib"\nversion = "1.0"\n',
      "src/lib/__init__.py": `def ${name}():\n    return 3\n`,
      ".gitignore": "__pycache__\n",
    }),
    app: (name) => ({
      "pyproject.toml": '[project]\nname = "app"\nversion = "1.0"\ndependencies = ["lib>=1"]\n',
      ".gitignore": "__pycache__\n.venv\n",
      "test_app.py": `import lib\n\ndef test_it():\n    assert lib.${name}() == 3\n`,
    }),
    install: `cp -r ../lib/src ../wheel; about=../wheel/lib-1.0.dist-info; mkdir $about; touch $about/RECORD
      printf 'Metadata-Version: 2.1\nName: lib\nVersion: 1.0\n' > $about/METADATA
      printf 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\n' > $about/WHEEL
      python3 -m zipfile -c lib-1.0-py3-none-any.whl ../wheel/*
      /usr/bin/python3 -m venv --without-pip --system-site-packages .venv; ${pipInstall}`,
    reinstall: `${pipInstall}; .venv/bin/python -c 'import lib; lib.Sum()'`,
  },
  go: {
    lib: (name) => ({
      "go.mod": "module example.invalid/lib\n\ngo 1.18\n",
      "lib.go": `package lib\n\nfunc ${name}() int { return 3 }\n`,
    }),
    app: (name) => ({
      "go.mod": "module app\n\ngo 1.18\n\nrequire example.invalid/lib v1.0.0\n",
      "app.go": `package app\n\nimport "example.invalid/lib"\n\nvar Three = lib.${name}()\n`,
    }),
    install: `mkdir -p vendor/example.invalid/lib; cp ../lib/lib.go vendor/example.invalid/lib
      printf '# example.invalid/lib v1.0.0\n## explicit; go 1.18\nexample.invalid/lib\n' > vendor/modules.txt; go build`,
  },
  cargo: {
    lib: (name) => ({
      "Cargo.toml": '[package]\nname = "leaf"\nversion = "1.0.0"\n',
      "src/lib.rs": `#[allow(non_snake_case)]\npub fn ${name}() {}\n`,
    }),
    app: (name) => ({
      "Cargo.toml": '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n[dependencies]\nleaf = "1"\n',
      ".cargo/config.toml": '[source.crates-io]\nreplace-with = "own"\n[source.own]\ndirectory = "vendor"\n',
      ".gitignore": "target\n",
      "src/main.rs": `fn main() {\n    leaf::${name}();\n}\n`,
    }),
    install: `mkdir -p vendor/leaf; cp -r ../lib/* vendor/leaf; echo '{"files":{}}' > vendor/leaf/.cargo-checksum.json
      cargo generate-lockfile --offline`,
  },
};

for (const [manager, { lib, app, install, reinstall }] of Object.entries(PAIRS)) {
  test(`with ${manager}, a breaking change fails its consumer in a direction, and the matching edit passes`, (t) => {
    const shop = createDirectionShop(t, { app: app("Total"), lib: lib("Total") });
    const { world } = shop;
    needCargo(world);
    world.env.YARN_CACHE_FOLDER = world.path("home/.cache/yarn");
    needNodeInstallers(world);
    const installed = world.exec("sh", ["-ec", `${install}; git add -A; git commit -qm Install`], { cwd: "app" });
    assert.equal(installed.status, 0, installed.stdout + installed.stderr);
    assert.equal(world.json(["-w", "shop", "deps"]).uses[0].copy, "installed");

    const copies = shop.open("x");
    const testApp = () => world.tool("test", { root: "app" }, { flags: ["-w", "shop", "-d", "x"] });
    world.mkdir(copies.lib, lib("Sum"));
    const broken = testApp();
    assert.match(broken.stdout, /loads the sibling lib, linked\n.*\nFailed[^]*Total/, broken.stderr);
    world.mkdir(copies.app, app("Sum"));
    const again = shop.inside("x", reinstall ?? "true");
    assert.equal(again.status, 0, again.stdout + again.stderr);
    assert.match(testApp().stdout, /\nPassed/);

    const edits = (files) => Object.keys(files("Sum")).filter((name) => files("Sum")[name] !== files("Total")[name]);
    for (const [name, files] of Object.entries({ app, lib })) {
      assert.equal(world.git(copies[name], "status", "--porcelain"), ` M ${edits(files)}`);
    }
    assert.equal(world.git(shop.app, "status", "--porcelain"), "");
    shop.directionJson("merge", "x");
    assert.equal(world.git(shop.app, "diff", "--name-only", "HEAD~"), edits(app).join());
    assert.equal(world.json(["-w", "shop", "deps"]).uses[0].copy, "installed");
    shop.directionJson("remove", "x");
    assert.doesNotMatch(world.read("app/.git/info/exclude"), /banyan/);
  });
}

/** `app` needs `lib`, which must be built, and has its first release installed. `other` needs neither. */
function createBuiltShop(t) {
  const commands = (/** @type {string} */ test) => `${verifyWith(test)[".banyan.toml"]}test = "${test}"\n`;
  const shop = createDirectionShop(t, {
    app: {
      "package.json": '{"dependencies":{"lib":"^1.0.0"}}',
      ".banyan.toml": commands("node test.js"),
      ".gitignore": "node_modules\n",
      "test.js": 'require("lib").total();\n',
    },
    lib: {
      "package.json": JSON.stringify({
        name: "lib",
        version: "1.1.0",
        main: "dist/index.js",
        scripts: { build: "mkdir -p dist && cp source.js dist/index.js" },
      }),
      ".banyan.toml": commands("node source.js"),
      ".gitignore": "dist\n",
      "source.js": "exports.total = () => 3;\n",
    },
    other: { ".banyan.toml": '[commands]\ntest = "false"\n' },
  });
  shop.world.mkdir("app/node_modules/lib", {
    "package.json": '{"name":"lib","version":"1.0.0"}',
    "index.js": "exports.total = () => 3;\n",
  });
  return shop;
}

test("`test` builds and tests what a change touches, and a merge verifies the linked combination", (t) => {
  const shop = createBuiltShop(t);
  const { world } = shop;
  const copies = shop.open("x");
  assert.ok(fs.existsSync(`${copies.lib}/dist/index.js`));
  shop.commit(copies.lib, { "source.js": "exports.sum = () => 3;\n" });

  const refused = shop.direction("merge", "x");
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /loads the sibling lib, linked[^]*total is not a function/);

  const { status, stdout } = world.run(["-w", "shop", "-d", "x", "test"]);
  assert.equal(status, 1);
  assert.match(stdout, /^== lib \(changed\)\n[^]*== app \(depends on lib\)\napp uses lib \^1.0.0: loads the sibling/);
  assert.match(stdout, /app:test.js:1[^]*== passed: lib; failed: app\n$/);
});

test("the mainline is linked only on request, and a direction only within the range", (t) => {
  const shop = createBuiltShop(t);
  const { world } = shop;
  const banyan = (...args) => world.run(["-w", "shop", ...args]);
  shop.commit(shop.lib, { "package.json": world.read("lib/package.json").replace("1.1.0", "2.0.0") });
  assert.match(shop.direction("new", "x").stderr, /2.0.0 is outside the range; `banyan link[^`]*` overrides/);

  world.write("lib/source.js", "exports.sum = () => 3;\n");
  assert.match(banyan("test").stdout, /loads the installed 1.0.0, not the sibling lib[^]*== passed: lib, app\n$/);
  assert.match(banyan("link").stdout, /loads the sibling lib, linked, though 2.0.0 is outside the range/);
  // As an installer would that runs outside Banyan.
  fs.rmSync(world.path("app/node_modules/lib"));
  world.mkdir("app/node_modules/lib", { "index.js": "exports.total = () => 4;\n" });
  assert.match(banyan("run", "--", "node", "test.js").stderr, /total is not a function/);
  assert.equal(world.git(shop.app, "status", "--porcelain"), "");

  assert.equal(banyan("link", "--remove").status, 0);
  assert.equal(world.read("app/node_modules/lib/index.js"), "exports.total = () => 4;\n");
  assert.equal(world.git(shop.app, "status", "--porcelain", "--ignored"), "!! node_modules/");
});
