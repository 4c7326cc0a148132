import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";

/** Marked while its view, or one beneath it, is on the screen. */
export function SideLink({ href, title, children }: { href: string; title?: string; children: ReactNode }): ReactNode {
  const [location] = useLocation();
  const path = decodeURI(href);
  const current = location === path || location.startsWith(`${path}/`);
  return (
    <Link href={href} title={title} className="side-link row" aria-current={current ? "page" : undefined}>
      {children}
    </Link>
  );
}
