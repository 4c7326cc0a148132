// Proposals in the workspace "shop", and the real OpenSpec to compare with.
import path from "node:path";

import { checkout } from "./world.js";

const OPENSPEC = path.join(checkout, "node_modules/@fission-ai/openspec/bin/openspec.js");
const OFFLINE = { OPENSPEC_TELEMETRY: "0", DO_NOT_TRACK: "1", OPENSPEC_NO_UPDATE_CHECK: "1", CI: "1" };

/** Runs OpenSpec's own command line and returns {status, stdout, stderr}. */
export const openspec = (world, cwd, ...args) =>
  world.exec(process.execPath, [OPENSPEC, ...args], { cwd, env: OFFLINE });

export const requirement = (name, says = "work", scenarios = ["Usual"]) =>
  `### Requirement: ${name}\nThe system SHALL ${says}.\n` +
  scenarios.map((each) => `\n#### Scenario: ${each}\n- **WHEN** asked\n- **THEN** it does\n`).join("");

export const PURPOSE = "## Purpose\nSays how users are stored, named and shown to the callers of the API.\n";

export const spec = (...requirements) => `# users\n\n${PURPOSE}\n## Requirements\n\n${requirements.join("\n")}`;

export const section = (operation, ...parts) => `## ${operation} Requirements\n\n${parts.join("\n")}\n`;

export const rename = (from, to) => `- FROM: \`### Requirement: ${from}\`\n- TO: \`### Requirement: ${to}\`\n`;

export const PROPOSAL =
  "## Why\nCallers need to tell users apart by more than the name that they log in with.\n\n## What Changes\n- Users\n";

/** The files of a finished change, relative to its project. `deltas` is {capability: text}. */
export function change(id, deltas, more = {}) {
  const files = { "proposal.md": PROPOSAL, "tasks.md": "- [x] 1.1 Do it\n", ...more };
  for (const [capability, text] of Object.entries(deltas)) files[`specs/${capability}/spec.md`] = text;
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`openspec/changes/${id}/${name}`, text]));
}

/** `banyan proposal ...` for a world that has a workspace named "shop". */
export function proposalCommands(world, ...flags) {
  const command = (args) => ["-w", "shop", ...flags, "proposal", ...args];
  return {
    run: (...args) => world.run(command(args)),
    ok: (...args) => world.ok(command(args)),
    json: (...args) => world.json(command(args)),
    /** {"PROJECT/ID": state} */
    states: (...args) =>
      Object.fromEntries(
        world.json(command(["list", ...args])).proposals.map((each) => [`${each.project}/${each.id}`, each.state]),
      ),
  };
}

/** {name: id} */
export function projectIds(world) {
  const { projects } = world.json(["-w", "shop", "workspace", "show"]);
  return Object.fromEntries(projects.map(({ name, id }) => [name, id]));
}
