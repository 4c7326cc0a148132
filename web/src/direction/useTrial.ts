import { useEffect, useEffectEvent, useState } from "react";
import type { Action } from "../daemon/actions";
import type { Arguments } from "../daemon/connection";
import type { UntypedName } from "../daemon/operations";

export interface Trial<Data> {
  data: Data;
  /** What a terminal would have printed beside it. */
  notices: string;
  failed: boolean;
}

/** Runs an operation's dry run once, as a dialog opens. The second function replaces its answer with a real run's. */
export function useTrial<Data>(
  action: Action,
  operation: UntypedName,
  args: Arguments,
): [Trial<Data> | undefined, (more: Arguments) => Promise<Trial<Data> | undefined>] {
  const [trial, setTrial] = useState<Trial<Data>>();
  async function run(more: Arguments): Promise<Trial<Data> | undefined> {
    const notices: string[] = [];
    const onNotice = (text: string): number => notices.push(text.trim());
    const reply = await action.run<Data>(operation, { ...args, ...more }, { inline: true, onNotice });
    if (!reply) return undefined;
    const answer = { data: reply.data, notices: notices.join("\n"), failed: reply.exit_status !== 0 };
    setTrial(answer);
    return answer;
  }
  const tryOut = useEffectEvent(() => run({ dry_run: true }));
  useEffect(() => void tryOut(), []);
  return [trial, run];
}
