// The guide "From review to pull requests", against a real Gitea.
import assert from "node:assert/strict";
import { test } from "node:test";

import { startGitea } from "../support/forges.js";
import { createGuideWorld, followGuide, RENAME } from "../support/guides.js";
import { eventually } from "../support/world.js";

const gitea = await startGitea();

test("from review to pull requests", async (t) => {
  const { world } = createGuideWorld(t, {
    scripts: { "Rename name to display_name everywhere": [{ quietShell: "echo scratch > notes.txt" }, ...RENAME] },
    otherwise: [{ quietShell: "echo 'show(user.display_name ?? user.login);' > ../web/profile.js" }],
  });
  world.mkdir("web", {
    ".banyan.toml": '[commands]\ndev = "node server.js"\n',
    "server.js": 'require("http").createServer().listen(process.env.PORT);\n',
  });
  world.git("web", "add", "--all");
  world.git("web", "commit", "--message", "Add a server");
  const routes = await gitea.host(world, "api", "web");
  world.ok(["workspace", "create", "shop", "api", "web"]);
  const pull = (project) => gitea.ask("author", "GET", `${routes[project]}/pulls/1`);

  async function review() {
    const comments = [{ path: "profile.js", new_position: 1, body: "Fall back to the login." }];
    await gitea.ask("reviewer", "POST", `${routes.web}/pulls/1/reviews`, { event: "COMMENT", comments });
    const status = { context: "lint", state: "failure", description: "1 problem" };
    await gitea.ask("author", "POST", `${routes.web}/statuses/${(await pull("web")).head.sha}`, status);
    for (const project of ["api", "web"]) await eventually(async () => (await pull(project)).mergeable, { timeout: 60_000 });
  }
  async function agentAnswers() {
    const [chat] = world.json(["-w", "shop", "-d", "rename", "session", "list", "--search", "Rename"]).sessions;
    world.ok(["session", "attach", chat.id]);
  }
  async function merge() {
    for (const project of ["api", "web"]) {
      const pushed = world.git(project, "rev-parse", "feature/display-name");
      await eventually(async () => (await pull(project)).head.sha === pushed);
      await gitea.merge(routes[project], 1);
    }
  }

  await followGuide(world, "guides/pull-requests.md", {
    spellings: Object.fromEntries(
      Object.entries(routes).map(([name, route]) => [gitea.site + route.replace("/repos", ""), `https://git.example.com/shop/${name}`]),
    ),
    before: {
      "banyan direction checks rename": review,
      'banyan -d rename commit -m "Fall back to the login"': agentAnswers,
      "banyan direction finish rename": merge,
    },
  });
  assert.equal(world.read("web/profile.js"), "show(user.display_name ?? user.login);\n");
});
