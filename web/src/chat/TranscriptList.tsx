import "./transcript.css";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { type Components, Virtuoso } from "react-virtuoso";
import { Button, Spinner } from "../ui/Button";
import { UnfoldedRows } from "./Fold";
import { rewoundIn, type Row } from "./rows";
import { TranscriptRow } from "./TranscriptRow";
import type { Transcript } from "./useTranscript";

// The list numbers its rows downwards from here, to make room for earlier ones.
const FIRST_INDEX = 100_000_000;
const READ_AHEAD_ROWS = 60;
const AT_END_PIXELS = 8;

const COMPONENTS: Components<Row, { status: string }> = {
  Footer: ({ context: { status } }) => (
    <div className="chat-column chat-working row muted" role="status">
      {status && <Spinner />}
      {status}
    </div>
  ),
};

/** Keeps the end in view as it grows, until the user scrolls up or unfolds something. */
function useFollowing(scroller: HTMLElement | undefined): { away: boolean; follow: () => void; stay: () => void } {
  const following = useRef(true);
  const [away, setAway] = useState(false);
  useEffect(() => {
    if (!scroller) return;
    let top = scroller.scrollTop;
    const distance = (): number => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
    function onScroll(): void {
      const now = scroller!.scrollTop;
      if (distance() < AT_END_PIXELS) following.current = true;
      else if (now < top) following.current = false;
      top = now;
      setAway(!following.current);
    }
    const sizes = new ResizeObserver(() => {
      if (following.current) scroller.scrollTop = scroller.scrollHeight;
      top = scroller.scrollTop;
      setAway(!following.current && distance() > AT_END_PIXELS);
    });
    for (const element of [scroller, ...scroller.querySelectorAll("[data-testid=virtuoso-item-list]")]) {
      sizes.observe(element, { box: "border-box" });
    }
    scroller.addEventListener("scroll", onScroll, { passive: true });
    return () => {
      sizes.disconnect();
      scroller.removeEventListener("scroll", onScroll);
    };
  }, [scroller]);
  return {
    away,
    follow() {
      following.current = true;
      scroller?.scrollTo({ top: scroller.scrollHeight });
    },
    stay: () => (following.current = false),
  };
}

interface TranscriptListProps {
  transcript: Transcript;
  status: string;
  /** The user is sending a prompt, whose answer they then want to see. */
  sending: boolean;
  /** The user may go back to a prompt now. */
  rewinds: boolean;
  readEarlier: () => Promise<void>;
}

export function TranscriptList({
  transcript: { rows = [], prepended },
  status,
  sending,
  rewinds,
  readEarlier,
}: TranscriptListProps): ReactNode {
  const [unfolded] = useState(() => new Set<number>());
  const [scroller, setScroller] = useState<HTMLElement>();
  const { away, follow, stay } = useFollowing(scroller);
  const onSent = useEffectEvent(follow);
  useEffect(() => void (sending && onSent()), [sending]);
  const [takeScroller] = useState(
    () => (element: unknown) => setScroller(element instanceof HTMLElement ? element : undefined),
  );
  const isRewound = rewoundIn(rows);
  const first = FIRST_INDEX - prepended;
  const [nearStart, setNearStart] = useState(false);
  // Only once the user scrolls, so that opening reads no more than the last turns.
  useEffect(() => void (away && nearStart && readEarlier()), [away, nearStart, prepended, readEarlier]);
  return (
    <div
      className="chat-transcript"
      onClickCapture={({ target }) => (target as Element).closest("[aria-expanded], summary") && stay()}
    >
      <UnfoldedRows value={unfolded}>
        <Virtuoso
          role="region"
          aria-label="Transcript"
          data={rows}
          context={{ status }}
          components={COMPONENTS}
          scrollerRef={takeScroller}
          firstItemIndex={first}
          initialTopMostItemIndex={{ index: "LAST", align: "end" }}
          defaultItemHeight={64}
          increaseViewportBy={500}
          skipAnimationFrameInResizeObserver
          computeItemKey={(_, row) => row.seq}
          itemContent={(_, row) => <TranscriptRow row={row} rewound={isRewound(row)} rewinds={rewinds} />}
          rangeChanged={({ startIndex }) => setNearStart(startIndex - first < READ_AHEAD_ROWS)}
        />
      </UnfoldedRows>
      {away && (
        <Button className="button chat-latest" icon={ArrowDown} onClick={follow}>
          Latest
        </Button>
      )}
    </div>
  );
}
