// A disposable machine for one test: its own directory, HOME, Banyan state and daemon.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { assertValidMcp } from "./mcp-schema.js";
import { tapWrites } from "./wire.js";

export const checkout = path.resolve(fileURLToPath(import.meta.url), "../../../..");
export const banyanBin = path.resolve(process.env.BANYAN_BIN ?? path.join(checkout, "build/release/banyan"));

const TIMEOUT_MS = 60_000;
/** BANYAN_TEST_GIT names the folder of a git to use instead of the system's. */
const OTHER_GIT = process.env.BANYAN_TEST_GIT ? [process.env.BANYAN_TEST_GIT] : [];
const GIT_CONFIG = "[user]\n\tname = Test User\n\temail = test@example.invalid\n[init]\n\tdefaultBranch = main\n";

/**
 * Makes a world that is removed when test `t` ends.
 * The default parent is not /tmp: the sandbox has a private one, which would hide a file for the wrong reason.
 */
export function createWorld(t, { parent = "/var/tmp" } = {}) {
  const world = new World(parent);
  t.after(() => world.destroy());
  return world;
}

/**
 * Paths given to a world are relative to `dir`. Whatever runs a program takes the options
 * `cwd`, `env` (added to the world's), `input` and `timeout`.
 */
export class World {
  #children = new Set();
  /** These run before the daemon is stopped. */
  firstEndings = [];
  /** These run once the daemon has ended, and can fail the test. */
  lastChecks = [() => this.#assertNoSanitizerReport()];

  constructor(parent = "/var/tmp") {
    this.dir = fs.realpathSync(fs.mkdtempSync(path.join(parent, "banyan-test-")));
    this.home = this.mkdir("home");
    this.banyanHome = this.mkdir("banyan-home");
    this.write("home/.gitconfig", GIT_CONFIG);
    this.env = {
      PATH: [...new Set([...OTHER_GIT, path.dirname(process.execPath), "/usr/local/bin", "/usr/bin", "/bin"])].join(":"),
      HOME: this.home,
      BANYAN_HOME: this.banyanHome,
      LANG: "C.UTF-8",
      TERM: "dumb",
      NODEJS_ORG_MIRROR: `file://${this.dir}/node-releases`,
    };
  }

  path(...parts) {
    return path.resolve(this.dir, ...parts);
  }

  /** Creates a directory holding `files` ({relative path: content}) and returns its absolute path. */
  mkdir(name, files = {}) {
    fs.mkdirSync(this.path(name), { recursive: true });
    for (const [file, content] of Object.entries(files)) this.write(path.join(name, file), content);
    return this.path(name);
  }

  /** Like `mkdir`, and commits the files to a new git repository. */
  repo(name, files = { "README.md": `# ${path.basename(name)}\n` }) {
    const dir = this.mkdir(name, files);
    this.git(dir, "init", "--quiet");
    this.git(dir, "add", "--all");
    this.git(dir, "commit", "--quiet", "--allow-empty", "--message", "Initial commit");
    return dir;
  }

  write(name, content, { mode } = {}) {
    const file = this.path(name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    if (mode !== undefined) fs.chmodSync(file, mode);
    return file;
  }

  /** `target` is stored as given, so a relative one is relative to the link. */
  symlink(target, name) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.symlinkSync(target, this.path(name));
    return this.path(name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  readBytes(name) {
    return fs.readFileSync(this.path(name));
  }

  exists(name) {
    return fs.existsSync(this.path(name));
  }

  /** Appends TOML to the user's settings. */
  configure(toml) {
    fs.appendFileSync(path.join(this.mkdir("banyan-home/config"), "config.toml"), `${toml}\n`);
  }

  prependPath(dir) {
    this.env.PATH = `${dir}:${this.env.PATH}`;
  }

  /** Runs git, asserts success and returns its output without the last newline. */
  git(cwd, ...args) {
    return succeeded(["git", ...args], this.exec("git", args, { cwd })).replace(/\n$/, "");
  }

  /** Runs any program to its end and returns {status, stdout, stderr}. */
  exec(program, args, { input = "", timeout = TIMEOUT_MS, ...options } = {}) {
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      ...this.#spawnOptions(options),
      input,
      timeout,
      killSignal: "SIGKILL",
      encoding: "utf8",
      maxBuffer: 256 << 20,
    });
    // EPIPE only means that the program did not want its input.
    if (error && error.code !== "EPIPE") assert.fail(`${program} ${args.join(" ")}: ${error.message}\n${stderr ?? ""}`);
    return { status, stdout, stderr };
  }

  /** Runs Banyan and returns {status, stdout, stderr}. */
  run(args, options) {
    const result = this.exec(banyanBin, args, options);
    if (servesMcp(args)) {
      const wire = this.checkedMcpWire();
      wire.input(options?.input ?? "");
      wire.output(result.stdout);
    }
    return result;
  }

  /** Runs Banyan, asserts success and returns stdout. */
  ok(args, options) {
    return succeeded(["banyan", ...args], this.run(args, options));
  }

  /** Runs Banyan with `--json`, asserts success and returns the parsed output. */
  json(args, options) {
    return JSON.parse(this.ok(["--json", ...args], options));
  }

  /** Calls one tool and returns {status, stdout, stderr}. The option `flags` holds global options, such as `-w`. */
  tool(name, input = {}, { flags = [], ...options } = {}) {
    return this.run([...flags, "tool", name, JSON.stringify(input)], options);
  }

  /** Calls one tool, asserts success and returns stdout. */
  toolOk(name, input, options) {
    return succeeded(["banyan", "tool", name], this.tool(name, input, options));
  }

  /**
   * Starts Banyan without blocking, as a test must when it also serves the model or sends signals.
   * Returns {child, output, done}: `output` grows as text arrives, and `done` resolves to
   * {status, signal, stdout, stderr}. Stdin stays open only if `input` is null.
   */
  start(args, { input = "", timeout = TIMEOUT_MS, ...options } = {}) {
    const child = spawn(banyanBin, args, this.#spawnOptions(options));
    const timer = setTimeout(() => child.kill("SIGKILL"), timeout);
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (text) => (output[stream] += text));
    }
    child.stdin.on("error", () => {}); // An early exit shows in `done`.
    if (servesMcp(args)) {
      const wire = this.checkedMcpWire();
      wire.input(input ?? "");
      tapWrites(child.stdin, wire.input);
      child.stdout.on("data", wire.output);
    }
    if (input !== null) child.stdin.end(input);
    this.#children.add(child);
    const done = new Promise((resolve, reject) => {
      child.on("error", reject);
      child.on("close", (status, signal) => resolve({ status, signal, ...output }));
    }).finally(() => {
      clearTimeout(timer);
      this.#children.delete(child);
    });
    return { child, output, done };
  }

