// Changing: a call that a person asked for, with its questions, notices and failure shown to them.
import { useState } from "react";
import { askPerson } from "../ui/Questions";
import { progressToast, toast, toastFailure } from "../ui/Toasts";
import {
  type ArgumentsOf,
  call,
  type CallOptions,
  DaemonError,
  type DataOf,
  type OperationName,
  type Reply,
} from "./connection";
import { refresh } from "./queries";
import { useTarget } from "./workspace";

export interface ActionOptions extends CallOptions {
  /** Keeps a failure in `error`, for a form to show, instead of a toast. */
  inline?: boolean;
  /** Shows the reply's text in a toast. */
  announce?: boolean;
}

export interface Action {
  /** Nothing if it failed or was declined. The lists on the screen are current by then. */
  run<Name extends OperationName>(
    operation: Name,
    args?: ArgumentsOf<Name>,
    options?: ActionOptions,
  ): Promise<Reply<DataOf<Name>> | undefined>;
  pending: boolean;
  /** The latest notice or progress of the running call. */
  progress: string;
  error: Error | undefined;
}

export function useAction(): Action {
  const inWorkspace = useTarget({});
  const [running, setRunning] = useState(0);
  const [progress, setProgress] = useState("");
  const [error, setError] = useState<Error>();

  async function run<Name extends OperationName>(
    operation: Name,
    args?: ArgumentsOf<Name>,
    { inline, announce, ...options }: ActionOptions = {},
  ): Promise<Reply<DataOf<Name>> | undefined> {
    // What a terminal would have printed above a question belongs to it.
    const unseen: string[] = [];
    const working = progressToast();
    setRunning((count) => count + 1);
    setError(undefined);
    try {
      const reply = await call(operation, args, {
        ...(options.session ? {} : inWorkspace),
        onNotice: (text) => {
          unseen.push(text);
          setProgress(text);
        },
        onProgress: (text) => {
          setProgress(text);
          if (!inline) working.show(text);
        },
        onAsk: (question) => askPerson(question, unseen.splice(0)),
        ...options,
      });
      if (announce && reply.text) toast(reply.text);
      return reply;
    } catch (cause) {
      if (cause instanceof DaemonError && cause.kind === "cancelled") return undefined;
      (inline ? setError : toastFailure)(cause as Error);
      return undefined;
    } finally {
      working.end();
      if (unseen.length > 0) toast(unseen.join("\n"));
      await refresh();
      setRunning((count) => count - 1);
      setProgress("");
    }
  }

  return { run, pending: running > 0, progress, error };
}
