import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createWorld } from "../support/world.js";

const FILE = "team/shop.code-workspace";
const rootsOf = (world, options) =>
  world.json(["session", "new", "-w", FILE], options).roots.map((root) => [root.name, root.path, root.primary]);

function twentyFolders(world) {
  const folders = Array.from({ length: 20 }, (_, i) => ({ name: `📦 pkg/${i}`, path: `packages\\p${i}` }));
  folders.forEach((_, i) => world.mkdir(`team/packages/p${i}`));
  return folders;
}

function everyForm(world) {
  for (const dir of ["team/sub", "my wéb", "home/tools", "team/packages/ui"]) world.mkdir(dir);
  return `// The shop
{
  "folders": [
    { "path": ".", "name": "Équipe 🚀" }, /* nested: */
    { "path": "./sub" },
    { "uri": "${pathToFileURL(world.path("my wéb"))}" },
    { "path": "\${env:HOME}/tools", },
    { "path": "packages\\\\ui", "name": "packages/ui" },
  ],
  "settings": { "url": "https://example.invalid/*" },
} // no final newline`;
}

const savedForms = {
  plain: (text) => text,
  "CRLF and a BOM": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "UTF-16": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
};
for (const [form, save] of Object.entries(savedForms)) {
  test(`comments, trailing commas, names, URIs and variables load: ${form}`, (t) => {
    const world = createWorld(t);
    world.write(FILE, save(everyForm(world)));
    assert.deepEqual(rootsOf(world), [
      ["Équipe 🚀", world.path("team"), true],
      ["sub", world.path("team/sub"), false],
      ["my-wéb", world.path("my wéb"), false],
      ["tools", world.path("home/tools"), false],
      ["packages-ui", world.path("team/packages/ui"), false],
    ]);
  });
}

test("in nested roots the innermost owns a file, which is searched once", (t) => {
  const world = createWorld(t);
  world.write(FILE, everyForm(world));
  world.mkdir("team", { "top.txt": "needle\n", "sub/inner.txt": "needle\n" });
  const lines = world.toolOk("grep", { pattern: "needle" }, { flags: ["-w", FILE] }).match(/^.*:needle$/gm);
  assert.deepEqual(lines, ["Équipe 🚀:top.txt:1:needle", "sub:inner.txt:1:needle"]);
  assert.match(world.toolOk("read", { path: "Équipe 🚀:top.txt" }, { flags: ["-w", FILE] }), /needle/);
});

test("a file that cannot be loaded is an error with the line or the entry", (t) => {
  const world = createWorld(t);
  const second = (entry) => JSON.stringify({ folders: [{ path: "." }, entry] });
  const cases = [
    [second({ uri: "vscode-remote://ssh-remote+box/app" }), /folder 2, .*ssh-remote\+box.*remote folder/],
    [second({ uri: "file://server/share" }), /folder 2, .*remote folder/],
    [second({ path: "${env:NOWHERE}/tmp" }), /folder 2, .*the variable NOWHERE is not set/],
    ['{\n"folders": [\n{"path": "."}\n{"path": "b"}\n]}', /shop.code-workspace:4: /],
    ["", /shop.code-workspace:1: /],
    ["[".repeat(100_000), /too deep/],
    ["{}", /no list of "folders"/],
    [JSON.stringify({ folders: twentyFolders(world) }), /20 separate folders.*at most 16/],
    [JSON.stringify({ folders: [{ path: "C:\\code" }] }), /Windows path[^]*none of its folders/],
    [JSON.stringify({ folders: [{ path: "gone" }] }), /gone/],
  ];
  for (const [text, message] of cases) {
    world.write(FILE, text);
    for (const args of [
      ["session", "new", "-w", FILE],
      ["workspace", "create", "shop", "--from", FILE],
    ]) {
      const { status, stderr } = world.run(args);
      assert.equal(status, 1, text);
      assert.match(stderr, message);
    }
  }
  assert.match(world.run(["session", "new", "-w", "absent.code-workspace"]).stderr, /there is no file/);
});

