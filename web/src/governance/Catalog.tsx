// A list in groups, and beside it the item that the address selects.
import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Virtuoso, type VirtuosoHandle } from "react-virtuoso";
import { Link } from "wouter";
import { IconButton } from "../ui/Button";
import { useAddress } from "./address";
import { useKeys } from "../ui/keys";

export interface Group<Item> {
  title: string;
  items: Item[];
}

/** In the order of `titles`, and after those in the order of the items. */
export function grouped<Item>(items: Item[], titleOf: (item: Item) => string, titles: string[] = []): Group<Item>[] {
  return [...new Set([...titles, ...items.map(titleOf)])]
    .map((title) => ({ title, items: items.filter((item) => titleOf(item) === title) }))
    .filter((group) => group.items.length > 0);
}

interface CatalogProps<Item> {
  label: string;
  groups: Group<Item>[];
  idOf: (item: Item) => string;
  row: (item: Item) => ReactNode;
  /** The selected item may be one that the list leaves out. */
  detail: (id: string) => ReactNode;
  empty: ReactNode;
}

export function Catalog<Item>({ label, groups, idOf, row, detail, empty }: CatalogProps<Item>): ReactNode {
  const { id: selected, hrefWith, change } = useAddress();
  const list = useRef<VirtuosoHandle>(null);
  const lines = groups.flatMap((group) => [{ group }, ...group.items.map((item) => ({ item, id: idOf(item) }))]);
  const ids = [...new Set(groups.flatMap(({ items }) => items.map(idOf)))];
  const index = lines.findIndex((line) => "id" in line && line.id === selected);
  const step = (by: number) => () => change({ id: ids[ids.indexOf(selected ?? "") + by] ?? selected });
  useKeys({ j: step(1), k: step(-1), Escape: () => change({ id: "" }) });
  useEffect(() => {
    if (index >= 0) list.current?.scrollIntoView({ index });
  }, [index]);

  return (
    <div className="catalog">
      <nav
        className="catalog-list"
        aria-label={label}
        onKeyDown={(event) => {
          if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
          event.preventDefault();
          // A row that scrolls out of sight would take the focus with it.
          event.currentTarget.querySelector<HTMLElement>("[tabindex]")?.focus();
          step(event.key === "ArrowDown" ? 1 : -1)();
        }}
      >
        {lines.length === 0 ? (
          empty
        ) : (
          <Virtuoso
            ref={list}
            data={lines}
            initialTopMostItemIndex={{ index: Math.max(index, 0), align: "center" }}
            itemContent={(_, line) =>
              "group" in line ? (
                <h2 className="catalog-group row">
                  <span className="clip">{line.group.title}</span>
                  <span className="muted">{line.group.items.length}</span>
                </h2>
              ) : (
                <Link
                  className="catalog-row row"
                  href={hrefWith({ id: line.id })}
                  aria-current={line.id === selected || undefined}
                >
                  {row(line.item)}
                </Link>
              )
            }
          />
        )}
      </nav>
      {selected && (
        <section key={selected} className="catalog-detail" aria-label="Details" tabIndex={0}>
          <div className="catalog-close">
            <IconButton label="Close details" icon={X} onClick={() => change({ id: "" })} />
          </div>
          {detail(selected)}
        </section>
      )}
    </div>
  );
}

export function DetailHeader({
  title,
  facts,
  children,
}: {
  title: string;
  facts: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <header className="catalog-header stack">
      <h2 className="lines">{title}</h2>
      <div className="row catalog-wrap">{facts}</div>
      {children && <div className="row catalog-wrap">{children}</div>}
    </header>
  );
}
