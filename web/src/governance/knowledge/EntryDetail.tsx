import { FileCode2, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useAction } from "../../daemon/actions";
import type { ShownEntry, ShownEvidence } from "../../daemon/operations";
import { useData } from "../../daemon/queries";
import { paths } from "../../paths";
import { Button, IconButton } from "../../ui/Button";
import { openDialog } from "../../ui/Dialogs";
import { highlight, languageOf } from "../../ui/highlight";
import { Markdown } from "../../ui/Markdown";
import { confirm } from "../../ui/Questions";
import { Badge, Callout, Failure, Loaded } from "../../ui/Status";
import { Section, Time } from "../../ui/View";
import { useAddress } from "../address";
import { useKeys } from "../../ui/keys";
import { ownerOf } from "./entry";
import { EntryDialog } from "./EntryDialog";

function RecordedLines({ evidence }: { evidence: ShownEvidence }): ReactNode {
  const { direction } = useAddress();
  if (evidence.missing_project)
    return <Callout tone="warning">{`There is evidence in ${evidence.missing_project}, which is missing. It is kept.`}</Callout>;
  if (evidence.label === undefined) return <Callout>There is evidence in a project outside this workspace.</Callout>;
  const { label, project, path = "", first_line: line, content = "", state, suspect, successor } = evidence;
  return (
    <div className="catalog-document panel">
      <Link className="row muted" href={paths.file({ path: `${project}:${path}`, line, direction })}>
        <FileCode2 />
        <code className="grow clip">{label}</code>
        {suspect && <Badge tone="warning">{state} since it was recorded</Badge>}
      </Link>
      <pre className="lines">{highlight(content, languageOf(path))}</pre>
      {successor && (
        <>
          <Link className="row muted" href={paths.file({ path: `${project}:${path}`, line: successor.first_line, direction })}>
            <FileCode2 />
            <code className="grow clip">{successor.label}</code>
            <Badge tone="info">in its place now</Badge>
          </Link>
          <pre className="lines">{highlight(successor.content, languageOf(path))}</pre>
        </>
      )}
    </div>
  );
}

function Reading({ entry }: { entry: ShownEntry }): ReactNode {
  const { direction, target, change } = useAddress();
  const { run, pending, error } = useAction();
  const { id, text, evidence } = entry;
  const edit = (): void => openDialog(EntryDialog, { entry, direction });
  useKeys({ e: edit });

  async function forget(): Promise<void> {
    if (!(await confirm("Delete this entry?", text, "Delete"))) return;
    if (await run("knowledge.forget", { id }, target)) change({ id: "" });
  }

  const stillTrue = (
    <Button busy={pending} onClick={() => void run("knowledge.confirm", { id }, { ...target, inline: true })}>
      It is still true
    </Button>
  );
  return (
    <>
      <header className="catalog-header row">
        <code className="muted">{id}</code>
        <Badge>{ownerOf(entry)}</Badge>
        <Time value={entry.created_at} />
        <span className="grow" />
        <IconButton label="Edit" icon={Pencil} aria-keyshortcuts="e" onClick={edit} />
        <IconButton label="Delete" icon={Trash2} onClick={() => void forget()} />
      </header>
      <Markdown text={text.replace("\n", "\n\n")} />
      {entry.suspect && (
        <div className="stack">
          <Callout tone="warning" actions={stillTrue}>
            This entry is suspect, since its evidence has changed or gone.
          </Callout>
          <Failure error={error} />
        </div>
      )}
      <Section title="Evidence">
        {evidence.map((each, index) => (
          <RecordedLines key={index} evidence={each} />
        ))}
        {evidence.length === 0 && <p className="muted">It has none, so no change to the code marks it suspect.</p>}
      </Section>
    </>
  );
}

export function EntryDetail({ id }: { id: string }): ReactNode {
  const shown = useData("knowledge.show", { id }, useAddress().target);
  return <Loaded query={shown}>{(entry) => <Reading entry={entry} />}</Loaded>;
}
