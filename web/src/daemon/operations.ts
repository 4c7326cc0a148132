// Generated from the operations' structs. To renew it: banyan --page-types > THIS_FILE

export type AgentControls = { commands: Choice[]; mode: Selector; model: Selector };

export type AgentList = { agents: ShownAgent[] };

export type Approval = "ask" | "edits" | "all";

export type BackgroundCommand = { id: number; state: Ending; command: string };

export type BegunRun = { session: string; turn: number; sandboxed: boolean; command: SentCommand };

export type BranchStanding = {
  branch: string | null;
  head: string | null;
  upstream: string | null;
  ahead: number;
  behind: number;
};

export type CapturedRoot = { name: string; path: string };

export type CauseAndRemedy = { cause: string; remedy: string };

export type ChangeCount = { count: number };

export type ChangeStatus = "added" | "deleted" | "modified" | "renamed" | "mode";

export type ChatState = {
  agent: string;
  approve: Approval;
  controls: RunningControls | null;
  member: boolean;
  direction_removed: boolean;
  checkpoints: boolean;
};

export type CheckReport = {
  command: string;
  source: string;
  passed: boolean;
  timed_out: boolean;
  failures: ShownFailure[];
  total: number;
  tail: string;
  exit_status: number | null;
};

export type CheckpointDiff = { files: DiffedFile[]; git: ShownGitChange[]; from: string; to: string | null };

export type CheckpointList = {
  checkpoints: ListedCheckpoint[];
  total: number;
  enabled: boolean;
  usage: StoreUsage;
};

export type CheckpointSwitch = { session: string; enabled: boolean };

export type Checkup = { ok: boolean; checks: Examined[] };

export type Choice = { id: string; description: string };

export type CommandReport = {
  state: Ending;
  output: string;
  session: string;
  exit_status: number | null;
  id?: number;
};

export type Completion = { start: number; candidates: string[]; left_out: number };

export type ContextSuggestion = { path: string; parent: string; manifest: string };

export type CutLine = { line: number; next_column: number };

export type DefinitionPage = {
  definitions: ShownDefinition[];
  total: number;
  unparsed: number;
  skipped: string[];
  next_offset: number | null;
};

export type DeletedWorkspace = { id: string; name: string };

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

export type EditedFile = {
  path: string;
  created: boolean;
  changed: boolean;
  size: number;
  copy: string | null;
  replacements: number;
};

export type EndedSession = { id: string };

export type Ending = "running" | "exited" | "timed out" | "stopped";

export type EntryPage = {
  total: number;
  skipped: string[];
  next_offset: number | null;
  entries: ListedEntry[];
};

export type EventPage = { session: string; events: StoredEvent[]; running: boolean; more: boolean };

export type EventType = "prompt" | "text" | "thought" | "tool_call" | "plan" | "permission_request" | "permission_answer" | "notice" | "turn_end";

export type Examined = { name: string; state: Health; detail: string; hint: string };

export type FileType = "file" | "directory" | "link" | "special";

export type FolderEntry = { name: string; path: string; kind: FolderEntryKind };

export type FolderEntryKind = "folder" | "repository" | "workspace_file";

export type FolderListing = { path: string; parent: string | null; entries: FolderEntry[]; left_out: number };

export type FoundFiles = { files: string[]; changed: string[]; total: number; next_offset: number | null };

export type FoundTurn = { turn: ShownTurn | null };

export type GitCommit = { commit: string; files: string[]; output: string };

export type GitLine = { status: string; text: string };

export type GitLog = { commits: LoggedCommit[]; total: number };

export type GlobPage = { total: number; skipped: string[]; next_offset: number | null; files: string[] };

export type GlobbedFiles = { files: string[]; skipped: string[] };

export type GrepPage = {
  total: number;
  skipped: string[];
  next_offset: number | null;
  matches: MatchingLine[];
  file_count: number;
};

export type GuideText = { text: string };

export type Health = "ok" | "warning" | "absent" | "broken";

export type HookAnswer = { notes?: string[]; opened?: number; notices?: string[] };

export type InboxAnswer = { id: string; outcome: string };

export type InboxItem = {
  tool?: ToolCall;
  id: string;
  kind: InboxKind;
  title: string;
  origin: string;
  details: string[];
  since: string;
  session: string | null;
  workspace_id: string | null;
  direction: string;
} & Partial<SubmittedContent>;

