// Generated from the operations' structs. To renew it: banyan --page-types > THIS_FILE

export type AbandonOutcome = "abandoned";

export type AbandonedMerge = { direction: string; outcome: AbandonOutcome };

export type ActiveChat = {
  session: string;
  title: string;
  attention: Attention;
  since: string;
  workspace: string | null;
  workspace_id: string | null;
  direction: string;
};

export type AgentControls = { commands: Choice[]; mode: Selector; model: Selector; options: AgentOption[] };

export type AgentList = { agents: ShownAgent[] };

export type AgentOption = {
  current: string;
  choices: Choice[];
  id: string;
  name: string;
  description: string;
  category: string;
};

export type AnsweredSubmission = { answered: boolean; prompt: string };

export type ApplyChat = {
  session: string;
  agent: string;
  approve: Approval;
  orchestrates: string;
  running: boolean;
  warnings: string[];
  last_seq: number;
  recent_seq: number;
  proposal: string;
  first_prompt?: string;
};

export type Approval = "ask" | "edits" | "all";

export type ArchivedRequirement = { operation: RequirementOperation; name: string };

export type ArchivedSpec = {
  path: string;
  action: SpecAction;
  requirements: ArchivedRequirement[];
  before: string;
  after: string;
};

export type Attention = "idle" | "working" | "unread" | "failed" | "waiting";

export type BackgroundCommand = { id: number; state: Ending; command: string };

export type BegunRun = { session: string; turn: number; sandboxed: boolean; command: SentCommand };

export type BlamedCommit = { id: string; subject: string; author: string; date: string };

export type BranchStanding = {
  branch: string | null;
  head: string | null;
  upstream: string | null;
  ahead: number;
  behind: number;
};

export type CapturedRoot = { name: string; path: string };

export type CardPull = { name: string; url: string; number: number; state: PullStanding };

export type CardPulls = { state: PullStanding; seen_at: string; each: CardPull[] };

export type CauseAndRemedy = { cause: string; remedy: string };

export type ChangeStatus = "added" | "deleted" | "modified" | "renamed" | "mode";

export type ChangedProposals = { proposals: LiveProposal[] };

export type ChangedRoot = { root: string; count: number; files: ShownChange[] };

export type ChatStanding = { waiting: ShownSubmission[]; progress: string; proposal: LiveProposal | null };

export type ChatState = {
  queue: FollowUp[];
  queue_held: boolean;
  agent: string;
  title: string;
  approve: Approval;
  last_approve: Approval | null;
  chosen: Record<string, string>;
  controls: RunningControls | null;
  usage: ChatUsage;
  can_steer: boolean;
  member: boolean;
  direction_removed: boolean;
  checkpoints: boolean;
};

export type ChatUsage = {
  context_used: number;
  context_size: number;
  turn: TokenUsage;
  session: TokenUsage;
  direction: TokenUsage;
};

export type CheckOutcome = "passed" | "pending" | "failed";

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

export type ChecksReport = {
  direction: string;
  state: PullStanding;
  pull_requests: SurveyedPull[];
  unpublished: string[];
  sent?: PromptedChat;
};

export type Checkup = { ok: boolean; checks: Examined[] };

export type Choice = { id: string; description: string; name: string };

export type CodeOrigins = {
  line: number | null;
  commit: BlamedCommit | null;
  path: string;
  turns: ShownTrace[];
};

export type CommandReport = {
  state: Ending;
  output: string;
  session: string;
  exit_status: number | null;
  id?: number;
};

export type CommentList = { comments: ShownComment[] };

export type Completion = { start: number; candidates: string[]; left_out: number };

export type ContextRole = "dependency" | "tooling";

export type ContextSuggestion = { path: string; parent: string; manifest: string };

export type CopyKind = "linked" | "sibling" | "installed" | "other_folder" | "none";

export type CutLine = { line: number; next_column: number };

export type DefinitionPage = {
  definitions: ShownDefinition[];
  total: number;
  unparsed: number;
  skipped: string[];
  next_offset: number | null;
};

export type DeletedWorkspace = { id: string; name: string };

export type DependencyListing = { roots: ProvidingRoot[]; uses: ShownUse[] };

export type DevReport = { servers: ShownDevServer[] };

export type DevState = "stopped" | "starting" | "listening" | "exited";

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

export type DirectionActivity = { attention: Attention; chats: ActiveChat[]; usage: TokenUsage };

export type DirectionDiff = { files: WorkFile[] };

export type DirectionListing = {
  mainline: ShownMainline;
  directions: ShownCard[];
  spare: SpareStanding;
  activity: Record<string, DirectionActivity>;
};

export type DirectionPath = { path: string };

export type DirectionState = "isolating" | "ready" | "removing";

export type DiskPart = { name: string; bytes: number; path: string; freed_by: string };

export type DiskReport = { parts: DiskPart[]; bytes: number; freed_bytes?: number };

export type DocumentListing = { documents: ListedDocument[] };

export type DraftedMessage = { message: string };

export type DraftedProposal = {
  proposal: string;
  project: string;
  project_id: string;
  id: string;
  path: string;
  summary: string;
  state: ProposalState;
  tasks_done: number;
  tasks_total: number;
  tasks: ProposalTask[];
  prerequisites: ShownPrerequisite[];
  obstacles: string[];
  can_apply: boolean;
  apply_sessions: string[];
};

export type EditedFile = {
  path: string;
  created: boolean;
  changed: boolean;
  size: number;
  copy: string | null;
  replacements: number;
};

export type EditorChat = { id: string; title: string; used_at: string };

export type EditorChats = { chats: EditorChat[] };

export type EditorRoot = { name: string; path: string; mainline_path: string };

export type EditorScope = { roots: EditorRoot[] };

export type EncodedImage = { type: string; data: string };

export type EndedSession = { id: string };

export type Ending = "running" | "exited" | "timed out" | "stopped";

export type EntryPage = {
  total: number;
  skipped: string[];
  next_offset: number | null;
  entries: ListedEntry[];
};

export type EventOutcome = "completed" | "cancelled" | "failed" | "cut_off" | "allowed" | "rejected";

export type EventPage = {
  queue: FollowUp[];
  queue_held: boolean;
  session: string;
  events: StoredEvent[];
  running: boolean;
  more: boolean;
};

