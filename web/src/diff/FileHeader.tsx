import { ChevronDown, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { ReviewedFile } from "../daemon/operations";
import { Badge } from "../ui/Status";
import { LineCounts } from "./HunkLines";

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
    </div>
  );
}
