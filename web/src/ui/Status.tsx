// Badges, callouts, and what a view shows when it is empty, loading or has failed.
import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { DaemonError, type OperationName } from "../daemon/connection";
import type { HintAction } from "../daemon/operations";
import { Button, Spinner } from "./Button";
import { Message } from "./Message";
import { sentence } from "./words";

export type Tone = "neutral" | "accent" | "info" | "warning" | "danger";

const TONE_ICONS = { neutral: Info, accent: CircleCheck, info: Info, warning: TriangleAlert, danger: CircleAlert };

export function Badge({
  tone = "neutral",
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {children}
    </span>
  );
}

export function Callout({
  tone = "neutral",
  actions,
  children,
}: {
  tone?: Tone;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <div className="callout" data-tone={tone} role={tone === "danger" ? "alert" : undefined}>
      <Icon />
      <div className="grow lines">{children}</div>
      {actions}
    </div>
  );
}

// The callout says as much.
const TERMINAL_PREFIX = /^(?:warning|hint): (.*)/gm;

/** Nothing if there is no text. */
export function Warning({ text, from }: { text?: string; from?: OperationName }): ReactNode {
  return (
    text && (
      <Callout tone="warning">
        <Message text={text.replace(TERMINAL_PREFIX, (_, rest: string) => sentence(rest))} from={from} />
      </Callout>
    )
  );
}

const hintOf = (error: Error): string => (error instanceof DaemonError ? error.hint : "");

export const failureText = (error: Error): string => `${sentence(error.message)}\n${hintOf(error)}`;

export const actionsOf = (error: Error): HintAction[] | undefined =>
  error instanceof DaemonError ? error.actions : undefined;

/** A failure within a form or a panel. */
export function Failure({ error, from }: { error: Error | null | undefined; from?: OperationName }): ReactNode {
  return (
    error && (
      <Callout tone="danger">
        <Message text={failureText(error)} actions={actionsOf(error)} from={from} />
      </Callout>
    )
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  text?: string;
  actions?: HintAction[];
  tone?: Tone;
  /** What to do next. */
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, text, actions, tone, children }: EmptyProps): ReactNode {
  return (
    <div className="placeholder" data-tone={tone} role={tone === "danger" ? "alert" : undefined}>
      <Icon />
      <h2 className="lines">{title}</h2>
      {text && (
        <p className="muted lines">
          <Message text={text} actions={actions} />
        </p>
      )}
      <div className="row">{children}</div>
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="placeholder loading" role="status" aria-label="Loading">
      <Spinner />
    </div>
  );
}

export function Failed({ error, retry }: { error: Error; retry: () => void }): ReactNode {
  return (
    <Empty icon={CircleAlert} tone="danger" title={sentence(error.message)} text={hintOf(error)} actions={actionsOf(error)}>
      <Button onClick={retry}>Try again</Button>
    </Empty>
  );
}

/** Shows `children` of the query's answer, which stays while the connection is lost. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  const { data, error } = query;
  if (error && !(error instanceof DaemonError && error.kind === "disconnected")) {
    return <Failed error={error} retry={() => void query.refetch()} />;
  }
  return data === undefined ? <Loading /> : children(data);
}
