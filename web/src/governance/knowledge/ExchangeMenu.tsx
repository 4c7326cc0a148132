// Knowledge to and from a Markdown file, through the browser's own download and file chooser.
import { Download, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../../daemon/actions";
import { useWorkspace } from "../../daemon/workspace";
import { Menu } from "../../ui/Menu";
import { toast, toastFailure } from "../../ui/Toasts";
import { useAddress } from "../address";

// The connection carries twice this in one message, which leaves room for escaping.
const IMPORT_LIMIT_MB = 32;

/** `File.text` would turn anything but UTF-8 into replacement characters. */
function decode(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

export function ExchangeMenu(): ReactNode {
  const { name } = useWorkspace();
  const { target } = useAddress();
  const { run } = useAction();

  async function download(): Promise<void> {
    const reply = await run("knowledge.export", {}, target);
    if (!reply) return;
    const href = URL.createObjectURL(new Blob([reply.data.markdown], { type: "text/markdown" }));
    Object.assign(document.createElement("a"), { href, download: `${name}-knowledge.md` }).click();
    URL.revokeObjectURL(href);
  }

  async function upload(file: File): Promise<void> {
    if (file.size > IMPORT_LIMIT_MB * 2 ** 20) {
      return toast(`${file.name} is over ${IMPORT_LIMIT_MB} MB. Use \`banyan knowledge import\`.`, "danger");
    }
    const markdown = decode(new Uint8Array(await file.arrayBuffer()));
    const notices: string[] = [];
    const reply = await run("knowledge.import", { markdown }, { ...target, onNotice: (text) => notices.push(text) });
    // A notice may quote text that was replaced, so it stays until it is dismissed.
    if (reply) toast([reply.text.trim(), ...notices].join("\n"), notices.length > 0 ? "warning" : "neutral");
  }

  function chooseFile(): void {
    const input = Object.assign(document.createElement("input"), { type: "file", accept: ".md,.markdown,.txt" });
    input.onchange = () => input.files?.[0] && void upload(input.files[0]).catch(toastFailure);
    input.click();
  }

  return (
    <Menu
      label="Export or import"
      items={[
        { label: "Export as Markdown", icon: Download, run: download },
        { label: "Import from Markdown", icon: Upload, run: chooseFile },
      ]}
    />
  );
}
