// A direction's latest merge or sync as the daemon keeps it, whoever began it.
import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useAction } from "../daemon/actions";
import { type ArgumentsOf, DaemonError } from "../daemon/connection";
import type { MergeRun as Run } from "../daemon/operations";
import { useData } from "../daemon/queries";
import { paths } from "../paths";
import { Button, Spinner } from "../ui/Button";
import { Message } from "../ui/Message";
import { Callout, Failure } from "../ui/Status";
import { Section, Time } from "../ui/View";
import { Repositories } from "./Repositories";

export type MergeChoices = Partial<ArgumentsOf<"direction.merge">>;

interface MergeRunState {
  latest?: Run | null;
  running: boolean;
  interrupted?: boolean;
  /** A refusal that came before the run began. */
  error?: Error;
  begin: (operation: "direction.merge" | "direction.sync", args?: MergeChoices) => Promise<unknown>;
}

export function useMergeRun(name: string): MergeRunState {
  const { run, pending, error } = useAction();
  const progress = useData("merge.progress", { name }).data;
  // The run goes on without the connection.
  const lost = error instanceof DaemonError && error.kind === "disconnected";
  return {
    ...progress,
    running: pending || progress?.latest?.state === "running",
    error: lost || error?.message === progress?.latest?.error?.message ? undefined : error,
    begin: (operation, args) => run(operation, { name, ...args }, { inline: true, onNotice: () => {} }),
  };
}

function titleOf({ kind, state }: Run): string {
  const [doing, noun] = kind === "merge" ? ["Merging", "merge"] : ["Syncing", "sync"];
  return {
    running: doing,
    done: `The last ${noun}`,
    failed: `The ${noun} failed`,
    cancelled: `The ${noun} was cancelled`,
  }[state];
}

export function MergeRun({ name, run }: { name: string; run: Run }): ReactNode {
  const { state, steps, notices, result, error } = run;
  const cancelling = useAction();
  const lastIcon = { running: <Spinner />, done: <Check />, failed: <X />, cancelled: <X /> }[state];
  const cancel = (
    <Button busy={cancelling.pending} onClick={() => void cancelling.run("merge.cancel", { name })}>
      Cancel
    </Button>
  );
  return (
    <Section title={titleOf(run)} actions={state === "running" ? cancel : <Time value={run.started_at} />}>
      {steps.length > 0 && (
        <ol className="merge-steps panel rows" aria-label="Steps" aria-live="polite">
          {steps.map(({ text, session }, index) => (
            <li key={index}>
              {index === steps.length - 1 ? lastIcon : <Check />}
              <span className="grow lines">{session ? "The mediator resolves the conflicts." : text}</span>
              {session && (
                <Link className="link" href={paths.session(session)}>
                  Mediator’s session
                </Link>
              )}
            </li>
          ))}
        </ol>
      )}
      {notices.length > 0 && (
        <pre className="merge-notices lines" tabIndex={0}>
          {notices.join("\n")}
        </pre>
      )}
      {error && state === "failed" && (
        <Failure
          error={new DaemonError(error.message, "failed", error.hint)}
          from={run.kind === "merge" ? "direction.merge" : "direction.sync"}
        />
      )}
      {error && state === "cancelled" && (
        <Callout>
          <Message text={error.message} />
        </Callout>
      )}
      {result && <Repositories report={result} />}
    </Section>
  );
}
