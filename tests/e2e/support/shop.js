// The workspace that chat tests share: "shop", with the projects api and web, and a scripted agent.
import { addScriptedAgent } from "./agents.js";
import { createWorld } from "./world.js";

export function parseEvents(stdout) {
  return stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

/** `options` are those of scripted-agent.js. */
export function createShop(t, options = {}) {
  const world = createWorld(t);
  const [api, web] = [world.repo("api"), world.repo("web")];
  world.ok(["workspace", "create", "shop", api, web]);
  const agent = addScriptedAgent(world, options);
  const chat = (prompt, ...flags) => world.run(["chat", "-w", "shop", "-p", prompt, ...flags]);
  return {
    world,
    agent,
    api,
    web,
    /** One headless turn. Returns {status, stdout, stderr}. */
    chat,
    /** One headless turn. Returns its events, the first of which names the session. */
    events: (prompt, ...flags) => parseEvents(chat(prompt, "--json", ...flags).stdout),
    /** A session's events, once its turn has ended. */
    transcript: (session) => parseEvents(world.run(["session", "attach", session, "--json"]).stdout).slice(1),
  };
}
