// Generated from the operations' structs. To renew it: banyan --page-types > THIS_FILE

export type CapturedRoot = { name: string; path: string };

export type ChangeStatus = "added" | "deleted" | "modified" | "renamed" | "mode";

export type CheckpointDiff = { files: DiffedFile[]; git: ShownGitChange[]; from: string; to: string | null };

export type CheckpointList = {
  checkpoints: ListedCheckpoint[];
  total: number;
  enabled: boolean;
  usage: StoreUsage;
};

export type CheckpointSwitch = { session: string; enabled: boolean };

export type DiffedFile = {
  root: string;
  path: string;
  label: string;
  status: ChangeStatus;
  covered: boolean;
  ignored: boolean;
  before: ShownVersion | null;
  after: ShownVersion | null;
  binary?: boolean;
  hunks?: NumberedHunk[];
};

export type FoundTurn = { turn: ShownTurn | null };

export type GitLine = { status: string; text: string };

export type LinkedTask = {
  id: string;
  title: string;
  description: string;
  state: TaskState;
  projects: string[];
  project_ids: string[];
  created_at: string;
  sessions: string[];
  directions: string[];
};

export type ListedCheckpoint = {
  id: string;
  created_at: string;
  session: string;
  reason: string;
  label: string;
  roots: CapturedRoot[];
  notices: string[];
  turn: ShownTurn | null;
};

export type NewCommit = { id: string; subject: string };

export type NumberedHunk = { header: string; lines: NumberedLine[] };

export type NumberedLine = {
  kind: NumberedLineKind;
  text: string;
  old_line?: number;
  new_line?: number;
  no_newline?: boolean;
};

export type NumberedLineKind = "same" | "added" | "removed";

export type Protection = { paths: string[] };

export type PruneOutcome = { dropped: number; freed_bytes: number; usage: StoreUsage };

export type Pruning = { checkpoints: ShownCheckpoint[]; applied: boolean } & Partial<PruneOutcome>;

export type PutBackOutcome = { previous: string | null; recorded_as: number | null };

export type RestoreReply = {
  applied: boolean;
  files: ShownChange[];
  git: ShownGitChange[];
  conflicts: ShownChange[];
  skipped: SkippedPath[];
  notices: string[];
  checkpoint: ShownCheckpoint;
} & Partial<PutBackOutcome>;

export type Review = { files: ReviewedFile[]; git?: ShownGitChange[] };

export type ReviewedFile = {
  root: string;
  path: string;
  label: string;
  status: ChangeStatus;
  added: number;
  removed: number;
  renamed_from?: string;
  omitted?: string;
  modes?: string[];
  lines_left_out?: number;
  hunks: ReviewedHunk[];
};

export type ReviewedHunk = { old_start: number; new_start: number; heading: string; lines: string[] };

export type ShownChange = {
  root: string;
  path: string;
  label: string;
  status: ChangeStatus;
  covered: boolean;
  ignored: boolean;
  before: ShownVersion | null;
  after: ShownVersion | null;
};

export type ShownCheckpoint = {
  id: string;
  created_at: string;
  session: string;
  reason: string;
  label: string;
  roots: CapturedRoot[];
  notices: string[];
};

export type ShownGitChange = {
  repository: string;
  commits: NewCommit[];
  refs: ShownRef[];
  stashes_added: string[];
  stashes_dropped: string[];
  staged_paths: number;
  lines: GitLine[];
};

export type ShownRef = { name: string; before: string | null; after: string | null };

export type ShownTurn = {
  id: number;
  series: number;
  kind: string;
  title: string;
  before: string;
  session: string;
  cut_off: boolean;
  started_at: string;
  undone: boolean;
  changed: Record<string, number>;
  remainder: string[];
  undone_by: number | null;
  unsure: boolean;
  changed_git: string[];
  after: string | null;
  ended_at: string | null;
};

export type ShownVersion = { kind: string; mode: string; size: number };

export type SkippedPath = { label: string; cause: string };

export type StoreUsage = { used_bytes: number; shared_bytes: number };

export type Task = {
  id: string;
  title: string;
  description: string;
  state: TaskState;
  projects: string[];
  project_ids: string[];
  created_at: string;
};

export type TaskList = { tasks: Task[] };

export type TaskState = "open" | "active" | "blocked" | "done" | "cancelled";

export type TurnOverlap = { turn: ShownTurn; files: ShownChange[] };

export type UndoReply = {
  applied: boolean;
  files: ShownChange[];
  git: ShownGitChange[];
  conflicts: ShownChange[];
  skipped: SkippedPath[];
  notices: string[];
  turn: ShownTurn;
  earlier_bursts: number;
  overlaps: TurnOverlap[];
} & Partial<PutBackOutcome>;

