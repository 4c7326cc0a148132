// Reading: an operation's answer, kept current while it is on the screen.
import { keepPreviousData, onlineManager, QueryClient, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";
import {
  type ArgumentsOf,
  call,
  connectionState,
  type ConnectionState,
  type DataOf,
  type OperationName,
  type Reply,
  type Target,
  watchConnection,
} from "./connection";
import { useTarget } from "./workspace";

const CHANGE_PAUSE_MS = 400;
const RETRY_MS = 4000;

export const queries = new QueryClient({ defaultOptions: { queries: { retry: false } } });

export interface ReadOptions extends Target {
  enabled?: boolean;
  /** The answer cannot change, or is too costly to ask for again. */
  fixed?: boolean;
  /** Shows the answer to the previous arguments until the new one is there. */
  keepPrevious?: boolean;
}

export interface Answer<Data> extends Reply<Data> {
  notices: string[];
}

function useAnswer<Name extends OperationName, Selected>(
  operation: Name,
  args: ArgumentsOf<Name> | undefined,
  { enabled, fixed, keepPrevious, ...given }: ReadOptions,
  select: (answer: Answer<DataOf<Name>>) => Selected,
): UseQueryResult<Selected> {
  const target = useTarget(given);
  return useQuery({
    queryKey: [operation, args ?? {}, target],
    queryFn: async ({ signal }): Promise<Answer<DataOf<Name>>> => {
      const notices: string[] = [];
      const onNotice = (text: string): number => notices.push(text);
      return { ...(await call(operation, args, { ...target, signal, onNotice })), notices };
    },
    select,
    enabled,
    ...(fixed ? { staleTime: "static", gcTime: 0 } : {}),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}

/** The `--json` data of an operation that only reads. */
export function useData<Name extends OperationName>(
  operation: Name,
  args?: ArgumentsOf<Name>,
  options: ReadOptions = {},
): UseQueryResult<DataOf<Name>> {
  return useAnswer(operation, args, options, (answer) => answer.data);
}

/** Like `useData`, with the text and the notices. */
export function useReply<Name extends OperationName>(
  operation: Name,
  args?: ArgumentsOf<Name>,
  options: ReadOptions = {},
): UseQueryResult<Answer<DataOf<Name>>> {
  return useAnswer(operation, args, options, (answer) => answer);
}

export const useConnectionState = (): ConnectionState => useSyncExternalStore(watchConnection, connectionState);

export const refresh = (): Promise<void> => queries.invalidateQueries();

const pause = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));

let outdated = false;
let refreshing = false;

async function refreshSoon(): Promise<void> {
  outdated = true;
  if (refreshing) return;
  refreshing = true;
  while (outdated) {
    // A read that is under way is not begun again, and may be from before the change.
    outdated = queries.isFetching() > 0;
    await queries.invalidateQueries({}, { cancelRefetch: false });
    await pause(CHANGE_PAUSE_MS);
  }
  refreshing = false;
}

/** Repeats the reads whenever the daemon says that its state, or a file of this workspace, has changed. */
export function useChanges(workspace = ""): void {
  const open = useConnectionState() === "open";
  useEffect(() => {
    const left = new AbortController();
    const follow = async (): Promise<void> => {
      while (open && !left.signal.aborted) {
        const options = { workspace, signal: left.signal, onEvent: () => void refreshSoon() };
        await call("changes.follow", {}, options).catch(() => {});
        await pause(RETRY_MS);
      }
    };
    void follow();
    return () => left.abort();
  }, [open, workspace]);
}

/** Pauses the reads while there is no connection. */
export function followDaemon(): void {
  onlineManager.setEventListener((setOnline) => {
    setOnline(false);
    return watchConnection(() => setOnline(connectionState() === "open"));
  });
}
