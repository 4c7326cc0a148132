import { Monitor, Moon, Sun, SunMoon } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../ui/Button";
import { Menu, type MenuItem } from "../ui/Menu";
import { chooseTheme } from "./theme";

export const themeItems: MenuItem[] = [
  { label: "Light theme", icon: Sun, run: () => chooseTheme("light") },
  { label: "Dark theme", icon: Moon, run: () => chooseTheme("dark") },
  { label: "The system's theme", icon: Monitor, run: () => chooseTheme("system") },
];

export function ThemeMenu(): ReactNode {
  return <Menu label="Theme" trigger={<IconButton label="Theme" icon={SunMoon} />} items={themeItems} />;
}
