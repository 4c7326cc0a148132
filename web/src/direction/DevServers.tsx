import { Play, RotateCw, Square } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useAction } from "../daemon/actions";
import { call } from "../daemon/connection";
import type { DevReport } from "../daemon/operations";
import { useConnectionState } from "../daemon/queries";
import { useTarget } from "../daemon/workspace";
import { Button, IconButton } from "../ui/Button";
import { Message } from "../ui/Message";
import { Badge, Failure, type Tone } from "../ui/Status";

const TONES: Record<string, Tone> = { starting: "info", listening: "accent", exited: "danger" };

function Log({ project, text }: { project: string; text: string }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  const atEnd = useRef(true);
  useEffect(() => void (atEnd.current && box.current?.scrollTo(0, box.current.scrollHeight)), [text]);
  return (
    <pre
      ref={box}
      className="run-log"
      role="log"
      aria-label={`Log of ${project}`}
      tabIndex={0}
      onScroll={({ currentTarget: shown }) =>
        void (atEnd.current = shown.scrollHeight - shown.scrollTop - shown.clientHeight < 20)
      }
    >
      {text || "No output yet."}
    </pre>
  );
}

export function DevServers({ name }: { name: string }): ReactNode {
  const { workspace } = useTarget({});
  const open = useConnectionState() === "open";
  const { run, pending } = useAction();
  const [report, setReport] = useState<DevReport>();
  const [error, setError] = useState<Error>();
  const [shownLog, setShownLog] = useState<string>();
  const logs = shownLog !== undefined;

  useEffect(() => {
    if (!open) return;
    const left = new AbortController();
    const onEvent = (event: unknown): void => {
      setReport(event as DevReport);
      setError(undefined);
    };
    call("servers.follow", { logs }, { workspace, direction: name, signal: left.signal, onEvent }).catch(
      (cause: Error) => left.signal.aborted || setError(cause),
    );
    return () => left.abort();
  }, [open, workspace, name, logs]);

  const control = (action: "start" | "stop" | "restart", projects?: string[]): void =>
    void run("dev", { action, projects }, { direction: name });
  const { servers = [] } = report ?? {};
  const log = servers.find(({ project }) => project === shownLog);
  return (
    <section className="run-servers stack" aria-label="Dev servers">
      <header className="row">
        <h2 className="grow">Dev servers</h2>
        {servers.some(({ url }) => !url) && (
          <Button icon={Play} busy={pending} onClick={() => control("start")}>
            Start
          </Button>
        )}
        {servers.some(({ url }) => url) && (
          <Button icon={Square} disabled={pending} onClick={() => control("stop")}>
            Stop servers
          </Button>
        )}
      </header>
      <Failure error={error} />
      {report && servers.length === 0 && (
        <p className="muted">
          <Message text="No project has one. Name its command as `commands.dev` in the project's `.banyan.toml`." />
        </p>
      )}
      {servers.map(({ project, command, state, url, exit_status }) => (
        <div key={project} className="row">
          <h3>{project}</h3>
          <Badge tone={TONES[state]}>{state === "exited" ? `exited with status ${exit_status}` : state}</Badge>
          {url && (
            <a className="link" href={url} target="_blank" rel="noreferrer">
              {url}
            </a>
          )}
          <code className="grow clip muted">{command}</code>
          <Button
            look="quiet"
            aria-label={`Log of ${project}`}
            aria-pressed={shownLog === project}
            onClick={() => setShownLog(shownLog === project ? undefined : project)}
          >
            Log
          </Button>
          <IconButton
            label={`Restart ${project}`}
            icon={RotateCw}
            disabled={pending}
            onClick={() => control("restart", [project])}
          />
        </div>
      ))}
      {log && <Log project={log.project} text={log.log ?? ""} />}
    </section>
  );
}
