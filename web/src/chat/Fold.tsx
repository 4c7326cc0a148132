import { ChevronRight } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";

/** The rows that are unfolded, which a virtual list would forget as they scroll away. */
export const UnfoldedRows = createContext(new Set<number>());

export function useUnfolded(seq: number): [unfolded: boolean, toggle: () => void] {
  const rows = use(UnfoldedRows);
  const [unfolded, setUnfolded] = useState(rows.has(seq));
  function toggle(): void {
    if (!rows.delete(seq)) rows.add(seq);
    setUnfolded(rows.has(seq));
  }
  return [unfolded, toggle];
}

/** One line, which opens if it has children. */
export function Fold({ seq, summary, children }: { seq: number; summary: ReactNode; children?: ReactNode }): ReactNode {
  const [unfolded, toggle] = useUnfolded(seq);
  if (!children) return <div className="chat-fold row">{summary}</div>;
  return (
    <>
      <button type="button" className="chat-fold row" aria-expanded={unfolded} onClick={toggle}>
        {summary}
        <ChevronRight className="chat-chevron" />
      </button>
      {unfolded && <div className="chat-unfolded stack">{children}</div>}
    </>
  );
}
