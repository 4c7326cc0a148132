// What four everyday questions cost a model in calls and bytes, with Banyan's tools and with a shell.
// Usage: bench/run questions (-w WORKSPACE | FOLDER...) [--symbols N] [--server COMMAND] [--no-tests]
// It changes no file, but runs the projects' tests, outside the sandbox too. With --server it checks the references
// against that language server, which is started in the folder that holds all the roots.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { parseArgs } from "node:util";
import { startLanguageServer } from "./questions/language-server.js";
import { banyan, printTable, run, withScratch } from "./support.js";

const { values: options, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    workspace: { type: "string", short: "w" },
    symbols: { type: "string", default: "100" },
    server: { type: "string" },
    "no-tests": { type: "boolean" },
  },
});

/** @typedef {{name: string, path: string}} Root */
/** @typedef {{name: string, qualified: string, isMethod: boolean, file: string, line: number}} Definition */
/** @typedef {{calls: number, bytes: number}} Cost */

/** @type {(flags: string[]) => Root[]} */
const rootsUnder = (flags) => JSON.parse(output([banyan, ...flags, "--json", "tool", "roots"], ".", false)).roots;

/**
 * What a command prints, whether or not it succeeds.
 * @param {string[]} command
 */
function output([program, ...args], cwd = ".", withErrors = true) {
  const { stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    encoding: "utf8",
    maxBuffer: 1 << 30,
    stdio: ["ignore", "pipe", "pipe"],
  });
  if (error) throw error;
  return withErrors ? stdout + stderr : stdout;
}

/** @type {(outputs: string[]) => Cost} */
const costOf = (outputs) => ({ calls: outputs.length, bytes: Buffer.byteLength(outputs.join("")) });

/** @type {(name: string, input: object) => any} */
const toolData = (name, input) =>
  JSON.parse(output([banyan, "-w", "asked", "--json", "tool", name, JSON.stringify(input)], ".", false));

/** The texts of all the pages of a tool's answer. */
function toolPages(/** @type {string} */ name, input = {}) {
  const pages = [];
  for (let more = {}; ;) {
    pages.push(output([banyan, "-w", "asked", "tool", name, JSON.stringify({ ...input, ...more })]));
    const offset = /^\[Showing .* Continue with offset (\d+)\.\]$/m.exec(pages[pages.length - 1])?.[1];
    if (!offset) return pages;
    more = { offset: Number(offset) };
  }
}

/**
 * An even sample of the functions, types and methods outside tests, without those that are called implicitly.
 * @param {Root[]} roots
 * @returns {Definition[]}
 */
function sampleOfDefinitions(roots) {
  const all = roots.flatMap((root) => {
    const files = output(
      ["rg", "--files", "--sort=path", "-tpy", "-tjs", "-tts", "-tgo", "-trust", "-tc", "-tcpp", "-tjava"],
      root.path,
    )
      .split("\n")
      .filter((file) => !/(^|[/_.])(tests?|spec|examples?|docs?|benchmarks?)[/_.]/.test(file));
    const tags = run(["ctags", "--options=NONE", "--sort=no", "--output-format=json", "--fields=+nK", "-L", "-"], {
      cwd: root.path,
      input: files.join("\n"),
    });
    return tags
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line))
      .filter(
        ({ kind, pattern }) =>
          /^(function|func|class|struct|interface|method)$/.test(kind) || (kind === "member" && /\bdef /.test(pattern)),
      )
      .filter(
        ({ name, scopeKind }) =>
          /^\w+$/.test(name) &&
          !/^(__|constructor$|anonymous)/i.test(name) &&
          !/^(function|member|method)$/.test(scopeKind),
      )
      .map(({ name, scope, scopeKind, line, path: file }) => {
        const isMethod = Boolean(scope) && scopeKind !== "package";
        return {
          name,
          qualified: isMethod ? `${scope}.${name}` : name,
          isMethod,
          file: path.join(root.path, file),
          line,
        };
      });
  });
  const count = Math.min(Number(options.symbols), all.length);
  return Array.from({ length: count }, (_, index) => all[Math.floor((index * all.length) / count)]);
}

/**
 * @param {Root[]} roots
 * @param {string} top
 * @param {Definition[]} symbols
 */
