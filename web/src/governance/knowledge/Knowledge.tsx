import { BookOpen, CircleCheck, Lightbulb, SearchX, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ShownEntry } from "../../daemon/operations";
import { useData } from "../../daemon/queries";
import { Button } from "../../ui/Button";
import { openDialog } from "../../ui/Dialogs";
import { Verbatim } from "../../ui/Message";
import { Badge, Empty, Loaded } from "../../ui/Status";
import { Time, View } from "../../ui/View";
import { useAddress } from "../address";
import { Catalog, grouped } from "../Catalog";
import { CreateButton, DirectionChoice, SearchBox, Toggle } from "../Controls";
import { ownerOf } from "./entry";
import { EntryDetail } from "./EntryDetail";
import { EntryDialog } from "./EntryDialog";
import { ExchangeMenu } from "./ExchangeMenu";

const entryRow = ({ text, suspect, evidence, created_at }: ShownEntry): ReactNode => (
  <>
    {suspect ? <TriangleAlert className="catalog-icon" data-tone="warning" /> : <Lightbulb className="catalog-icon" />}
    <span className="grow clip">
      <Verbatim text={text} />
    </span>
    {suspect && <Badge tone="warning">Suspect</Badge>}
    <span className="catalog-wide row">
      <code className="knowledge-source clip muted">{evidence[0]?.label}</code>
      <Time value={created_at} />
    </span>
  </>
);

const ENTRIES_A_PAGE = 200;

export function Knowledge(): ReactNode {
  const { q = "", suspect, direction, target } = useAddress();
  const searching = q.trim() !== "";
  const [limit, setLimit] = useState(ENTRIES_A_PAGE);
  // One more than is shown tells whether others follow.
  const args = { words: searching ? [q] : undefined, suspect: Boolean(suspect), limit: limit + 1 };
  const listing = useData(searching ? "knowledge.search" : "knowledge.list", args, {
    ...target,
    keepPrevious: true,
  });
  const add = (): void => openDialog(EntryDialog, { direction });

  let empty = (
    <Empty
      icon={BookOpen}
      title="Nothing is known yet"
      text="Facts saved here are open to every session of the workspace. One with evidence is marked suspect when those lines change."
    >
      <Button look="primary" onClick={add}>
        Add a fact
      </Button>
    </Empty>
  );
  if (suspect) empty = <Empty icon={CircleCheck} tone="accent" title="No entry is suspect" />;
  if (searching) empty = <Empty icon={SearchX} title={`No ${suspect ? "suspect " : ""}entry holds every word`} />;

  const actions = (
    <>
      {(listing.data?.length ?? 0) > limit && (
        <Button onClick={() => setLimit(limit + ENTRIES_A_PAGE)}>Show more than {limit}</Button>
      )}
      <SearchBox label="Search knowledge" />
      <Toggle name="suspect" icon={TriangleAlert} label="Only suspect" />
      <DirectionChoice />
      <CreateButton label="New entry" run={add} />
      <ExchangeMenu />
    </>
  );
  return (
    <View title="Knowledge" fill actions={actions}>
      <Loaded query={listing}>
        {(entries) => (
          <Catalog
            label="Entries"
            groups={grouped(entries.slice(0, limit), searching ? () => "Matches" : ownerOf, ["Workspace"])}
            idOf={({ id }) => id}
            row={entryRow}
            detail={(id) => <EntryDetail id={id} />}
            empty={empty}
          />
        )}
      </Loaded>
    </View>
  );
}