export type EventType = "prompt" | "steer" | "rewind" | "text" | "thought" | "tool_call" | "plan" | "permission_request" | "permission_answer" | "notice" | "turn_end" | "question" | "question_answer";

export type EvidenceLines = {
  label: string;
  project: string;
  project_id: string;
  path: string;
  first_line: number;
  last_line: number;
  content: string;
};

export type EvidenceState = "holds" | "changed" | "gone" | "out of scope";

export type Examined = { name: string; state: Health; detail: string; hint: string };

export type ExportedKnowledge = { markdown: string; entries: number };

export type FieldOption = { id: string; name: string; description: string };

export type FieldType = "text" | "number" | "integer" | "boolean" | "choice" | "choices";

export type FileType = "file" | "directory" | "link" | "special";

export type FinishedDirection = { updated: string[]; removal: RemovalReport };

export type FolderEntry = { name: string; path: string; kind: FolderEntryKind };

export type FolderEntryKind = "folder" | "repository" | "workspace_file";

export type FolderListing = { path: string; parent: string | null; entries: FolderEntry[]; left_out: number };

export type FollowUp = { id: string; text: string; images: PromptImage[] };

export type FoundFiles = { files: string[]; changed: string[]; total: number; next_offset: number | null };

export type FoundTurn = { turn: ShownTurn | null };

export type GitCommit = { commit: string; files: string[]; output: string };

export type GitLine = { status: string; text: string };

export type GitLog = { commits: LoggedCommit[]; total: number | null };

export type GlobPage = { total: number; skipped: string[]; next_offset: number | null; files: string[] };

export type GlobbedFiles = { files: string[]; skipped: string[] };

export type GoalStart = { orchestrator: StartedOrchestrator | null; not_started?: CauseAndRemedy };

export type GrantedFor = "workspace" | "global";

export type GrepPage = {
  total: number;
  skipped: string[];
  next_offset: number | null;
  matches: MatchingLine[];
  file_count: number;
  files?: MatchingFile[];
};

export type GuideText = { text: string };

export type Health = "ok" | "warning" | "absent" | "broken";

export type HintAction = {
  text: string;
  operation: string;
  arguments: unknown;
  is_option: boolean;
  workspace: string;
  direction: string;
  session: string;
};

export type HookAnswer = { notes?: string[]; opened?: number; notices?: string[] };

export type HostGrant = { host: string; workspace: string | null; changed: boolean };

export type HostList = { hosts: ListedHost[] };

export type ImportedKnowledge = { added: number; updated: number; unchanged: number };

export type InboxAnswer = { id: string; outcome: EventOutcome };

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
  edits?: ShownEdit[];
  options?: PermissionOption[];
  fields?: QuestionField[];
} & Partial<SubmittedContent>;

export type InboxKind = "permission" | "halt" | "plan" | "proposals" | "recovery" | "set_aside" | "in_place" | "host" | "question";

export type InboxList = { items: InboxItem[]; chats: ActiveChat[] };

export type IndexReport = { roots: IndexedRoot[]; files_read: number; bytes: number };

export type IndexedRoot = { name: string; files: number; not_indexed: number; watched: boolean };

export type InstalledAgent = {
  name: string;
  built_in: boolean;
  available: boolean;
  source: string;
  command: string[];
};

export type KnowledgeEntry = { id: string; text: string };

export type LatestMerge = { latest: MergeRun | null; interrupted: boolean };

export type LedgerEntry = { id: string; text: string };

export type LineageCommit = { project: string; id: string; subject: string };

export type LineageFile = { path: string; state: string };

export type LinkKind = "task" | "plan" | "proposal";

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

export type ListedDocument = {
  kind: string;
  project: string;
  project_id: string;
  path: string;
  summary: string;
};

export type ListedEntry = { name: string; path: string; type: FileType; size?: number; target?: string };

export type ListedHost = { host: string; reason: string; granted: GrantedFor | null };

export type ListedProposal = {
  proposal: string;
  project: string;
  project_id: string;
  id: string;
  path: string;
  summary: string;
  state: ProposalState;
  tasks_done: number;
  tasks_total: number;
  tasks: ProposalTask[];
  prerequisites: ShownPrerequisite[];
  obstacles: string[];
  can_apply: boolean;
  apply_sessions: string[];
  running_session: string | null;
  stage: number | null;
};

export type ListedRemoval = {
  id: string;
  name: string;
  goal: string;
  removed_at: string;
  sessions: number;
  unmerged: string[];
  kept: string[];
};

export type ListedSession = {
  id: string;
  kind: SessionKind;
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
  used_at: string;
  state: SessionActivity;
  attention: Attention;
};

export type LiveProposal = {
  proposal: string;
  project: string;
  project_id: string;
  id: string;
  path: string;
  summary: string;
  state: ProposalState;
  tasks_done: number;
  tasks_total: number;
  tasks: ProposalTask[];
  prerequisites: ShownPrerequisite[];
  obstacles: string[];
  can_apply: boolean;
  apply_sessions: string[];
  running_session: string | null;
};

export type LoggedCommit = { id: string; date: string; author: string; subject: string };

export type LoggedHost = {
  session: string;
  traffic: Traffic;
  host: string;
  port: number | null;
  allowed: boolean;
  reason: string;
  count: number;
  first: string;
  last: string;
};

export type LoginPlan = { command: string[] };

export type MadeCommit = { name: string; commit: string; files: string[] };

export type MadeCommits = { message: string; repositories: MadeCommit[] };

export type MatchingFile = { path: string; count: number };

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

export type MergeFault = { message: string; hint: string };

export type MergeKind = "merge" | "sync";

export type MergeOutcome = "refused" | "conflicts" | "clean" | "merged" | "synced" | "unchanged";

export type MergeReport = {
  direction: string;
  dry_run: boolean;
  outcome: MergeOutcome;
  summary: string;
  repositories: MergedRepository[];
  verified: string[];
  mediator_session: string | null;
};

export type MergeRun = {
  kind: MergeKind;
  state: MergeRunState;
  started_at: string;
  steps: MergeStepEvent[];
  notices: string[];
  result?: MergeReport;
  error?: MergeFault;
};

export type MergeRunState = "running" | "done" | "cancelled" | "failed";

export type MergeStepEvent = { type: string; step: string; text: string; session?: string };