function printCosts(roots, top, symbols) {
  const rows = [["Question", "Shell", "Calls", "Bytes", "Banyan", "Calls", "Bytes", "Share of the bytes"]];
  /** @type {(question: string, peer: string, theirs: string[], tool: string, ours: string[]) => void} */
  const add = (question, peer, theirs, tool, ours) => {
    const costs = [costOf(theirs), costOf(ours)];
    const [their, our] = costs.map(({ calls, bytes }) => [String(calls), bytes.toLocaleString("en")]);
    rows.push([question, peer, ...their, tool, ...our, (costs[1].bytes / costs[0].bytes).toFixed(2)]);
  };
  const relative = roots.map((root) => path.relative(top, root.path) || ".");
  const ripgrep = (/** @type {string} */ pattern) => output(["rg", "--no-config", "-nw", pattern, ...relative], top);
  /** @type {(tool: string, input?: object) => string[]} */
  const forEachSymbol = (tool, input) =>
    symbols.flatMap(({ qualified }) => toolPages(tool, { symbol: qualified, ...input }));

  const mentions = symbols.map(({ name }) => ripgrep(name));
  add("Who uses it?", "`rg -nw NAME`", mentions, "`find_references`", forEachSymbol("find_references"));
  add(
    "The same, with each line",
    "`rg -nw NAME`",
    mentions,
    "with `source`",
    forEachSymbol("find_references", { source: true }),
  );
  const defined = forEachSymbol("find_definition");
  add("Where is it defined?", "`rg -nw NAME`", mentions, "`find_definition`", defined);
  const keyword = String.raw`(def|class|function|func( \(.*\))?|fn|type|struct|interface)`;
  add(
    "The same, knowing the keyword",
    "`rg -nw '(def\\|class\\|…) NAME'`",
    symbols.map(({ name }) => ripgrep(`${keyword} ${name}`)),
    "`find_definition`",
    defined,
  );

  const git = (/** @type {string} */ verb) => roots.map((root) => output(["git", verb, "."], root.path));
  add("Which files changed?", "`git status` in each", git("status"), "`git_status`", toolPages("git_status"));
  add("What changed?", "`git diff` in each", git("diff"), "`git_diff`", toolPages("git_diff"));
  if (!options["no-tests"]) {
    /** @type {{project: string, command: string}[]} */
    const tested = toolData("test", {}).projects;
    const theirs = tested
      .filter(({ command }) => command)
      .map(({ project, command }) => output(["bash", "-c", command], roots.find(({ name }) => name === project)?.path));
    add("What fails?", "the same test commands", theirs, "`test`", toolPages("test"));
  }
  printTable(`Questions about ${roots.map(({ name }) => name).join(", ")}, with ${symbols.length} symbols`, rows);
}

/**
 * @param {string} command
 * @param {Root[]} roots
 * @param {string} top
 * @param {Definition[]} symbols
 */
async function printAccuracy(command, roots, top, symbols) {
  const server = await startLanguageServer(command, top);
  const kinds = ["Functions and classes", "Methods"].map((title) => ({
    title,
    symbols: 0,
    theirs: 0,
    ours: 0,
    both: 0,
    exact: 0,
  }));
  const missed = [];
  for (const symbol of symbols) {
    const inRoots = (/** @type {string} */ place) => roots.some((root) => place.startsWith(`${root.path}/`));
    const theirs = new Set((await server.references(symbol)).filter(inRoots));
    if (theirs.size === 0) continue; // it is in a language that the server does not read
    /** @type {{path: string, line: number}[]} */
    const found = JSON.parse(
      output([banyan, "-w", "asked", "--json", "references", symbol.qualified], ".", false),
    ).references;
    const ours = new Set(
      found.map(
        (each) =>
          `${each.path.replace(/^([^:]*):/, (_, root) => `${roots.find(({ name }) => name === root)?.path}/`)}:${each.line}`,
      ),
    );
    const lacking = [...theirs].filter((place) => !ours.has(place));
    missed.push(...lacking.map((place) => `${symbol.qualified} at ${path.relative(top, place)}`));
    const kind = kinds[Number(symbol.isMethod)];
    kind.symbols++;
    kind.theirs += theirs.size;
    kind.ours += ours.size;
    kind.both += theirs.size - lacking.length;
    if (lacking.length === 0 && ours.size === theirs.size) kind.exact++;
  }
  server.stop();
  printTable(`References beside \`${command}\``, [
    ["Kind", "Symbols", "Answered exactly", "The server's lines", "Banyan's", "In both", "Precision", "Recall"],
    ...kinds.map(({ title, symbols: count, exact, theirs, ours, both }) =>
      [title, count, exact, theirs, ours, both, (both / ours).toFixed(3), (both / theirs).toFixed(3)].map(String),
    ),
  ]);
  for (const place of missed) console.log(`Missed: ${place}`);
}

if (!options.workspace && folders.length === 0) throw new Error("Give a workspace with -w, or its folders.");
const given = options.workspace ? rootsUnder(["-w", options.workspace]).map((root) => root.path) : folders;
await withScratch(async () => {
  run([banyan, "workspace", "create", "asked", ...given]);
  const roots = rootsUnder(["-w", "asked"]);
  let top = roots[0].path;
  while (roots.some((root) => path.relative(top, root.path).startsWith(".."))) top = path.dirname(top);
  const symbols = sampleOfDefinitions(roots);
  printCosts(roots, top, symbols);
  if (options.server) await printAccuracy(options.server, roots, top, symbols);
});
