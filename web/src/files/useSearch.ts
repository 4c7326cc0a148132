import { inDirection } from "../daemon/listings";
import type { FoundFiles, GrepPage } from "../daemon/operations";
import { useData } from "../daemon/queries";

const FILES_SHOWN = 8;
// More than are shown, since a changed file ranks high however loosely it matches.
const FILES_FETCHED = 50;
const MATCHES_SHOWN = 200;

export interface SearchQuery {
  text: string;
  matchCase: boolean;
  regex: boolean;
  direction?: string;
}

export type Names = Pick<FoundFiles, "files" | "total">;

export interface Found {
  /** The paths that hold each word of the query. */
  named?: Names;
  lines?: GrepPage;
  /** The paths that only hold its letters. */
  similar?: Names;
  error: Error | null;
  /** What is there answers an earlier query. */
  behind: boolean;
}

function sortNames({ files, total }: FoundFiles, text: string): Pick<Found, "named" | "similar"> {
  const words = text.toLowerCase().split(/\s+/);
  const named = files.filter((path) => words.every((word) => path.toLowerCase().includes(word)));
  const similar = files.filter((path) => !named.includes(path));
  return {
    named: { files: named.slice(0, FILES_SHOWN), total: similar.length > 0 ? named.length : total },
    similar: { files: similar.slice(0, FILES_SHOWN), total: total - named.length },
  };
}

/** The last answers stay while the next are asked for, and a query that is overtaken is cancelled. */
export function useSearch({ text, matchCase, regex, direction }: SearchQuery): Found {
  const options = { ...inDirection(direction), keepPrevious: true, enabled: text !== "" };
  const byName = text.trim() !== "" && !regex;
  const files = useData("find", { query: [text], limit: FILES_FETCHED }, { ...options, enabled: byName });
  const pattern = { pattern: text, ignore_case: !matchCase, fixed: !regex, limit: MATCHES_SHOWN };
  const lines = useData("search.text", pattern, options);
  if (text === "") return { error: null, behind: false };
  const awaited = byName ? [files, lines] : [lines];
  const { named, similar } = byName && files.data ? sortNames(files.data, text) : {};
  return {
    named,
    lines: lines.data,
    similar: lines.isPending ? undefined : similar,
    error: lines.error ?? (byName ? files.error : null),
    behind: awaited.some((query) => query.isPending || query.isPlaceholderData),
  };
}
