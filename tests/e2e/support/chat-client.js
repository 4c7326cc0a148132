// One chat, driven over the daemon's socket by the calls that the page and the terminal make.
import { once } from "node:events";
import net from "node:net";
import readline from "node:readline";

import { eventually } from "./world.js";

const PATIENCE = { timeout: 120_000 };

/** A PNG of one pixel, as base64. */
export const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC";

/** Resolves to `call(operation, args, target)`, which gives the reply's data, and rejects with the error's message. */
export async function connectToDaemon(t, world) {
  world.ok(["workspace", "list"]); // starts the daemon
  const socket = net.connect(`${world.banyanHome}/run/daemon.socket`).on("error", () => {});
  t.after(() => socket.destroy());
  await once(socket, "connect");
  const answers = new Map();
  readline.createInterface({ input: socket }).on("line", (line) => {
    const message = JSON.parse(line);
    if (!message.method) answers.get(message.id)(message);
  });
  return async (operation, args = {}, target = {}) => {
    const params = { operation, arguments: args, ...target, cwd: world.dir, env: world.env, umask: 0o22, yes: true };
    const id = answers.size + 1;
    socket.write(`${JSON.stringify({ jsonrpc: "2.0", id, method: "call", params })}\n`);
    const { result, error } = await new Promise((resolve) => answers.set(id, resolve));
    if (error) throw new Error(error.message);
    return result.data;
  };
}

/** Opens a chat in the workspace "shop", or the one that `session` names. The rest are arguments of `chat.open`. */
export async function openChat(t, world, { session = "", ...opening } = {}) {
  const send = await connectToDaemon(t, world);
  const call = (operation, args) => send(operation, args, session ? { session } : { workspace: "shop" });
  session = (await call("chat.open", { approve: "all", ...opening })).session;

  const page = () => call("chat.events", { peek: true });
  const prompt = (text, more = {}) => call("chat.prompt", { text, approve: "all", ...more });

  /** All events, once no turn runs and no follow-up is about to. The chat stays unread. */
  async function settled() {
    const rests = ({ running, queue, queue_held }) => !running && (queue.length === 0 || queue_held);
    await eventually(async () => rests(await page()), PATIENCE);
    return (await page()).events;
  }

  return {
    session,
    call,
    prompt,
    settled,
    turn: (text, more) => prompt(text, more).then(settled),
    /** Waits for an event that passes the test. */
    awaitEvent: (test) => eventually(async () => (await page()).events.find(test), PATIENCE),
  };
}
