// A dialog that a menu or the palette opens outlives them, so it is rendered here.
import type { ComponentType, ReactNode } from "react";
import { createStore } from "./store";

const open = createStore<ReactNode>(null);

export function openDialog<Props>(
  Form: ComponentType<Props & { onClose: () => void }>,
  props: NoInfer<Omit<Props, "onClose">>,
): void {
  // By then another may be open.
  const onClose = (): void => open.update((shown) => (shown === dialog ? null : shown));
  const dialog = <Form key={performance.now()} {...(props as Props)} onClose={onClose} />;
  open.update(() => dialog);
}

export const Dialogs = (): ReactNode => open.useValue();
