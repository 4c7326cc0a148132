import type { ReactNode } from "react";
import { useWorkspace } from "../daemon/workspace";
import { Callout } from "../ui/Status";

/** For a view that would otherwise seem to cover all projects. */
export function MissingProjects(): ReactNode {
  return useWorkspace()
    .projects.filter(({ missing }) => missing)
    .map(({ id, name, path }) => (
      <Callout key={id} tone="warning">{`${name} is left out: ${path} is missing.`}</Callout>
    ));
}