export type MergedRepository = {
  name: string;
  outcome: MergeOutcome;
  mainline_branch: string;
  mainline_commit: string;
  commit: string | null;
  files: string[];
  uncommitted: string[];
  conflicts: string[];
  mediator_changes: string[];
  obstacles: MergeFault[];
};

export type MovedPath = { from: string; to: string };

export type NamedAgent = { name: string };

export type NewCommit = { id: string; subject: string };

export type NoDecision = { kind: NoDecisionKind };

export type NoDecisionKind = "direct";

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

export type OpenedDirection = {
  id: string;
  name: string;
  goal: string;
  state: DirectionState;
  progress: string;
  activity: string;
  merged: boolean;
  running: string[];
  port: number;
  directory: string;
  created_at: string;
  projects: ProjectStanding[];
  pull_requests?: CardPulls;
  orchestrator: StartedOrchestrator | null;
  not_started?: CauseAndRemedy;
};

export type OpenedInEditor = { editor: string; paths: string[] };

export type OpenedToolSession = { session: string };

export type OrchestratorInstructions = { text: string; file: string; overridden: boolean };

export type OrchestratorState = "working" | "waiting" | "stopped" | "idle";

export type OutlinedProposal = {
  proposal: string;
  project: string;
  project_id: string;
  id: string;
  path: string;
  summary: string;
  state: ProposalState;
  tasks_done: number;
  tasks_total: number;
  tasks: ProposalTask[];
  prerequisites: ShownPrerequisite[];
  obstacles: string[];
  can_apply: boolean;
  apply_sessions: string[];
  running_session: string | null;
};

export type OverviewDirection = { name: string; goal: string; summary: string } & Partial<OverviewStanding>;

export type OverviewProject = {
  name: string;
  id: string;
  path: string;
  primary: boolean;
  missing: boolean;
  repositories: OverviewRepository[];
  directions: OverviewDirection[];
  proposals: ShownProposal[];
  tasks: OverviewTask[];
  suspect: SuspectEntry[];
};

export type OverviewRepository = {
  name: string;
  root: string;
  path: string;
  git: boolean;
  note: string | null;
  error: string | null;
  changed_files: number;
  summary: string;
} & Partial<BranchStanding>;

export type OverviewStanding = { ahead: number; behind: number; uncommitted: number; conflicts: boolean };

export type OverviewTask = { id: string; state: TaskState; title: string };

export type OverviewTotals = {
  changed_files: number;
  directions: number;
  proposals: number;
  tasks: number;
  suspect: number;
};

export type PackageKind = "node" | "python" | "go" | "cargo";

export type PermissionOption = { id: string; name: string; kind: string };

export type PlacementKind = "copied" | "shared" | "read-only";

export type PlanEntry = { text: string; status: string };

export type PlanListing = { plans: ShownSubmission[] };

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

export type ProjectConflict = { with: string; files: string[] };

export type ProjectStanding = {
  name: string;
  kind?: PlacementKind;
  path: string;
  worktree?: string;
  branch?: string;
  own_branch?: boolean;
  base_branch?: string;
  base_commit?: string;
  problem?: string;
  uncommitted?: string[];
  ahead?: number;
  behind?: number;
  merged?: boolean;
  conflicts?: ProjectConflict[];
  warning?: string;
};

export type ProjectTest = {
  command: string;
  source: string;
  passed: boolean;
  timed_out: boolean;
  failures: ShownFailure[];
  total: number;
  tail: string;
  exit_status: number | null;
  project: string;
  reason: string;
  outcome: TestOutcome;
  uses: ShownUse[];
};

export type PromptImage = { id: string; type: string; size: number };

export type PromptList = { prompts: StoredEvent[] };

export type PromptedChat = { session: string; queued: boolean };

export type ProposalDocument = { path: string; text: string; unreadable: string | null };

export type ProposalListing = { proposals: ListedProposal[]; unreadable: UnreadableProject[] };

export type ProposalState = "unconfirmed" | "confirmed" | "applying" | "applied" | "archived";

export type ProposalTask = { text: string; done: boolean };

export type ProposalsAndAnswers = {
  proposals: ListedProposal[];
  unreadable: UnreadableProject[];
  submitted: ShownSubmission[];
};

export type Protection = { paths: string[] };

export type ProvidingRoot = { name: string; packages: ShownPackage[] };

export type PruneOutcome = { dropped: number; freed_bytes: number; usage: StoreUsage };

export type Pruning = { checkpoints: ShownCheckpoint[]; applied: boolean } & Partial<PruneOutcome>;

export type PublishedPull = {
  name: string;
  outcome: PullOutcome;
  url: string;
  after: string[];
  error?: string;
  hint?: string;
};

export type PublishedSet = { direction: string; repositories: ShownPush[]; pull_requests: PublishedPull[] };

export type PullOutcome = "opened" | "updated" | "unchanged" | "merged" | "failed";

export type PullStanding = "unknown" | "closed" | "conflicts" | "failing" | "changes requested" | "unpushed" | "running" | "draft" | "in review" | "ready" | "merged";

export type PushOutcome = "unchanged" | "ready" | "up to date" | "pushed" | "forced" | "rejected" | "failed" | "refused" | "uncommitted";

export type PushReport = { direction: string; repositories: ShownPush[] };

export type PutBackOutcome = { previous: string | null; recorded_as: number | null };

export type QuestionField = {
  id: string;
  title: string;
  description: string;
  type: FieldType;
  required: boolean;
  options: FieldOption[];
  defaults: string[];
};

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

export type ReferencePage = {
  references: ShownReference[];
  total: number;
  mentions: number;
  bare_names: number;
  unparsed: number;
  skipped: string[];
  next_offset: number | null;
};

export type RemovalList = { directions: ListedRemoval[]; total: number };

export type RemovalReport = {
  name: string;
  removed: boolean;
  obstacles: string[];
  not_kept: string[];
  worktrees: RemovedWorktree[];
  reopen: string | null;
};

export type RemovedPath = { path: string; files: number; copy: string };

export type RemovedWorktree = { name: string; recovery_refs: string[]; kept_files: string[]; kept_in: string };

export type RenamedSession = { id: string; title: string };

export type RepositoryList = { repositories: UncommittedWork[] };

export type RequirementOperation = "renamed" | "removed" | "modified" | "added";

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

