// Reading: an operation's answer, kept current while it is on the screen.
import { keepPreviousData, onlineManager, QueryClient, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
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

// An editor tells the daemon nothing, so answers are also asked for again this often.
const POLL_MS = 4000;
const COSTLY_POLL_MS = 60_000;
const CHANGE_PAUSE_MS = 400;

export const queries = new QueryClient({ defaultOptions: { queries: { retry: false } } });

export interface ReadOptions extends Target {
  enabled?: boolean;
  /** The answer cannot change, or is too costly to ask for again. */
  fixed?: boolean;
  /** Asks again after a change, but seldom otherwise. */
  costly?: boolean;
  /** Shows the answer to the previous arguments until the new one is there. */
  keepPrevious?: boolean;
}

export interface Answer<Data> extends Reply<Data> {
  notices: string[];
}

function useAnswer<Name extends OperationName, Selected>(
  operation: Name,
  args: ArgumentsOf<Name> | undefined,
  { enabled, fixed, costly, keepPrevious, ...given }: ReadOptions,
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
    ...(fixed ? { staleTime: "static", gcTime: 0 } : { refetchInterval: costly ? COSTLY_POLL_MS : POLL_MS }),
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

async function refreshOnChanges(): Promise<void> {
  for (let seen = 0; ;) {
    seen = (await call("changes.await", { seen })).data.count;
    await queries.invalidateQueries({}, { cancelRefetch: false });
    await new Promise((resolve) => setTimeout(resolve, CHANGE_PAUSE_MS));
  }
}

/** Pauses the reads while there is no connection, and repeats them when any client changes something. */
export function followDaemon(): void {
  onlineManager.setEventListener((setOnline) => {
    setOnline(false);
    return watchConnection(() => {
      setOnline(connectionState() === "open");
      // It ends with the connection.
      if (connectionState() === "open") refreshOnChanges().catch(() => {});
    });
  });
}
