import { ArchiveRestore, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { SessionRows } from "../chat/SessionRows";
import type { ListedRemoval } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { NewDirection } from "../shell/NewDirection";
import { Button } from "../ui/Button";
import { openDialog } from "../ui/Dialogs";
import { Markdown } from "../ui/Markdown";
import { Empty, Loaded } from "../ui/Status";
import { Section, Time, View } from "../ui/View";

const DIRECTIONS_A_PAGE = 10;

function Removal({ removed }: { removed: ListedRemoval }): ReactNode {
  const { id, name, goal, removed_at, sessions, unmerged, kept } = removed;
  const actions = (
    <>
      <Time value={removed_at} />
      {unmerged.length > 0 && (
        <Button icon={ArchiveRestore} onClick={() => openDialog(NewDirection, { reopen: removed })}>
          Reopen…
        </Button>
      )}
    </>
  );
  return (
    <Section title={name} actions={actions}>
      {goal && <Markdown text={goal} />}
      {unmerged.length > 0 && <p>Its unmerged work in {new Intl.ListFormat("en").format(unmerged)} was kept.</p>}
      {kept.length > 0 && <code className="muted small lines">{kept.join("\n")}</code>}
      {sessions > 0 && <SessionRows removed={id} empty={null} />}
    </Section>
  );
}

export function RemovedView(): ReactNode {
  const [limit, setLimit] = useState(DIRECTIONS_A_PAGE);
  return (
    <View title="Removed directions">
      <Loaded query={useData("direction.removed", { limit }, { keepPrevious: true })}>
        {({ directions, total }) => (
          <>
            {total === 0 && <Empty icon={Trash2} title="No removed direction has left work or sessions" />}
            {directions.map((removed) => (
              <Removal key={removed.id} removed={removed} />
            ))}
            {total > limit && <Button onClick={() => setLimit(limit + DIRECTIONS_A_PAGE)}>Show older ones</Button>}
          </>
        )}
      </Loaded>
    </View>
  );
}
