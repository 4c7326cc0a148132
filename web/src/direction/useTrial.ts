import { useEffect, useEffectEvent, useState } from "react";
import type { Action } from "../daemon/actions";
import type { ArgumentsOf, DataOf, OperationName } from "../daemon/connection";

type Flags = Partial<Record<"dry_run" | "force" | "no_verify" | "committed_only", boolean>>;

export interface Trial<Name extends OperationName> {
  data: DataOf<Name>;
  /** What a terminal would have printed beside it. */
  notices: string;
  failed: boolean;
}

/** Runs an operation's dry run once, as a dialog opens. The second function replaces its answer with a real run's. */
export function useTrial<Name extends "direction.push" | "direction.remove">(
  action: Action,
  operation: Name,
  args: ArgumentsOf<Name>,
): [Trial<Name> | undefined, (more: Flags) => Promise<Trial<Name> | undefined>] {
  const [trial, setTrial] = useState<Trial<Name>>();
  async function run(more: Flags): Promise<Trial<Name> | undefined> {
    const notices: string[] = [];
    const onNotice = (text: string): number => notices.push(text.trim());
    const reply = await action.run(operation, { ...args, ...more }, { inline: true, onNotice });
    if (!reply) return undefined;
    const answer = { data: reply.data, notices: notices.join("\n"), failed: reply.exit_status !== 0 };
    setTrial(answer);
    return answer;
  }
  const tryOut = useEffectEvent(() => run({ dry_run: true }));
  useEffect(() => void tryOut(), []);
  return [trial, run];
}
