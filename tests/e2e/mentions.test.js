// Mentions: what the agent is sent for them, what is refused, and Tab.
import assert from "node:assert/strict";
import { test } from "node:test";
import { addScriptedAgent } from "./support/agents.js";
import { createShop } from "./support/shop.js";
import { openTerminal } from "./support/terminal.js";
import { createWorld } from "./support/world.js";

function shopWithCarts(t, options) {
  const shop = createShop(t, options);
  shop.world.write("api/lib/cart.ts", "api cart\n");
  shop.world.write("web/lib/cart.ts", "\uFEFFone\r\ntwo\r\nthree\r\n");
  shop.world.write("web/my notes/café 🌳.md", "espresso\n");
  /** Returns what the agent was sent and what the user was told. */
  const send = (prompt) => {
    const { status, stderr } = shop.chat(prompt);
    assert.equal(status, 0, stderr);
    return { sent: shop.agent.prompts().at(-1), stderr };
  };
  return { ...shop, send };
}

test("a named root is the only one searched, and without a name each root gives its copy", (t) => {
  const { send } = shopWithCarts(t);
  const named = send('Compare (@web:/lib/cart.ts:2-3), @"/my notes/café 🌳.md" and @web:/lib/.').sent;
  assert.match(named, /<file name="web:lib\/cart.ts" lines="2-3">\ntwo\nthree\n<\/file>/);
  assert.match(named, /<file name="web:my notes\/café 🌳.md">\nespresso\n/);
  assert.match(named, /<folder name="web:lib">\nweb:lib\/cart.ts\n<\/folder>/);
  assert.doesNotMatch(named, /api cart/);
  assert.match(send("@/lib/cart.ts").sent, /"api:lib\/cart.ts">\napi cart\n[^]*"web:lib\/cart.ts">\none\ntwo\n/);
  assert.doesNotMatch(
    send('a@b.co @Override @app.route("/x") @types/node @on:click @defaced `@/x`').sent,
    /<mentions>/,
  );
});

test("a mention that fails refuses the prompt, and no agent hears of it", (t) => {
  const { world, agent, chat } = shopWithCarts(t);
  world.symlink(world.write("elsewhere/secret.txt", "secret\n"), "web/link.txt");
  const refusals = {
    "@shop:/a.ts": "Workspace 'shop' not found",
    "@shop:git-changes": "Workspace 'shop' not found",
    "@/none.ts": "File not found in any workspace. Searched: api, web",
    "@api:/link.txt": "File not found in workspace 'api'",
    "@/link.txt": "outside the scope",
    "@web:/../api/lib/cart.ts": "leads out of its root",
    "@web:/lib/cart.ts:9": "has no line 9: it has 3 lines",
    "@web:/lib/cart.ts:3-2": "no range",
    "@1234abc": "Commit '1234abc' not found. Searched: api, web",
  };
  for (const [prompt, message] of Object.entries(refusals)) {
    const { status, stderr } = chat(prompt);
    assert.equal(status, 1, prompt);
    assert.ok(stderr.includes(message), stderr);
  }
  assert.deepEqual(agent.messages(), []);
});

test("the model and the user are both told what is cut", (t) => {
  const { world, send } = shopWithCarts(t);
  world.write("web/logo.png", Buffer.from([1, 0, 2]));
  world.write("web/huge.log", "a line of the log\n".repeat(300_000));
  world.write("web/min.js", "x".repeat(1_000_000));
  const { sent, stderr } = send("@/logo.png @/huge.log @/min.js @web:git-changes");
  assert.ok(sent.length < 420_000);
  for (const told of [sent, stderr]) {
    assert.match(told, /web:logo.png is a binary file/);
    assert.match(told, /web:huge.log \(.*\) is cut after line \d+/);
    assert.match(told, /web:min.js has 1 long line cut/);
    assert.match(told, /The diff of web .* is cut/);
  }
});

test("git mentions cover every root, or the one named", (t) => {
  const { world, web, send } = shopWithCarts(t);
  assert.match(
    send("@git-changes").sent,
    /<git-changes name="api">[^]*\+api cart[^]*<git-changes name="web">[^]*\+espresso/,
  );
  assert.doesNotMatch(send("@web:git-changes").sent, /api cart/);
  world.git(web, "add", "--all");
  world.git(web, "commit", "--message", "Add the notes");
  const { sent } = send(`Why @${world.git(web, "rev-parse", "HEAD")}?`);
  assert.match(sent, /<commit name="web:\w+">[^]*Add the notes[^]*\+espresso/);
});

test("an agent that works in the primary project alone gets no file of another root", (t) => {
  const { agent, chat, send } = shopWithCarts(t, { additionalDirectories: false });
  assert.doesNotMatch(send("@/lib/cart.ts").sent, /three/);
  assert.match(chat("@web:/lib/cart.ts").stderr, /Workspace 'web' not found/);
  assert.equal(agent.prompts().length, 1);
});

test("with --workspace /, mentions, rules and Tab stay on the launch project", async (t) => {
  const world = createWorld(t);
  const cwd = world.repo("app", { "AGENTS.md": "app rule\n", "etc/passwd": "the app's own\n" });
  const outside = world.write("other/unique.txt", "outside\n");
  world.write("AGENTS.md", "outer rule\n");
  const agent = addScriptedAgent(world);
  world.ok(["-w", "/", "-p", "@/etc/passwd @git-changes"], { cwd });
  assert.match(agent.prompts()[0], /app rule[^]*the app's own[^]*<git-changes name="app">/);
  assert.doesNotMatch(agent.prompts()[0], /outer rule|root:x/);
  assert.match(world.run(["-w", "/", "-p", `@${outside}`], { cwd }).stderr, /Searched: app\n/);

  const terminal = openTerminal(t, world, ["-w", "/"], { cwd });
  await terminal.waitFor(/\n>$/);
  terminal.type("@unique\t @passwd\t");
  await terminal.waitFor(/> @unique @app:\/etc\/passwd$/);
});

test("Tab completes roots, folders and fuzzy names, in a form that resolves", async (t) => {
  const { world, agent } = shopWithCarts(t);
  const terminal = openTerminal(t, world, ["-w", "shop"]);
  await terminal.waitFor(/\n>$/);
  terminal.type("é @w\tmy\t");
  await terminal.waitFor(/> é @web:"\/my notes\/"$/);
  terminal.type("\t @crt\t");
  await terminal.waitFor(
    / {2}@api:\/lib\/cart.ts\n {2}@web:\/lib\/cart.ts\n> é @web:"\/my notes\/café 🌳.md" @api:\/lib\/cart.ts$/,
  );
  terminal.press("Tab", "Enter");
  await terminal.waitFor(/You said: é @web:"\/my notes\/café 🌳.md" @web:\/lib\/cart.ts/);
  assert.match(agent.prompts()[0], /espresso[^]*three/);
});

test("a refused prompt comes back to be corrected", async (t) => {
  const { world, agent } = shopWithCarts(t);
  const terminal = openTerminal(t, world, ["-w", "shop"]);
  await terminal.waitFor(/\n>$/);
  terminal.paste("Explain\n@api:/lib/cart.tsx");
  terminal.press("Enter");
  await terminal.waitFor(/File not found[^]*> Explain\s+@api:\/lib\/cart.tsx$/);
  terminal.press("BSpace", "Enter");
  await terminal.waitFor(/You said: Explain\n@api:\/lib\/cart.ts\n/);
  assert.match(agent.prompts()[0], /api cart/);
});
