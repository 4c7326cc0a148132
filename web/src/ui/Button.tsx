import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Link } from "wouter";

interface Look {
  look?: "primary" | "danger" | "quiet";
  icon?: LucideIcon;
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" />;
}

export function Button({
  look,
  icon: Icon,
  busy,
  disabled,
  children,
  ...rest
}: Look & { busy?: boolean } & ComponentProps<"button">): ReactNode {
  return (
    <button type="button" className={`button ${look ?? ""}`} disabled={disabled || busy} {...rest}>
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  ...rest
}: { label: string; icon: LucideIcon } & ComponentProps<"button">): ReactNode {
  return <Button className="button quiet icon" aria-label={label} title={label} {...rest} />;
}

export function LinkButton({
  look,
  icon: Icon,
  href,
  children,
}: Look & { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className={`button ${look ?? ""}`}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}
