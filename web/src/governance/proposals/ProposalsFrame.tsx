import { Archive, GitPullRequestArrow } from "lucide-react";
import type { ReactNode } from "react";
import type { ProposalListing } from "../../daemon/operations";
import { useData } from "../../daemon/queries";
import { InboxCard } from "../../inbox/InboxCard";
import { paths, withQuery } from "../../paths";
import { MissingProjects } from "../../shell/MissingProjects";
import { Button } from "../../ui/Button";
import { openDialog } from "../../ui/Dialogs";
import { Callout, Empty, Loaded } from "../../ui/Status";
import { Tabs, View } from "../../ui/View";
import { useAddress } from "../address";
import { CreateButton, DirectionChoice, Toggle } from "../Controls";
import { ProposalDialog } from "./ProposalDialog";

function WaitingSets(): ReactNode {
  const sets = useData("inbox").data?.items.filter(({ kind }) => kind === "proposals") ?? [];
  return (
    sets.length > 0 && (
      <section className="proposal-sets stack" aria-label="Waiting for your confirmation">
        {sets.map((item) => (
          <InboxCard key={item.id} item={item} />
        ))}
      </section>
    )
  );
}

export function NoProposals(): ReactNode {
  const { direction } = useAddress();
  return (
    <Empty
      icon={GitPullRequestArrow}
      title="No open proposals"
      text="A proposal changes one project's API, schema or specified behaviour. It lives in that project, in `openspec/changes`."
    >
      <Button look="primary" onClick={() => openDialog(ProposalDialog, { direction })}>
        Begin a proposal
      </Button>
    </Empty>
  );
}

/** What the list and the graph have in common. */
export function ProposalsFrame({
  children,
}: {
  children: (proposals: ProposalListing["proposals"]) => ReactNode;
}): ReactNode {
  const { id, direction, archived, target } = useAddress();
  const listing = useData("proposal.list", { all: Boolean(archived) }, target);
  const tabs = [
    { title: "List", href: withQuery(paths.proposals, { direction, archived }) },
    { title: "Order", href: withQuery(paths.proposalOrder, { direction, archived }) },
  ];
  const actions = (
    <>
      <Toggle name="archived" icon={Archive} label="Archived" />
      <DirectionChoice />
      <CreateButton label="New proposal" run={() => openDialog(ProposalDialog, { direction })} />
    </>
  );
  return (
    <View title="Proposals" fill beside={<Tabs label="Views of the proposals" tabs={tabs} />} actions={actions}>
      {!id && <WaitingSets />}
      <Loaded query={listing}>
        {({ proposals, unreadable }) => (
          <>
            <div className="catalog-notices stack">
              <MissingProjects />
              {unreadable.map(({ project, cause }) => (
                <Callout key={project} tone="warning">{`The proposals of ${project} are left out: ${cause}`}</Callout>
              ))}
            </div>
            {children(proposals)}
          </>
        )}
      </Loaded>
    </View>
  );
}
