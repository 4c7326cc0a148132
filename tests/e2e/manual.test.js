// The manual, the manual page and the completions agree with the binary.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { createDirectionShop } from "./support/directions.js";
import { banyanBin, checkout, createWorld } from "./support/world.js";

const readManual = (file) => fs.readFileSync(path.join(checkout, file), "utf8");

test("docs/reference.md is what `banyan reference` prints", (t) => {
  assert.equal(readManual("docs/reference.md"), createWorld(t).ok(["reference"]));
});

test("web/src/daemon/operations.ts is what `banyan --page-types` prints", (t) => {
  assert.equal(readManual("web/src/daemon/operations.ts"), createWorld(t).ok(["--page-types"]));
});

test("each link of the manual leads to a file and a heading", () => {
  const docs = fs.readdirSync(`${checkout}/docs`, { recursive: true });
  const pages = ["README.md", "CONTRIBUTING.md", ...docs.map((name) => `docs/${name}`)];
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of pages.filter((name) => name.endsWith(".md"))) {
    const prose = readManual(page).replaceAll(/^```.*?^```|`[^`\n]*`/gms, "");
    for (const [link, file, anchor] of prose.matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)) {
      const text = readManual(file ? path.join(path.dirname(page), file) : page);
      const anchors = [...text.matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
      assert.ok(!anchor || anchors.includes(anchor), `${page}: ${link}`);
    }
  }
});

test("bash completes commands, options, choices and names", (t) => {
  const { world, open } = createDirectionShop(t);
  open("gift-cards");
  world.ok(["workspace", "create", "my shop", "api"]);
  world.prependPath(path.dirname(world.symlink(banyanBin, "bin/banyan")));
  const script = `source ${checkout}/packaging/completions/banyan.bash
    COMP_WORDS=(banyan "$@"); COMP_CWORD=$#; _banyan; echo "\${COMPREPLY[*]}"`;
  for (const [typed, offered] of [
    ["wor", "workspace"],
    ["-w shop direction me", "merge"],
    ["undo --dr", "--dry-run"],
    ["chat --approve ", "all ask edits"],
    ["-w ", "my\\ shop shop"],
    ["status -w shop -d ", "gift-cards"],
    ["direction merge -w shop ", "gift-cards"],
    ["direction new -w shop ", ""],
    ["workspace show s", "shop"],
    ["agent install c", "claude codex"],
    ["tool run_", "run_command"],
    ["run -- ", ""],
    ["--app", "--approve"],
    ["--v", "--version"],
    ["direction --app", ""],
    ["help wor", "workspace"],
    ["chat --approve =", "all ask edits"],
    ["chat --approve = e", "edits"],
    ["chat --approve=e", "--approve=edits"],
    ["--workspace = shop -d ", "gift-cards"],
    ["--workspace=shop -d ", "gift-cards"],
    ["-wshop -d ", "gift-cards"],
    ["-w sh\\op -d ", "gift-cards"],
  ]) {
    assert.equal(world.exec("bash", ["-c", script, "bash", ...typed.split(" ")]).stdout, `${offered}\n`, typed);
  }
});
