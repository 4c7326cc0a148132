import assert from "node:assert/strict";
import { test } from "node:test";
import { button, checkScreen, openPage } from "../support/browser.js";
import { createDirectionShop } from "../support/directions.js";

const nodePackage = (/** @type {string} */ name, dependencies = {}) => ({
  "package.json": JSON.stringify({ name, version: "1.2.0", peerDependencies: dependencies }),
});

test("the overview draws which project depends on which, and links them", async (t) => {
  const { world } = createDirectionShop(t, {
    web: nodePackage("web", { client: "^1.0.0", schema: "^1.0.0" }),
    client: nodePackage("client", { schema: "^0.9.0" }),
    schema: nodePackage("schema"),
    notes: undefined,
  });
  const page = await openPage(t, world, { view: "/overview" });
  const card = page.getByRole("region", { name: "Dependencies" });
  await card.getByText(/1.2.0 is outside the range/).waitFor();
  assert.deepEqual(await card.getByRole("listitem").locator("b").allTextContents(), ["schema", "client", "web"]);
  assert.equal(await card.locator('path[data-dashed="true"]').count(), 3);

  await button(card, "Link").click();
  // The page hears of each link as it is made. The button is enabled once all are.
  await button(card, "Remove links").click({ trial: true });
  assert.equal(await card.locator('path[data-dashed="false"]').count(), 3);
  await checkScreen(page, "overview-dependencies");
});
