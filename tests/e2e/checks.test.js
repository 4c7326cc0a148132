// The tools `diagnostics` and `test`, with real toolchains.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { needCargo, sleeper } from "./support/sandbox.js";
import { createProjects } from "./support/tools.js";
import { checkout, createWorld, eventually } from "./support/world.js";

/** The workspace's first project is `app`. `failing` returns a result without the tail of the output. */
function createApp(t, files, others = {}) {
  const projects = createProjects(t, { app: files, ...others });
  const failing = (name, input) => {
    const { status, stdout, stderr } = projects.world.tool(name, input, { flags: ["-w", "shop"], timeout: 240_000 });
    assert.equal(status, 1, stdout + stderr);
    return (stdout + stderr).split("[The end of the output:]")[0];
  };
  return { ...projects, failing };
}

const configured = (command) => ({ ".banyan.toml": `[commands]\ntest = '''${command}'''\n` });

test("CMake: errors in another root, from an existing build directory, then GoogleTest under ctest", (t) => {
  const { world, failing } = createApp(
    t,
    {
      "CMakeLists.txt": `cmake_minimum_required(VERSION 3.20)\nproject(app CXX)\nenable_testing()
add_executable(sum sum.cpp)\ntarget_link_libraries(sum gtest_main gtest)\nadd_test(NAME sum COMMAND sum)\n`,
      "sum.cpp": '#include "../lib/two.h"\n#include <gtest/gtest.h>\nTEST(Sum, Adds) {\n  EXPECT_EQ(two(), 3);\n}\n',
    },
    { lib: { "two.h": "\ninline int two() { return missing; }\n#include <stop-here>\n" } },
  );
  assert.equal(world.exec("cmake", ["-S", "app", "-B", "app/build/debug"]).status, 0);
  assert.match(failing("diagnostics"), /^\$ cmake --build build\/debug [^]*\nlib:two.h:3:\d+: fatal error/);
  world.write("lib/two.h", "inline int two() { return 2; }\n");
  assert.match(failing("test"), /1 failure\..*\napp:sum.cpp:4: Sum.Adds: Failure\n[^]*Which is: 2/);
});

test("CMake: a project that was never configured", (t) => {
  const { failing } = createApp(t, { "CMakeLists.txt": "project(app NONE)\nnonsense()\n" });
  assert.match(failing("diagnostics"), /app:CMakeLists.txt:2: error\n.*nonsense/);
});

test("Make: paths are relative to the directory that it entered", (t) => {
  const { failing } = createApp(t, {
    Makefile: "all:\n\t$(MAKE) -C src\ncheck:\n\t@echo 12:30:45 no place here; exit 3\n",
    "main.c": "",
    "src/Makefile": "all:\n\tcc -Wall -fdiagnostics-color -c main.c\n",
    "src/main.c": "void f(void) { int unused; }\nint main(void) { return missing; }\n",
  });
  assert.match(failing("diagnostics"), /1 failure, 1 warning.*\napp:src\/main.c:2:\d+: error.*\napp:src\/main.c:1:/);
  assert.match(failing("test"), /^\$ make check\nFailed with exit status 2\. /);
});

