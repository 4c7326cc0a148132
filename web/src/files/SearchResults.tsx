import { Command } from "cmdk";
import { File } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { MatchingLine } from "../daemon/operations";
import { counted } from "../ui/words";
import type { Found, Names } from "./useSearch";

export interface Hit {
  path: string;
  line?: number;
}

/** Encoded, since the list trims its values. */
export const hitKey = ({ path, line }: Hit): string => `${line ?? 0} ${encodeURIComponent(path)}`;

export const hitsOf = ({ named, lines, similar }: Found): Hit[] => [
  ...(named?.files.map((path) => ({ path })) ?? []),
  ...(lines?.matches ?? []),
  ...(similar?.files.map((path) => ({ path })) ?? []),
];

// More than this before the first match would push it out of sight.
const LEAD_CHARACTERS = 28;

function MatchedText({ pieces: [lead = "", ...rest] = [] }: MatchingLine): ReactNode {
  const start = [...lead.trimStart()];
  return (
    <span className="clip mono">
      {start.length > LEAD_CHARACTERS && rest.length > 0
        ? `…${start.slice(-LEAD_CHARACTERS).join("")}`
        : start.join("")}
      {rest.map((piece, index) => (index % 2 === 0 ? <mark key={index}>{piece}</mark> : piece))}
    </span>
  );
}

const shownOf = (shown: number, total: number, noun: string): string =>
  shown < total ? `first ${shown} of ${counted(total, noun)}` : counted(total, noun);

function Heading({ title, count }: { title: string; count: string }): ReactNode {
  return (
    <div className="search-heading row small">
      <span className="grow">{title}</span> <span className="muted">{count}</span>
    </div>
  );
}

function NameGroup({ title, names, open }: { title: string; names?: Names; open: (hit: Hit) => void }): ReactNode {
  if (!names?.files.length) return null;
  return (
    <Command.Group heading={<Heading title={title} count={shownOf(names.files.length, names.total, "file")} />}>
      {names.files.map((path) => (
        <Command.Item key={path} className="menu-item" value={hitKey({ path })} onSelect={() => open({ path })}>
          <File />
          <span className="clip" title={path}>
            {path}
          </span>
        </Command.Item>
      ))}
    </Command.Group>
  );
}

export function SearchResults({
  found: { named, lines, similar },
  open,
}: {
  found: Found;
  open: (hit: Hit) => void;
}): ReactNode {
  return (
    <>
      <NameGroup title="File names" names={named} open={open} />
      {lines && lines.total > 0 && (
        <Command.Group
          heading={
            <Heading
              title="Text"
              count={`${shownOf(lines.matches.length, lines.total, "line")} in ${counted(lines.file_count, "file")}`}
            />
          }
        >
          {lines.matches.map((match, index) => (
            <Fragment key={hitKey(match)}>
              {match.path !== lines.matches[index - 1]?.path && (
                <div className="search-file clip" title={match.path} aria-hidden>
                  {match.path}
                </div>
              )}
              <Command.Item
                className="menu-item search-match"
                value={hitKey(match)}
                aria-description={`in ${match.path}`}
                onSelect={() => open(match)}
              >
                <span className="search-line mono muted">{match.line}</span>
                <MatchedText {...match} />
              </Command.Item>
            </Fragment>
          ))}
        </Command.Group>
      )}
      <NameGroup title="Similar file names" names={similar} open={open} />
    </>
  );
}