test("stale entries are named and passed over, and the first folder that exists is primary", (t) => {
  const world = createWorld(t);
  const [team, web] = [world.mkdir("team"), world.mkdir("web")];
  world.write("team/notes.txt", "");
  const stale = [{ path: "gone" }, { path: "c:\\code" }, { name: "x" }, { path: "" }, "../web", { path: "notes.txt" }];
  const folders = [...stale, { path: "..\\web\\" }, ...Array(17).fill({ path: "." }), { path: "../web" }];
  world.write(FILE, JSON.stringify({ folders }));
  assert.deepEqual(rootsOf(world), [
    ["web", web, true],
    ["team", team, false],
  ]);
  assert.match(
    world.run(["workspace", "create", "shop", "--from", FILE]).stderr,
    /folder 2, .*Windows[^]*folder 3[^]*folder 4[^]*folder 5[^]*folder 6, .*not a directory[^]*twice[^]*gone is missing/,
  );
  assert.equal(world.json(["workspace", "show", "shop"]).projects[0].name, "web");
});

test("past 16 folders, those inside another count as part of it", (t) => {
  const world = createWorld(t);
  const inner = twentyFolders(world);
  const [team, web] = [world.path("team"), world.mkdir("web")];
  world.write("team/packages/p19/a.txt", "needle\n");
  world.write(FILE, JSON.stringify({ folders: [{ path: "." }, ...inner, { path: "gone" }, { path: "../web" }] }));
  assert.deepEqual(rootsOf(world), [
    ["team", team, true],
    ["web", web, false],
  ]);
  const { stderr } = world.run(["session", "new", "-w", FILE]);
  assert.match(world.toolOk("grep", { pattern: "needle" }, { flags: ["-w", FILE] }), /team:packages\/p19\/a.txt:1:/);
  assert.match(stderr, /missing: gone[^]*part of the folder around them: p0, .* 15 more/);

  world.write(FILE, JSON.stringify({ folders: [...inner, { path: "." }] }));
  assert.deepEqual(
    rootsOf(world).map(([, path]) => path),
    [`${team}/packages/p0`, team],
  );
});

test("a session keeps the scope that the file had, and a fork takes today's", (t) => {
  const world = createWorld(t);
  world.mkdir("team/sub");
  world.write(FILE, '{"folders": [{"path": "."}, {"path": "not-cloned"}]}');
  const { stdout, stderr } = world.run(["session", "new", "-w", FILE]);
  assert.match(stderr, /not-cloned is left out/);
  world.write(FILE, '{"folders": [{"path": "."}, {"path": "sub"}]}');
  assert.match(world.ok(["session", "show", stdout.trim()]), /sub .* is in the workspace and not in this session/);
  assert.equal(world.json(["session", "fork", stdout.trim()]).roots.length, 2);
});

test("an export loads as the same workspace, with its display names", (t) => {
  const world = createWorld(t);
  world.write(FILE, everyForm(world));
  world.ok(["workspace", "create", "shop", "--from", FILE]);
  world.ok(["-w", "shop", "project", "add", world.mkdir("sdk"), "--read-only"]);
  world.ok(["-w", "shop", "context", "add", world.mkdir("lib"), "--role", "tooling", "--parent", "sub"]);
  world.ok(["workspace", "export", "shop", "-o", "home/out.code-workspace"]);
  const { folders } = JSON.parse(world.read("home/out.code-workspace"));
  assert.deepEqual(folders[4], { name: "packages/ui", path: "../team/packages/ui" });
  assert.equal(world.run(["workspace", "export", "shop", "-o", FILE]).status, 1);

  world.write("printed.code-workspace", world.ok(["workspace", "export", "shop"]));
  const content = ({ projects, context_roots }) => ({ projects, context_roots });
  for (const [name, file] of [
    ["a", "home/out.code-workspace"],
    ["b", "printed.code-workspace"],
  ]) {
    assert.deepEqual(
      content(world.json(["workspace", "create", name, "--from", file])),
      content(world.json(["workspace", "show", "shop"])),
    );
  }
});

test("an inferred workspace that cannot be opened gives way to the project that holds the launch directory", (t) => {
  const world = createWorld(t);
  world.ok(["workspace", "create", "shop", world.mkdir("api"), world.mkdir("web", { "lib/a": "" })]);
  fs.rmdirSync(world.path("api"));
  const { stdout, stderr } = world.run(["--json", "session", "new"], { cwd: "web/lib" });
  assert.match(stderr, /Failed to initialize workspace\. Using single folder mode\. .*api.* is missing/);
  assert.deepEqual(
    JSON.parse(stdout).roots.map((root) => root.path),
    [world.path("web")],
  );
});
