// Just enough of the Language Server Protocol to ask for references.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

/** @type {Record<string, string>} */
const LANGUAGES = { ".py": "python", ".go": "go", ".js": "javascript", ".ts": "typescript", ".rs": "rust" };

/**
 * @param {string} command A shell command that serves on stdio.
 * @param {string} folder
 */
export async function startLanguageServer(command, folder) {
  const server = spawn("sh", ["-c", `exec ${command}`], { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });
  /** @type {Map<number, (message: any) => void>} */
  const waiting = new Map();
  let lastId = 0;
  let input = Buffer.alloc(0);

  /** @param {object} message */
  function send(message) {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  /** @type {(method: string, params: object) => Promise<any>} */
  const ask = (method, params) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
      send({ id: lastId, method, params });
    });

  server.on("exit", () => waiting.forEach((settle) => settle({ error: { message: `${command} has ended` } })));
  server.stdout.on("data", (chunk) => {
    input = Buffer.concat([input, chunk]);
    for (let start; (start = input.indexOf("\r\n\r\n") + 4) > 3;) {
      const end = start + Number(/Content-Length: (\d+)/i.exec(input.toString("latin1", 0, start))?.[1]);
      if (input.length < end) return;
      const message = JSON.parse(input.toString("utf8", start, end));
      input = input.subarray(end);
      if (!message.method) waiting.get(message.id)?.(message);
      else if ("id" in message) send({ id: message.id, result: null });
    }
  });

  const uri = pathToFileURL(folder).href;
  await ask("initialize", {
    processId: process.pid,
    rootUri: uri,
    workspaceFolders: [{ uri, name: "all" }],
    capabilities: {},
  });
  send({ method: "initialized", params: {} });
  send({ method: "workspace/didChangeConfiguration", params: { settings: {} } });
  // No message of the protocol says that a server has listed its files.
  await pause(5000);

  return {
    /**
     * Each line that refers to the symbol that is defined there, as FILE:LINE.
     * @param {{name: string, file: string, line: number}} symbol
     * @returns {Promise<string[]>}
     */
    async references({ name, file, line }) {
      const text = fs.readFileSync(file, "utf8");
      const textDocument = { uri: pathToFileURL(file).href };
      const languageId = LANGUAGES[path.extname(file)];
      send({
        method: "textDocument/didOpen",
        params: { textDocument: { ...textDocument, languageId, version: 1, text } },
      });
      const position = { line: line - 1, character: text.split("\n")[line - 1].search(`\\b${name}\\b`) };
      /** @type {{uri: string, range: {start: {line: number}}}[] | null} */
      const found = await ask("textDocument/references", {
        textDocument,
        position,
        context: { includeDeclaration: true },
      });
      send({ method: "textDocument/didClose", params: { textDocument } });
      return (found ?? []).map((place) => `${fileURLToPath(place.uri)}:${place.range.start.line + 1}`);
    },
    stop: () => server.kill(),
  };
}
