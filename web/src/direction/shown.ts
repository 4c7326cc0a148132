// The direction on the screen, which may be the mainline.
import type { UseQueryResult } from "@tanstack/react-query";
import { usePathname } from "wouter/use-browser-location";
import type { ShownDirection } from "../daemon/operations";
import { useData } from "../daemon/queries";
import type { Tone } from "../ui/Status";

/** Of steps, members, orchestrators and sessions. */
export const STATE_TONES: Record<string, Tone> = {
  working: "info",
  started: "info",
  running: "info",
  done: "accent",
  waiting: "warning",
  blocked: "warning",
  interrupted: "warning",
  stale: "warning",
  failed: "danger",
};

/** From the raw address, since `useParams` leaves characters such as + and # encoded. */
export const useDirectionName = (): string =>
  decodeURIComponent(/\/directions\/([^/]+)/.exec(usePathname())?.[1] ?? "");

export const useShownDirection = (): UseQueryResult<ShownDirection> =>
  useData("direction.show", { name: useDirectionName() });
