// The daemon writes for a terminal. Here its commands and options become the page's own controls.
import type { ReactNode } from "react";
import { Link } from "wouter";
import { usePathname } from "wouter/use-browser-location";
import type { OperationName } from "../daemon/connection";
import { useWorkspaces } from "../daemon/listings";
import type { HintAction } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { paths } from "../paths";
import { type Control, controlFor } from "./controls";

interface MessageProps {
  text: string;
  /** An error brings its own. For any other text the daemon is asked. */
  actions?: HintAction[];
  /** The operation whose options the text may name. */
  from?: OperationName;
}

const CODE_OR_OPTION = /(`[^`\n]+`|(?<=\s)--?[a-z][a-z-]*)/;
const VERB_OF_A_TERMINAL = /\b(run|pass|add) $/i;

function usePlace(): { workspace: string; direction?: string; session?: string } {
  const [, , workspace = "", area, name] = usePathname().split("/").map(decodeURIComponent);
  return { workspace, direction: area === "directions" ? name : undefined, session: area === "sessions" ? name : undefined };
}

/** The actions of a text that is part of a reply. */
export function useHintActions(text = "", from?: OperationName): HintAction[] {
  const enabled = text.includes("`banyan ") || (from !== undefined && text.includes(" -"));
  return useData("hint.read", { text, operation: from }, { ...usePlace(), enabled, fixed: true }).data ?? [];
}

function ControlLink({ control: { label, view }, named }: { control: Control; named: string }): ReactNode {
  const { workspace: shown } = usePlace();
  const here = `~${usePathname()}`;
  const workspaces = useWorkspaces().data?.workspaces;
  const workspace = named ? workspaces?.find(({ id, name }) => named === id || named === name)?.id : shown;
  const href = view?.startsWith("~") ? view : view && workspace && paths.workspace(workspace, view);
  if (!href || href === here) return <strong>{label}</strong>;
  return (
    <Link className="link" href={href}>
      {label}
    </Link>
  );
}

function Worded({ text, actions }: { text: string; actions: HintAction[] }): ReactNode {
  const pieces = text.trim().split(CODE_OR_OPTION);
  const offers = pieces.map((piece) => actions.find((action) => action.text === piece));
  const controls = offers.map((action) => action && controlFor(action));
  return pieces.map((piece, index) => {
    const control = controls[index];
    if (control) return <ControlLink key={index} control={control} named={offers[index]?.workspace ?? ""} />;
    if (index % 2 === 1 && piece.startsWith("`")) return <code key={index}>{piece.slice(1, -1)}</code>;
    if (!controls[index + 1]) return piece;
    return piece.replace(VERB_OF_A_TERMINAL, (verb) => (verb === verb.toLowerCase() ? "use " : "Use "));
  });
}

function Asked({ text, from }: MessageProps): ReactNode {
  return <Worded text={text} actions={useHintActions(text, from)} />;
}

export function Message({ text, actions, from }: MessageProps): ReactNode {
  if (actions || !(from || text.includes("`banyan "))) return <Worded text={text} actions={actions ?? []} />;
  return <Asked text={text} from={from} />;
}

/** For what a person or an agent wrote, and what is to be consented to: only its backticks are read. */
export const Verbatim = ({ text }: { text: string }): ReactNode => <Worded text={text} actions={[]} />;
