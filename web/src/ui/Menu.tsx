// Neither is modal, since locking the scroll would add a style element, which the page's policy forbids.
import { Ellipsis, type LucideIcon } from "lucide-react";
import { DropdownMenu, Popover as RadixPopover } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { IconButton } from "./Button";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  badge?: ReactNode;
  run: () => unknown;
  danger?: boolean;
  disabled?: boolean;
}

interface MenuProps {
  /** Names the button with three dots, which is the trigger unless one is given. */
  label: string;
  trigger?: ReactElement;
  items: (MenuItem | false | undefined)[];
}

export function Menu({ label, trigger, items }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger ?? <IconButton label={label} icon={Ellipsis} />}</DropdownMenu.Trigger>
      <DropdownMenu.Content className="floating" align="start" sideOffset={4} collisionPadding={8}>
        {items.map(
          (item) =>
            item && (
              <DropdownMenu.Item
                key={item.label}
                className={item.danger ? "menu-item danger" : "menu-item"}
                disabled={item.disabled}
                onSelect={() => void item.run()}
              >
                {item.icon && <item.icon />}
                {item.label}
                {item.badge}
              </DropdownMenu.Item>
            ),
        )}
      </DropdownMenu.Content>
    </DropdownMenu.Root>
  );
}

export function Popover({
  label,
  trigger,
  children,
}: {
  label: string;
  trigger: ReactElement;
  children: ReactNode;
}): ReactNode {
  return (
    <RadixPopover.Root>
      <RadixPopover.Trigger asChild>{trigger}</RadixPopover.Trigger>
      <RadixPopover.Content className="floating popover" aria-label={label} sideOffset={6} collisionPadding={8}>
        {children}
      </RadixPopover.Content>
    </RadixPopover.Root>
  );
}
