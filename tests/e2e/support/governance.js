// A workspace "shop" with code, specs and guidelines, for the page's views of them.
import assert from "node:assert/strict";
import { addScriptedAgent } from "./agents.js";
import { directionCommands } from "./directions.js";
import { requirement, spec } from "./proposals.js";
import { createWorld } from "./world.js";

export const MARKUP = "<img src=x onerror=alert(1)>";

export const USERS_CODE = `export interface User {
  id: string;
  login: string;
}

export function normalise(login: string): string {
  return login.trim().toLowerCase();
}
`;

export function createGovernedShop(t, agentOptions = {}) {
  const world = createWorld(t);
  const projects = [
    world.repo("api", {
      "src/users.ts": USERS_CODE,
      "openspec/specs/users/spec.md": spec(
        requirement("Login names", "keep login names unique, whatever their case", ["A name is taken"]),
        requirement("Legacy ids", "accept the numeric ids of the first version", ["An old link is opened"]),
      ),
      "guidelines/errors.md": "# Errors\n\nEvery error has a stable `code`, and a message that is safe to show.\n",
    }),
    world.repo("web", { "src/profile.ts": "export const PAGE_SIZE = 50;\nexport const AVATAR_PIXELS = 96;\n" }),
    world.repo("billing"),
  ];
  world.ok(["workspace", "create", "shop", ...projects]);
  const agent = addScriptedAgent(world, agentOptions);
  return {
    world,
    agent,
    ...directionCommands(world),
    /** Runs a command in the workspace, asserts success and returns its `--json` data. */
    banyan: (...args) => world.json(["-w", "shop", ...args]),
  };
}

/** The parts of a view. Only one dialog is open at a time. */
export function partsOf(page) {
  const main = page.getByRole("main");
  return { main, details: main.getByRole("region", { name: "Details" }), dialog: page.getByRole("dialog") };
}

export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

export const sees = (within, text) => within.getByText(text).filter({ visible: true }).first().waitFor();

export async function assertMarkupIsText(within) {
  await sees(within, MARKUP);
  assert.equal(await within.locator("img").count(), 0);
}
