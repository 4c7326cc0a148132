/** Of evidence in a project outside the workspace, only that is known. */
export type Evidence =
  | {
      state: "holds" | "changed" | "gone";
      suspect: boolean;
      label: string;
      project: string;
      path: string;
      first_line: number;
      content: string;
    }
  | { state: "out of scope"; label?: undefined };

export interface Entry {
  id: string;
  /** Set if it is that project's memory, and not the workspace's. */
  project: string | null;
  text: string;
  created_at: string;
  suspect: boolean;
  evidence: Evidence[];
}

export const ownerOf = ({ project }: Entry): string => (project ? `Memory of ${project}` : "Workspace");
