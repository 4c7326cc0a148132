import "@xterm/xterm/css/xterm.css";
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import { type ReactNode, useEffect, useRef } from "react";
import { call } from "../daemon/connection";
import { useConnectionState } from "../daemon/queries";

/** One call at a time, since the daemon gives each a thread of its own and would mix the keys up. */
function inputTo(id: string, terminal: Terminal): (text?: string) => void {
  let waiting: string | undefined;
  let sending = false;
  async function send(): Promise<void> {
    sending = true;
    while (waiting !== undefined) {
      const text = waiting;
      waiting = undefined;
      await call("terminal.type", { id, text, columns: terminal.cols, rows: terminal.rows }).catch(() => {});
    }
    sending = false;
  }
  return (text = "") => {
    waiting = (waiting ?? "") + text;
    if (!sending) void send();
  };
}

export default function TerminalPane({ id }: { id: string }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const open = useConnectionState() === "open";

  useEffect(() => {
    if (!open || !box.current) return;
    const { fontFamily, color, backgroundColor } = getComputedStyle(box.current);
    const theme = { foreground: color, background: backgroundColor };
    const terminal = new Terminal({ fontFamily, fontSize: 13, scrollback: 5000, minimumContrastRatio: 4.5, theme });
    const fit = new FitAddon();
    terminal.loadAddon(fit);
    terminal.open(box.current);
    fit.fit();
    terminal.focus();

    const input = inputTo(id, terminal);
    // The first event is the past, in which programs asked the terminal things that have been answered.
    let isPast = true;
    terminal.onData((text) => isPast || input(text));
    terminal.onResize(() => input());
    input();
    const onEvent = (event: unknown): void => {
      const bytes = Uint8Array.from(atob(event as string), (letter) => letter.charCodeAt(0));
      terminal.write(bytes, () => void (isPast = false));
    };
    const left = new AbortController();
    call("terminal.follow", { id }, { signal: left.signal, onEvent }).catch(() => {});
    const sizes = new ResizeObserver(() => fit.fit());
    sizes.observe(box.current);
    return () => {
      left.abort();
      sizes.disconnect();
      terminal.dispose();
    };
  }, [id, open]);

  return <div ref={box} className="run-terminal" />;
}
