import { UnfoldVertical, Undo2 } from "lucide-react";
import { type ReactNode, use } from "react";
import type { ReviewedFile } from "../daemon/operations";
import { Button } from "../ui/Button";
import { languageOf } from "../ui/highlight";
import { toast } from "../ui/Toasts";
import { counted } from "../ui/words";
import { CommentCard, CommentEditor } from "./Comments";
import { HunkLines } from "./HunkLines";
import type { Row } from "./rows";
import { type CommentDraft, WorkContext } from "./work";

interface DiffRowProps {
  row: Row;
  file: ReviewedFile;
  sideBySide: boolean;
  showWhole?: (file: ReviewedFile) => Promise<void>;
}

/** Any row but a file's header. */
export function DiffRow({ row, file, sideBySide, showWhole }: DiffRowProps): ReactNode {
  const work = use(WorkContext);
  const fetchRest = file.digest ? work?.showWhole : showWhole;

  function write(draft: CommentDraft): void {
    if (work?.draft?.text.trim()) toast(`Save or cancel your comment on ${work.draft.path} first.`);
    else work?.setDraft(draft);
  }

  switch (row.type) {
    case "lines":
      return (
        <HunkLines
          lines={row.lines}
          language={languageOf(file.path)}
          numbered
          sideBySide={sideBySide}
          onComment={
            work &&
            (({ anchor = 1, kind, text }) =>
              write({ path: file.label, line: anchor, on_removed: kind === "removed", quote: text, text: "" }))
          }
        />
      );
    case "gap": {
      const { first, last, hunk, text } = row;
      return (
        <div className="diff-gap row">
          {work && first <= (last ?? first) && (
            <Button look="quiet" icon={UnfoldVertical} onClick={() => void work.unfold(file, first, last)}>
              {last === undefined ? "More lines" : counted(last - first + 1, "unchanged line")}
            </Button>
          )}
          <span className="grow clip mono muted">{work ? text : `⋯  ${text}`}</span>
          {work && hunk && file.digest && file.hunks.length > 1 && (
            <Button
              look="quiet"
              icon={Undo2}
              aria-label={`Revert hunk ${hunk} of ${file.label}`}
              onClick={() => void work.revert(file, hunk)}
            >
              Revert hunk
            </Button>
          )}
        </div>
      );
    }
    case "remark":
      return (
        <div className="diff-remark row muted">
          {row.text}
          {fetchRest && row.isCut && <Button onClick={() => void fetchRest(file)}>Show all</Button>}
        </div>
      );
    case "comment": {
      const { id, path, line, on_removed, quote, text } = row.comment;
      const edit = (): void => write({ id, path, line, on_removed, quote, text });
      return (
        <div className="diff-aside">
          <CommentCard name={work!.name} comment={row.comment} placed={row.placed} edit={edit} />
        </div>
      );
    }
    default:
      return (
        work?.draft && (
          <div className="diff-aside">
            <CommentEditor work={work} draft={work.draft} />
          </div>
        )
      );
  }
}
