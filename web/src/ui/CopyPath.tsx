import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./Button";
import { toast, toastFailure } from "./Toasts";

export function CopyPath({ path }: { path: string }): ReactNode {
  const copy = (): void => void navigator.clipboard.writeText(path).then(() => toast("Copied the path."), toastFailure);
  return <IconButton label="Copy the path" icon={Copy} onClick={copy} />;
}
