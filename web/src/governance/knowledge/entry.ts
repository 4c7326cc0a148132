import type { ShownEntry } from "../../daemon/operations";

export const ownerOf = ({ project }: ShownEntry): string => (project ? `Memory of ${project}` : "Workspace");
