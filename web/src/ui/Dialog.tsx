import { type ComponentProps, type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import type { Action } from "../daemon/actions";
import { Button } from "./Button";
import { Callout, Failure } from "./Status";

/** The browser's own modal dialog, open for as long as it is rendered. Escape closes it. */
export function Modal({
  onClose,
  ...rest
}: Omit<ComponentProps<"dialog">, "onClose"> & { onClose: () => void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    // The browser would take a focusable wrapper for the first field.
    dialog.current?.querySelector<HTMLElement>("[role=combobox]")?.focus();
    return () => void (opener instanceof HTMLElement && opener.focus());
  }, []);
  // React lets the event of a nested dialog bubble.
  return <dialog ref={dialog} onClose={(event) => event.target === dialog.current && onClose()} {...rest} />;
}

interface DialogProps {
  title: string;
  onClose: () => void;
  /** The main button. Enter presses it, and Ctrl+Enter does in a text area. */
  submit?: { label: string; run: (form: FormData) => unknown; danger?: boolean; disabled?: boolean };
  /** Whose progress and inline failure to show. */
  action?: Action;
  /** Further buttons. */
  buttons?: ReactNode;
  wide?: boolean;
  children?: ReactNode;
}

export function Dialog({ title, onClose, submit, action, buttons, wide, children }: DialogProps): ReactNode {
  const [written, setWritten] = useState(false);
  const [warned, setWarned] = useState(false);
  useEffect(() => {
    const ask = (event: Event): void => void (written && event.preventDefault());
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [written]);

  // The buttons stay in sight in a long dialog, and the failure above them may not be.
  const form = useRef<HTMLFormElement>(null);
  const error = action?.error;
  useEffect(() => void (error && form.current?.scrollIntoView({ block: "end" })), [error]);

  function keepWritten(event: KeyboardEvent): void {
    if (event.key !== "Escape" || !written) return;
    event.preventDefault();
    setWarned(true);
  }

  return (
    <Modal className={wide ? "dialog wide" : "dialog"} aria-label={title} onClose={onClose} onKeyDown={keepWritten}>
      <form
        ref={form}
        className="stack"
        onInput={({ target }) => target instanceof HTMLTextAreaElement && setWritten(true)}
        // A link leads to a view, which the dialog would cover.
        onClick={({ target, ctrlKey }) => !ctrlKey && !written && (target as Element).closest("a:not([target])") && onClose()}
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!action?.pending && !submit?.disabled) submit?.run(new FormData(event.currentTarget));
        }}
        onKeyDown={(event) => event.key === "Enter" && event.ctrlKey && event.currentTarget.requestSubmit()}
      >
        <h2 className="lines">{title}</h2>
        {children}
        <Failure error={error} />
        <footer className="row">
          <span className="grow clip muted" role="status">
            {action?.progress || (warned && "Cancel discards what you wrote.")}
          </span>
          <Button onClick={onClose}>{submit && !action?.pending ? "Cancel" : "Close"}</Button>
          {buttons}
          {submit && (
            <Button
              type="submit"
              look={submit.danger ? "danger" : "primary"}
              busy={action?.pending}
              disabled={submit.disabled}
            >
              {submit.label}
            </Button>
          )}
        </footer>
      </form>
    </Modal>
  );
}

export function Field({ label, help, children }: { label: string; help?: string; children: ReactNode }): ReactNode {
  return (
    <div className="field stack">
      <label className="field stack">
        <span>{label}</span>
        {children}
      </label>
      {help && <span className="muted small">{help}</span>}
    </div>
  );
}

/** For a field that edits `text`: shows what another client has made of it since the dialog opened. */
export function ChangedMeanwhile({ text }: { text?: string }): ReactNode {
  const [opened] = useState(text);
  return text !== opened && <Callout tone="warning">{`Saving replaces what was written meanwhile:\n${text}`}</Callout>;
}

export function Checkbox({ label, ...rest }: { label: string } & ComponentProps<"input">): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}

/** A form's field as an argument, which is left out if it is empty. */
export function textOf(form: FormData, name: string): string | undefined {
  const value = form.get(name);
  return (typeof value === "string" && value.trim()) || undefined;
}