export type Reverted = { path: string; turn: number };

export type Review = { files: ReviewedFile[]; git?: ShownGitChange[]; reviewed_at?: string };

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
  digest?: string;
  seen?: boolean;
  hunks: NumberedHunk[];
};

export type Rewound = {
  rewound: boolean;
  text: string;
  images: PromptImage[];
  files: ShownChange[];
  git: string[];
  conflicts: ShownChange[];
  notices: string[];
};

export type RootList = { roots: VersionedRoot[]; boundary: string | null };

export type RunQuestion = { id: string; title: string; has_workspace: boolean };

export type RunningControls = {
  commands: Choice[];
  mode: Selector;
  model: Selector;
  options: AgentOption[];
  approve: Approval;
};

export type SeenEvents = { after: number };

export type Selector = { current: string; choices: Choice[] };

export type SendOutcome = "begun" | "queued" | "steered" | "repeated";

export type SentCommand = {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  umask: number;
  files: SentFile[];
  without_abstract_sockets: boolean;
};

export type SentFile = { number: number; content: string };

export type SentPrompt = { outcome: SendOutcome; id: string };

export type SessionActivity = "running" | "idle" | "stale";

export type SessionKind = "tool" | "chat" | "mediator" | "run" | "mcp" | "dev" | "new";

export type SessionList = { sessions: ListedSession[]; total: number };

export type SessionRules = { rules: ShownRule[]; skills: ShownSkill[]; rule_problems: UnusableGuide[] };

