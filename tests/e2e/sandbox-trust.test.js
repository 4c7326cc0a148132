// What one session may have written is not believed by a sandbox that can write less.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createDirectionShop } from "./support/directions.js";
import { call, createTeamShop, start } from "./support/teams.js";

/** Adds a folder without git to the workspace, and puts a `git` in it that only fails. Returns the way to run with it. */
function addImpostor(world) {
  world.write("plain/bin/git", "#!/bin/sh\necho impostor >&2; exit 1\n", { mode: 0o755 });
  world.ok(["-w", "shop", "project", "add", "plain"]);
  const env = { PATH: `${world.path("plain/bin")}:${world.env.PATH}` };
  return (...args) => world.ok(["-w", "shop", ...args], { env });
}

test("git is not taken from a project that is no repository, to describe roots or to open and merge a direction", (t) => {
  const { world, api, commit } = createDirectionShop(t);
  const banyan = addImpostor(world);
  assert.match(banyan("tool", "roots"), new RegExp(world.git(api, "rev-parse", "HEAD")));

  const [copy] = JSON.parse(banyan("direction", "new", "pay", "--json")).projects;
  commit(copy.path, { "new.txt": "new\n" });
  banyan("direction", "merge", "pay", "--yes");
  assert.equal(world.read("api/new.txt"), "new\n");
});

test("the status of a repository in a plain folder does not take git from that folder", (t) => {
  const { world } = createDirectionShop(t);
  world.repo("plain/inner");
  world.write("plain/inner/untracked.txt", "");
  const banyan = addImpostor(world);
  assert.match(banyan("tool", "git_status", '{"root": "plain"}'), /untracked\.txt/);
});

test("a link that another member can write brings nothing in", (t) => {
  const { world, open, lead, member } = createTeamShop(t);
  const { web } = open("pay");
  const secret = world.write("private/secret.txt", "s3cret");
  world.prependPath(world.symlink(world.path("private"), `${web}/tools`));
  const peek = start("backend", { project: "api" }, { shell: `cat ${secret}` });
  lead("pay", "all", peek, call("member_wait", { members: ["backend"] }));
  assert.match(member("pay", "backend").result, /No such file or directory/);
});

test("git settings that a project holds apply to a direction's checkout, and show nothing beyond the roots", (t) => {
  const { world, open, inside } = createDirectionShop(t, { api: { "a.txt": "a\n" }, dotfiles: undefined });
  const secret = world.write("private/secret.txt", "s3cret");
  world.write("dotfiles/line-ends", "[core]\nautocrlf = true\n");
  world.write("dotfiles/gitconfig", `[include]\npath = line-ends\n[commit]\ntemplate = ${secret}\n`);
  world.env.GIT_CONFIG_GLOBAL = world.path("dotfiles/gitconfig");
  assert.equal(world.read(`${open("pay").api}/a.txt`), "a\r\n");
  assert.notEqual(world.run(["-w", "shop", "run", "--", "cat", secret]).status, 0);
  assert.notEqual(inside("pay", `cat ${secret}`).status, 0);
});
