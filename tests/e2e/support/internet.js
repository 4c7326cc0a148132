// Mock hosts, for tests that run under scripts/isolated. They live in the test's process, so nothing may block it.
import assert from "node:assert/strict";
import dgram from "node:dgram";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";

const NAME_SERVER = "203.0.113.53";
/** An address of the machine itself that is not loopback's. */
export const OWN_ADDRESS = "192.0.2.10";

/** Starts a name server, which lasts as long as test `t` does. */
export async function createInternet(t) {
  assert.deepEqual(Object.keys(os.networkInterfaces()), ["lo"], "run this under scripts/isolated");
  assert.ok(fs.readFileSync("/etc/resolv.conf", "utf8").includes(NAME_SERVER), "run this under scripts/isolated");
  const internet = new Internet(t);
  await internet.udp(NAME_SERVER, 53, (query) => internet.answer(query));
  return internet;
}

class Internet {
  /** Every name that the name server was asked for. */
  lookups = [];
  /** Every connection and every datagram that reached a host, as "ADDRESS:PORT". */
  arrivals = [];
  #t;
  #addresses = new Map();

  constructor(t) {
    this.#t = t;
  }

  /** The address of a host, which is given one if it has none. An address is returned as it is. */
  address(name, address = `203.0.113.${100 + this.#addresses.size}`) {
    if (net.isIP(name)) return name;
    if (!this.#addresses.has(name)) this.#addresses.set(name, address);
    return this.#addresses.get(name);
  }

  /** How many connections and datagrams have reached a host. */
  reached(name) {
    return this.arrivals.filter((place) => place.startsWith(`${this.address(name)}:`)).length;
  }

  /** Has any kind of server listen at a host. By default it greets, and then echoes. */
  async serve(name, port, server = net.createServer((socket) => socket.pipe(socket).write(`${name} here\n`))) {
    const address = this.address(name);
    const sockets = new Set();
    server.on("connection", (socket) => {
      this.arrivals.push(`${address}:${port}`);
      sockets.add(socket.on("error", () => {}));
    });
    this.#t.after(() => {
      for (const socket of sockets) socket.destroy();
      server.close();
    });
    await once(server.listen(port, address), "listening");
    return server;
  }

  async udp(name, port, reply = (message) => message) {
    const socket = dgram.createSocket("udp4").on("message", (message, from) => {
      this.arrivals.push(`${this.address(name)}:${port}`);
      socket.send(reply(message), from.port, from.address);
    });
    this.#t.after(() => socket.close());
    await once(socket.bind(port, this.address(name)), "listening");
  }

  answer(query) {
    const labels = [];
    let at = 12;
    for (; query[at] > 0; at += query[at] + 1) labels.push(query.toString("latin1", at + 1, at + 1 + query[at]));
    this.lookups.push(labels.join("."));
    const address = this.#addresses.get(labels.join("."));
    const found = address && query.readUInt16BE(at + 1) === 1;
    const head = [0x81, address ? 0x80 : 0x83, 0, 1, 0, found ? 1 : 0, 0, 0, 0, 0];
    const record = found ? [0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, ...address.split(".").map(Number)] : [];
    return Buffer.concat([query.subarray(0, 2), Buffer.from(head), query.subarray(12, at + 5), Buffer.from(record)]);
  }
}

/** Makes a certificate for these hosts that the world's programs trust, and returns a server's {key, cert}. */
export function trustedCertificate(world, names) {
  const tls = world.mkdir("tls");
  const openssl = (args) => assert.equal(world.exec("openssl", args.split(" "), { cwd: tls }).status, 0);
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
  openssl(`${request} -subj /CN=authority -keyout ca.key -out ca.pem -addext keyUsage=keyCertSign`);
  const hosts = `-addext subjectAltName=${names.map((name) => `DNS:${name}`)} -addext basicConstraints=CA:FALSE`;
  openssl(`${request} -subj /CN=mock -keyout host.key -out host.pem -CA ca.pem -CAkey ca.key ${hosts}`);
  for (const name of ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO", "PIP_CERT", "CARGO_HTTP_CAINFO"]) {
    world.env[name] = `${tls}/ca.pem`;
  }
  return { key: world.read("tls/host.key"), cert: world.read("tls/host.pem") };
}

/** Runs a script in the sandbox without blocking, and returns {status, stdout, stderr}. */
export function inSandbox(world, script, { flags = [], ...options } = {}) {
  return world.start([...flags, "run", "--", "bash", "-ec", script], { cwd: "app", ...options }).done;
}

/** Asserts success, and returns stdout without the last newline. */
export async function inSandboxOk(world, script, options) {
  const { status, stdout, stderr } = await inSandbox(world, script, options);
  assert.equal(status, 0, `${script}\n${stdout}${stderr}`);
  return stdout.trimEnd();
}

/** A command that prints the first line that a server sends. */
export const greeting = (host, port) => `head -n 1 < /dev/tcp/${host}/${port}`;

/** The log, as lines such as "refused tcp example.com:443". */
export function networkLog(world, flags = ["--global"]) {
  return world
    .json(["network", "log", ...flags])
    .entries.map(({ allowed, traffic, host, port }) =>
      [allowed ? "reached" : "refused", traffic, port ? `${host}:${port}` : host].join(" "),
    );
}
