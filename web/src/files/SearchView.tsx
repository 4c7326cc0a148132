import { Command } from "cmdk";
import { CaseSensitive, Regex, Search, SearchX } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useLocation } from "wouter";
import { inDirection } from "../daemon/listings";
import { paths, useAddressQuery, withQuery } from "../paths";
import { DirectionPicker } from "../shell/DirectionPicker";
import { MissingProjects } from "../shell/MissingProjects";
import { IconButton } from "../ui/Button";
import { Callout, Empty, Failure, Loading } from "../ui/Status";
import { View } from "../ui/View";
import { FilePreview } from "./FilePreview";
import { type Hit, hitKey, hitsOf, SearchResults } from "./SearchResults";
import { type SearchQuery, useSearch } from "./useSearch";

/** The query is the address, so that Back returns to the results. */
function useQueryInAddress(): [SearchQuery, (change: Partial<SearchQuery>) => void] {
  const given = useAddressQuery();
  const [, navigate] = useLocation();
  const query = {
    text: given.get("q") ?? "",
    matchCase: given.has("case"),
    regex: given.has("regex"),
    direction: given.get("direction") ?? undefined,
  };
  function change(changed: Partial<SearchQuery>): void {
    const { text, matchCase, regex, direction } = { ...query, ...changed };
    navigate(withQuery(paths.search(), { q: text, case: Number(matchCase), regex: Number(regex), direction }), {
      replace: true,
    });
  }
  return [query, change];
}

export function SearchView(): ReactNode {
  const [, navigate] = useLocation();
  const [query, change] = useQueryInAddress();
  const { text, matchCase, regex, direction } = query;
  const found = useSearch(query);
  const [chosen, setChosen] = useState("");
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.select(), []);
  const hits = hitsOf(found);
  const selected = hits.find((hit) => hitKey(hit) === chosen) ?? hits[0];
  // The list names its active row only if it has chosen that itself.
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const row = selected && list.current?.querySelector(`[data-value="${CSS.escape(hitKey(selected))}"]`);
    for (const { current } of [input, list]) current?.setAttribute("aria-activedescendant", row?.id ?? "");
  });
  const open = ({ path, line }: Hit): void => navigate(paths.file({ path, line, direction }));

  function refine(changed: Partial<SearchQuery>): void {
    change(changed);
    setChosen("");
    input.current?.focus();
  }

  const shortcuts: Record<string, Partial<SearchQuery>> = { KeyC: { matchCase: !matchCase }, KeyR: { regex: !regex } };
  const omissions = found.lines?.skipped ?? [];
  return (
    <View
      title="Search"
      actions={<DirectionPicker direction={direction} onChange={(name) => refine({ direction: name })} />}
      fill
    >
      <Command
        className="search"
        label="Search all roots"
        shouldFilter={false}
        vimBindings={false}
        value={selected ? hitKey(selected) : ""}
        // The list picks its first row by itself, which must give way to a better one that comes later.
        onValueChange={(key) => setChosen(hits[0] && key === hitKey(hits[0]) ? "" : key)}
      >
        <div className="search-box row">
          <Search />
          <Command.Input
            ref={input}
            autoFocus
            className="grow"
            placeholder="Search file names and text in all roots"
            value={text}
            onValueChange={(typed) => refine({ text: typed })}
            onKeyDown={({ altKey, code }) => altKey && shortcuts[code] && refine(shortcuts[code])}
          />
          {/* The list would take Enter on a switch for its own. */}
          <span className="row" onKeyDown={(event) => event.stopPropagation()}>
            <IconButton
              label="Match case"
              title="Match case (Alt+C)"
              icon={CaseSensitive}
              aria-pressed={matchCase}
              onClick={() => refine({ matchCase: !matchCase })}
            />
            <IconButton
              label="Regular expression"
              title="Regular expression (Alt+R)"
              icon={Regex}
              aria-pressed={regex}
              onClick={() => refine({ regex: !regex })}
            />
          </span>
        </div>
        <div className="search-remarks stack">
          <Failure error={found.error} />
          <MissingProjects />
          {omissions.length > 0 && <Callout tone="warning">{omissions.join("\n")}</Callout>}
        </div>
        {text === "" && (
          <Empty
            icon={Search}
            title="Search all roots"
            text="A few letters of a path find a file. Text is found in every file that git does not ignore."
          />
        )}
        {text !== "" &&
          !selected &&
          !found.error &&
          (found.behind ? <Loading /> : <Empty icon={SearchX} title={`Nothing matches “${text}”`} />)}
        <div className="search-panes" hidden={!selected}>
          <Command.List ref={list} label="Results" aria-busy={found.behind}>
            <SearchResults found={found} open={open} />
          </Command.List>
          {selected && (
            <div className="search-preview" onKeyDown={(event) => event.stopPropagation()}>
              <FilePreview
                key={selected.path}
                path={selected.path}
                line={selected.line}
                target={inDirection(direction)}
                onLine={(line) => open({ path: selected.path, line })}
              />
            </div>
          )}
        </div>
      </Command>
    </View>
  );
}
