// Asking the user about a host.
import assert from "node:assert/strict";
import { test } from "node:test";

import { addScriptedAgent, script } from "../support/agents.js";
import { createInternet, greeting, networkLog } from "../support/internet.js";
import { openTerminal } from "../support/terminal.js";
import { createWorld, eventually } from "../support/world.js";

test("questions about hosts", async (t) => {
  const internet = await createInternet(t);
  const world = createWorld(t);
  world.repo("app");
  world.ok(["workspace", "create", "shop", world.path("app")]);
  const agent = addScriptedAgent(world);
  for (const name of ["one", "two", "three", "four", "five"]) await internet.serve(`${name}.example`, 7000);
  const call = (name) => ({ shell: `bash -c "${greeting(`${name}.example`, 7000)}"` });
  const chat = (flags, ...steps) =>
    world.start(["chat", "--approve", "all", ...flags, "-p", script(...steps)], { cwd: "app" });
  const question = () => eventually(() => world.json(["inbox"]).items[0], { timeout: 30_000 });

  await t.test("--approve all does not answer, and with nobody there both the agent and the user are told", async () => {
    const { stdout, stderr } = await chat([], call("one")).done;
    const hint = /`banyan network allow one\.example -w shop`/;
    assert.match(stdout, hint);
    assert.match(stderr, hint);
    await chat(["-s", world.json(["session", "list"]).sessions[0].id]).done;
    assert.match(agent.prompts().at(-1), hint);
    assert.deepEqual(internet.lookups, []);
  });

  await t.test("the inbox answers once, for the session, for the workspace, or no", async () => {
    const many = `for (let i = 0; i < 5; i++) net.connect(7000, "one.example").once("data", function () { console.log("got"); this.destroy() })`;
    const steps = [{ shell: `node -e '${many}'` }, ...["one", "one", "two", "three", "three"].map(call)];
    const turn = chat(["--inbox"], ...steps);
    let session;
    for (const [host, ...answer] of [
      ["one", "approve"],
      ["one", "approve", "--for-session"],
      ["two", "approve", "--always"],
      ["three", "reject"],
    ]) {
      const item = await question();
      assert.equal(item.kind, "host");
      assert.match(item.title, new RegExp(`^Connect to ${host}\\.example:7000 \\((node|bash)\\)$`));
      assert.equal(world.json(["inbox"]).items.length, 1);
      assert.ok(!internet.lookups.includes("three.example"));
      world.ok(["inbox", ...answer, item.id]);
      session = item.session;
    }
    const { stdout } = await turn.done;
    assert.equal(stdout.match(/got/g)?.length, 5);
    assert.equal(stdout.match(/(one|two)\.example here/g)?.length, 3);
    assert.equal(internet.reached("three.example"), 0);
    assert.ok(networkLog(world, ["-s", session]).includes("refused tcp three.example:7000"));

    world.ok(["daemon", "stop"]);
    const both = [call("one"), call("two")];
    assert.match((await chat(["-s", session], ...both).done).stdout, /one\.example here[^]*two\.example here/);
    assert.match((await chat([], ...both).done).stdout, /may not reach one\.example[^]*two\.example here/);
  });

  await t.test("`network allow` settles a question that waits", async () => {
    const turn = chat(["--inbox"], call("three"));
    await question();
    world.ok(["network", "allow", "three.example", "-w", "shop"]);
    assert.match((await turn.done).stdout, /three\.example here/);
  });

  await t.test("a chat and a run ask on their terminal", async (t) => {
    for (const [host, args] of [
      ["four", ["chat", "--approve", "all", "-p", script(call("four"))]],
      ["five", ["run", "--", "bash", "-c", call("five").shell]],
    ]) {
      const terminal = openTerminal(t, world, args, { cwd: "app" });
      await terminal.waitFor(new RegExp(`Connect to ${host}\\.example:7000[^]*for the workspace[^]*(n no:|Allow\\?)`));
      terminal.press("w", "Enter");
      await terminal.waitFor(new RegExp(`${host}\\.example here[^]*\\[exit 0\\]`));
    }
    assert.match(world.read("banyan-home/config/config.toml"), /four\.example[^]*five\.example/);
  });
});
