import { MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "wouter";
import { useData } from "../daemon/queries";
import { useInbox } from "../inbox/attention";
import { InboxCard } from "../inbox/InboxCard";
import { paths } from "../paths";
import { LinkButton } from "../ui/Button";
import { Markdown } from "../ui/Markdown";
import { Badge, Loaded } from "../ui/Status";
import { View } from "../ui/View";
import { Lineage } from "./Lineage";

export function PlanView(): ReactNode {
  const { id = "" } = useParams();
  const query = useData("plan.show", { id });
  const plan = query.data;
  const waiting = useInbox().data?.items.find((item) => item.id === id);
  const chat = plan && (
    <LinkButton look="quiet" icon={MessageSquare} href={paths.session(plan.session)}>
      Its chat
    </LinkButton>
  );
  return (
    <View title={plan?.title ?? "Plan"} beside={plan && <Badge>{plan.state}</Badge>} actions={chat}>
      <Loaded query={query}>
        {({ text, state }) => (
          <>
            {waiting ? <InboxCard item={waiting} /> : <Markdown text={text} />}
            {state === "approved" && <Lineage id={id} />}
          </>
        )}
      </Loaded>
    </View>
  );
}
