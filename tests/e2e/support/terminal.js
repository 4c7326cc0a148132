// Banyan on a real terminal: a tmux server of the test's own.
import assert from "node:assert/strict";
import { banyanBin, eventually } from "./world.js";

const TIMEOUT_MS = 30_000;
let terminals = 0;

/** Starts Banyan in a terminal that closes when `t` ends. "[exit STATUS]" appears on the screen after Banyan exits. */
export function openTerminal(t, world, args, options = {}) {
  const terminal = new Terminal(world, args, options);
  // A client that outlived the daemon would start another, in a folder that is being deleted.
  world.firstEndings.push(() => terminal.kill());
  t.after(() => terminal.close());
  return terminal;
}

class Terminal {
  #world;
  #socket;
  #server;
  #shell;

  constructor(world, args, options) {
    this.#world = world;
    this.#socket = world.path(`tmux-${terminals++}`);
    const command = [...(options.prefix ?? []), banyanBin, ...args];
    const shell = ["sh", "-c", 'trap : INT; "$@"; echo "[exit $?]"; exec cat', "sh", ...command];
    const session = ["new-session", "-d", "-x", String(options.columns ?? 200), "-y", "50", "-P", "-F", "#{pid} #{pane_pid}", "--", ...shell];
    [this.#server, this.#shell] = this.#tmux(["-u", "-f", "/dev/null", ...session], options).split(" ").map(Number);
  }

  /** Everything shown so far. With `colours`, escape sequences are kept, and with `status` the chat's status line. */
  screen({ colours = false, status = false } = {}) {
    const shown = this.#tmux(["capture-pane", "-p", "-J", "-S", "-", ...(colours ? ["-e"] : [])]);
    return (status ? shown : shown.replace(/^── .*\n/gm, "")).trimEnd();
  }

  async waitFor(pattern, options = {}) {
    await eventually(() => pattern.test(this.screen(options)), { timeout: TIMEOUT_MS }).catch(() =>
      assert.fail(`${pattern} never appeared in:\n${this.screen(options)}`),
    );
  }

  /** One of tmux's variables, such as `window_bell_flag`. */
  variable(name) {
    return this.#tmux(["display-message", "-p", `#{${name}}`]).trim();
  }

  /** Waits for the chat's prompt, then types a line. */
  async enter(line) {
    await this.waitFor(/\n>$/);
    this.type(line);
    this.press("Enter");
  }

  type(text) {
    this.#tmux(["send-keys", "-l", "--", text]);
  }

  /** Pastes as a terminal does, in brackets if the program asked for them. */
  paste(text) {
    this.#tmux(["set-buffer", "--", text, ";", "paste-buffer", "-p"]);
  }

  /** Keys by their tmux names: "Enter", "C-c", "Up". */
  press(...keys) {
    this.#tmux(["send-keys", ...keys]);
  }

  resize(columns, rows) {
    this.#tmux(["resize-window", "-x", String(columns), "-y", String(rows)]);
  }

  /** Hangs up, as closing the window does. By process id, since the world and its socket may be gone already. */
  /** Gives Banyan no chance to say anything more. */
  kill() {
    const group = this.#shell;
    const server = this.#server;
    this.#server = 0;
    try {
      if (server) process.kill(-group, "SIGKILL");
      if (server) process.kill(server);
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }

  close() {
    if (this.#server) process.kill(this.#server);
    this.#server = 0;
  }

  #tmux(args, options) {
    const { status, stdout, stderr } = this.#world.exec("tmux", ["-S", this.#socket, ...args], options);
    assert.equal(status, 0, stderr);
    return stdout;
  }
}
