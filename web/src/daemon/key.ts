// The secret is kept in local storage, which unlike a cookie belongs to one port.
const STORED = "banyan.key";

/** Takes what `banyan ui` put in the address, and leaves an address that is safe to share. */
export function adoptAddress(): void {
  const given = new URLSearchParams(location.hash.slice(1));
  const key = given.get("key");
  if (!key) return;
  sessionStorage.setItem(STORED, key);
  const workspace = given.get("workspace");
  history.replaceState(
    null,
    "",
    workspace ? `/w/${encodeURIComponent(workspace)}` : location.pathname + location.search,
  );
}

/** A key that the daemon accepts, if there is one. Throws if the daemon does not answer. */
export async function acceptedKey(): Promise<string | undefined> {
  for (const secret of [sessionStorage.getItem(STORED), localStorage.getItem(STORED)]) {
    if (!secret) continue;
    const response = await fetch("/api/key", { method: "POST", headers: { Authorization: `Bearer ${secret}` } });
    if (!response.ok) {
      for (const storage of [sessionStorage, localStorage]) if (storage.getItem(STORED) === secret) storage.removeItem(STORED);
      continue;
    }
    const key = await response.text();
    for (const storage of [sessionStorage, localStorage]) storage.setItem(STORED, key);
    return key;
  }
  return undefined;
}
