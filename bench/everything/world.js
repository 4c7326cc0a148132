// The workspace in which everything is timed, and its history.
import fs from "node:fs";
import path from "node:path";
import { CORPUS_ROOTS, addScriptedAgent, banyan, checkout, corpus, run } from "../support.js";
import { WORKSPACE, connectPage } from "./doors.js";

const USUAL = { turns: 30, sessions: 100, directions: 2, refs: 200, commits: 1000 };
const PACKAGES = ["eslint", "@agentclientprotocol/sdk"];
const IDENTITY = "Bench <bench@example.invalid>";

/** @typedef {import("./doors.js").Arguments} Arguments */

/**
 * Returns the repositories. The small workspace is Banyan's own and two packages at the versions of the lock file.
 * @param {string} scratch
 * @param {string} size
 */
function makeRepositories(scratch, size) {
  const sources = size === "corpus" ? CORPUS_ROOTS.map((name) => path.join(corpus(), name)) : [checkout];
  const clones = sources.map((source, index) => {
    const clone = path.join(scratch, index === 0 ? "core" : path.basename(source));
    run(["git", "-c", "checkout.workers=0", "clone", "--quiet", source, clone]);
    run(["git", "checkout", "--quiet", "-B", "main"], { cwd: clone });
    return clone;
  });
  const copies = (size === "corpus" ? [] : PACKAGES).map((name) => {
    const copy = path.join(scratch, path.basename(name));
    const source = path.join(checkout, "node_modules", name);
    fs.cpSync(source, copy, { recursive: true, filter: (file) => file !== path.join(source, "node_modules") });
    run(["git", "init", "--quiet", "-b", "main"], { cwd: copy });
    return copy;
  });
  for (const cwd of [...clones, ...copies]) {
    run(["git", "config", "user.name", "Bench"], { cwd });
    run(["git", "config", "user.email", "bench@example.invalid"], { cwd });
    run(["git", "config", "commit.gpgSign", "false"], { cwd });
    fs.writeFileSync(path.join(cwd, ".banyan.toml"), '[commands]\ntest = "true"\ndiagnostics = "true"\n');
    fs.writeFileSync(path.join(cwd, "bench.c"), "int bench_symbol(void) { return 0; }\n");
    run(["git", "add", "--all"], { cwd });
    run(["git", "commit", "--quiet", "-m", "Prepare the benchmark"], { cwd });
  }
  return [...clones, ...copies];
}

/**
 * @param {string} cwd
 * @param {number} times
 */
function addCommitsAndRefs(cwd, times) {
  const commits = USUAL.commits * times;
  const stream = Array.from({ length: commits }, (_, number) => {
    const head = `commit refs/heads/main\nmark :${number + 1}\ncommitter ${IDENTITY} ${1.6e9 + number} +0000\n`;
    const parent = number === 0 ? "from refs/heads/main^0\n" : "";
    return `${head}data 5\nStep\n${parent}M 644 inline history.txt\ndata <<END\n${number}\nEND\n`;
  });
  for (let number = 0; number < USUAL.refs * times; number++) {
    stream.push(`reset refs/tags/bench-${number}\nfrom :${number + 1}\n`);
  }
  run(["git", "fast-import", "--quiet"], { cwd, input: stream.join("\n") });
  run(["git", "pack-refs", "--all"], { cwd });
  run(["git", "reset", "--quiet", "--hard"], { cwd });
}

/** What a case is given: ways to prepare its call, which are not timed. */
export class World {
  /** The session of the tools. */
  session = "";
  /** One that has had a prompt. */
  chat = "";
  /** @type {(() => unknown)[]} */
  cleanups = [];
  #names = 0;

  /**
   * @param {string} scratch
   * @param {Awaited<ReturnType<typeof connectPage>>} page
   */
  constructor(scratch, page) {
    this.scratch = scratch;
    this.page = page;
  }

  /** @type {(operation: string, given?: Arguments, session?: string) => Promise<any>} */
  call = (operation, given = {}, session) => this.page.call({ operation, arguments: given, session });
  /** @type {(operation: string, given?: Arguments, session?: string) => Promise<any>} */
  tool = (operation, given = {}, session = this.session) =>
    this.page.call({ operation, tool: true, arguments: given, session });
  /** @type {(operation: string, given?: Arguments, session?: string) => void} */
  afterwards = (operation, given, session) => void this.cleanups.push(() => this.call(operation, given, session));

  name = () => `n${++this.#names}`;

  folder() {
    const folder = path.join(this.scratch, this.name());
    fs.mkdirSync(folder);
    return folder;
  }

  /** Writes a file of the project `core`, as an editor would. */
  write(name = `${this.name()}.txt`, text = `${this.name()}\n`) {
    fs.mkdirSync(path.dirname(path.join(this.scratch, "core", name)), { recursive: true });
    fs.writeFileSync(path.join(this.scratch, "core", name), text);
    return name;
  }

  /** Runs a command that changes a file, and returns the checkpoint that ends its turn. */
  async turn() {
    run([banyan, "-w", WORKSPACE, "run", "--", "sh", "-c", `echo ${this.name()} >>turns.txt`]);
    return (await this.call("checkpoint.list", { limit: 1 })).checkpoints[0];
  }
}

/**
 * @param {string} scratch
 * @param {string} size
 * @param {number} times How many times the usual history.
 */
export async function createWorld(scratch, size, times) {
  const repositories = makeRepositories(scratch, size);
  for (const repository of repositories) addCommitsAndRefs(repository, times);
  run(["git", "init", "--quiet", "--bare", "remote.git"], { cwd: scratch });
  run(["git", "remote", "set-url", "origin", path.join(scratch, "remote.git")], { cwd: repositories[0] });
  addScriptedAgent(scratch, { modes: ["plain"] });
  run([banyan, "workspace", "create", WORKSPACE, ...repositories]);

  const world = new World(scratch, await connectPage());
  for (let number = 0; number < USUAL.directions * times; number++) {
    await world.call("direction.new", { name: `line-${number}`, no_setup: true });
  }
  for (let number = 0; number < USUAL.turns * times; number++) await world.turn();
  for (let number = USUAL.turns * times; number < USUAL.sessions * times; number++) await world.call("session.new");
  run([banyan, "-w", WORKSPACE, "chat", "-p", "Hello"]);
  world.chat = (await world.call("session.list", { limit: 1 })).sessions[0].id;
  world.session = (await world.call("session.new")).id;
  return world;
}
