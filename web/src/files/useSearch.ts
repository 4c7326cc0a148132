import { inDirection } from "../daemon/listings";
import { useData } from "../daemon/queries";

const FILES_SHOWN = 8;
const MATCHES_SHOWN = 200;

export interface SearchQuery {
  text: string;
  matchCase: boolean;
  regex: boolean;
  direction?: string;
}

export interface Match {
  path: string;
  line: number;
  /** The line's text. Every second piece is what matched. */
  pieces: string[];
}

export interface Found {
  files?: { files: string[]; total: number };
  lines?: { matches: Match[]; total: number; file_count: number; skipped: string[] };
  error: Error | null;
  /** What is there answers an earlier query. */
  behind: boolean;
}

/** The last answers stay while the next are asked for, and a query that is overtaken is cancelled. */
export function useSearch({ text, matchCase, regex, direction }: SearchQuery): Found {
  const options = { ...inDirection(direction), keepPrevious: true, enabled: text !== "" };
  const byName = text.trim() !== "" && !regex;
  const files = useData<Found["files"]>("find", { query: [text], limit: FILES_SHOWN }, { ...options, enabled: byName });
  const pattern = { pattern: text, ignore_case: !matchCase, fixed: !regex, limit: MATCHES_SHOWN };
  const lines = useData<Found["lines"]>("search.text", pattern, options);
  if (text === "") return { error: null, behind: false };
  const awaited = byName ? [files, lines] : [lines];
  return {
    files: byName ? files.data : undefined,
    lines: lines.data,
    error: lines.error ?? (byName ? files.error : null),
    behind: awaited.some((query) => query.isPending || query.isPlaceholderData),
  };
}
