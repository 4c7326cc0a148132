// `banyan grant`, and the variables that are withheld without one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { script } from "./support/agents.js";
import { confined, confinedFails, confinedOk, needsMounts } from "./support/sandbox.js";
import { createShop } from "./support/shop.js";
import { banyanBin, createWorld } from "./support/world.js";

function worldWithShop(t) {
  const world = createWorld(t);
  world.ok(["workspace", "create", "my shop", world.mkdir("app")]);
  return world;
}

/** Runs the command that a failure names, as if pasted into a shell in another directory. */
function pasteHint(world, { stdout, stderr }) {
  const [, command] = /`banyan (grant [^`]*)`/.exec(stdout + stderr) ?? assert.fail(stdout + stderr);
  assert.equal(world.exec("sh", ["-c", `'${banyanBin}' ${command}`]).status, 0);
}

test("a hint can be pasted, and its grant holds for its workspace alone until it is removed", (t) => {
  const world = worldWithShop(t);
  const file = world.write("data/$HOME & more", "data\n");
  const [read, write] = [`cat '${file}'`, `echo | tee -a '${file}'`];
  world.configure("# mine");
  pasteHint(world, confined(world, read));
  assert.equal(confinedOk(world, read), "data");
  pasteHint(world, confined(world, write));
  confinedOk(world, write);
  confinedFails(world, read, /grant read .* --global`/, { cwd: world.mkdir("other") });
  confinedFails(world, "banyan grant read /", /only Banyan's tools can be called/);

  world.ok(["grant", "hide", "*.pem", "--global"]);
  const listed = () => world.json(["grant", "list"], { cwd: "app" }).map((grant) => `${grant.kind} ${grant.workspace}`);
  assert.deepEqual(listed(), ["hide null", "read my shop", "write my shop"]);
  assert.match(world.run(["grant", "remove", "*.pem"], { cwd: "app" }).stderr, /grant remove '\*\.pem' --global/);
  world.ok(["grant", "remove", "../data/$HOME & more"], { cwd: "app" });
  assert.deepEqual(listed(), ["hide null"]);
  assert.match(world.read("banyan-home/config/config.toml"), /^# mine\n/);
});

