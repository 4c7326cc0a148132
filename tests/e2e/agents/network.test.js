// Real agents under the default network, with the scripted model behind the names that they have built in.
import assert from "node:assert/strict";
import net from "node:net";
import { test } from "node:test";
import tls from "node:tls";

import { createInternet, networkLog, trustedCertificate } from "../support/internet.js";
import { agentsUnderTest } from "../support/real-agents.js";
import { shopWithAgent } from "../support/real-chat.js";

/** Each takes away what pointed the agent at loopback or kept it quiet, and returns its model's host. */
const AS_USUAL = {
  claude({ env }) {
    delete env.ANTHROPIC_BASE_URL;
    delete env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC;
    return "api.anthropic.com";
  },
  codex(world) {
    world.write("home/.codex/config.toml", 'model = "gpt-5.5"\n');
    world.write("home/.codex/auth.json", JSON.stringify({ OPENAI_API_KEY: "dummy-key" }));
    return "api.openai.com";
  },
  gemini(world) {
    delete world.env.GOOGLE_GEMINI_BASE_URL;
    world.write("home/.gemini/settings.json", world.read("home/.gemini/settings.json").replace("false", "true"));
    return "generativelanguage.googleapis.com";
  },
  qwen(world) {
    world.env.OPENAI_BASE_URL = "https://dashscope.aliyuncs.com/compatible-mode/v1";
    world.write("home/.qwen/settings.json", world.read("home/.qwen/settings.json").replace("false", "true"));
    return "dashscope.aliyuncs.com";
  },
  opencode(world) {
    const deepseek = { options: { apiKey: "dummy-key" }, models: { model: {} } };
    world.write("home/.config/opencode/opencode.json", JSON.stringify({ model: "deepseek/model", provider: { deepseek } }));
    delete world.env.OPENCODE_DISABLE_MODELS_FETCH;
    delete world.env.OPENCODE_DISABLE_AUTOUPDATE;
    return "api.deepseek.com";
  },
};

for (const agent of agentsUnderTest) {
  test(`${agent} reaches its model and nothing else, and learns how to get more`, async (t) => {
    const internet = await createInternet(t);
    const { world, model, chat } = await shopWithAgent(t, agent);
    const host = AS_USUAL[agent](world);
    const front = tls.createServer(trustedCertificate(world, [host]), (socket) => {
      const back = net.connect(Number(new URL(model.url).port), "127.0.0.1");
      for (const end of [socket, back]) end.on("error", () => {});
      socket.pipe(back).pipe(socket);
    });
    await internet.serve(host, 443, front);

    // Some agents do without GitHub by themselves, but a command's wish for it is heard.
    const shell = { shell: "curl -sS https://github.com/; echo $((6 * 7))" };
    const { stdout, stderr } = await chat([shell, { say: "Finished." }], "-w", "shop", "--agent", agent, "--approve", "all", "-p", "Go");
    const log = networkLog(world);
    assert.match(stdout, /Finished\./);
    assert.match(model.resultOf(shell), /`banyan network allow github\.com -w shop`[^]*42/);
    const named = new Set(stderr.match(/(?<=may not reach )\S+/g));
    assert.deepEqual([...named], ["github.com."], log.join("\n"));
    assert.ok(log.includes(`reached tcp ${host}:443`), log.join("\n"));
    assert.ok(!internet.lookups.includes("github.com"));
  });
}
