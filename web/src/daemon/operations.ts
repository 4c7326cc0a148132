// Generated from the operations' structs. To renew it: banyan --page-types > THIS_FILE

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

export interface Operations {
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
  | "checkpoint.create"
  | "checkpoint.diff"
  | "checkpoint.disable"
  | "checkpoint.enable"
  | "checkpoint.list"
  | "checkpoint.protect"
  | "checkpoint.prune"
  | "checkpoint.restore"
  | "checkpoint.unprotect"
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
  | "review.checkpoints"
  | "review.direction"
  | "review.turn"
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
  | "turn.show"
  | "undo"
  | "why"
  | "workspace.create"
  | "workspace.delete"
  | "workspace.export"
  | "workspace.list"
  | "workspace.rename"
  | "workspace.show"
  | never;
