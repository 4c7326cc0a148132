// The page of a World's daemon, in Debian's Chromium.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after } from "node:test";
import axe from "axe-core";
import { launchChromium } from "./chromium.js";

const PATIENCE_MS = 30_000;
const SCREENS = [
  [1920, 1080],
  [1280, 800],
];
let browser;
after(async () => (await browser)?.close());

/**
 * Opens `view`, an address within `workspace`, or the launcher if that is null. Returns Playwright's page.
 * `banyan ui` runs in `cwd`.
 * The test fails if the page throws, breaks its content security policy or asks another server for anything.
 */
export async function openPage(t, world, { workspace = "shop", view = "", cwd = "." } = {}) {
  const address = new URL(world.json(["ui", "--no-open"], { cwd }).url);
  const base = workspace === null ? "" : `/w/${world.json(["workspace", "show", workspace]).id}`;
  browser ??= launchChromium();
  const context = await (await browser).newContext({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on(
    "console",
    (message) => /Content.Security.Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(address.origin) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  /** Loads another address within the workspace. */
  page.visit = (other) => page.goto(address.origin + base + other);
  await page.goto(address.origin + base + view + address.hash);
  return page;
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });

/**
 * Asserts that axe-core finds no serious violation in either theme.
 * With BANYAN_SCREENSHOTS set to a folder, it also saves the screen there, in both themes and at two widths.
 */
export async function checkScreen(page, name) {
  const folder = process.env.BANYAN_SCREENSHOTS;
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    for (const [width, height] of folder ? SCREENS : []) {
      fs.mkdirSync(folder, { recursive: true });
      await page.setViewportSize({ width, height });
      await page.screenshot({ path: path.join(folder, `${name}-${colorScheme}-${width}.png`) });
    }
    const options = {
      preload: false,
      resultTypes: ["violations"],
      runOnly: colorScheme === "dark" ? ["color-contrast"] : undefined,
    };
    const { violations } = await page.evaluate((given) => window.axe.run(given), options);
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    assert.deepEqual(serious, [], `${name}, ${colorScheme}:\n${serious.join("\n")}`);
  }
}
