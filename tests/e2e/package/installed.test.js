// What the package installs beside the binary. scripts/test runs this, the cases and the page's server from it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { banyanBin, createWorld } from "../support/world.js";

const share = path.resolve(banyanBin, "../../share");

test("the manual page is well formed, and has commands and tools", (t) => {
  const { stdout, stderr } = createWorld(t).exec("man", ["--warnings", "-M", `${share}/man`, "banyan"]);
  assert.equal(stderr, "");
  assert.match(stdout, /banyan direction merge[^]*run_command/);
});

test("the AppArmor profile lies where the package's scripts look for it", () => {
  assert.match(fs.readFileSync(`${share}/banyan/apparmor/banyan`, "utf8"), /^ {2}userns,$/m);
});

test("each shell has its completions, and each embedded library its licence", () => {
  for (const file of [
    "bash-completion/completions/banyan",
    "zsh/vendor-completions/_banyan",
    "fish/vendor_completions.d/banyan.fish",
  ]) {
    assert.match(fs.readFileSync(`${share}/${file}`, "utf8"), /banyan --complete/);
  }
  assert.match(fs.readFileSync(`${share}/doc/banyan/copyright`, "utf8"), /^MIT License/);
  const licences = `${share}/doc/banyan/licences`;
  for (const name of ["boost1.81", "inter", "ncurses", "sqlite3", "zlib1g"])
    assert.ok(fs.existsSync(`${licences}/${name}`), name);
  for (const name of fs.readdirSync(licences))
    assert.match(fs.readFileSync(`${licences}/${name}`, "utf8"), /copyright/i);
  assert.match(fs.readFileSync(`${licences}/page`, "utf8"), /react-dom/);
});
