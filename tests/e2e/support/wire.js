// Keeps the bytes of an ACP or MCP connection as they passed, since the SDKs forgive what the schemas do not.
// A wire's `input` is what Banyan was sent, and its `output` what Banyan sent.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

/** For a process other than the test's. Returns {input(chunk), output(chunk)}. */
export function recordWire(directory, protocol) {
  const stem = path.join(directory, `${randomUUID()}.${protocol}`);
  const [input, output] = ["input", "output"].map((side) => fs.openSync(`${stem}.${side}`, "a"));
  return { input: (chunk) => fs.appendFileSync(input, chunk), output: (chunk) => fs.appendFileSync(output, chunk) };
}

/** What `recordWire` kept, as [{input, output}]. */
export function recordedWires(directory, protocol) {
  const names = fs.readdirSync(directory).filter((name) => name.endsWith(`.${protocol}.output`));
  const read = (name) => fs.readFileSync(path.join(directory, name));
  return names.map((name) => ({ input: read(name.replace(/output$/, "input")), output: read(name) }));
}

/** Has `record` see each chunk that is written to `stream`. */
export function tapWrites(stream, record) {
  const write = stream.write.bind(stream);
  stream.write = (chunk, ...rest) => {
    record(chunk);
    return write(chunk, ...rest);
  };
}

/** Records the `banyan mcp` that a stdio transport of either SDK starts. Neither has a public way to its bytes. */
export function tapTransport(transport, wire) {
  const start = transport.start.bind(transport);
  transport.start = async () => {
    await start();
    tapWrites(transport._process.stdin, wire.input);
    transport._process.stdout.prependListener("data", wire.output);
  };
  return transport;
}

/** The other end's requests, by id. It may send junk on purpose. */
export function requestsIn(input) {
  const requests = new Map();
  for (const line of input.toString().split("\n")) {
    try {
      const message = JSON.parse(line);
      if ("id" in message && !("result" in message || "error" in message)) requests.set(message.id, message);
    } catch {
      continue;
    }
  }
  return requests;
}

/** Banyan's lines, which must be UTF-8. A kill may have cut the last one short. */
export function linesIn(output) {
  const bytes = Buffer.from(output);
  const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes.subarray(0, bytes.lastIndexOf("\n") + 1));
  return text.split("\n").slice(0, -1);
}
