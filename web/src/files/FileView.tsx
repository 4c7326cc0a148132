import { FileSearch, Footprints, MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { inDirection } from "../daemon/listings";
import { paths, useAddressQuery } from "../paths";
import { Button, LinkButton } from "../ui/Button";
import { CopyPath } from "../ui/CopyPath";
import { openDialog } from "../ui/Dialogs";
import { Badge, Empty } from "../ui/Status";
import { View } from "../ui/View";
import { FilePreview } from "./FilePreview";
import { WhyDialog } from "./WhyDialog";

export function FileView(): ReactNode {
  const query = useAddressQuery();
  const [, navigate] = useLocation();
  const path = query.get("path");
  const session = query.get("session") ?? undefined;
  const direction = query.get("direction") ?? undefined;
  const line = Number(/^[1-9]\d{0,9}$/.exec(query.get("line") ?? "")?.[0]) || undefined;
  if (!path) {
    return (
      <View title="File" fill>
        <Empty icon={FileSearch} title="This address names no file">
          <LinkButton href={paths.search()}>Search</LinkButton>
        </Empty>
      </View>
    );
  }
  const goTo = (to: number): void => navigate(paths.file({ path, line: to, session, direction }), { replace: true });
  const target = session ? { session } : inDirection(direction);
  const why = (): void => openDialog(WhyDialog, { file: line ? `${path}:${line}` : path, target });
  const beside = (
    <>
      <CopyPath path={path} />
      {direction && <Badge tone="info">{direction}</Badge>}
    </>
  );
  const actions = (
    <>
      <Button look="quiet" icon={Footprints} onClick={why}>
        {line ? `Why line ${line}?` : "Why?"}
      </Button>
      <input
        className="file-goto"
        aria-label="Go to line"
        placeholder="Go to line"
        inputMode="numeric"
        onKeyDown={({ key, currentTarget }) => key === "Enter" && goTo(Number(currentTarget.value))}
      />
      {session && (
        <LinkButton look="quiet" icon={MessageSquare} href={paths.session(session)}>
          Back to the session
        </LinkButton>
      )}
    </>
  );
  return (
    <View title={path} beside={beside} actions={actions} fill>
      <FilePreview
        key={`${session} ${direction} ${path}`}
        path={path}
        line={line}
        target={target}
        onLine={goTo}
      />
    </View>
  );
}
