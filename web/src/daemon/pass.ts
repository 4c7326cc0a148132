// How an open tab goes on with the next daemon. src/http/page_pass.h has the reasons.

/** In memory only: whoever takes the port while no daemon runs can serve a page that reads the browser's storage. */
let pass: { id: string; secret: CryptoKey } | undefined;

const bytesOf = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

const hexOf = (bytes: Uint8Array): string => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

const signed = async (secret: CryptoKey, text: string): Promise<string> =>
  hexOf(new Uint8Array(await crypto.subtle.sign("HMAC", secret, bytesOf(text))));

async function wordsFrom(route: string, authorization: string): Promise<string[]> {
  const response = await fetch(route, { method: "POST", headers: { Authorization: authorization } });
  const text = await response.text();
  return response.ok ? text.split(" ") : [];
}

/** False if the daemon gives none at this address. */
export async function fetchPass(key: string): Promise<boolean> {
  const [id, secret] = await wordsFrom("/api/pass", `Bearer ${key}`);
  if (!id || !secret) return false;
  const hmac = { name: "HMAC", hash: "SHA-256" };
  pass = { id, secret: await crypto.subtle.importKey("raw", bytesOf(secret), hmac, false, ["sign"]) };
  return true;
}

/** The key for whatever has the port now, if that proves to be Banyan. Throws if nothing answers. */
export async function keyFromPass(): Promise<string | undefined> {
  if (!pass) return undefined;
  const { id, secret } = pass;
  const challenge = hexOf(crypto.getRandomValues(new Uint8Array(16)));
  const [run, proof] = await wordsFrom("/api/proof", `Pass ${id} ${challenge}`);
  if (proof !== (await signed(secret, `proof ${location.port || 80} ${run} ${challenge}`))) return undefined;
  // Banyan has no service worker. One that another server has left here would see the key.
  if ("serviceWorker" in navigator && (await navigator.serviceWorker.getRegistrations()).length > 0) return undefined;
  return signed(secret, `key ${run}`);
}