export type InboxKind = "permission" | "halt" | "plan" | "proposals" | "recovery";

export type InboxList = { items: InboxItem[] };

export type IndexReport = { roots: IndexedRoot[]; files_read: number; bytes: number };

export type IndexedRoot = { name: string; files: number; not_indexed: number; watched: boolean };

export type InstalledAgent = {
  name: string;
  built_in: boolean;
  available: boolean;
  source: string;
  command: string[];
};

export type LedgerEntry = { id: string; text: string };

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

export type ListedEntry = { name: string; path: string; type: FileType; size?: number; target?: string };

export type ListedSession = {
  id: string;
  kind: string;
  workspace: string | null;
  direction: string | null;
  forked_from: string | null;
  created_at: string;
  sandboxed: boolean;
  boundary: string | null;
  roots: ShownRoot[];
  title: string | null;
  agent: string | null;
  role: string | null;
  state: SessionActivity;
};

export type LoggedCommit = { id: string; date: string; author: string; subject: string };

export type LoginPlan = { command: string[] };

export type MatchingLine = {
  path: string;
  line: number;
  text: string;
  before?: string[];
  after?: string[];
  pieces?: string[];
};

export type MemberOutcome = { session: string; role: string; state: MemberState; result: string };

export type MemberOutcomes = { members: MemberOutcome[] };

export type MemberState = "working" | "done" | "failed" | "cancelled" | "interrupted";

export type MovedPath = { from: string; to: string };

export type NamedAgent = { name: string };

export type NewCommit = { id: string; subject: string };

export type NotedLedgers = {
  goal: string;
  facts: LedgerEntry[];
  assumptions: LedgerEntry[];
  criteria: LedgerEntry[];
  steps: ShownStep[];
};

export type NumberedHunk = { header: string; lines: NumberedLine[] };

export type NumberedLine = {
  kind: NumberedLineKind;
  text: string;
  old_line?: number;
  new_line?: number;
  no_newline?: boolean;
};

export type NumberedLineKind = "same" | "added" | "removed";

export type OpenedChat = {
  session: string;
  agent: string;
  approve: Approval;
  orchestrates: string;
  running: boolean;
  warnings: string[];
  last_seq: number;
  recent_seq: number;
};

export type OpenedToolSession = { session: string };

export type OrchestratorInstructions = { text: string; file: string; overridden: boolean };

export type PermissionOption = { id: string; name: string; kind: string };

export type PlanEntry = { text: string; status: string };

export type Preview = {
  path: string;
  size: number;
  encoding: string;
  text: string;
  first_line: number;
  line_count: number;
  cut_lines: number;
  more: boolean;
};

export type Protection = { paths: string[] };

export type PruneOutcome = { dropped: number; freed_bytes: number; usage: StoreUsage };

export type Pruning = { checkpoints: ShownCheckpoint[]; applied: boolean } & Partial<PruneOutcome>;

export type PutBackOutcome = { previous: string | null; recorded_as: number | null };

export type ReadFile = {
  path: string;
  size: number;
  encoding: string;
  offset: number;
  content: string;
  cut_lines: CutLine[];
  total_lines: number | null;
  next_offset: number | null;
};

export type RemovedPath = { path: string; files: number; copy: string };

export type RepositoryList = { repositories: UncommittedWork[] };

export type RestoreReply = {
  applied: boolean;
  files: ShownChange[];
  git: ShownGitChange[];
  conflicts: ShownChange[];
  skipped: SkippedPath[];
  notices: string[];
  checkpoint: ShownCheckpoint;
} & Partial<PutBackOutcome>;

export type ResumedTeam = { name: string; session: string };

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

export type RootList = { roots: VersionedRoot[]; boundary: string | null };

export type RunningControls = { commands: Choice[]; mode: Selector; model: Selector; approve: Approval };

export type SeenEvents = { after: number };

export type Selector = { current: string; choices: Choice[] };

export type SentCommand = {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  umask: number;
  files: SentFile[];
  without_abstract_sockets: boolean;
};

export type SentFile = { number: number; content: string };

export type SessionActivity = "running" | "idle" | "stale";

export type SessionList = { sessions: ListedSession[] };

export type SessionRules = { rules: ShownRule[]; skills: ShownSkill[]; rule_problems: UnusableGuide[] };

export type SessionSnapshot = {
  id: string;
  kind: string;
  workspace: string | null;
  direction: string | null;
  forked_from: string | null;
  created_at: string;
  sandboxed: boolean;
  boundary: string | null;
  roots: ShownRoot[];
};

