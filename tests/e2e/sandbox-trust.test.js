// What one session may have written is not believed by a sandbox that can write less.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { createDirectionShop } from "./support/directions.js";
import { ABSENT } from "./support/sandbox.js";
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
  assert.match(member("pay", "backend").result, ABSENT);
});

test("a link that a direction can write brings nothing into the mainline or another direction", (t) => {
  const { world, open, inside } = createDirectionShop(t);
  const secret = world.write("private/secret.txt", "s3cret");
  world.prependPath(world.symlink(world.path("private"), `${open("pay").api}/tools`));
  open("other");
  assert.match(world.run(["-w", "shop", "run", "--", "cat", secret]).stderr, ABSENT);
  assert.match(inside("other", `cat ${secret}`).stderr, ABSENT);
});

/** The user's git config lies in a project, two links away, and names two files that do not. */
function shopWithDotfiles(t) {
  const config = "[include]\npath = ~/.identity\n[core]\nexcludesFile = ~/.ignored\nhooksPath = /dev/null\n";
  const shop = createDirectionShop(t, { api: undefined, dotfiles: { "hosts/laptop": config } });
  shop.world.mkdir("home", { ".identity": "[user]\nname = Owner\nemail = owner@example.com\n", ".ignored": "*.key\n" });
  shop.world.symlink("hosts/laptop", "dotfiles/gitconfig");
  fs.rmSync(shop.world.path("home/.gitconfig"));
  shop.world.symlink(shop.world.path("dotfiles/gitconfig"), "home/.gitconfig");
  return shop;
}

test("git settings that a project holds apply in a direction and to its merge", (t) => {
  const { world, api, open, inside } = shopWithDotfiles(t);
  world.mkdir(open("pay").api, { "new.txt": "", "private.key": "" });
  assert.equal(inside("pay", "git config user.name").stdout, "Owner\n");
  world.ok(["-w", "shop", "direction", "merge", "pay", "--yes"]);
  assert.equal(world.git(api, "ls-files"), "README.md\nnew.txt");
  assert.equal(world.git(api, "log", "-1", "--format=%an"), "Owner");
});

test("git settings that the session can write bring in the user's name and ignore file, and no secret", (t) => {
  const { world, api } = shopWithDotfiles(t);
  const run = (script) => world.run(["-w", "shop", "run", "--", "sh", "-c", script]);
  world.mkdir(api, { "new.txt": "", "private.key": "" });
  assert.equal(run("git add -A; git ls-files; git config user.name").stdout, "README.md\nnew.txt\nOwner\n");

  const secrets = { ".vault-token": "SECRET\n", ".aws/config": "[default]\nrole = SECRET\n", "a/ignore.c": "SECRET\n" };
  world.mkdir("home", { ...secrets, ".aliases": "[alias]\nwho = config user.name\n" });
  const names = Object.keys(secrets).map((name) => `[include]\npath = ~/${name}\n[core]\nexcludesFile = ~/${name}\n`);
  world.write("dotfiles/hosts/laptop", `${names.join("")}[include]\npath = ~/.aliases\n`);
  const { stdout, stderr } = run("cat ~/.vault-token ~/.aws/config ~/a/ignore.c");
  assert.equal(stdout, "");
  assert.match(stderr, /git works without [^\n]* `banyan grant read \S+\/\.aliases -w shop`/);
  assert.doesNotMatch(stderr, /grant read \S+(token|aws)/);
  world.ok(["-w", "shop", "grant", "read", "~/.aliases"]);
  assert.equal(run("git config alias.who").stdout, "config user.name\n");
});

test("a chain of includes longer than git follows does not stop the daemon", (t) => {
  const { world } = shopWithDotfiles(t);
  const include = (number) => `[include]\npath = ${world.path(`dotfiles/chain/${number}`)}\n`;
  world.write("dotfiles/hosts/laptop", include(0));
  for (let number = 0; number < 30_000; number++) world.write(`dotfiles/chain/${number}`, include(number + 1));
  world.write("dotfiles/.gitignore", "chain/\n");
  assert.equal(world.ok(["-w", "shop", "run", "--", "echo", "ran"]), "ran\n");
});

test("what a project's git settings ignore is not merged or committed", (t) => {
  const { world, api, open } = shopWithDotfiles(t);
  fs.rmSync(world.path("dotfiles/.git"), { recursive: true });
  const identity = "[user]\nname = Owner\nemail = owner@example.com\n";
  world.write("dotfiles/hosts/laptop", `${identity}[core]\nexcludesFile = ~/.ignored\n`);
  world.write("home/.ignored", "# keys\n*.pem\n!public.pem\n");
  const files = { "new.txt": "", "key.pem": "", "public.pem": "", "a [b]/*?.pem": "", "a [b]/kept": "" };
  world.mkdir(open("pay").api, files);
  assert.doesNotMatch(world.toolOk("git_status", {}, { flags: ["-w", "shop", "-d", "pay"] }), /key\.pem/);
  world.ok(["-w", "shop", "direction", "merge", "pay", "--yes"]);

  world.mkdir(api, { "more.txt": "", "other.pem": "" });
  world.toolOk("git_commit", { message: "More", paths: ["."] }, { flags: ["-w", "shop"] });
  assert.equal(world.git(api, "ls-files"), "README.md\na [b]/kept\nmore.txt\nnew.txt\npublic.pem");
});

test("rules that the repository's own config names outside the scope hold too", (t) => {
  const { world, api, open } = createDirectionShop(t);
  world.git(api, "config", "core.excludesFile", world.write("elsewhere/rules", "*.pem\n"));
  world.mkdir(open("pay").api, { "new.txt": "", "key.pem": "" });
  world.ok(["-w", "shop", "direction", "merge", "pay", "--yes"]);
  assert.equal(world.git(api, "ls-files"), "README.md\nnew.txt");

  const nested = world.repo("api/nested");
  world.git(nested, "config", "core.excludesFile", world.write("elsewhere/more", "*.key\n"));
  world.mkdir(nested, { "a.key": "", "a.txt": "" });
  assert.equal(world.ok(["run", "--", "git", "status", "--short"], { cwd: nested }), "?? a.txt\n");
});