  /** Returns {input(chunk), output(chunk)}, for a connection to check against MCP's schema as the test ends. */
  checkedMcpWire() {
    const [input, output] = [[], []];
    this.lastChecks.push(() => assertValidMcp({ input: Buffer.concat(input), output: Buffer.concat(output) }));
    return { input: (chunk) => input.push(Buffer.from(chunk)), output: (chunk) => output.push(Buffer.from(chunk)) };
  }

  destroy() {
    for (const child of this.#children) child.kill("SIGKILL");
    for (const end of this.firstEndings) end();
    spawnSync(banyanBin, ["daemon", "stop"], { ...this.#spawnOptions({}), stdio: "ignore", timeout: TIMEOUT_MS });
    // Tests and toolchains leave read-only directories, which only root could empty.
    spawnSync("chmod", ["-R", "u+rwX", this.dir]);
    try {
      for (const check of this.lastChecks) check();
    } finally {
      fs.rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  #assertNoSanitizerReport() {
    const log = this.exists("banyan-home/run/daemon.log") ? this.read("banyan-home/run/daemon.log") : "";
    assert.ok(!/Sanitizer|runtime error:|Assertion '/.test(log), log.slice(0, 8000));
  }

  #spawnOptions({ cwd = ".", env = {} }) {
    return { cwd: this.path(cwd), env: { ...this.env, ...env } };
  }
}

/** Polls until `condition` returns something truthy, and returns that. */
export async function eventually(condition, { timeout = 10_000 } = {}) {
  const deadline = Date.now() + timeout;
  for (;;) {
    const value = await condition();
    if (value) return value;
    assert.ok(Date.now() < deadline, `still false after ${timeout} ms: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** Directly, or as the end of a script for `banyan run`. */
function servesMcp(args) {
  return args.some((arg) => /(^|banyan )mcp$/.test(arg)) && !args.some((arg) => /^(--)?help$/.test(arg));
}

function succeeded(command, { status, stdout, stderr }) {
  assert.equal(status, 0, `${command.join(" ")} exited with ${status}\n${stdout}${stderr}`);
  return stdout;
}