export type ShownAgent = {
  name: string;
  built_in: boolean;
  available: boolean;
  source: string;
  command: string[];
};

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

export type ShownContextRoot = {
  id: string;
  name: string;
  path: string;
  access: string;
  missing: boolean;
  role: string;
  parent: string | null;
};

export type ShownDefinition = {
  path: string;
  line: number;
  name: string;
  kind: string;
  scope: string;
  text: string;
};

export type ShownEdit = { path: string; old_text: string; new_text: string; too_large?: boolean };

export type ShownFailure = {
  path: string;
  line: number;
  column: number;
  warning: boolean;
  message: string;
  details: string[];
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

export type ShownLedgers = {
  goal: string;
  facts: LedgerEntry[];
  assumptions: LedgerEntry[];
  criteria: LedgerEntry[];
  steps: ShownStep[];
};

export type ShownMap = {
  root: string;
  map: string;
  files: number;
  files_shown: number;
  symbols: number;
  symbols_shown: number;
  unparsed: number;
  nested: string[];
  skipped: string[];
  unmatched_focus: string[];
};

export type ShownProject = {
  id: string;
  name: string;
  path: string;
  access: string;
  missing: boolean;
  display_name: string;
  primary: boolean;
};

export type ShownRef = { name: string; before: string | null; after: string | null };

export type ShownRoot = {
  name: string;
  path: string;
  kind: string;
  access: string;
  primary: boolean;
  active: boolean;
  project_id: string | null;
  parent: string | null;
};

export type ShownRule = {
  path: string;
  root: string | null;
  description: string;
  state: string;
  applies: string;
  paths: string[];
};

export type ShownSession = {
  id: string;
  kind: string;
  workspace: string | null;
  direction: string | null;
  forked_from: string | null;
  created_at: string;
  sandboxed: boolean;
  boundary: string | null;
  roots: ShownRoot[];
  title: string | null;
  agent: string | null;
  role: string | null;
  differences: string[];
  stale: CauseAndRemedy | null;
} & Partial<SessionRules>;

export type ShownSkill = {
  path: string;
  root: string | null;
  description: string;
  state: string;
  name: string;
};

export type ShownStep = {
  id: string;
  title: string;
  after: string[];
  awaits: string[];
  state: StepState;
  member: StepMember | null;
  blockers: string[];
  result: string;
};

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

export type ShownWorkspace = {
  id: string;
  name: string;
  created_at: string;
  projects: ShownProject[];
  context_roots: ShownContextRoot[];
};

export type SkippedPath = { label: string; cause: string };

export type StartedMember = { session: string; role: string };

export type StepMember = { role: string; session: string | null; state: string };

export type StepState = "pending" | "started" | "blocked" | "done" | "failed";

export type StoppedTeam = { name: string; members: string[]; sessions: string[] };

export type StoreUsage = { used_bytes: number; shared_bytes: number };

export type StoredEvent = {
  type: EventType;
  seq: number;
  time: number;
  text?: string;
  hint?: string;
  outcome?: string;
  request?: string;
  changes?: unknown;
  tool?: ToolCall;
  options?: PermissionOption[];
  plan?: PlanEntry[];
};

export type SubmittedContent = {
  text: string;
  state: string;
  submitted_at: string;
  proposals: SubmittedProposal[];
};

export type SubmittedProposal = {
  proposal: string;
  project: string;
  project_id: string;
  id: string;
  change: string;
  prerequisites: string[];
};

export type SuggestingWorkspace = {
  id: string;
  name: string;
  created_at: string;
  projects: ShownProject[];
  context_roots: ShownContextRoot[];
  suggestions: ContextSuggestion[];
};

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

export type TextPage = { text: string; total_lines: number; next_offset: number | null };

export type ToolCall = {
  id: string;
  title: string;
  kind: string;
  status: string;
  input: string;
  output: string;
  diffs: ShownEdit[];
};

export type TurnOverlap = { turn: ShownTurn; files: ShownChange[] };

export type UncommittedFile = { path: string; staged: string; unstaged: string; from?: string };

export type UncommittedWork = {
  name: string;
  root: string;
  path: string;
  git: boolean;
  note: string | null;
  error: string | null;
  changes?: UncommittedFile[];
  diff?: string;
} & Partial<BranchStanding>;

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

export type UnlistedTools = { unlisted: string[] };

export type UnusableGuide = { path: string; cause: string };

export type VersionedRoot = {
  name: string;
  path: string;
  kind: string;
  access: string;
  primary: boolean;
  active: boolean;
  project_id: string | null;
  parent: string | null;
  version_control: string;
  commit: string | null;
};

export type WorkspaceList = { workspaces: ShownWorkspace[] };

export type WrittenFile = {
  path: string;
  created: boolean;
  changed: boolean;
  size: number;
  copy: string | null;
};

export interface Operations {
  "agent.add": {
    arguments: { name: string; command: readonly string[] };
    reply: ShownAgent;
  };
  "agent.install": {
    arguments: { name: string };
    reply: InstalledAgent;
  };
  "agent.list": {
    arguments: Record<string, never>;
    reply: AgentList;
  };
  "agent.login_plan": {
    arguments: { name: string };
    reply: LoginPlan;
  };
  "agent.remove": {
    arguments: { name: string };
    reply: NamedAgent;
  };
  "changes.await": {
    arguments: { seen?: number };
    reply: ChangeCount;
  };
  "chat.await": {
    arguments: { after?: number };
    reply: null;
  };
  "chat.cancel": {
    arguments: Record<string, never>;
    reply: null;
  };
  "chat.controls": {
    arguments: { approve?: "ask" | "edits" | "all" };
    reply: AgentControls;
  };
  "chat.earlier": {
    arguments: { turns?: number; before?: number };
    reply: SeenEvents;
  };
  "chat.events": {
    arguments: { after?: number; wait_ms?: number };
    reply: EventPage;
  };
  "chat.open": {
    arguments: { approve?: "ask" | "edits" | "all"; agent?: string; continue?: boolean; orchestrator?: string; fork?: boolean; scope_shown?: boolean; task?: string; add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean };
    reply: OpenedChat;
  };
  "chat.prompt": {
    arguments: { approve?: "ask" | "edits" | "all"; text: string; attended?: boolean };
    reply: null;
  };
  "chat.release": {
    arguments: Record<string, never>;
    reply: null;
  };
  "chat.select": {
    arguments: { approve?: "ask" | "edits" | "all"; kind: "mode" | "model"; id: string };
    reply: null;
  };
  "chat.state": {
    arguments: Record<string, never>;
    reply: ChatState;
  };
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
  "context.add": {
    arguments: { dir: string; role: "dependency" | "tooling"; parent?: string; name?: string; writable?: boolean };
    reply: ShownWorkspace;
  };
  "context.list": {
    arguments: Record<string, never>;
    reply: SuggestingWorkspace;
  };
  "context.remove": {
    arguments: { name: string };
    reply: ShownWorkspace;
  };
  "diff": {
    arguments: Record<string, never>;
    reply: RepositoryList;
  };
  "direction.instructions": {
    arguments: Record<string, never>;
    reply: OrchestratorInstructions;
  };
  "direction.resume": {
    arguments: { name: string };
    reply: ResumedTeam;
  };
  "direction.stop": {
    arguments: { name: string };
    reply: StoppedTeam;
  };
  "doctor": {
    arguments: Record<string, never>;
    reply: Checkup;
  };
  "file.preview": {
    arguments: { path: string; line?: number };
    reply: Preview;
  };
  "find": {
    arguments: { query: readonly string[]; limit?: number; offset?: number };
    reply: FoundFiles;
  };
  "folder.list": {
    arguments: { path?: string };
    reply: FolderListing;
  };
  "glob": {
    arguments: { pattern: string; path?: string };
    reply: GlobbedFiles | null;
  };
  "grep": {
    arguments: { pattern: string; path?: string; ignore_case?: boolean; fixed?: boolean; glob?: string };
    reply: null;
  };
  "inbox": {
    arguments: Record<string, never>;
    reply: InboxList;
  };
  "inbox.approve": {
    arguments: { id: string; always?: boolean };
    reply: InboxAnswer;
  };
  "inbox.reject": {
    arguments: { id: string };
    reply: InboxAnswer;
  };
  "index": {
    arguments: Record<string, never>;
    reply: IndexReport;
  };
  "map": {
    arguments: { root?: string; focus?: readonly string[]; budget?: number; wait?: boolean };
    reply: ShownMap;
  };
  "mcp.listed": {
    arguments: Record<string, never>;
    reply: UnlistedTools | null;
  };
  "mcp.open": {
    arguments: { add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean; owns_session?: boolean };
    reply: OpenedToolSession;
  };
  "mention.complete": {
    arguments: { text: string };
    reply: Completion | null;
  };
  "project.add": {
    arguments: { dir: string; name?: string; read_only?: boolean };
    reply: ShownWorkspace;
  };
  "project.primary": {
    arguments: { name: string };
    reply: ShownWorkspace;
  };
  "project.relocate": {
    arguments: { name: string; dir: string };
    reply: ShownWorkspace;
  };
  "project.remove": {
    arguments: { name: string };
    reply: ShownWorkspace;
  };
  "project.rename": {
    arguments: { old: string; new: string };
    reply: ShownWorkspace;
  };
  "project.reorder": {
    arguments: { names: readonly string[] };
    reply: ShownWorkspace;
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
  "run.advise": {
    arguments: { output?: string };
    reply: null;
  };
  "run.begin": {
    arguments: { command: readonly string[]; add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean; terminal?: boolean };
    reply: BegunRun;
  };
  "run.end": {
    arguments: { turn?: number; interrupted?: boolean };
    reply: null;
  };
  "run.hook": {
    arguments: { run?: string; event: "prompt" | "tool" | "completed" | "cancelled" | "failed"; text?: string; turn?: number };
    reply: HookAnswer;
  };
  "run.prompt": {
    arguments: { run?: string };
    reply: number;
  };
  "run.replan": {
    arguments: Record<string, never>;
    reply: SentCommand;
  };
  "run.wait": {
    arguments: Record<string, never>;
    reply: boolean;
  };
  "search.text": {
    arguments: { pattern: string; ignore_case?: boolean; fixed?: boolean; limit?: number };
    reply: GrepPage;
  };
  "session.delete": {
    arguments: { id?: string };
    reply: EndedSession;
  };
  "session.fork": {
    arguments: { id?: string; add_dir?: readonly string[]; no_sandbox?: boolean };
    reply: SessionSnapshot;
  };
  "session.list": {
    arguments: Record<string, never>;
    reply: SessionList;
  };
  "session.new": {
    arguments: { task?: string; add_dir?: readonly string[]; no_sandbox?: boolean };
    reply: SessionSnapshot;
  };
  "session.show": {
    arguments: { id?: string };
    reply: ShownSession;
  };
  "session.stop": {
    arguments: { id?: string };
    reply: EndedSession;
  };
  "status": {
    arguments: Record<string, never>;
    reply: RepositoryList;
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
  "tool.open": {
    arguments: { add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean };
    reply: OpenedToolSession;
  };
  "turn.show": {
    arguments: { id: number };
    reply: FoundTurn;
  };
  "undo": {
    arguments: { except?: readonly string[]; except_changed?: boolean; whole?: boolean; turn?: number; files_only?: boolean; dry_run?: boolean };
    reply: UndoReply;
  };
  "workspace.create": {
    arguments: { name: string; dirs?: readonly string[]; from?: string; dependency?: readonly string[]; tooling?: readonly string[] };
    reply: SuggestingWorkspace;
  };
  "workspace.delete": {
    arguments: { name?: string };
    reply: DeletedWorkspace;
  };
  "workspace.export": {
    arguments: { name?: string; output?: string };
    reply: unknown;
  };
  "workspace.list": {
    arguments: Record<string, never>;
    reply: WorkspaceList;
  };
  "workspace.rename": {
    arguments: { old: string; new?: string };
    reply: ShownWorkspace;
  };
  "workspace.show": {
    arguments: { name?: string };
    reply: ShownWorkspace;
  };
}

export interface Tools {
  "background_command": {
    arguments: { id?: number; stop?: boolean };
    reply: BackgroundCommand[] | CommandReport;
  };
  "diagnostics": {
    arguments: { root?: string; timeout?: number };
    reply: CheckReport;
  };
  "edit": {
    arguments: { path: string; old_text: string; new_text: string; replace_all?: boolean };
    reply: EditedFile;
  };
  "find_definition": {
    arguments: { symbol: string; limit?: number; offset?: number };
    reply: DefinitionPage;
  };
  "find_files": {
    arguments: { query: string; limit?: number; offset?: number };
    reply: FoundFiles;
  };
  "git_blame": {
    arguments: { root?: string; path: string; revision?: string; limit?: number; offset?: number };
    reply: TextPage;
  };
  "git_commit": {
    arguments: { root?: string; message: string; paths?: readonly string[] };
    reply: GitCommit;
  };
  "git_diff": {
    arguments: { root?: string; path?: string; revision?: string; staged?: boolean; offset?: number };
    reply: TextPage;
  };
  "git_log": {
    arguments: { root?: string; path?: string; revision?: string; limit?: number; offset?: number };
    reply: GitLog;
  };
  "git_show": {
    arguments: { root?: string; path?: string; revision?: string; content?: boolean; offset?: number };
    reply: TextPage;
  };
  "git_status": {
    arguments: { root?: string; path?: string; offset?: number };
    reply: TextPage;
  };
  "glob": {
    arguments: { pattern: string; path?: string; limit?: number; offset?: number };
    reply: GlobPage;
  };
  "grep": {
    arguments: { pattern: string; path?: string; glob?: string; ignore_case?: boolean; fixed?: boolean; context?: number; limit?: number; offset?: number };
    reply: GrepPage;
  };
  "ledger_note": {
    arguments: { goal?: string; facts?: readonly string[]; assumptions?: readonly string[]; criteria?: readonly string[]; remove?: readonly string[] };
    reply: NotedLedgers;
  };
  "ledger_read": {
    arguments: Record<string, never>;
    reply: ShownLedgers;
  };
  "ledger_step": {
    arguments: { id: string; title?: string; after?: readonly string[]; state?: "pending" | "started" | "blocked" | "done" | "failed"; member?: string; blockers?: readonly string[]; result?: string };
    reply: ShownLedgers;
  };
  "list_dir": {
    arguments: { path?: string; limit?: number; offset?: number };
    reply: EntryPage;
  };
  "member_cancel": {
    arguments: { member: string };
    reply: MemberOutcomes;
  };
  "member_result": {
    arguments: { member?: string };
    reply: MemberOutcomes;
  };
  "member_send": {
    arguments: { member: string; text: string };
    reply: null;
  };
  "member_start": {
    arguments: { role: string; task: string; agent?: string; project?: string; proposal?: string; read_only?: boolean; approve?: "ask" | "edits" | "all" };
    reply: StartedMember;
  };
  "member_wait": {
    arguments: { members?: readonly string[]; timeout?: number };
    reply: MemberOutcomes;
  };
  "move": {
    arguments: { from: string; to: string };
    reply: MovedPath;
  };
  "read": {
    arguments: { path: string; offset?: number; limit?: number; column?: number };
    reply: ReadFile;
  };
  "remove": {
    arguments: { path: string };
    reply: RemovedPath;
  };
  "repo_map": {
    arguments: { root?: string; focus?: readonly string[]; budget?: number };
    reply: ShownMap;
  };
  "roots": {
    arguments: Record<string, never>;
    reply: RootList;
  };
  "rules": {
    arguments: { name?: string };
    reply: GuideText;
  };
  "run_command": {
    arguments: { command: string; cwd?: string; timeout?: number; background?: boolean };
    reply: CommandReport;
  };
  "skill": {
    arguments: { name: string };
    reply: GuideText;
  };
  "task_list": {
    arguments: { id?: string; all?: boolean };
    reply: TaskList | LinkedTask;
  };
  "task_save": {
    arguments: { id?: string; title?: string; description?: string; state?: "open" | "active" | "blocked" | "done" | "cancelled"; projects?: readonly string[] };
    reply: Task;
  };
  "test": {
    arguments: { root?: string; args?: readonly string[]; timeout?: number };
    reply: CheckReport;
  };
  "write": {
    arguments: { path: string; content: string };
    reply: WrittenFile;
  };
}

export type UntypedName =
  | "apply.open"
  | "apply.start"
  | "chat.answer"
  | "chat.standing"
  | "direction.list"
  | "direction.merge"
  | "direction.new"
  | "direction.path"
  | "direction.push"
  | "direction.remove"
  | "direction.show"
  | "direction.sync"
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
  | "memory.forget"
  | "memory.list"
  | "merge.cancel"
  | "merge.preview"
  | "merge.progress"
  | "overview"
  | "plan.list"
  | "plan.show"
  | "proposal.archive"
  | "proposal.confirm"
  | "proposal.create"
  | "proposal.list"
  | "proposal.show"
  | "spec.list"
  | "spec.show"
  | "why"
  | never;
