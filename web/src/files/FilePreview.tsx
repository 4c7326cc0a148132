// A file is one block of text, so that the browser can search and select it. The daemon gives a long one in parts.
import { Binary, File } from "lucide-react";
import { type MouseEvent, type ReactNode, useLayoutEffect, useMemo, useRef } from "react";
import type { Target } from "../daemon/connection";
import type { Preview } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { Button } from "../ui/Button";
import { highlight, HIGHLIGHT_LIMIT, languageOf } from "../ui/highlight";
import { Empty, Loaded } from "../ui/Status";
import { counted } from "../ui/words";

const LINE_PIXELS = 20;

interface PreviewProps {
  path: string;
  line?: number;
  target: Target;
  onLine: (line: number) => void;
}

function Remarks({ file, onLine }: { file: Preview; onLine: (line: number) => void }): ReactNode {
  const { first_line, line_count, more, cut_lines, encoding, text } = file;
  const last = first_line + line_count - 1;
  const remarks = [
    first_line > 1 || more
      ? `Lines ${first_line.toLocaleString("en")} to ${last.toLocaleString("en")} of a longer file`
      : counted(line_count, "line"),
    encoding,
    cut_lines > 0 && `${counted(cut_lines, "long line")} cut short`,
    text.length > HIGHLIGHT_LIMIT && "too long to highlight",
  ];
  return (
    <footer className="file-remarks row muted small">
      <span className="grow clip">{remarks.filter(Boolean).join(" · ")}</span>
      {first_line > 1 && (
        <Button look="quiet" onClick={() => onLine(first_line - 1)}>
          Earlier lines
        </Button>
      )}
      {more && (
        <Button look="quiet" onClick={() => onLine(last + 1)}>
          Later lines
        </Button>
      )}
    </footer>
  );
}

function Lines({
  file: { path, text, first_line, line_count },
  line,
  onLine,
}: { file: Preview } & Pick<PreviewProps, "line" | "onLine">): ReactNode {
  const marker = useRef<HTMLDivElement>(null);
  const clicked = useRef<number>(undefined);
  const code = useMemo(() => highlight(text, languageOf(path)), [text, path]);
  const numbers = useMemo(
    () => Array.from({ length: line_count }, (_, index) => first_line + index).join("\n"),
    [first_line, line_count],
  );
  const marked = line !== undefined && line >= first_line && line < first_line + line_count;
  useLayoutEffect(() => {
    if (clicked.current !== line) marker.current?.scrollIntoView({ block: "center" });
  }, [line, first_line, marked]);

  function markClicked({ clientY, currentTarget }: MouseEvent): void {
    clicked.current = first_line + Math.floor((clientY - currentTarget.getBoundingClientRect().top) / LINE_PIXELS);
    onLine(clicked.current);
  }

  return (
    <div className="file-scroller" role="region" aria-label={path} tabIndex={0}>
      <div className="file-lines" style={{ lineHeight: `${LINE_PIXELS}px` }}>
        {marked && (
          <div
            ref={marker}
            className="file-marker"
            role="img"
            aria-label={`Line ${line}`}
            style={{ top: (line - first_line) * LINE_PIXELS, height: LINE_PIXELS }}
          />
        )}
        <pre className="file-numbers" aria-hidden onClick={markClicked}>
          {numbers}
        </pre>
        <pre className="file-code">{code}</pre>
      </div>
    </div>
  );
}

export function FilePreview({ path, line, target, onLine }: PreviewProps): ReactNode {
  return (
    <Loaded query={useData("file.preview", { path, line }, { ...target, keepPrevious: true })}>
      {(file) => {
        if (file.encoding === "binary")
          return <Empty icon={Binary} title="This file is not text" text={counted(file.size, "byte")} />;
        if (file.size === 0) return <Empty icon={File} title="This file is empty" />;
        if (file.line_count === 0) {
          return (
            <Empty icon={File} title={`This file has no line ${line ?? 1}`}>
              <Button onClick={() => onLine(1)}>Go to its start</Button>
            </Empty>
          );
        }
        return (
          <>
            <Lines key={file.path} file={file} line={line} onLine={onLine} />
            <Remarks file={file} onLine={onLine} />
          </>
        );
      }}
    </Loaded>
  );
}
