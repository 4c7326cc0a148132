// The commands of the manual's guides work in order, and print what the guides show.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import test from "node:test";

import { createGuideWorld, followGuide, RENAME } from "./support/guides.js";
import { requirement, section } from "./support/proposals.js";
import { call, soon } from "./support/teams.js";

function createGuideShop(t, options) {
  const shop = createGuideWorld(t, options);
  shop.world.ok(["workspace", "create", "shop", "api", "web"]);
  return shop;
}

test("a first change", async (t) => {
  const { world } = createGuideWorld(t, { otherwise: RENAME });
  await followGuide(world, "getting-started.md", { cwd: "." });
  assert.equal(world.git("web", "show", "main:profile.js"), "show(user.display_name);");
});

test("working with directions", async (t) => {
  const { world } = createGuideShop(t, { otherwise: RENAME });
  await followGuide(world, "guides/directions.md");
  assert.equal(world.git("web", "show", "main:profile.js"), "show(user.display_name);");
});

test("a team", async (t) => {
  const { world } = createGuideShop(t, {
    scripts: {
      "Let customers pay by invoice": [
        call("ledger_note", { criteria: ["An order can be paid by invoice"] }),
        call("ledger_step", { id: "api", title: "Accept invoices", member: "backend", state: "started" }),
        call("member_start", { role: "backend", project: "api", task: "Accept invoices" }),
        call("member_wait", { members: ["backend"] }),
        call("ledger_step", { id: "api", state: "done" }),
        { tool: { title: "Check the result" } },
        { say: "Customers can now pay by invoice." },
      ],
      "Accept invoices": [{ quietShell: "echo 'terms = 30' > invoice.py" }, { say: "Added invoice.py." }],
    },
  });
  const orchestrator = () => world.json(["-w", "shop", "direction", "show", "invoice"]).orchestrator;
  const finished = () => soon(() => [orchestrator()].some(({ state, last_words }) => state === "idle" && last_words));
  await followGuide(world, "guides/team.md", { before: { "banyan direction show invoice": finished } });
});

test("proposals", async (t) => {
  const change = "openspec/changes/add-nick";
  const delta = section("ADDED", requirement("Nick", "give each user a nick"));
  const documents = `cd ${change}; mkdir -p specs/users; echo '${delta}' > specs/users/spec.md; echo '- [ ] Add it' > tasks.md`;
  const { world } = createGuideShop(t, {
    scripts: { "Write the documents of api/add-nick": [{ quietShell: documents }] },
    otherwise: [{ quietShell: `echo "nick = 'ada'" >> user.py; echo '- [x] Add it' > ${change}/tasks.md` }],
  });
  await followGuide(world, "guides/proposals.md");
  assert.match(world.read("api/openspec/specs/users/spec.md"), /Requirement: Nick/);
});

test("Banyan in an editor", (t) => followGuide(createGuideShop(t).world, "guides/editors.md"));

test("the network and grants", async (t) => {
  const { world } = createGuideShop(t);
  const server = http.createServer((_, reply) => reply.end("Hello\n")).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  world.write("home/datasets/orders.csv", "id\n1\n2\n");
  world.write("api/.env", "TOKEN=dummy\n");
  const spellings = { [`localhost:${server.address().port}`]: "localhost:8080" };
  await followGuide(world, "guides/network.md", { spellings });
});
