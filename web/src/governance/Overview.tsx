import { Folder, FolderGit2, FolderX, GitBranch, ListChecks, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { OverviewProject, WorkspaceOverview } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { paths, withQuery } from "../paths";
import { LinkButton } from "../ui/Button";
import { Verbatim } from "../ui/Message";
import { Badge, Callout, Loaded } from "../ui/Status";
import { Time, View } from "../ui/View";
import { counted } from "../ui/words";
import { useAddress } from "./address";
import { DirectionChoice } from "./Controls";
import { Dependencies } from "./Dependencies";
import { proposalRow } from "./proposals/Proposals";
import { StateBadge, StateIcon } from "./states";

type Belongings = Partial<OverviewProject>;

const ROWS_OF_A_KIND = 8;

function Rows<Item>({
  title,
  items = [],
  href,
  row,
}: {
  title: string;
  items?: Item[];
  href: (item: Item) => string;
  row: (item: Item) => ReactNode;
}): ReactNode {
  const links = items.map((item, index) => (
    <Link key={index} className="row" href={href(item)}>
      {row(item)}
    </Link>
  ));
  return (
    items.length > 0 && (
      <div className="overview-rows" role="group" aria-label={title}>
        <h3 className="muted">{title}</h3>
        <div>
          {links.slice(0, ROWS_OF_A_KIND)}
          {links.length > ROWS_OF_A_KIND && (
            <details>
              <summary className="muted small">{links.length - ROWS_OF_A_KIND} more</summary>
              {links.slice(ROWS_OF_A_KIND)}
            </details>
          )}
        </div>
      </div>
    )
  );
}

function Card({ title, beside, children }: { title: string; beside?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="overview-card panel" aria-label={title}>
      <header className="row">
        <h2 className="clip">{title}</h2>
        {beside}
      </header>
      {children}
    </section>
  );
}

function BelongingRows({ of }: { of: Belongings }): ReactNode {
  const { direction, target } = useAddress();
  return (
    <>
      <Rows
        title="Git"
        items={of.repositories}
        href={() => paths.direction(target.direction, "changes")}
        row={({ name, git, summary, error }) => (
          <>
            {git ? (
              <FolderGit2 className="catalog-icon" data-tone={error ? "danger" : undefined} />
            ) : (
              <Folder className="catalog-icon" />
            )}
            <span className="lines">{of.repositories?.length === 1 ? summary : `${name}: ${summary}`}</span>
          </>
        )}
      />
      <Rows
        title="Directions"
        items={of.directions}
        href={({ name }) => paths.direction(name)}
        row={({ name, summary, conflicts }) => (
          <>
            <GitBranch className="catalog-icon" data-tone={conflicts ? "danger" : undefined} />
            <span className="grow clip">{name}</span>
            <span className="clip muted small" title={summary}>
              {summary}
            </span>
          </>
        )}
      />
      <Rows
        title="Proposals"
        items={of.proposals}
        href={({ proposal }) => paths.proposal(proposal, direction)}
        row={proposalRow}
      />
      <Rows
        title="Tasks"
        items={of.tasks}
        href={({ id }) => paths.task(id)}
        row={({ title, state }) => (
          <>
            <StateIcon state={state} />
            <span className="grow clip">{title}</span>
            <StateBadge state={state} />
          </>
        )}
      />
      <Rows
        title="Suspect"
        items={of.suspect}
        href={({ id }) => paths.knowledgeEntry(id, direction)}
        row={({ text }) => (
          <>
            <TriangleAlert className="catalog-icon" data-tone="warning" />
            <span className="clip">
              <Verbatim text={text} />
            </span>
          </>
        )}
      />
    </>
  );
}

function Totals({ summary: { totals, partial, gaps } }: { summary: WorkspaceOverview }): ReactNode {
  const { direction, target } = useAddress();
  const tiles = [
    { label: "Changed files", count: totals.changed_files, href: paths.direction(target.direction, "changes") },
    { label: "Directions", count: totals.directions },
    { label: "Proposals", count: totals.proposals, href: withQuery(paths.proposals, { direction }) },
    { label: "Open tasks", count: totals.tasks, href: paths.tasks },
    { label: "Suspect entries", count: totals.suspect, href: withQuery(paths.knowledge, { direction, suspect: 1 }) },
  ];
  return (
    <section className="stack" aria-label={partial ? "Partial totals" : "Totals"}>
      <div className="overview-totals panel">
        {tiles.map(({ label, count, href }) => {
          const content = (
            <>
              <span className="muted small">{label}</span>
              <b>{count.toLocaleString("en")}</b>
            </>
          );
          return href ? (
            <Link key={label} href={href}>
              {content}
            </Link>
          ) : (
            <div key={label}>{content}</div>
          );
        })}
      </div>
      {partial && <Callout tone="warning">{`These totals are partial: ${gaps.join("; ")}.`}</Callout>}
    </section>
  );
}

function Summed({ summary }: { summary: WorkspaceOverview }): ReactNode {
  const { projects, waiting, plans, tasks_without_project: tasks, suspect_without_project: suspect } = summary;
  return (
    <>
      <Totals summary={summary} />
      {waiting.length > 0 && (
        <Callout tone="info" actions={<LinkButton href={paths.inbox}>Open the inbox</LinkButton>}>
          {counted(waiting.length, "plan or set of proposals waits", "plans or sets of proposals wait")} for your
          answer.
        </Callout>
      )}
      <Dependencies />
      {projects.map((project) => (
        <Card
          key={project.id}
          title={project.name}
          beside={
            <>
              {project.primary && <Badge tone="accent">Primary</Badge>}
              {project.missing && (
                <Badge tone="danger">
                  <FolderX /> Missing
                </Badge>
              )}
              <code className="grow clip muted" title={project.path}>
                {project.path}
              </code>
              {project.missing && <LinkButton href={paths.settings}>Relocate or remove</LinkButton>}
            </>
          }
        >
          <BelongingRows of={project} />
        </Card>
      ))}
      {tasks.length + suspect.length + plans.length > 0 && (
        <Card title="No project">
          <BelongingRows of={{ tasks, suspect }} />
          <Rows
            title="Plans"
            items={plans}
            href={({ session }) => paths.session(session)}
            row={({ title, submitted_at }) => (
              <>
                <ListChecks className="catalog-icon" />
                <span className="grow clip">{title}</span>
                <Time value={submitted_at} />
              </>
            )}
          />
        </Card>
      )}
    </>
  );
}

export function Overview(): ReactNode {
  return (
    <View title="Overview" actions={<DirectionChoice />}>
      <Loaded query={useData("overview", {}, useAddress().target)}>
        {(summary) => <Summed summary={summary} />}
      </Loaded>
    </View>
  );
}
