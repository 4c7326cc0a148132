// The shop, with what tests of changes that are set aside share.
import assert from "node:assert/strict";
import { createDirectionShop } from "./directions.js";
import { confined } from "./sandbox.js";

export function createGuardedShop(t, projects) {
  const shop = createDirectionShop(t, projects);
  const { world } = shop;
  const items = () => world.json(["inbox"]).items;
  return {
    ...shop,
    banyan: (...args) => world.ok(["-w", "shop", ...args]),
    /** Runs a script in api's sandbox, asserts success and returns stderr, which holds the summary. */
    run(script, ...flags) {
      const { status, stderr } = confined(world, script, { cwd: "api", flags });
      assert.equal(status, 0, `${script}\n${stderr}`);
      return stderr;
    },
    /** The files of each item in the inbox. */
    waiting: () => items().map(({ edits }) => edits.map(({ path }) => path)),
    /** Answers the only item. */
    answer(verb) {
      const [item, ...others] = items();
      assert.deepEqual(others, []);
      world.ok(["inbox", verb, item.id]);
    },
  };
}
