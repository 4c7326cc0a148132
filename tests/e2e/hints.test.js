// Hints name real commands, which the daemon reads into actions.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { connectToDaemon } from "./support/chat-client.js";
import { checkout, createWorld } from "./support/world.js";

/** Each `banyan ...` in a string of the sources, with its file. */
function commandsInSources() {
  const files = fs.readdirSync(`${checkout}/src`, { recursive: true }).filter((name) => /\.(cpp|h|md)$/.test(name));
  return files.flatMap((file) => {
    const code = fs.readFileSync(`${checkout}/src/${file}`, "utf8");
    const strings = code.replaceAll(/\/\/.*/g, "").replaceAll(/"\s*\n\s*"/g, "");
    return [...strings.matchAll(/`banyan ((?:[^`"\n]|\\")*)`/g)].map(([, line]) => [file, line.replaceAll('\\"', '"')]);
  });
}

test("every command that a message names exists, with its options", async (t) => {
  const world = createWorld(t);
  const call = await connectToDaemon(t, world);
  const reference = world.ok(["reference"]);
  const found = commandsInSources();
  assert.ok(found.length > 200);
  const unknown = [];
  for (const [file, line] of found) {
    // A slot at the end may stand for options, or for nothing.
    const filled = [line, line.replace(/ ?\{\d?\}$/, "")].map((each) => each.replaceAll(/\{\d?\}/g, "1"));
    const actions = await call("hint.read", { text: filled.map((each) => `\`banyan ${each}\``).join(" ") });
    // Of a line whose verb is a slot, or that asks for help, only the group can be checked.
    const [, group] = /^(\w+ |)(\{\d?\}|--help$)/.exec(line) ?? /^(\w+)$/.exec(line) ?? [];
    const isGroup = group !== undefined && reference.includes(`- \`banyan ${group.trim() && `${group.trim()} `}`);
    if (actions.length === 0 && !isGroup && !/^(help|COMMAND|--version|--page-types)\b/.test(line))
      unknown.push(`${file}: ${line}`);
  }
  assert.deepEqual(unknown, []);
});

test("a hint's commands and options are read as the command line reads them", async (t) => {
  const call = await connectToDaemon(t, createWorld(t));
  const read = async (text, operation) => {
    const actions = await call("hint.read", { text, operation }, { workspace: "shop", direction: "cards" });
    return actions.map((action) => [action.operation, action.arguments, action.workspace, action.direction]);
  };
  assert.deepEqual(await read("Run `banyan direction merge 'it'\\''s mine' --abandon -w 'my shop'`."), [
    ["direction.merge", { name: "it's mine", abandon: true }, "my shop", "cards"],
  ]);
  assert.deepEqual(await read("`banyan -d other checkpoint restore c-1`, or `banyan session attach ID`"), [
    ["checkpoint.restore", { id: "c-1" }, "shop", "other"],
    ["session.attach", {}, "shop", "cards"],
  ]);
  assert.deepEqual(await read("Not `git push --force` or --colour: pass --force.", "direction.remove"), [
    ["direction.remove", { force: true }, "", ""],
  ]);
  assert.deepEqual(await read("`banyan direction fold x`, `banyan undo --all`, `banyan undo --help`, `banyan undo"), []);
});
