import { ArrowUp, FileJson, Folder, FolderGit2, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useData } from "../daemon/queries";
import { Button, IconButton } from "../ui/Button";
import { Failure } from "../ui/Status";
import { counted } from "../ui/words";

const ICONS = { folder: Folder, repository: FolderGit2, workspace_file: FileJson };

export const isWorkspaceFile = (path: string): boolean => path.endsWith(".code-workspace");

interface FolderPickerProps {
  onChoose: (path: string) => void;
  /** Offers .code-workspace files too. */
  workspaceFiles?: boolean;
}

/** Browses the daemon's folders. A browser's own picker does not tell a page the path. */
export function FolderPicker({ onChoose, workspaceFiles }: FolderPickerProps): ReactNode {
  const [folder, setFolder] = useState<string>();
  const [typed, setTyped] = useState<string>();
  const { data, error } = useData("folder.list", { path: folder }, { workspace: "", keepPrevious: true });
  const shown = typed ?? (error ? folder : data?.path) ?? "";
  const entries = data?.entries.filter(
    ({ name, kind }) => !name.startsWith(".") && (workspaceFiles || kind !== "workspace_file"),
  );

  function enter(path: string): void {
    setFolder(path);
    setTyped(undefined);
  }

  return (
    <div className="stack">
      <div className="row">
        <IconButton
          label="Parent folder"
          icon={ArrowUp}
          disabled={!data?.parent}
          onClick={() => enter(data?.parent ?? "/")}
        />
        <input
          className="grow mono"
          aria-label="Folder"
          spellCheck={false}
          value={shown}
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.ctrlKey) return;
            event.preventDefault();
            (workspaceFiles && isWorkspaceFile(shown) ? onChoose : enter)(shown);
          }}
        />
        <Button disabled={!shown} onClick={() => onChoose(shown)}>
          Choose this
        </Button>
      </div>
      <Failure error={error} />
      <ul className="folder-list panel" aria-label="Folders">
        {entries?.map(({ name, path, kind }) => {
          const Icon = ICONS[kind];
          return (
            <li key={path} className="row">
              <button
                type="button"
                className="row grow"
                onClick={() => (kind === "workspace_file" ? onChoose : enter)(path)}
              >
                <Icon className={kind === "folder" ? "muted" : "folder-notable"} />
                <span className="clip">{name}</span>
              </button>
              <IconButton label={`Choose ${name}`} icon={Plus} onClick={() => onChoose(path)} />
            </li>
          );
        })}
        {entries?.length === 0 && <li className="row muted">No folders in here.</li>}
        {data && data.left_out > 0 && (
          <li className="row muted">{counted(data.left_out, "more folder")}. Type the path.</li>
        )}
      </ul>
    </div>
  );
}
