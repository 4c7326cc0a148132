// What can be done in the diff of a direction's present work, as opposed to one between checkpoints.
import { createContext, useState } from "react";
import { useAction } from "../daemon/actions";
import type { DataOf } from "../daemon/connection";
import type { ReviewedFile, ShownComment } from "../daemon/operations";
import { useData } from "../daemon/queries";

/** Kept here, since the rows that show it come and go as the diff scrolls. */
export interface CommentDraft {
  id?: number;
  path: string;
  line: number;
  on_removed: boolean;
  quote: string;
  text: string;
}

/** What has been fetched for a file, as long as its diff stays the same. */
export interface FileExtras {
  /** Unchanged lines, by their number on the new side. */
  context: ReadonlyMap<number, string>;
  lastLine?: number;
  whole?: ReviewedFile;
}

export interface WorkReview {
  name: string;
  comments: ShownComment[];
  draft: CommentDraft | undefined;
  setDraft: (draft?: CommentDraft) => void;
  extras: ReadonlyMap<string, FileExtras>;
  /** Shows the unchanged lines at both ends of a range, which is open if it has no end. */
  unfold: (file: ReviewedFile, first: number, last?: number) => Promise<void>;
  showWhole: (file: ReviewedFile) => Promise<void>;
  tick: (file: ReviewedFile, seen: boolean) => Promise<unknown>;
  revert: (file: ReviewedFile, hunk?: number) => Promise<void>;
  reverted: DataOf<"direction.revert"> | undefined;
  forgetReverted: () => void;
}

const UNFOLDED_LINES = 20;
const NO_COMMENTS: ShownComment[] = [];

export const WorkContext = createContext<WorkReview | undefined>(undefined);

export const extrasKey = ({ label, digest, hunks }: ReviewedFile): string =>
  `${label} ${digest} ${hunks[0]?.header} ${hunks.length}`;

export function useWorkReview(name: string): WorkReview {
  const { run } = useAction();
  const comments = useData("review.comments", { name }).data?.comments ?? NO_COMMENTS;
  const [draft, setDraft] = useState<CommentDraft>();
  const [extras, setExtras] = useState<ReadonlyMap<string, FileExtras>>(new Map());
  const [reverted, setReverted] = useState<DataOf<"direction.revert">>();

  const extend = (file: ReviewedFile, change: (known: FileExtras) => Partial<FileExtras>): void =>
    setExtras((all) => {
      const known = all.get(extrasKey(file)) ?? { context: new Map<number, string>() };
      return new Map(all).set(extrasKey(file), { ...known, ...change(known) });
    });

  async function showLines(file: ReviewedFile, first: number, last: number): Promise<void> {
    const preview = (await run("file.preview", { path: file.label, line: first }, { direction: name }))?.data;
    if (!preview) return;
    const lines = preview.text.split("\n").slice(0, -1);
    const numbered = lines.map((text, index): [number, string] => [preview.first_line + index, text]);
    extend(file, (known) => ({
      context: new Map([...known.context, ...numbered.filter(([number]) => number >= first && number <= last)]),
      lastLine: preview.more ? known.lastLine : preview.first_line + lines.length - 1,
    }));
  }

  return {
    name,
    comments,
    draft,
    setDraft,
    extras,
    async unfold(file, first, last) {
      if (last !== undefined) await showLines(file, Math.max(first, last - UNFOLDED_LINES + 1), last);
      if (first > 1) await showLines(file, first, Math.min(last ?? Infinity, first + UNFOLDED_LINES - 1));
    },
    async showWhole(file) {
      const whole = (await run("review.direction", { name, path: file.label }))?.data.files[0];
      extend(file, () => ({ whole }));
    },
    tick: (file, seen) => run("review.tick", { name, path: file.label, digest: seen ? file.digest : undefined }),
    async revert({ label, digest }, hunk) {
      const reply = await run("direction.revert", { name, path: label, digest, hunk });
      if (reply) setReverted(reply.data);
    },
    reverted,
    forgetReverted: () => setReverted(undefined),
  };
}
