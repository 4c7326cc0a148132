// Images, follow-ups, rewinds, options and usage, with real agents.
import assert from "node:assert/strict";
import { test } from "node:test";

import { openChat, PIXEL } from "../support/chat-client.js";
import { treeOf } from "../support/checkpoints.js";
import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";

const STEERABLE = ["claude", "codex"];

/** A step that the model holds back until `release` is called. `reached` resolves when it gets there. */
function held(step) {
  let reach, release;
  const reached = new Promise((resolve) => (reach = resolve));
  const released = new Promise((resolve) => (release = resolve));
  return { step: { ...step, after: () => (reach(), released) }, reached, release };
}

for (const agent of agentsUnderTest) {
  test(`${agent} gets an image, a queued prompt and steering, and forgets what is rewound`, async (t) => {
    const { world, model, api, web } = await shopWithAgent(t, agent);
    const chat = await openChat(t, world, { agent });
    /** What the model was last asked to go on from. */
    const context = () => JSON.stringify(model.requests.findLast(({ body }) => body.tools?.length));

    const first = held({ shell: "echo kept > kept.txt" });
    model.play([first.step, { say: "Heron noted." }]);
    await chat.prompt("Remember the heron", { images: [PIXEL] });
    await first.reached;
    assert.match(context(), /image\/png.{0,40}iVBORw0KGgo|iVBORw0KGgo.{0,200}image\/png/);

    const later = [{ shell: `rm user.txt && echo otter > '${web}/caller.txt'` }, { say: "Otter noted." }];
    model.playFor("Remember the otter", later);
    assert.equal((await chat.prompt("Remember the otter", { queue: true })).outcome, "queued");
    if (STEERABLE.includes(agent))
      assert.equal((await chat.prompt("Mind the badger", { steer: true })).outcome, "steered");
    first.release();
    const events = await chat.settled();
    assert.deepEqual(
      events.filter(({ type }) => /prompt|turn_end/.test(type)).map(({ text, outcome }) => outcome ?? text),
      ["Remember the heron", "completed", "Remember the otter", "completed"],
    );
    assert.equal(context().includes("Mind the badger"), STEERABLE.includes(agent));
    assert.deepEqual([world.exists("api/user.txt"), world.read("web/caller.txt")], [false, "otter\n"]);

    const { prompts } = await chat.call("chat.prompts");
    assert.equal((await chat.call("chat.rewind", { seq: prompts[1].seq })).text, "Remember the otter");
    assert.equal(world.read("api/user.txt"), "field: full_name\n");
    assert.deepEqual(Object.keys(treeOf(web)), ["caller.txt"]);
    assert.equal(world.git(web, "status", "--short"), "");
    assert.ok(world.exists(`${api}/kept.txt`));

    model.play([{ say: "Lynx noted." }]);
    assert.equal((await chat.turn("Remember the lynx")).at(-1).outcome, "completed");
    assert.match(context(), /Remember the heron.*Remember the lynx/);
    assert.match(context(), /iVBORw0KGgo/);
    assert.doesNotMatch(context(), /otter/i);
    await world.start(["daemon", "stop"]).done;
  });
}
