// Every command and tool, through each door that it has, the slowest first.
import { parseArgs } from "node:util";
import * as cases from "./everything/cases.js";
import { commandLine, connectMcp, declared } from "./everything/doors.js";
import { createWorld } from "./everything/world.js";
import { formatTime, median, printTable, withScratch } from "./support.js";

const { values: options } = parseArgs({
  options: {
    workspace: { type: "string", multiple: true, default: ["small", "corpus"] },
    history: { type: "string", multiple: true, default: ["1", "10"] },
    only: { type: "string", default: "" },
    runs: { type: "string", default: "5" },
  },
});
for (const size of options.workspace) {
  if (size !== "small" && size !== "corpus") throw new Error("--workspace is small or corpus");
}
for (const count of [...options.history, options.runs]) {
  if (!/^[1-9]\d*$/.test(count)) throw new Error("--history and --runs are whole numbers from 1 on");
}

const DOORS = ["Command line", "MCP", "Page's socket"];
const { operations, tools, usages } = declared();
const commands = [...new Set([...operations, ...usages.keys()])];
const subjects = [
  ...commands.map((name) => ({ name, tool: false, recipe: cases.commands[name] })),
  ...tools.map((name) => ({ name, tool: true, recipe: cases.tools[name] })),
]
  .map((subject) => ({ ...subject, label: subject.tool ? `tool ${subject.name}` : subject.name.replace(".", " ") }))
  .filter(({ label }) => new RegExp(options.only).test(label));
const uncovered = subjects.filter(({ recipe }) => !recipe).map(({ label }) => label);
if (uncovered.length > 0) throw new Error(`bench/everything/cases.js has no case for: ${uncovered.join(", ")}`);

/**
 * The median of the runs after a first one, which warms the caches.
 * @param {import("./everything/world.js").World} world
 * @param {(typeof subjects)[number]} subject
 * @param {string} door
 */
async function timeThrough(world, { name, tool, recipe }, door) {
  const times = [];
  for (let run = 0; run <= Number(options.runs); run++) {
    const { in: place, ...given } = typeof recipe === "function" ? await recipe(world) : recipe;
    const call = { operation: name, tool, arguments: given, ...(tool ? { session: world.session } : {}), ...place };
    const mcp = door === "MCP" ? await connectMcp(call.session) : undefined;
    const through = mcp?.call ?? (door === "Command line" ? commandLine(usages) : world.page.call);
    try {
      const start = performance.now();
      await through(call);
      times.push(performance.now() - start);
    } finally {
      await mcp?.close();
      for (const cleanup of world.cleanups.splice(0)) await cleanup();
    }
  }
  return median(times.slice(1));
}

/** @param {import("./everything/world.js").World} world */
async function timeEverything(world) {
  const rows = [];
  for (const subject of subjects.filter(({ recipe }) => typeof recipe !== "string")) {
    const { name, tool, label } = subject;
    const has = [tool || usages.has(name), tool, tool || operations.includes(name)];
    const times = [];
    try {
      for (const [index, door] of DOORS.entries()) times.push(has[index] ? await timeThrough(world, subject, door) : 0);
      rows.push({ label, times });
    } catch (failure) {
      console.error(`${label} failed through ${DOORS[times.length]}: ${failure}`);
      process.exitCode = 1;
    }
  }
  rows.sort((one, other) => Math.max(...other.times) - Math.max(...one.times));
  return rows.map(({ label, times }) => [`\`${label}\``, ...times.map((time) => (time > 0 ? formatTime(time) : ""))]);
}

for (const size of options.workspace) {
  for (const times of options.history) {
    await withScratch(async (scratch) => {
      const world = await createWorld(scratch, size, Number(times));
      const rows = await timeEverything(world).finally(world.page.close);
      printTable(`Everything: ${size}, ${times} × the usual history`, [["Work", ...DOORS], ...rows]);
    });
  }
}
const untimed = subjects.flatMap(({ label, recipe }) => (typeof recipe === "string" ? [[`\`${label}\``, recipe]] : []));
if (untimed.length > 0) printTable("Not timed", [["Work", "Because"], ...untimed]);
