import { inDirection } from "../daemon/listings";
import type { FoundFiles, GrepPage } from "../daemon/operations";
import { useData } from "../daemon/queries";

const FILES_SHOWN = 8;
const MATCHES_SHOWN = 200;

export interface SearchQuery {
  text: string;
  matchCase: boolean;
  regex: boolean;
  direction?: string;
}

export interface Found {
  files?: FoundFiles;
  lines?: GrepPage;
  error: Error | null;
  /** What is there answers an earlier query. */
  behind: boolean;
}

/** The last answers stay while the next are asked for, and a query that is overtaken is cancelled. */
export function useSearch({ text, matchCase, regex, direction }: SearchQuery): Found {
  const options = { ...inDirection(direction), keepPrevious: true, enabled: text !== "" };
  const byName = text.trim() !== "" && !regex;
  const files = useData("find", { query: [text], limit: FILES_SHOWN }, { ...options, enabled: byName });
  const pattern = { pattern: text, ignore_case: !matchCase, fixed: !regex, limit: MATCHES_SHOWN };
  const lines = useData("search.text", pattern, options);
  if (text === "") return { error: null, behind: false };
  const awaited = byName ? [files, lines] : [lines];
  return {
    files: byName ? files.data : undefined,
    lines: lines.data,
    error: lines.error ?? (byName ? files.error : null),
    behind: awaited.some((query) => query.isPending || query.isPlaceholderData),
  };
}
