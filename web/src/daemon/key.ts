import { fetchPass, keyFromPass } from "./pass";

// A key is kept in the browser's storage, which unlike a cookie belongs to one port.
const STORED = "banyan.key";
// One from a pass came with no act of the user's, so it stays in its tab, where no other server's leftover tab reads it.
const DERIVED = "banyan.derived";

/** Once there is a pass, these are offered to nobody: only a proof tells the daemon from another server. */
const spent = new Set<string | null>([null]);

/** Takes what `banyan ui` put in the address, and leaves an address that is safe to share. */
export function adoptAddress(): void {
  const given = new URLSearchParams(location.hash.slice(1));
  const key = given.get("key");
  if (!key) return;
  sessionStorage.setItem(STORED, key);
  sessionStorage.removeItem(DERIVED);
  const workspace = given.get("workspace");
  history.replaceState(
    null,
    "",
    workspace ? `/w/${encodeURIComponent(workspace)}` : location.pathname + location.search,
  );
}

const storedKeys = (): (string | null)[] => [
  sessionStorage.getItem(DERIVED),
  sessionStorage.getItem(STORED),
  localStorage.getItem(STORED),
];

/** A key that the daemon accepts, if there is one. Throws if the daemon does not answer. */
export async function acceptedKey(): Promise<string | undefined> {
  const derived = await keyFromPass();
  if (derived) {
    sessionStorage.setItem(DERIVED, derived);
    spent.add(derived);
    return derived;
  }
  for (const secret of storedKeys()) {
    if (spent.has(secret)) continue;
    const response = await fetch("/api/key", { method: "POST", headers: { Authorization: `Bearer ${secret}` } });
    const key = await response.text();
    if (!response.ok) {
      if (response.status === 401) spent.add(secret);
      continue;
    }
    if (secret !== sessionStorage.getItem(DERIVED)) {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(STORED, key);
    }
    if (await fetchPass(key)) for (const known of storedKeys()) spent.add(known);
    return key;
  }
  return undefined;
}