export interface Operations {
  "checkpoint.create": {
    arguments: { message?: string };
    reply: ShownCheckpoint;
  };
  "checkpoint.diff": {
    arguments: { from: string; to?: string; patch?: boolean; root?: string; path?: readonly string[] };
    reply: CheckpointDiff;
  };
  "checkpoint.disable": {
    arguments: Record<string, never>;
    reply: CheckpointSwitch;
  };
  "checkpoint.enable": {
    arguments: Record<string, never>;
    reply: CheckpointSwitch;
  };
  "checkpoint.list": {
    arguments: { limit?: number };
    reply: CheckpointList;
  };
  "checkpoint.protect": {
    arguments: { paths?: readonly string[] };
    reply: Protection;
  };
  "checkpoint.prune": {
    arguments: { keep?: number; older_than?: number; dry_run?: boolean };
    reply: Pruning;
  };
  "checkpoint.restore": {
    arguments: { id: string; paths?: readonly string[]; root?: string; except?: readonly string[]; files_only?: boolean; dry_run?: boolean };
    reply: RestoreReply;
  };
  "checkpoint.unprotect": {
    arguments: { paths?: readonly string[] };
    reply: Protection;
  };
  "review.checkpoints": {
    arguments: { from: string; to?: string; turn?: number };
    reply: Review;
  };
  "review.direction": {
    arguments: { name: string };
    reply: Review;
  };
  "review.turn": {
    arguments: { turn: number };
    reply: ShownTurn;
  };
  "task.create": {
    arguments: { title: string; description?: string; project?: readonly string[] };
    reply: Task;
  };
  "task.delete": {
    arguments: { id: string };
    reply: Task;
  };
  "task.list": {
    arguments: { all?: boolean };
    reply: TaskList;
  };
  "task.show": {
    arguments: { id: string };
    reply: LinkedTask;
  };
  "task.update": {
    arguments: { id: string; title?: string; description?: string; state?: "open" | "active" | "blocked" | "done" | "cancelled"; project?: readonly string[]; no_projects?: boolean };
    reply: Task;
  };
  "turn.show": {
    arguments: { id: number };
    reply: FoundTurn;
  };
  "undo": {
    arguments: { except?: readonly string[]; except_changed?: boolean; whole?: boolean; turn?: number; files_only?: boolean; dry_run?: boolean };
    reply: UndoReply;
  };
}

export interface Tools {
  "task_list": {
    arguments: { id?: string; all?: boolean };
    reply: TaskList | LinkedTask;
  };
  "task_save": {
    arguments: { id?: string; title?: string; description?: string; state?: "open" | "active" | "blocked" | "done" | "cancelled"; projects?: readonly string[] };
    reply: Task;
  };
}

export type UntypedName =
  | "agent.add"
  | "agent.install"
  | "agent.list"
  | "agent.login_plan"
  | "agent.remove"
  | "apply.open"
  | "apply.start"
  | "changes.await"
  | "chat.answer"
  | "chat.await"
  | "chat.cancel"
  | "chat.controls"
  | "chat.earlier"
  | "chat.events"
  | "chat.open"
  | "chat.prompt"
  | "chat.release"
  | "chat.select"
  | "chat.standing"
  | "chat.state"
  | "context.add"
  | "context.list"
  | "context.remove"
  | "diff"
  | "direction.instructions"
  | "direction.list"
  | "direction.merge"
  | "direction.new"
  | "direction.path"
  | "direction.push"
  | "direction.remove"
  | "direction.resume"
  | "direction.show"
  | "direction.stop"
  | "direction.sync"
  | "doctor"
  | "file.preview"
  | "find"
  | "folder.list"
  | "glob"
  | "grep"
  | "inbox"
  | "inbox.approve"
  | "inbox.reject"
  | "index"
  | "knowledge.add"
  | "knowledge.confirm"
  | "knowledge.export"
  | "knowledge.forget"
  | "knowledge.import"
  | "knowledge.list"
  | "knowledge.search"
  | "knowledge.show"
  | "knowledge.update"
  | "lineage"
  | "map"
  | "mcp.listed"
  | "mcp.open"
  | "memory.forget"
  | "memory.list"
  | "mention.complete"
  | "merge.cancel"
  | "merge.preview"
  | "merge.progress"
  | "overview"
  | "plan.list"
  | "plan.show"
  | "project.add"
  | "project.primary"
  | "project.relocate"
  | "project.remove"
  | "project.rename"
  | "project.reorder"
  | "proposal.archive"
  | "proposal.confirm"
  | "proposal.create"
  | "proposal.list"
  | "proposal.show"
  | "run.advise"
  | "run.begin"
  | "run.end"
  | "run.hook"
  | "run.prompt"
  | "run.replan"
  | "run.wait"
  | "search.text"
  | "session.delete"
  | "session.fork"
  | "session.list"
  | "session.new"
  | "session.show"
  | "session.stop"
  | "spec.list"
  | "spec.show"
  | "status"
  | "tool.open"
  | "why"
  | "workspace.create"
  | "workspace.delete"
  | "workspace.export"
  | "workspace.list"
  | "workspace.rename"
  | "workspace.show"
  | never;