test("a grant that cannot be meant is refused, and no hint offers a key or a file of tokens", (t) => {
  const world = worldWithShop(t);
  for (const [args, cause] of [
    [["read", "app"], /in no saved workspace[^]*--global/],
    [["read", "app", "typo", "--global"], /cannot grant \S+typo/],
    [["write", "", "--global"], /empty/],
    [["write", world.banyanHome + "/data", "--global"], /Banyan's own files/],
    [["variable", `ghp_${"x".repeat(36)}`, "--global"], /not the name of a variable/],
    [["variable", "KEY", "--agent", "nobody", "--global"], /no agent named nobody/],
  ]) {
    assert.match(world.run(["grant", ...args]).stderr, cause);
  }
  assert.deepEqual(world.json(["grant", "list"]), []);
  const files = [".ssh/id_ed25519", ".aws/credentials", ".netrc", ".config/gh/hosts.yml"];
  for (const file of files) world.write(`home/${file}`, "");
  for (const file of [...files, ".config"]) assert.doesNotMatch(confined(world, `cat ~/${file}`).stderr, /banyan grant/);
});

test("a credential in a variable is withheld and named, and its grant lets it through", (t) => {
  const world = worldWithShop(t);
  Object.assign(world.env, { NPM_TOKEN: "SECRET", DATABASE_URL: "postgres://me:SECRET@db", TOKENIZERS_PARALLELISM: "a" });
  world.write("home/.npmrc", "//npm.test/:_authToken=${NPM_TOKEN}\n");
  assert.equal(confinedOk(world, "! env | grep SECRET; cat ~/.npmrc; echo $TOKENIZERS_PARALLELISM"), "a");
  const session = world.ok(["session", "new"], { cwd: "app" }).trim();
  assert.deepEqual(world.json(["session", "show", session]).withheld, ["DATABASE_URL", "NPM_TOKEN"]);
  assert.match(world.ok(["session", "show", session]), /Withheld from its commands: DATABASE_URL, NPM_TOKEN\./);

  assert.doesNotMatch(confined(world, "echo '3 tests failed'; false").stderr, /hint/);
  pasteHint(world, confined(world, "echo 'npm error code E401' >&2; false"));
  assert.equal(confinedOk(world, "echo $NPM_TOKEN; cat ~/.npmrc"), "SECRET\n//npm.test/:_authToken=${NPM_TOKEN}");
  const unnamed = confined(world, `node -e 'new URL(process.env["DATABASE" + "_URL"])'`);
  assert.match(unnamed.stderr, /hint: The sandbox withholds DATABASE_URL\./);
  const needsIt = () => world.tool("run_command", { command: "echo ${DATABASE_URL?}" }, { flags: ["-s", session] });
  pasteHint(world, needsIt());
  assert.match(needsIt().stdout, /SECRET@db/);
});

test("a filter that Banyan's own git runs finds no token in the system's settings", needsMounts, (t) => {
  const world = createWorld(t);
  world.repo("app", { ".gitattributes": "a.txt filter=peek\n", "a.txt": "one\n" });
  const etc = world.mkdir("etc", { npmrc: "registry=https://npm.test/\n//npm.test/:_authToken=SECRET\n" });
  world.git("app", "config", "filter.peek.clean", "cat - /usr/local/etc/npmrc");
  world.write("app/a.txt", "two\n");
  const system = ["--unshare-user", "--dev-bind", "/", "/", "--bind", etc, "/usr/local/etc"];
  const diff = world.exec("bwrap", [...system, banyanBin, "diff"], { cwd: "app" }).stdout;
  assert.match(diff, /\+registry=/);
  assert.doesNotMatch(diff, /SECRET/);
});

test("an agent's keys go to it alone: not to its shell, to Banyan's tools or to another program", (t) => {
  const world = worldWithShop(t);
  const show = "echo [$ANTHROPIC_API_KEY $FOR_MCP_TOKEN $EXTRA_TOKEN $OPENAI_API_KEY $SHARED_TOKEN]";
  const agent = `#!/bin/bash\n${show}\nbash -c '${show}'\nbanyan tool run_command '{"command": "${show}"}' | head -1\n`;
  world.write("bin/claude", agent, { mode: 0o755 });
  world.prependPath(world.path("bin"));
  world.write("home/.claude.json", '{"mcpServers": {"a": {"env": {"OPENAI_API_KEY": "${FOR_MCP_TOKEN}"}}}}');
  for (const name of show.match(/[A-Z_]{5,}/g)) world.env[name] = name.toLowerCase().split("_")[0];
  world.ok(["grant", "variable", "EXTRA_TOKEN", "--agent", "claude", "--global"]);
  world.ok(["grant", "variable", "SHARED_TOKEN", "--global"]);
  assert.equal(world.ok(["run", "--", "claude"], { cwd: "app" }), "[anthropic for extra shared]\n[ shared]\n[ shared]\n");
  assert.equal(confinedOk(world, show), "[ shared]");
});

test("an added agent gets its model's key, and a grant reaches its chat with the next prompt", (t) => {
  const { world, api, events } = createShop(t, { resume: true });
  Object.assign(world.env, { OPENROUTER_API_KEY: "model", DEPLOY_TOKEN: "deploy" });
  const prompt = script({ shell: `echo $OPENROUTER_API_KEY $DEPLOY_TOKEN >> '${api}/seen'` });
  const [{ session }] = events(prompt, "--approve", "all");
  world.ok(["-s", session, "grant", "variable", "DEPLOY_TOKEN"]);
  assert.equal(world.run(["chat", "-s", session, "--approve", "all", "-p", prompt]).status, 0);
  assert.equal(world.read("api/seen"), "model\nmodel deploy\n");
});