export type SessionSnapshot = {
  id: string;
  kind: SessionKind;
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

export type ShownArchive = {
  proposal: string;
  project: string;
  id: string;
  archived: boolean;
  can_archive: boolean;
  destination: string;
  specs: ArchivedSpec[];
  obstacles: string[];
  warnings: string[];
};

export type ShownCard = {
  id: string;
  name: string;
  goal: string;
  state: DirectionState;
  progress: string;
  activity: string;
  merged: boolean;
  running: string[];
  port: number;
  directory: string;
  created_at: string;
  projects: ProjectStanding[];
  pull_requests?: CardPulls;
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

export type ShownComment = {
  id: number;
  path: string;
  line: number;
  on_removed: boolean;
  changed: boolean;
  sent: boolean;
  quote: string;
  text: string;
};

export type ShownContextRoot = {
  id: string;
  name: string;
  path: string;
  access: string;
  missing: boolean;
  role: ContextRole;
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

export type ShownDevServer = {
  project: string;
  command: string;
  state: DevState;
  url: string | null;
  exit_status: number | null;
  log?: string;
};

export type ShownDirection = {
  name: string;
  projects: ProjectStanding[];
  goal: string;
  ledgers: ShownLedgers;
  orchestrator: ShownOrchestrator | null;
  members: ShownMember[];
  waiting: InboxItem[];
} & Partial<ShownCard>;

export type ShownEdit = { path: string; old_text: string; new_text: string; too_large?: boolean };

export type ShownEntry = {
  id: string;
  owner: string;
  project: string | null;
  project_id: string | null;
  text: string;
  created_at: string;
  suspect: boolean;
  evidence: ShownEvidence[];
};

export type ShownEvidence = {
  state: EvidenceState;
  suspect: boolean;
  successor?: EvidenceLines;
  missing_project?: string;
} & Partial<EvidenceLines>;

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

export type ShownGrant = { kind: string; value: string; workspace: string | null; agent: string | null };

export type ShownLedgers = {
  goal: string;
  facts: LedgerEntry[];
  assumptions: LedgerEntry[];
  criteria: LedgerEntry[];
  steps: ShownStep[];
};

export type ShownLineage = {
  links: ShownLink[];
  directions: string[];
  sessions: string[];
  commits: LineageCommit[];
  files: LineageFile[];
  partial: boolean;
};

export type ShownLink = { kind: LinkKind; id: string; title: string; project?: string };

export type ShownMainline = { name: string; projects: ProjectStanding[] };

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

export type ShownMember = {
  session: string;
  role: string;
  parent: string;
  depth: number;
  agent: string;
  approve: Approval;
  writes: string;
  task: string;
  state: MemberState;
  waits_for_user: boolean;
  result: string;
  started_at: string;
  ended_at: string | null;
};

export type ShownNetworkLog = { entries: LoggedHost[] };

export type ShownOrchestrator = {
  session: string;
  agent: string;
  approve: Approval;
  state: OrchestratorState;
  needs_user: string;
  last_words: string;
};

export type ShownPackage = {
  name: string;
  version: string;
  kind: PackageKind;
  manifest: string;
  uses: string[];
};

export type ShownPrerequisite = { proposal: string; applied: boolean; state: string; standing: string };

export type ShownProject = {
  id: string;
  name: string;
  path: string;
  access: string;
  missing: boolean;
  display_name: string;
  primary: boolean;
};

export type ShownProposal = {
  proposal: string;
  project: string;
  project_id: string;
  id: string;
  path: string;
  summary: string;
  state: ProposalState;
  tasks_done: number;
  tasks_total: number;
  tasks: ProposalTask[];
  prerequisites: ShownPrerequisite[];
  obstacles: string[];
  can_apply: boolean;
  apply_sessions: string[];
};

export type ShownPush = {
  name: string;
  branch: string;
  commit: string;
  remote: string;
  urls: string[];
  outcome: PushOutcome;
  detail: string;
};

export type ShownRef = { name: string; before: string | null; after: string | null };

export type ShownReference = {
  path: string;
  line: number;
  kind: UseKind;
  alias: string | null;
  within: string | null;
  test: boolean;
  unrelated: boolean;
  text?: string;
};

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
  kind: SessionKind;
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
  used_at: string;
  differences: string[];
  stale: CauseAndRemedy | null;
  withheld: string[];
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

export type ShownSubmission = {
  id: string;
  session: string;
  kind: SubmissionKind;
  title: string;
  text: string;
  state: SubmissionState;
  submitted_at: string;
  proposals: SubmittedProposal[];
};

export type ShownTerminal = { id: string; title: string; ended: boolean };

export type ShownTrace = {
  session: string;
  direction: string;
  turn: number;
  kind: TurnKind;
  time: string;
  prompt: string | null;
  answer: string | null;
  task: ShownLink | null;
  decision: NoDecision | ShownLink | null;
  moved_from: string | null;
  concurrent_sessions: string[];
  commits: TracedCommit[];
  uncommitted: boolean;
  lines: number[];
  lines_recorded: boolean;
  lines_summary: string;
};

export type ShownTurn = {
  id: number;
  series: number;
  kind: TurnKind;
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

export type ShownUse = {
  consumer: string;
  provider: string;
  manifest: string;
  package: string;
  kind: PackageKind;
  range: string;
  version: string;
  fits: boolean;
  development: boolean;
  indirect: boolean;
  through?: string;
  copy: CopyKind;
  installed_version?: string;
  summary: string;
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

export type SpareStanding = { state: SpareState; bytes?: number; directory?: string; problem?: string };

export type SpareState = "none" | "off" | "making" | "ready";

export type SpecAction = "created" | "updated" | "deleted";

export type StartedMember = { session: string; role: string };

export type StartedOrchestrator = { session: string; agent: string; approve: Approval };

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
  outcome?: EventOutcome;
  request?: string;
  changes?: TurnChanges;
  images?: PromptImage[];
  turn?: number;
  to?: number;
  usage?: TokenUsage;
  tool?: ToolCall;
  options?: PermissionOption[];
  plan?: PlanEntry[];
  fields?: QuestionField[];
  call?: string;
  option?: string;
  reason?: string;
  resumed?: boolean;
};

export type SubmissionKind = "plan" | "proposals";

export type SubmissionState = "waiting" | "approved" | "rejected" | "superseded";

export type SubmittedContent = {
  text: string;
  state: SubmissionState;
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

export type SurveyedCheck = { name: string; outcome: CheckOutcome; url: string; summary: string; id?: string };

export type SurveyedPull = {
  name: string;
  url: string;
  number: number;
  title: string;
  state: PullStanding;
  checks: SurveyedCheck[];
  approved_by: string[];
  changes_requested_by: string[];
  threads: SurveyedThread[];
  error?: string;
  hint?: string;
};

export type SurveyedThread = { path: string; line: number; url: string; notes: ThreadNote[]; id: string };

export type SuspectEntry = { id: string; text: string };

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

export type TerminalList = { terminals: ShownTerminal[] };

export type TestOutcome = "passed" | "failed" | "skipped";

export type TestsReport = {
  command: string;
  source: string;
  passed: boolean;
  timed_out: boolean;
  failures: ShownFailure[];
  total: number;
  tail: string;
  exit_status: number | null;
  projects: ProjectTest[];
};

export type TextPage = { text: string; total_lines: number; next_offset: number | null };

export type ThreadNote = { author: string; text: string };

export type TokenUsage = {
  input_tokens: number;
  output_tokens: number;
  cached_tokens: number;
  cost: number | null;
  currency: string;
};

export type ToolCall = {
  id: string;
  title: string;
  kind: string;
  status: string;
  input: string;
  output: string;
  diffs: ShownEdit[];
  locations: ToolLocation[];
};

export type ToolLocation = { path: string; line: number };

export type TracedCommit = { id: string; subject: string };

export type Traffic = "tcp" | "udp" | "lookup";

export type TurnChanges = {
  turn: number;
  before: string;
  after: string;
  count: number;
  roots: ChangedRoot[];
  notices: string[];
  text: string;
  git: ShownGitChange[];
};

export type TurnKind = "chat" | "run" | "tool" | "prompt" | "between" | "merge" | "sync" | "restore" | "undo";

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

export type UnreadableProject = { project: string; cause: string };

export type UnusableGuide = { path: string; cause: string };

export type UseKind = "definition" | "import" | "use";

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

export type WholeDocument = {
  kind: string;
  project: string;
  project_id: string;
  path: string;
  summary: string;
  text: string;
};

export type WholeProposal = {
  proposal: string;
  project: string;
  project_id: string;
  id: string;
  path: string;
  summary: string;
  state: ProposalState;
  tasks_done: number;
  tasks_total: number;
  tasks: ProposalTask[];
  prerequisites: ShownPrerequisite[];
  obstacles: string[];
  can_apply: boolean;
  apply_sessions: string[];
  running_session: string | null;
  documents: ProposalDocument[];
};

export type WorkFile = {
  path: string;
  status: ChangeStatus;
  from?: string;
  binary: boolean;
  added: number;
  removed: number;
  diff?: string;
};

export type WorkspaceList = { workspaces: ShownWorkspace[] };

export type WorkspaceOverview = {
  workspace: string;
  direction: string;
  projects: OverviewProject[];
  tasks_without_project: OverviewTask[];
  suspect_without_project: SuspectEntry[];
  waiting: ShownSubmission[];
  plans: ShownSubmission[];
  partial: boolean;
  gaps: string[];
  totals: OverviewTotals;
};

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
  "apply.open": {
    arguments: { proposal: string; agent?: string; prompt?: string; approve?: "ask" | "edits" | "all"; force?: boolean; model?: string; mode?: string; effort?: string; option?: readonly string[]; task?: string; no_checkpoints?: boolean };
    reply: ApplyChat;
  };
  "apply.start": {
    arguments: { proposal: string; agent?: string; prompt?: string; approve?: "ask" | "edits" | "all"; force?: boolean; model?: string; mode?: string; effort?: string; option?: readonly string[]; task?: string; no_checkpoints?: boolean };
    reply: ApplyChat;
  };
  "changes.follow": {
    arguments: Record<string, never>;
    reply: null;
  };
  "chat.answer": {
    arguments: { id: string; approve?: boolean };
    reply: AnsweredSubmission;
  };
  "chat.approve": {
    arguments: { approve?: "ask" | "edits" | "all" };
    reply: null;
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
    arguments: { after?: number; wait_ms?: number; peek?: boolean };
    reply: EventPage;
  };
  "chat.image": {
    arguments: { id: string };
    reply: EncodedImage;
  };
  "chat.open": {
    arguments: { approve?: "ask" | "edits" | "all"; agent?: string; continue?: boolean; orchestrator?: string; fork?: boolean; scope_shown?: boolean; model?: string; mode?: string; effort?: string; option?: readonly string[]; task?: string; add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean };
    reply: OpenedChat;
  };
  "chat.prompt": {
    arguments: { approve?: "ask" | "edits" | "all"; attended?: boolean; text: string; images?: readonly string[]; key?: string; queue?: boolean; steer?: boolean };
    reply: SentPrompt;
  };
  "chat.prompts": {
    arguments: Record<string, never>;
    reply: PromptList;
  };
  "chat.queue.edit": {
    arguments: { id: string; text: string };
    reply: null;
  };
  "chat.queue.remove": {
    arguments: { id: string };
    reply: null;
  };
  "chat.queue.send": {
    arguments: { id: string; approve?: "ask" | "edits" | "all"; attended?: boolean };
    reply: SentPrompt;
  };
  "chat.release": {
    arguments: Record<string, never>;
    reply: null;
  };
  "chat.rewind": {
    arguments: { seq: number; keep_files?: boolean; except_changed?: boolean; dry_run?: boolean };
    reply: Rewound;
  };
  "chat.select": {
    arguments: { approve?: "ask" | "edits" | "all"; kind: string; id: string };
    reply: null;
  };
  "chat.standing": {
    arguments: Record<string, never>;
    reply: ChatStanding;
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
  "commit": {
    arguments: { paths?: readonly string[]; staged?: boolean; agent?: string; add_dir?: readonly string[]; no_sandbox?: boolean; message?: string; no_verify?: boolean; no_checkpoints?: boolean };
    reply: MadeCommits;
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
  "deps": {
    arguments: Record<string, never>;
    reply: DependencyListing;
  };
  "dev": {
    arguments: { action?: "start" | "stop" | "restart" | "status" | "logs"; projects?: readonly string[]; add_dir?: readonly string[]; no_sandbox?: boolean };
    reply: DevReport;
  };
  "diff": {
    arguments: Record<string, never>;
    reply: RepositoryList;
  };
  "direction.checks": {
    arguments: { name: string; send?: readonly string[]; approve?: "ask" | "edits" | "all"; agent?: string; no_sandbox?: boolean };
    reply: ChecksReport;
  };
  "direction.diff": {
    arguments: { name: string; paths?: readonly string[]; stat?: boolean; no_sandbox?: boolean };
    reply: DirectionDiff;
  };
  "direction.finish": {
    arguments: { name: string; no_sandbox?: boolean };
    reply: FinishedDirection;
  };
  "direction.goal": {
    arguments: { name: string; goal: string };
    reply: null;
  };
  "direction.instructions": {
    arguments: Record<string, never>;
    reply: OrchestratorInstructions;
  };
  "direction.list": {
    arguments: { no_sandbox?: boolean };
    reply: DirectionListing;
  };
  "direction.merge": {
    arguments: { name: string; dry_run?: boolean; squash?: boolean; message?: string; no_mediator?: boolean; agent?: string; no_verify?: boolean; abandon?: boolean; no_sandbox?: boolean };
    reply: MergeReport | AbandonedMerge;
  };
  "direction.new": {
    arguments: { name: string; branch?: string; from?: string; reopen?: string; take_changes?: boolean; only?: readonly string[]; goal?: string; task?: string; agent?: string; approve?: "ask" | "edits" | "all"; no_start?: boolean; no_setup?: boolean; no_dependencies?: boolean; no_sandbox?: boolean };
    reply: OpenedDirection;
  };
  "direction.open": {
    arguments: { name: string };
    reply: OpenedInEditor;
  };
  "direction.path": {
    arguments: { name: string; project?: string };
    reply: DirectionPath;
  };
  "direction.pr": {
    arguments: { name: string; draft?: boolean; title?: string; body?: string; base?: string; remote?: string; force?: boolean; dry_run?: boolean; no_verify?: boolean; committed_only?: boolean; no_sandbox?: boolean };
    reply: PublishedSet;
  };
  "direction.push": {
    arguments: { name: string; remote?: string; force?: boolean; dry_run?: boolean; no_verify?: boolean; committed_only?: boolean; no_sandbox?: boolean };
    reply: PushReport;
  };
  "direction.remove": {
    arguments: { name: string; force?: boolean; dry_run?: boolean; no_sandbox?: boolean };
    reply: RemovalReport;
  };
  "direction.removed": {
    arguments: { limit?: number; offset?: number };
    reply: RemovalList;
  };
  "direction.resume": {
    arguments: { name: string };
    reply: ResumedTeam;
  };
  "direction.revert": {
    arguments: { name: string; path: string; hunk?: number; digest?: string; no_sandbox?: boolean };
    reply: Reverted;
  };
  "direction.show": {
    arguments: { name: string; no_sandbox?: boolean };
    reply: ShownDirection;
  };
  "direction.spare": {
    arguments: { make?: boolean; no_sandbox?: boolean };
    reply: SpareStanding;
  };
  "direction.start": {
    arguments: { name: string; agent?: string; approve?: "ask" | "edits" | "all" };
    reply: GoalStart;
  };
  "direction.stop": {
    arguments: { name: string };
    reply: StoppedTeam;
  };
  "direction.sync": {
    arguments: { name: string; dry_run?: boolean; no_mediator?: boolean; agent?: string; message?: string; no_verify?: boolean; from?: string; no_sandbox?: boolean };
    reply: MergeReport;
  };
  "disk": {
    arguments: { free?: boolean };
    reply: DiskReport;
  };
  "doctor": {
    arguments: Record<string, never>;
    reply: Checkup;
  };
  "editor.chats": {
    arguments: Record<string, never>;
    reply: EditorChats;
  };
  "editor.scope": {
    arguments: Record<string, never>;
    reply: EditorScope;
  };
  "editor.servers": {
    arguments: { servers?: readonly string[] };
    reply: null;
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
  "folder.offer": {
    arguments: Record<string, never>;
    reply: string;
  };
  "glob": {
    arguments: { pattern: string; path?: string };
    reply: GlobbedFiles | null;
  };
  "grant.hide": {
    arguments: { global?: boolean; pattern: readonly string[] };
    reply: ShownGrant[];
  };
  "grant.list": {
    arguments: { global?: boolean };
    reply: ShownGrant[];
  };
  "grant.read": {
    arguments: { global?: boolean; path: readonly string[] };
    reply: ShownGrant[];
  };
  "grant.remove": {
    arguments: { global?: boolean; value: string };
    reply: ShownGrant[];
  };
  "grant.socket": {
    arguments: { global?: boolean; path: readonly string[] };
    reply: ShownGrant[];
  };
  "grant.variable": {
    arguments: { global?: boolean; name: readonly string[]; agent?: string };
    reply: ShownGrant[];
  };
  "grant.write": {
    arguments: { global?: boolean; path: readonly string[] };
    reply: ShownGrant[];
  };
  "grep": {
    arguments: { pattern: string; path?: string; ignore_case?: boolean; fixed?: boolean; glob?: string; multiline?: boolean; files_only?: boolean; count?: boolean };
    reply: null;
  };
  "hint.read": {
    arguments: { text: string; operation?: string };
    reply: HintAction[];
  };
  "inbox": {
    arguments: Record<string, never>;
    reply: InboxList;
  };
  "inbox.answer": {
    arguments: { id: string; values?: readonly string[] };
    reply: InboxAnswer;
  };
  "inbox.approve": {
    arguments: { id: string; option?: string; always?: boolean; for_session?: boolean; go_on?: boolean };
    reply: InboxAnswer;
  };
  "inbox.read": {
    arguments: { seen?: number };
    reply: null;
  };
  "inbox.reject": {
    arguments: { id: string; option?: string; reason?: string };
    reply: InboxAnswer;
  };
  "index": {
    arguments: Record<string, never>;
    reply: IndexReport;
  };
  "knowledge.add": {
    arguments: { text: string; evidence?: readonly string[]; root?: string };
    reply: ShownEntry;
  };
  "knowledge.confirm": {
    arguments: { id: string; evidence?: readonly string[]; text?: string };
    reply: ShownEntry;
  };
  "knowledge.export": {
    arguments: { output?: string };
    reply: ExportedKnowledge;
  };
  "knowledge.forget": {
    arguments: { id: string };
    reply: KnowledgeEntry;
  };
  "knowledge.import": {
    arguments: { file?: string; markdown?: string };
    reply: ImportedKnowledge;
  };
  "knowledge.list": {
    arguments: { suspect?: boolean; limit?: number; offset?: number };
    reply: ShownEntry[];
  };
  "knowledge.search": {
    arguments: { words: readonly string[]; suspect?: boolean; limit?: number; offset?: number };
    reply: ShownEntry[];
  };
  "knowledge.show": {
    arguments: { id: string };
    reply: ShownEntry;
  };
  "knowledge.update": {
    arguments: { id: string; text?: string; evidence?: readonly string[]; no_evidence?: boolean };
    reply: ShownEntry;
  };
  "lineage": {
    arguments: { id: string };
    reply: ShownLineage;
  };
  "link": {
    arguments: { remove?: boolean; add_dir?: readonly string[]; no_sandbox?: boolean };
    reply: DependencyListing;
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
  "memory.forget": {
    arguments: { id: string };
    reply: KnowledgeEntry;
  };
  "memory.list": {
    arguments: { root?: string; all?: boolean };
    reply: ShownEntry[];
  };
  "mention.complete": {
    arguments: { text: string };
    reply: Completion | null;
  };
  "merge.cancel": {
    arguments: { name: string };
    reply: null;
  };
  "merge.preview": {
    arguments: { name: string };
    reply: MergeReport;
  };
  "merge.progress": {
    arguments: { name: string };
    reply: LatestMerge;
  };
  "network.allow": {
    arguments: { host: string; global?: boolean };
    reply: HostGrant;
  };
  "network.list": {
    arguments: { global?: boolean };
    reply: HostList;
  };
  "network.log": {
    arguments: { global?: boolean; limit?: number };
    reply: ShownNetworkLog;
  };
  "network.remove": {
    arguments: { host: string; global?: boolean };
    reply: HostGrant;
  };
  "overview": {
    arguments: { no_sandbox?: boolean };
    reply: WorkspaceOverview;
  };
  "plan.list": {
    arguments: { limit?: number; offset?: number };
    reply: PlanListing;
  };
  "plan.show": {
    arguments: { id: string };
    reply: ShownSubmission;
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
  "proposal.archive": {
    arguments: { proposal: string; preview?: boolean; force?: boolean; no_checkpoints?: boolean };
    reply: ShownArchive;
  };
  "proposal.confirm": {
    arguments: { proposals: readonly string[] };
    reply: ChangedProposals;
  };
  "proposal.create": {
    arguments: { proposals: readonly string[]; needs?: readonly string[] };
    reply: ChangedProposals;
  };
  "proposal.drop": {
    arguments: { proposal: string };
    reply: ShownArchive;
  };
  "proposal.list": {
    arguments: { all?: boolean };
    reply: ProposalListing;
  };
  "proposal.show": {
    arguments: { proposal: string };
    reply: WholeProposal;
  };
  "references": {
    arguments: { symbol: string; source?: boolean; offset?: number };
    reply: ReferencePage;
  };
  "review.checkpoints": {
    arguments: { from: string; to?: string; turn?: number; path?: string };
    reply: Review;
  };
  "review.comment": {
    arguments: { name: string; text: string; id?: number; path?: string; line?: number; on_removed?: boolean; quote?: string };
    reply: null;
  };
  "review.comments": {
    arguments: { name: string };
    reply: CommentList;
  };
  "review.direction": {
    arguments: { name: string; since_review?: boolean; path?: string };
    reply: Review;
  };
  "review.draft_message": {
    arguments: { paths?: readonly string[]; staged?: boolean; agent?: string; add_dir?: readonly string[]; no_sandbox?: boolean };
    reply: DraftedMessage;
  };
  "review.finish": {
    arguments: { name: string };
    reply: null;
  };
  "review.send": {
    arguments: { name: string; remark?: string; approve?: "ask" | "edits" | "all"; agent?: string };
    reply: PromptedChat;
  };
  "review.tick": {
    arguments: { name: string; path: string; digest?: string };
    reply: null;
  };
  "review.turn": {
    arguments: { turn: number };
    reply: ShownTurn;
  };
  "review.uncomment": {
    arguments: { name: string; id: number };
    reply: null;
  };
  "run.advise": {
    arguments: { output?: string };
    reply: null;
  };
  "run.begin": {
    arguments: { command: readonly string[]; add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean; terminal?: boolean; attended?: boolean; pid?: number };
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
  "run.questions": {
    arguments: { seen?: readonly string[] };
    reply: RunQuestion[];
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
  "servers.follow": {
    arguments: { logs?: boolean };
    reply: DevReport;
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
    arguments: { limit?: number; offset?: number; running?: boolean; search?: string; id?: readonly string[]; removed?: string };
    reply: SessionList;
  };
  "session.new": {
    arguments: { task?: string; add_dir?: readonly string[]; no_sandbox?: boolean };
    reply: SessionSnapshot;
  };
  "session.rename": {
    arguments: { title: string };
    reply: RenamedSession;
  };
  "session.show": {
    arguments: { id?: string };
    reply: ShownSession;
  };
  "session.stop": {
    arguments: { id?: string };
    reply: EndedSession;
  };
  "spec.list": {
    arguments: { root?: string };
    reply: DocumentListing;
  };
  "spec.show": {
    arguments: { path: string };
    reply: WholeDocument;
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
    arguments: { all?: boolean; limit?: number; offset?: number };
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
  "terminal.close": {
    arguments: { id: string };
    reply: null;
  };
  "terminal.follow": {
    arguments: { id: string };
    reply: null;
  };
  "terminal.list": {
    arguments: { name: string };
    reply: TerminalList;
  };
  "terminal.open": {
    arguments: { name: string; columns?: number; rows?: number; command?: readonly string[] };
    reply: ShownTerminal;
  };
  "terminal.type": {
    arguments: { id: string; text?: string; columns?: number; rows?: number };
    reply: null;
  };
  "test": {
    arguments: { project?: readonly string[]; all?: boolean; timeout?: number; add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean };
    reply: TestsReport;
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
  "why": {
    arguments: { file: string };
    reply: CodeOrigins;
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
  "archive_proposal": {
    arguments: { proposal: string; preview?: boolean };
    reply: ShownArchive;
  };
  "background_command": {
    arguments: { id?: number; stop?: boolean };
    reply: BackgroundCommand[] | CommandReport;
  };
  "create_proposal": {
    arguments: { project_id: string; id?: string };
    reply: DraftedProposal;
  };
  "dependencies": {
    arguments: Record<string, never>;
    reply: DependencyListing;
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
  "find_references": {
    arguments: { symbol: string; source?: boolean; limit?: number; offset?: number };
    reply: ReferencePage;
  };
  "forget": {
    arguments: { id: string };
    reply: KnowledgeEntry;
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
    arguments: { pattern: string; path?: string; glob?: string; ignore_case?: boolean; fixed?: boolean; multiline?: boolean; files_only?: boolean; count?: boolean; context?: number; limit?: number; offset?: number };
    reply: GrepPage;
  };
  "knowledge_export": {
    arguments: Record<string, never>;
    reply: ExportedKnowledge;
  };
  "knowledge_import": {
    arguments: { path: string };
    reply: ImportedKnowledge;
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
  "lineage": {
    arguments: { id: string };
    reply: ShownLineage;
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
  "overview": {
    arguments: Record<string, never>;
    reply: WorkspaceOverview;
  };
  "proposals": {
    arguments: { proposal?: string };
    reply: OutlinedProposal | ProposalsAndAnswers;
  };
  "read": {
    arguments: { path: string; offset?: number; limit?: number; column?: number };
    reply: ReadFile;
  };
  "recall": {
    arguments: { query?: string; id?: string; root?: string; offset?: number };
    reply: ShownEntry[];
  };
  "remember": {
    arguments: { text?: string; root?: string; evidence?: readonly string[]; shared?: boolean; id?: string };
    reply: ShownEntry;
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
  "specs": {
    arguments: { root?: string };
    reply: DocumentListing;
  };
  "submit_plan": {
    arguments: { title: string; text: string };
    reply: ShownSubmission;
  };
  "submit_proposals": {
    arguments: { proposals: readonly string[]; needs?: readonly string[] };
    reply: ShownSubmission;
  };
  "task_list": {
    arguments: { id?: string; all?: boolean; offset?: number };
    reply: TaskList | LinkedTask;
  };
  "task_save": {
    arguments: { id?: string; title?: string; description?: string; state?: "open" | "active" | "blocked" | "done" | "cancelled"; projects?: readonly string[] };
    reply: Task;
  };
  "test": {
    arguments: { root?: string; args?: readonly string[]; timeout?: number };
    reply: TestsReport;
  };
  "why": {
    arguments: { path: string };
    reply: CodeOrigins;
  };
  "write": {
    arguments: { path: string; content: string };
    reply: WrittenFile;
  };
}

export interface ClientCommands {
  "chat": {
    arguments: { prompt?: string; agent?: string; continue?: boolean; approve?: "ask" | "edits" | "all"; inbox?: boolean; image?: readonly string[]; model?: string; mode?: string; effort?: string; option?: readonly string[]; task?: string; add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean };
  };
  "session.attach": {
    arguments: { id?: string };
  };
  "proposal.apply": {
    arguments: { proposal: string; prompt?: string; agent?: string; approve?: "ask" | "edits" | "all"; inbox?: boolean; model?: string; mode?: string; effort?: string; option?: readonly string[]; task?: string; no_checkpoints?: boolean; force?: boolean; detach?: boolean };
  };
  "direction.chat": {
    arguments: { name: string; prompt?: string; agent?: string; continue?: boolean; approve?: "ask" | "edits" | "all"; inbox?: boolean; image?: readonly string[]; model?: string; mode?: string; effort?: string; option?: readonly string[]; task?: string; add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean; fork?: boolean };
  };
  "agent.login": {
    arguments: { name: string };
  };
  "acp": {
    arguments: { agent?: string; approve?: "ask" | "edits" | "all"; model?: string; mode?: string; effort?: string; option?: readonly string[]; add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean };
  };
  "mcp": {
    arguments: { add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean };
  };
  "tool": {
    arguments: { name?: string; json?: string; add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean };
  };
  "run": {
    arguments: { command: readonly string[]; add_dir?: readonly string[]; no_sandbox?: boolean; no_checkpoints?: boolean };
  };
  "ui": {
    arguments: { port?: number; no_open?: boolean };
  };
  "reference": {
    arguments: { man?: boolean };
  };
  "daemon.status": {
    arguments: Record<string, never>;
  };
  "daemon.stop": {
    arguments: { lock_pages?: boolean };
  };
}
