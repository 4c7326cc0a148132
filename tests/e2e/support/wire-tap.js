// Stands between Banyan and a real agent, and records their wires. real-agents.js puts it in place.
// Usage: node wire-tap.js DIR acp AGENT...   or   node wire-tap.js DIR mcp BANYAN...
import { spawn } from "node:child_process";
import { recordWire } from "./wire.js";

const [node, self, directory, protocol, program, ...args] = process.argv;
const wire = recordWire(directory, protocol);
const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });

/** Has the agent start its MCP servers through this program too. */
function withTappedServers(line) {
  const message = JSON.parse(line);
  for (const server of message.params?.mcpServers ?? []) {
    server.args.unshift(self, directory, "mcp", server.command);
    server.command = node;
  }
  return `${JSON.stringify(message)}\n`;
}

if (protocol === "mcp") {
  process.stdin.on("data", wire.input).pipe(child.stdin);
  child.stdout.on("data", wire.output);
} else {
  const decoder = new TextDecoder();
  let begun = "";
  process.stdin.on("end", () => child.stdin.end());
  process.stdin.on("data", (chunk) => {
    wire.output(chunk);
    const lines = (begun + decoder.decode(chunk, { stream: true })).split("\n");
    begun = lines.pop();
    for (const line of lines) child.stdin.write(withTappedServers(line));
  });
  child.stdout.on("data", wire.input);
}
child.stdout.pipe(process.stdout);
child.stdin.on("error", () => {}); // An early exit shows in the status.
child.on("close", (status) => process.stdout.write("", () => process.exit(status ?? 1)));
