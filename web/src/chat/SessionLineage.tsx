import type { ReactNode } from "react";
import { Lineage } from "../governance/Lineage";
import { Dialog } from "../ui/Dialog";

export function SessionLineage({ id, within, onClose }: { id: string; within?: string; onClose: () => void }): ReactNode {
  return (
    <Dialog wide title="What this chat came of, and led to" onClose={onClose}>
      <Lineage id={id} within={within} />
    </Dialog>
  );
}
