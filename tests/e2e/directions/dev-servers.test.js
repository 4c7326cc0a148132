// `banyan dev`, and what does and does not keep a merge out.
import assert from "node:assert/strict";
import { test } from "node:test";

import { createDirectionShop } from "../support/directions.js";
import { openTerminal } from "../support/terminal.js";
import { eventually } from "../support/world.js";

const serving = (answer) => ({
  ".banyan.toml": 'commands.dev = "node server.js"\n',
  "server.js": `require("http").createServer(async (_, reply) => reply.end(${answer})).listen(process.env.PORT);
    console.log("\\x1b[32mserving", process.cwd());`,
});
const PROJECTS = {
  api: serving(`"from " + process.cwd()`),
  "web-app": serving(`await (await fetch(process.env.BANYAN_URL_API)).text()`),
};

test("each direction's servers have ports of their own, reach each other, and block neither a merge nor a removal", async (t) => {
  const { world, commit, direction, open } = createDirectionShop(t, PROJECTS);
  const dev = (name, ...args) => world.json(["-w", "shop", "-d", name, "dev", ...args]).servers;
  const listening = (name) => eventually(() => dev(name, "status").every(({ state }) => state === "listening"));
  const copy = open("x");
  const [ofX, ofMainline] = [dev("x"), dev("mainline")];
  await listening("x");
  await listening("mainline");
  assert.equal(await (await fetch(ofX[1].url)).text(), `from ${copy.api}`);
  assert.equal(await (await fetch(ofMainline[1].url)).text(), `from ${world.path("api")}`);
  assert.equal(world.ok(["-w", "shop", "-d", "x", "dev", "logs", "api"]), `== api\nserving ${copy.api}\n`);
  assert.equal(dev("x", "restart", "api")[0].url, ofX[0].url);

  commit(copy.api, { a: "a\n" });
  assert.equal(direction("merge", "x").status, 0);
  assert.equal(direction("remove", "x").status, 0);
  await assert.rejects(fetch(ofX[0].url));
  assert.deepEqual(dev("mainline", "stop").map(({ state }) => state), ["stopped", "stopped"]);
  await assert.rejects(fetch(ofMainline[0].url));
});

test("a server that fails shows its output, and a project without one names the setting", (t) => {
  const { world } = createDirectionShop(t, { api: { ".banyan.toml": 'commands.dev = "echo no database; exit 3"\n' }, web: undefined });
  const failed = world.run(["-w", "shop", "dev"]);
  assert.equal(failed.status, 1);
  assert.match(failed.stdout, /== api\nno database\napi +exited with status 3/);
  assert.match(world.run(["-w", "shop", "dev", "start", "web"]).stderr, /web is no project with a dev server\n.*commands.dev/);
});

test("a shell at its prompt lets a sync and a merge through, and one that runs a command does not", async (t) => {
  const { world, api, commit, direction, open } = createDirectionShop(t);
  const copy = open("x");
  const terminal = openTerminal(t, world, ["-w", "shop", "-d", "x", "run", "--", "bash", "--norc"]);
  await terminal.waitFor(/[$#]$/);
  terminal.type("echo typed > typed.txt; sh -c 'echo busy$((1 + 1)); read line'");
  terminal.press("Enter");
  await terminal.waitFor(/busy2/);
  assert.match(direction("merge", "x").stderr, /is running in x/);
  terminal.press("Enter");
  await terminal.waitFor(/[$#]$/);
  commit(api, { later: "later\n" });
  assert.equal(direction("sync", "x").status, 0);
  assert.equal(direction("merge", "x").status, 0);
  assert.ok(world.exists("api/typed.txt") && world.exists(`${copy.api}/later`));
});
