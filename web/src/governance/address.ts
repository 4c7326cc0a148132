// What is selected and filtered in these views is the query of their address.
import { useLocation } from "wouter";
import { MAINLINE } from "../daemon/listings";
import { useAddressQuery, withQuery } from "../paths";

/** `direction` is left out on the mainline. */
type Query = Partial<Record<"id" | "direction" | "q" | "suspect" | "archived", string>>;

interface Address extends Query {
  /** For a call. It names the mainline too, or the folder where `banyan ui` ran could choose a direction. */
  target: { direction: string };
  hrefWith: (changes: Query) => string;
  change: (changes: Query) => void;
}

export function useAddress(): Address {
  const [path, navigate] = useLocation();
  const query: Query = Object.fromEntries(useAddressQuery());
  const hrefWith = (changes: Query): string => withQuery(path, { ...query, ...changes });
  return {
    ...query,
    target: { direction: query.direction ?? MAINLINE },
    hrefWith,
    change: (changes) => navigate(hrefWith(changes), { replace: true }),
  };
}
