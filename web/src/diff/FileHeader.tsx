import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, use } from "react";
import { Link } from "wouter";
import type { ReviewedFile } from "../daemon/operations";
import { Checkbox } from "../ui/Dialog";
import { Badge } from "../ui/Status";
import { LineCounts } from "./HunkLines";
import { WorkContext } from "./work";

export function FileHeader({
  file,
  folded,
  toggle,
  href,
}: {
  file: ReviewedFile;
  folded: boolean;
  toggle: () => void;
  /** Where the file can be read as it is now. */
  href?: string;
}): ReactNode {
  const work = use(WorkContext);
  return (
    <div className="diff-header row">
      <button type="button" className="row" aria-expanded={!folded} title={file.label} onClick={toggle}>
        {folded ? <ChevronRight /> : <ChevronDown />}
        <span className="clip">
          <span className="muted">{file.root}:</span>
          {file.path}
        </span>
      </button>
      {file.status === "added" && <Badge tone="accent">added</Badge>}
      {file.status === "deleted" && <Badge tone="danger">deleted</Badge>}
      {file.renamed_from && <span className="muted small clip">renamed from {file.renamed_from}</span>}
      {file.modes && <Badge>{file.modes.join(" → ")}</Badge>}
      <span className="grow" />
      <LineCounts added={file.added} removed={file.removed} />
      {href && (
        <Link className="button quiet small" href={href} aria-label={`Open ${file.label}`}>
          Open
        </Link>
      )}
      {work && file.digest && (
        <>
          <button
            type="button"
            className="button quiet small"
            aria-label={`Revert ${file.label}`}
            onClick={() => void work.revert(file)}
          >
            Revert
          </button>
          <Checkbox
            label="Seen"
            aria-label={`Seen: ${file.label}`}
            checked={file.seen}
            onChange={({ target }) => void work.tick(file, target.checked)}
          />
        </>
      )}
    </div>
  );
}
