import type { TaskState } from "../states";

export interface Task {
  id: string;
  title: string;
  description: string;
  state: TaskState;
  /** The names of `project_ids`. */
  projects: string[];
  project_ids: string[];
  created_at: string;
}
