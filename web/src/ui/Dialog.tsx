import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import type { Action } from "../daemon/actions";
import { Button } from "./Button";
import { Failure } from "./Status";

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
  return (
    <Modal className={wide ? "dialog wide" : "dialog"} aria-label={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!action?.pending && !submit?.disabled) submit?.run(new FormData(event.currentTarget));
        }}
        onKeyDown={(event) => event.key === "Enter" && event.ctrlKey && event.currentTarget.requestSubmit()}
      >
        <h2 className="lines">{title}</h2>
        {children}
        <Failure error={action?.error} />
        <footer className="row">
          <span className="grow clip muted" role="status">
            {action?.progress}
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
