import { useLocation } from "wouter";
import { useAction } from "../daemon/actions";
import { MAINLINE } from "../daemon/listings";
import type { ChatState } from "../daemon/operations";
import { paths } from "../paths";
import { copyDraft } from "./draft";
import { useSession } from "./session";

export interface Fork {
  /** Goes on in a fork, with the draft, and with `directory` as one more root. False if it failed.
   * `place` takes the place of a removed direction. */
  run: (changes?: { directory?: string; draft?: string; place?: string }) => Promise<boolean>;
  pending: boolean;
}

export function useFork({ direction_removed }: ChatState): Fork {
  const { id, role, direction } = useSession();
  const { run, pending } = useAction();
  const [, navigate] = useLocation();

  async function make(place: string, add_dir?: string[]): Promise<string | undefined> {
    // Only this way does the fork take over the ledgers and the members.
    if (role === "orchestrator" && !direction_removed) {
      const args = { orchestrator: direction ?? MAINLINE, fork: true, add_dir, scope_shown: true };
      return (await run("chat.open", args))?.data.session;
    }
    // Its notices repeat the scope, which the header shows.
    const options = { session: id, direction: direction_removed ? place : undefined, onNotice: () => {} };
    return (await run("session.fork", { add_dir }, options))?.data.id;
  }

  return {
    pending,
    async run({ directory, draft, place = MAINLINE } = {}) {
      const fork = await make(place, directory ? [directory] : undefined);
      if (!fork) return false;
      copyDraft(id, fork, draft || undefined);
      navigate(paths.session(fork));
      return true;
    },
  };
}
