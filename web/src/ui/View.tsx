// The frame of a view: its header, sections and tabs.
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { needsIn, useInbox } from "../inbox/attention";
import { timeAgo } from "./words";

interface ViewProps {
  title: string;
  /** Next to the title: badges or tabs. */
  beside?: ReactNode;
  actions?: ReactNode;
  /** The children fill the view and scroll by themselves. Otherwise they are a centred column. */
  fill?: boolean;
  children: ReactNode;
}

export function View({ title, beside, actions, fill, children }: ViewProps): ReactNode {
  const needs = needsIn(useInbox().data).length;
  return (
    <main className="view">
      <title>{`${needs > 0 ? `(${needs}) ` : ""}${title} · Banyan`}</title>
      <header className="view-header row">
        <h1 className="clip">{title}</h1>
        {beside}
        <span className="grow" />
        {actions}
      </header>
      <div className={fill ? "view-body" : "view-body column"} tabIndex={fill ? undefined : 0}>
        {children}
      </div>
    </main>
  );
}

export function Section({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="stack" aria-label={title}>
      <header className="section-header row">
        <h2 className="grow">{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

export function Tabs({ label, tabs }: { label: string; tabs: { title: string; href: string }[] }): ReactNode {
  const [location] = useLocation();
  return (
    <nav className="tabs row" aria-label={label}>
      {tabs.map(({ title, href }) => (
        <Link
          key={href}
          href={href}
          className="button quiet"
          aria-current={decodeURI(href.replace(/\?.*/, "")) === location ? "page" : undefined}
        >
          {title}
        </Link>
      ))}
    </nav>
  );
}

export function Time({ value }: { value: string }): ReactNode {
  return (
    <time className="muted small" dateTime={value} title={new Date(value).toLocaleString()}>
      {timeAgo(value).replaceAll(" ", "\u00a0")}
    </time>
  );
}
