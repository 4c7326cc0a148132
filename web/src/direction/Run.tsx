import "./run.css";
import { Plus, SquareTerminal, X } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import { useData } from "../daemon/queries";
import { paths, useAddressQuery, withQuery } from "../paths";
import { Button, IconButton } from "../ui/Button";
import { Dialog, Field, textOf } from "../ui/Dialog";
import { openDialog } from "../ui/Dialogs";
import { confirm } from "../ui/Questions";
import { Empty, Loading } from "../ui/Status";
import { DevServers } from "./DevServers";
import { DirectionView } from "./DirectionView";
import { useDirectionName } from "./shown";

// Fetched with the page. Later, another server may have the port, and its script would run beside the pass.
const terminalCode = import("./TerminalPane");
const TerminalPane = lazy(() => terminalCode);

function ProgramDialog({ start, onClose }: { start: (command: string[]) => void; onClose: () => void }): ReactNode {
  function run(form: FormData): void {
    onClose();
    start(textOf(form, "command")?.split(/\s+/) ?? []);
  }
  return (
    <Dialog title="Start a program" onClose={onClose} submit={{ label: "Start", run }}>
      <Field label="Program" help="With any options. Each prompt in claude or codex is a turn, which you can undo.">
        <input name="command" required placeholder="claude" autoComplete="off" />
      </Field>
    </Dialog>
  );
}

function Terminals({ name }: { name: string }): ReactNode {
  const { run, pending } = useAction();
  const [, navigate] = useLocation();
  const chosen = useAddressQuery().get("terminal");
  const terminals = useData("terminal.list", { name }).data?.terminals;
  const shown = terminals?.find(({ id }) => id === chosen) ?? terminals?.at(-1);
  const show = (terminal: string): void =>
    navigate(withQuery(paths.direction(name, "run"), { terminal }), { replace: true });

  async function start(command: string[] = []): Promise<void> {
    const reply = await run("terminal.open", { name, command, columns: 120, rows: 30 });
    if (reply) show(reply.data.id);
  }

  async function close(id: string, title: string, ended: boolean): Promise<void> {
    if (ended || (await confirm(`Close ${title}?`, "Whatever runs in it ends.", "Close")))
      await run("terminal.close", { id });
  }

  const starters = (
    <>
      <Button icon={Plus} busy={pending} onClick={() => void start()}>
        New terminal
      </Button>
      <Button onClick={() => openDialog(ProgramDialog, { start: (command) => void start(command) })}>
        Start a program…
      </Button>
    </>
  );
  if (!terminals) return <Loading />;
  if (!shown) {
    return (
      <Empty icon={SquareTerminal} title="No terminal" text="A shell or an agent's own interface, in the sandbox.">
        {starters}
      </Empty>
    );
  }
  return (
    <section className="run-terminals" aria-label="Terminals">
      <header className="row">
        {terminals.map(({ id, title, ended }) => (
          <span key={id} className="row run-tab">
            <Button look="quiet" icon={SquareTerminal} aria-pressed={id === shown.id} onClick={() => show(id)}>
              {ended ? `${title} (ended)` : title}
            </Button>
            <IconButton label={`Close ${title}`} icon={X} onClick={() => void close(id, title, ended)} />
          </span>
        ))}
        <span className="grow" />
        {starters}
      </header>
      <Suspense fallback={<Loading />}>
        <TerminalPane key={shown.id} id={shown.id} />
      </Suspense>
    </section>
  );
}

export function Run(): ReactNode {
  const name = useDirectionName();
  return (
    <DirectionView fill>
      <DevServers name={name} />
      <Terminals name={name} />
    </DirectionView>
  );
}
