import type { ReactNode } from "react";
import { counted } from "../ui/words";

const LISTED_PATHS = 8;

/** The first few, and how many more there are. */
export function PathList({ paths }: { paths: string[] }): ReactNode {
  return (
    <>
      <code>{paths.slice(0, LISTED_PATHS).join(", ")}</code>
      {paths.length > LISTED_PATHS && ` and ${counted(paths.length - LISTED_PATHS, "more file")}`}
    </>
  );
}
