// Tool calls under one scope.
import assert from "node:assert/strict";
import { createWorld } from "./world.js";

export const isRoot = process.getuid() === 0;

/** `options` are those of `World.tool`. */
export function toolsIn(world, options) {
  const ok = (name, input) => world.toolOk(name, input, options);
  return {
    ok,
    lines: (name, input) => ok(name, input).split("\n").slice(0, -1),
    data: (name, input) =>
      JSON.parse(world.toolOk(name, input, { ...options, flags: ["--json", ...(options.flags ?? [])] })),
    /** Asserts that the call fails with a message that matches. */
    refused(name, input, message) {
      const { status, stdout, stderr } = world.tool(name, input, options);
      assert.notEqual(status, 0, `${name} ${JSON.stringify(input)} succeeded: ${stdout}`);
      assert.match(stdout + stderr, message);
    },
    /** Resolves to {status, stdout, stderr}. */
    start: (name, input) => world.start([...(options.flags ?? []), "tool", name, JSON.stringify(input)], options).done,
  };
}

/** A workspace of plain folders, given as {directory: {file: content}}, and its tools. */
export function createProjects(t, projects) {
  const world = createWorld(t);
  const dirs = Object.entries(projects).map(([name, files]) => world.mkdir(name, files));
  world.ok(["workspace", "create", "shop", ...dirs]);
  return { world, ...toolsIn(world, { flags: ["-w", "shop"] }) };
}
