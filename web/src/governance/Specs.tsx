import { BookText, FileCheck2, FileCode2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { ListedDocument } from "../daemon/operations";
import { useData, useReply } from "../daemon/queries";
import { paths } from "../paths";
import { Markdown } from "../ui/Markdown";
import { Badge, Empty, Loaded, Warning } from "../ui/Status";
import { View } from "../ui/View";
import { useAddress } from "./address";
import { Catalog, grouped } from "./Catalog";
import { DirectionChoice } from "./Controls";

/** Every spec's file has the same name, so it goes by its folder. */
const nameOf = ({ path, project }: ListedDocument): string =>
  path.slice(project.length + 1).replace(/^(openspec\/specs|guidelines)\/|(\/spec)?\.md$/g, "");

const documentRow = (document: ListedDocument): ReactNode => (
  <>
    {document.kind === "spec" ? <FileCheck2 className="catalog-icon" /> : <BookText className="catalog-icon" />}
    <span className="grow clip">
      {nameOf(document)} <span className="catalog-wide catalog-summary muted">{document.summary}</span>
    </span>
    <Badge>{document.kind}</Badge>
  </>
);

function Reading({ path }: { path: string }): ReactNode {
  const { direction, target } = useAddress();
  return (
    <Loaded query={useData("spec.show", { path }, target)}>
      {(document) => (
        <>
          <header className="catalog-header row">
            <Badge title="The owner">{document.project}</Badge>
            <Link className="row muted" href={paths.file({ path: document.path, direction })} title="Show the source">
              <FileCode2 />
              <code className="clip">{document.path}</code>
            </Link>
          </header>
          <Markdown text={document.text} />
        </>
      )}
    </Loaded>
  );
}

export function Specs(): ReactNode {
  const listing = useReply("spec.list", {}, useAddress().target);
  return (
    <View title="Specs and guidelines" fill actions={<DirectionChoice />}>
      <Loaded query={listing}>
        {({ data: { documents }, notices }) => (
          <>
            <div className="catalog-notices stack">
              {/* The last notice of an empty list says only that it is empty. */}
              {notices.slice(0, documents.length > 0 ? undefined : -1).map((notice) => (
                <Warning key={notice} text={notice} />
              ))}
            </div>
            <Catalog
              label="Documents by owner"
              groups={grouped(documents, ({ project }) => project)}
              idOf={({ path }) => path}
              row={documentRow}
              detail={(path) => <Reading path={path} />}
              empty={
                <Empty
                  icon={FileCheck2}
                  title="No specs or guidelines"
                  text="A project keeps its specs in `openspec/specs`, where archiving a proposal puts them, and its guidelines in `guidelines`."
                />
              }
            />
          </>
        )}
      </Loaded>
    </View>
  );
}
