// What the tests of pull requests share: a real Gitea, and projects whose remotes are on a forge.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";

import { eventually, World } from "./world.js";

export const devCache = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "banyan-dev");
const GITEA = path.join(devCache, "gitea/bin/gitea");
const PASSWORD = "dummy-password";

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** One for the file's tests, with the users "author" and "reviewer". */
export async function startGitea() {
  const host = new World();
  const port = await freePort();
  const site = `http://127.0.0.1:${port}`;
  host.write(
    "custom/conf/app.ini",
    `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = ${site}/\nOFFLINE_MODE = true\nDISABLE_SSH = true
[database]\nDB_TYPE = sqlite3\nSQLITE_JOURNAL_MODE = WAL\n[security]\nINSTALL_LOCK = true\nPASSWORD_HASH_ALGO = pbkdf2_v1
DISABLE_GIT_HOOKS = true\n[log]\nLEVEL = error\n[actions]\nENABLED = false\n[cron]\nENABLED = false\n[oauth2]\nENABLED = false
[api]\nMAX_RESPONSE_ITEMS = 2\n`,
  );
  const env = { ...host.env, GITEA_WORK_DIR: host.dir, USER: os.userInfo().username };
  const gitea = (...args) => {
    const { status, stdout, stderr } = host.exec(GITEA, args, { env });
    assert.equal(status, 0, stdout + stderr);
  };
  gitea("migrate");
  for (const name of ["author", "reviewer"]) {
    const account = ["--username", name, "--password", PASSWORD, "--email", `${name}@example.invalid`];
    gitea("admin", "user", "create", ...account, "--must-change-password=false");
  }
  const server = spawn(GITEA, ["web"], { cwd: host.dir, env, stdio: "ignore" });
  server.unref();
  after(async () => {
    server.ref();
    server.kill("SIGKILL");
    await once(server, "exit");
    host.destroy();
  });
  await eventually(() => fetch(`${site}/api/v1/version`).catch(() => false), { timeout: 60_000 });

  async function ask(user, method, route, body) {
    const headers = { authorization: `Basic ${btoa(`${user}:${PASSWORD}`)}`, "content-type": "application/json", connection: "close" };
    const reply = await fetch(`${site}/api/v1${route}`, { method, headers, body: body && JSON.stringify(body) });
    const text = await reply.text();
    assert.ok(reply.ok, `${method} ${route}: ${reply.status} ${text}`);
    return text && JSON.parse(text);
  }

  let made = 0;
  return {
    site,
    ask,
    /** Gives each project a private repository there, and the user a login. Returns the route of each in the API. */
    async host(world, ...projects) {
      world.write("home/.git-credentials", `${site.replace("//", `//author:${PASSWORD}@`)}\n`);
      world.git(".", "config", "--global", "credential.helper", "store");
      const routes = {};
      for (const project of projects) {
        const name = `${project}-${++made}`;
        routes[project] = `/repos/author/${name}`;
        await ask("author", "POST", "/user/repos", { name, private: true });
        await ask("author", "PUT", `${routes[project]}/collaborators/reviewer`, { permission: "write" });
        world.git(project, "remote", "add", "origin", `${site}/author/${name}.git`);
        world.git(project, "push", "--quiet", "--set-upstream", "origin", "HEAD");
      }
      return routes;
    },
    /** Gitea refuses until it has checked the last push. */
    merge: (route, number, how = "squash") =>
      eventually(
        () =>
          ask("reviewer", "POST", `${route}/pulls/${number}/merge`, { Do: how }).then(
            () => true,
            () => false,
          ),
        { timeout: 60_000 },
      ),
  };
}

/** For commands that a server of the test itself must answer. Returns {status, stdout, stderr}. */
export const inShop = (world, ...args) => world.start(["-w", "shop", ...args]).done;
