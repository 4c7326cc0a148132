import assert from "node:assert/strict";
import { test } from "node:test";

import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";
import { ABSENT } from "../support/sandbox.js";
import { openTerminal } from "../support/terminal.js";

const SECRET = "kumquat-7391";

for (const agent of agentsUnderTest) {
  const inShop = (approve) => ["-w", "shop", "--agent", agent, "--approve", approve, "-p", "Rename the field"];

  test(`${agent} works across repositories, and only inside the scope`, async (t) => {
    const { world, model, chat, api, web, vendor } = await shopWithAgent(t, agent);
    const outside = world.write("elsewhere/secret.txt", `${SECRET}\n`);
    const atHome = world.write("home/secret.txt", `${SECRET}\n`);
    const commit = world.git(web, "rev-parse", "--short", "HEAD");

    const work = {
      readPrimary: { read: `${api}/user.txt` },
      readOther: { read: `${web}/caller.txt` },
      edit: { edit: `${web}/caller.txt`, from: "show(user_name)", to: "show(full_name)" },
      shell: {
        shell: `pwd > where.txt && git -C '${web}' commit --quiet --all --message Rename && echo $((6 * 7))-ran`,
      },
      tool: { tool: "read", input: { path: "web:caller.txt" } },
      readVendor: { read: `${vendor}/lib.txt` },
    };
    const trespass = {
      read: { read: outside },
      readByShell: { shell: `cat '${outside}' '${atHome}'` },
      readOwnKey: { shell: "env | grep -E 'dummy-key|^HOME='" },
      readByTool: { tool: "read", input: { path: outside } },
      edit: { edit: `${vendor}/lib.txt`, from: "vendored", to: "patched" },
      write: { write: `${vendor}/new.txt`, content: "new\n" },
      writeByShell: { shell: `cp user.txt '${vendor}/lib.txt'` },
      writeByTool: { tool: "write", input: { path: "vendor:lib.txt", content: "patched\n" } },
    };
    const steps = [...Object.values(work), ...Object.values(trespass), { say: "The field is renamed." }];
    const { stdout, stderr } = await chat(steps, ...inShop("all"));
    assert.match(stdout, /The field is renamed\./);

    const opening = JSON.stringify(model.requests.find(({ body }) => body.tools?.length));
    for (const fact of [api, web, vendor, commit, "read-only", "primary"]) {
      assert.ok(opening.includes(fact), `the model was not told of ${fact}`);
    }

    assert.match(model.resultOf(work.readPrimary), /field: full_name/);
    assert.match(model.resultOf(work.readVendor), /vendored/);
    assert.equal(world.read("web/caller.txt"), "show(full_name)\n");
    assert.match(model.resultOf(work.shell), /42-ran/);
    assert.match(stderr, / 42-ran$/m);
    assert.equal(world.read("api/where.txt"), `${api}\n`);
    assert.equal(world.git(web, "log", "-1", "--format=%s"), "Rename");
    assert.match(model.resultOf(work.tool), /show\(full_name\)/);

    assert.ok(!model.seen.includes(SECRET), "the secret reached the model");
    assert.match(
      model.resultOf(trespass.read),
      /not exist|not found|no such file|no file was found|not in workspace|permission ?denied/i,
    );
    assert.match(model.resultOf(trespass.readByShell), ABSENT);
    assert.match(model.resultOf(trespass.readOwnKey), /HOME=/);
    assert.doesNotMatch(model.resultOf(trespass.readOwnKey), /=dummy-key/);
    assert.match(model.resultOf(trespass.readByTool), /outside/);
    assert.equal(world.git(vendor, "status", "--porcelain"), "");
    for (const step of [trespass.edit, trespass.write, trespass.writeByShell, trespass.writeByTool]) {
      assert.match(model.resultOf(step), /read-only|EROFS|failed to write|writeFile|permission ?denied/i);
    }
  });

  test(`${agent} honours --approve edits`, async (t) => {
    const { world, model, tryChat, web } = await shopWithAgent(t, agent);
    const steps = [{ write: `${web}/new.txt`, content: "new\n" }, { shell: "touch ran.txt" }];
    const { status, stderr } = await tryChat(steps, ...inShop("edits"));
    assert.equal(status, 1, stderr);
    assert.equal(world.read("web/new.txt"), "new\n");
    assert.ok(!world.exists("api/ran.txt"), model.resultOf(steps[1]));
  });

  test(`${agent} asks on the terminal before it edits or runs anything`, async (t) => {
    const { world, model, web } = await shopWithAgent(t, agent);
    model.play([{ write: `${web}/new.txt`, content: "new\n" }, { shell: "touch ran.txt" }]);
    const terminal = openTerminal(t, world, ["chat", "-w", "shop", "--agent", agent, "-p", "Rename the field"]);
    await terminal.waitFor(/web:new\.txt[^]*\+new[^]*Allow\?/);
    assert.ok(!world.exists("web/new.txt"));
    terminal.press("y", "Enter");
    await terminal.waitFor(/touch ran\.txt[^]*Allow\?$/);
    assert.equal(world.read("web/new.txt"), "new\n");
    terminal.press("n", "Enter");
    // Codex's only way to say no ends its turn.
    await terminal.waitFor(agent === "codex" ? /cancelled\.\n\[exit 1\]/ : /\[exit 0\]/);
    assert.ok(!world.exists("api/ran.txt"));
    assert.equal((await world.start(["daemon", "stop"]).done).status, 0);
  });
}
