// The workspace that the tests of checkpoints share: "shop", with the repositories api and web and the folder notes.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createWorld, eventually } from "./world.js";

/** Every path beneath a directory but `.git`, with its mode and its bytes or target. */
export function treeOf(directory, prefix = "") {
  const tree = {};
  for (const name of fs.readdirSync(directory).filter((entry) => entry !== ".git")) {
    const file = path.join(directory, name);
    const status = fs.lstatSync(file);
    const mode = (status.mode & 0o7777).toString(8);
    if (status.isSymbolicLink()) tree[prefix + name] = `-> ${fs.readlinkSync(file)}`;
    else if (status.isFile()) tree[prefix + name] = `${mode} ${fs.readFileSync(file, "latin1")}`;
    else Object.assign(tree, { [`${prefix}${name}/`]: mode }, treeOf(file, `${prefix}${name}/`));
  }
  return tree;
}

/** The same for several directories, by absolute path. */
export const picture = (...directories) => Object.assign({}, ...directories.map((each) => treeOf(each, `${each}/`)));

export const labels = (files) => files.map((file) => file.label);

/** The checkpoints around what others changed during the turns of the workspace "shop", the newest first. */
export const gapsIn = (world) =>
  world.json(["-w", "shop", "checkpoint", "list"]).checkpoints.filter(({ reason }) => reason === "meanwhile");

/**
 * Saves a file as the user while an agent rests, and waits until Banyan has seen that.
 * A save counts as the turn's until the rest has been noticed, so this first saves files named `web/probe-N`.
 */
export async function saveWhileResting(world, file, content) {
  for (let n = 0; gapsIn(world).length === 0; n++) {
    assert.ok(n < 100, "the agent is never seen to rest");
    world.write(`web/probe-${n}`, `${n}\n`);
    await sleep(200);
  }
  world.write(file, content);
  // The diff fails if the gap has just grown, which replaces its checkpoint.
  const sinceGap = () => world.run(["-w", "shop", "checkpoint", "diff", gapsIn(world)[0].id]).stderr;
  await eventually(() => sinceGap().includes("No files differ"));
}

export function createHistory(t) {
  const world = createWorld(t);
  const api = world.repo("api", { "a.txt": "one\n", "src/b.txt": "two\n", ".gitignore": "build/\n.env\n" });
  const web = world.repo("web", { "c.txt": "three\n" });
  const notes = world.mkdir("notes", { "d.txt": "four\n" });
  world.ok(["workspace", "create", "shop", api, web, notes]);
  const inShop = { cwd: "api" };
  const ok = (...args) => world.ok(args, inShop);
  return {
    world,
    api,
    web,
    notes,
    ok,
    run: (...args) => world.run(args, inShop),
    json: (...args) => world.json(args, inShop),
    create: () => ok("checkpoint", "create").trim(),
    newSession: () => ok("session", "new").trim(),
    trees: () => ({ api: treeOf(api), web: treeOf(web), notes: treeOf(notes) }),

    /** One `banyan run` of a script in api, which must succeed. Returns its stderr. */
    shell(script, ...flags) {
      const { status, stderr } = world.run([...flags, "run", "--", "sh", "-ec", script], inShop);
      assert.equal(status, 0, stderr);
      return stderr;
    },

    /** Asserts that a command fails with a message that matches. */
    refused(args, message) {
      const { status, stdout, stderr } = world.run(args, inShop);
      assert.equal(status, 1, stdout + stderr);
      assert.match(stderr, message);
      return stderr;
    },

    /** A `banyan run` of a shell that stays open: `send` resolves once its line has run. */
    openShell(...flags) {
      const { child, output, done } = world.start([...flags, "run", "--", "sh"], { ...inShop, input: null });
      let sent = 0;
      return {
        send(line) {
          const mark = `ran-${++sent}`;
          child.stdin.write(`${line}\necho ${mark}\n`);
          return eventually(() => output.stdout.includes(mark));
        },
        close() {
          child.stdin.end();
          return done;
        },
      };
    },
  };
}