test("Cargo", (t) => {
  const { world, failing } = createApp(t, {
    "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\n',
    "src/lib.rs": 'pub fn two() -> i32 {\n    "two"\n}\n',
  });
  needCargo(world);
  assert.match(failing("diagnostics"), /1 failure\..*\napp:src\/lib.rs:2:5: error\[E0308\].*\n.*expected `i32`/);
  world.write("app/src/lib.rs", "#[test]\nfn adds() {\n    assert_eq!(1 + 1, 3);\n}\n");
  assert.match(failing("test"), /app:src\/lib.rs:3:5: adds panicked\n[^]*right: `?3/);
});

test("Go: test files of one name are told apart by their package", (t) => {
  const testFile = (name, body) => `package ${name}\n\nimport "testing"\n\nfunc TestIt(t *testing.T) {\n\t${body}\n}\n`;
  const { world, failing } = createApp(t, {
    "go.mod": "module example.invalid/app\n\ngo 1.19\n",
    "it_test.go": testFile("app", ""),
    "cart/it_test.go": testFile("cart", 't.Error("wrong total")'),
    "tax/it_test.go": testFile("tax", 'panic("no rate")'),
  });
  const failures = failing("test");
  assert.match(failures, /app:cart\/it_test.go:6: TestIt: wrong total/);
  assert.match(failures, /app:tax\/it_test.go:6: panic: no rate/);
  world.write("app/cart/cart.go", "package cart\n\nvar total = missing\n");
  assert.match(failing("diagnostics"), /app:cart\/cart.go:3:13: undefined: missing/);
});

test("npm: Node's test runner, with either reporter", (t) => {
  const { failing } = createApp(t, {
    "package.json": '\uFEFF{"scripts": {"test": "node --test"}}\r\n',
    "é b.test.mjs": `import assert from "node:assert";\nimport { describe, it } from "node:test";
describe("cart", () => {\n  it("adds", () => {\n    assert.equal(1 + 1, 3, "wrong total");\n  });\n});\n`,
  });
  for (const reporter of ["tap", "spec"]) {
    const result = failing("test", { args: [`--test-reporter=${reporter}`] });
    assert.match(result, /1 failure\..*\napp:é b.test.mjs:5:\d+: adds\n.*wrong total/);
  }
});

test("npm: tsc and ESLint", (t) => {
  const { world, failing } = createApp(t, {
    "package.json": JSON.stringify({ scripts: { lint: "eslint b.js" } }),
    "tsconfig.json": JSON.stringify({ compilerOptions: { lib: ["es5"], types: [] }, include: ["src"] }),
    "eslint.config.mjs": 'export default [{ rules: { "no-undef": "error" } }];\n',
    "src/a.ts": '\nconst total: number = "x";\n',
    "b.js": "\n\nmissing();\n",
  });
  const modules = fs.realpathSync(`${checkout}/node_modules`);
  world.configure(`sandbox.read = ["${modules}"]`);
  world.symlink(modules, "app/node_modules");
  assert.match(failing("diagnostics"), /app:src\/a.ts:2:7: error TS2322/);
  world.write("app/src/a.ts", "");
  assert.match(failing("diagnostics"), /app:b.js:3:1: error: 'missing' is not defined/);
});

test("pytest, and Python's own syntax check", (t) => {
  const { world, ok, failing } = createApp(t, {
    "tests/test_cart.py": "def test_adds():\n    assert 1 + 1 == 3\n\ndef test_fine():\n    pass\n",
  });
  for (const args of [[], ["--tb=long"]]) {
    assert.match(failing("test", { args }), /1 failure\..*\napp:tests\/test_cart.py:2: test_adds\n.*assert/);
  }
  assert.match(ok("test", { args: ["-k", "fine or nothing"] }), /Passed[^]*1 passed/);
  world.write("app/tests/conftest.py", "import helper\n");
  world.write("app/tests/helper.py", "\nfrom os import nothing\n");
  assert.match(failing("test"), /1 failure\..*\napp:tests\/helper.py:2: ImportError while loading conftest\n.*'nothing'/);
  world.write("app/cart.py", "\ndef broken(:\n");
  assert.match(failing("diagnostics"), /app:cart.py:2: SyntaxError/);
});

test(".banyan.toml outranks the manifest, however it was saved", (t) => {
  const { world, ok, refused } = createApp(t, { Makefile: "test:\n\tfalse\n" });
  const clean = '# café\n[commands]\ntest = """\necho é\necho done"""\n';
  const windows = `\uFEFF${clean.replaceAll("\n", "\r\n")}`;
  for (const content of [clean, windows, Buffer.from(windows, "utf16le"), Buffer.from(clean, "latin1")]) {
    world.write("app/.banyan.toml", content);
    assert.match(ok("test"), /Passed. The command is from app:.banyan.toml.\n.*\né\ndone\n$/);
  }
  world.write("app/.banyan.toml", '[sandbox]\nwrite = ["~"]\n');
  refused("test", {}, /app:.banyan.toml.*2/);
});

test("failures amid a flood of output are found, and the result is bounded", (t) => {
  const command = "seq 50000; seq -f 'a.c:%g: error: bad' 900; seq 50000; exit 1";
  const { world } = createApp(t, { "a.c": "", ...configured(command) });
  const { stdout, stderr } = world.tool("test", {}, { flags: ["-w", "shop"] });
  assert.match(stdout + stderr, /900 failures.*\napp:a.c:1: error: bad\n[^]*Showing \d+ of 900/);
  assert.ok((stdout + stderr).length < 15_000);
});

test("a command is confined, and its output's end is shown when nothing parses", (t) => {
  const { world, refused } = createApp(t, configured("touch ../outside/made; echo last words; exit 7"), { bare: {} });
  world.mkdir("outside");
  refused("test", {}, /exit status 7[^]*last words/);
  assert.ok(!world.exists("outside/made"));
  refused("test", { root: "bare" }, /no test command is known[^]*\.banyan\.toml/);
  refused("test", { root: "nope" }, /no root is named nope/);
});

test("a command ends at its time limit, or with its caller", async (t) => {
  const { world, refused } = createApp(t, {});
  const sleep = sleeper(world);
  world.mkdir("app", configured(sleep.command));
  refused("test", { timeout: 1 }, /Timed out after 1 s/);
  assert.equal(sleep.count(), 0);
  const { child } = world.start(["-w", "shop", "tool", "test"]);
  await eventually(() => sleep.count() === 1);
  child.kill("SIGINT");
  await eventually(() => sleep.count() === 0);
});

test("with -w / the default is the launch project", (t) => {
  const world = createWorld(t);
  const app = world.mkdir("app", configured("pwd"));
  assert.ok(world.toolOk("test", {}, { cwd: app, flags: ["-w", "/"] }).includes(`${app}\nnote: Checkpoints cover`));
});

test("npm: a test file that does not load is listed with the cause, and a test to do is no failure", (t) => {
  const { failing } = createApp(t, {
    "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
    "a.test.js": 'import "./missing.js";\n',
    "b.test.js": "\n\nconst = 3;\n",
    "c.test.js": 'import { test } from "node:test";\ntest.todo("later", () => { throw new Error("no"); });\n',
  });
  for (const reporter of ["tap", "spec"]) {
    const text = failing("test", { args: [`--test-reporter=${reporter}`] });
    assert.match(text, /, 2 failures\./);
    assert.match(text, /^app:a.test.js:1: Error .*Cannot find module .*missing.js/m);
    assert.match(text, /^app:b.test.js:3: SyntaxError/m);
  }
});

test("Jest and Vitest: logging is no failure, and a suite that does not load is placed in its file", (t) => {
  const jest = `FAIL a.test.js
  ● Console

    console.log
      hello

      at Object.log (a.test.js:2:9)

  ● cart › adds

    Expected: 3
    Received: -1

      at Object.toBe (a.test.js:4:21)

FAIL b.test.js (5.1 s)
  ● Test suite failed to run

    SyntaxError: Cannot use import statement outside a module

      at Runtime.createScriptFromCode (node_modules/x/index.js:1505:14)
`;
  const vitest = ` FAIL  c.test.ts [ c.test.ts ]
Error: Failed to load url ./missing
 ❯ loadAndTransform node_modules/x/index.js:51968:17

 FAIL  d.test.ts > cart > adds
AssertionError: expected -1 to be 3
 ❯ d.test.ts:4:21
`;
  const empty = ["a.test.js", "b.test.js", "c.test.ts", "d.test.ts", "node_modules/x/index.js"].map((name) => [
    name,
    "",
  ]);
  const { failing } = createApp(t, {
    ...configured("cat out; exit 1"),
    out: jest + vitest,
    ...Object.fromEntries(empty),
  });
  const text = failing("test");
  assert.deepEqual(text.match(/^app:[\w.]+(:\d+)+/gm), [
    "app:a.test.js:4:21",
    "app:b.test.js:1",
    "app:c.test.ts:1",
    "app:d.test.ts:4:21",
  ]);
  assert.match(text, /b.test.js:1: Test suite failed to run\n +SyntaxError/);
  assert.match(text, /c.test.ts:1: .*\n +Error: Failed to load url/);
});

test("a sanitizer's report is placed at the project's innermost frame", (t) => {
  const { failing } = createApp(t, {
    ...configured("cc -g -fsanitize=address t.c -o t && ./t"),
    "t.c": "#include <stdlib.h>\nint main(void) {\n  char* p = malloc(1);\n  free(p);\n  return *p;\n}\n",
  });
  assert.match(
    failing("test"),
    /1 failure\..*\napp:t.c:5(:\d+)?: AddressSanitizer: heap-use-after-free\n +READ of size 1/,
  );
});
