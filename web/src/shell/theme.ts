export type Theme = "system" | "light" | "dark";

const STORED = "banyan.theme";

export function restoreTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(STORED) ?? "system";
}

export function chooseTheme(theme: Theme): void {
  localStorage.setItem(STORED, theme);
  restoreTheme();
}
