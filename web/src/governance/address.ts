// What is selected and filtered in these views is the query of their address.
import { useLocation } from "wouter";
import { inDirection } from "../daemon/listings";
import { useAddressQuery, withQuery } from "../paths";

/** `direction` is left out on the mainline. */
type Query = Partial<Record<"id" | "direction" | "q" | "suspect" | "archived", string>>;

interface Address extends Query {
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
    target: inDirection(query.direction),
    hrefWith,
    change: (changes) => navigate(hrefWith(changes), { replace: true }),
  };
}
