import "./highlight.css";
import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { common, createLowlight } from "lowlight";
import type { ReactNode } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";

// Longer text would hold up the page, and is shown plain.
export const HIGHLIGHT_LIMIT = 100_000;
// Made when first needed, since building the grammars would delay every view.
let lowlight: ReturnType<typeof createLowlight> | undefined;

/** A file's extension, or its name if it has none, is the name of its language. */
export const languageOf = (path: string): string => path.split(/[./:]/).at(-1)?.toLowerCase() ?? "";

export function highlight(code: string, language: string): ReactNode {
  if (!language) return code;
  lowlight ??= createLowlight(common);
  if (code.length > HIGHLIGHT_LIMIT || !lowlight.registered(language)) return code;
  return toJsxRuntime(lowlight.highlight(language, code), { Fragment, jsx, jsxs }) as ReactNode;
}
