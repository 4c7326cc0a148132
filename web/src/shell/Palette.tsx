import { Command, defaultFilter } from "cmdk";
import {
  File,
  FileDiff,
  GitBranch,
  GitBranchPlus,
  GitPullRequestArrow,
  History,
  House,
  Layers,
  Lightbulb,
  ListTodo,
  MessageSquare,
  MessagesSquare,
  Search,
  Settings,
} from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import { useLocation } from "wouter";
import { MAINLINE, sessionTitle, useDirections, useSessions, useWorkspaces } from "../daemon/listings";
import { useData } from "../daemon/queries";
import { useWorkspace } from "../daemon/workspace";
import { addRootItems } from "../launcher/RootTree";
import { paths } from "../paths";
import { Modal } from "../ui/Dialog";
import { openDialog } from "../ui/Dialogs";
import type { MenuItem } from "../ui/Menu";
import { destinations } from "./destinations";
import { NewDirection } from "./NewDirection";
import { themeItems } from "./ThemeMenu";

type Entry = MenuItem & { hint?: string };

const MOST_IN_GROUP = 12;
// A lower score is letters scattered over unrelated words.
const WEAKEST_MATCH = 0.1;

/** The group with the best match comes first. */
function matching(groups: [string, Entry[]][], query: string): [string, Entry[]][] {
  const score = (entry?: Entry): number => (query && entry ? defaultFilter(entry.label, query) : 1);
  return groups
    .map(([title, entries]): [string, Entry[]] => [
      title,
      entries
        .filter((entry) => score(entry) >= WEAKEST_MATCH)
        .sort((first, second) => score(second) - score(first))
        .slice(0, MOST_IN_GROUP),
    ])
    .filter(([, entries]) => entries.length > 0)
    .sort(([, first], [, second]) => score(second[0]) - score(first[0]));
}

/** `settled` is false while the files are still those of an earlier query. */
function useEntries(query: string): { groups: [string, Entry[]][]; settled: boolean } {
  const [, navigate] = useLocation();
  const here = useWorkspace();
  const directions = useDirections().data?.directions ?? [];
  const sessions = useSessions({}, { fixed: true }).data?.sessions ?? [];
  const workspaces = useWorkspaces().data?.workspaces.filter(({ id }) => id !== here.id) ?? [];
  const searching = { direction: MAINLINE, enabled: query !== "", fixed: true };
  const tasks = useData("task.list", { all: true }, searching).data?.tasks ?? [];
  const proposals = useData("proposal.list", {}, searching).data?.proposals ?? [];
  const knowledge = useData("knowledge.list", {}, searching).data ?? [];
  const [, file = query, line] = /^(.+):([1-9]\d{0,8})$/.exec(query) ?? [];
  const found = useData(
    "find",
    { query: [file], limit: 8 },
    { ...searching, keepPrevious: true },
  );
  const link = (label: string, icon: Entry["icon"], href: string, hint?: string): Entry => ({
    label,
    icon,
    hint,
    run: () => navigate(href),
  });

  const commands = matching(
    [
      [
        "Go to",
        [
          ...destinations.map(({ label, icon, href, key }) => link(label, icon, href, `G ${key.toUpperCase()}`)),
          link("Uncommitted changes", FileDiff, paths.direction(MAINLINE, "changes")),
          link("Checkpoints", History, paths.direction(MAINLINE, "checkpoints")),
          link("Workspace settings", Settings, paths.settings),
          link("All workspaces", House, paths.launcher),
        ],
      ],
      [
        "Actions",
        [
          { label: "New direction", icon: GitBranchPlus, run: () => openDialog(NewDirection, {}) },
          ...addRootItems,
          ...themeItems,
        ],
      ],
      ["Directions", directions.map(({ name }) => link(name, GitBranch, paths.direction(name)))],
      [
        "Sessions",
        sessions.map((session) =>
          link(sessionTitle(session), MessageSquare, paths.session(session.id), session.direction ?? undefined),
        ),
      ],
      ["Tasks", tasks.map(({ id, title }) => link(title, ListTodo, paths.task(id)))],
      ["Proposals", proposals.map(({ proposal }) => link(proposal, GitPullRequestArrow, paths.proposal(proposal)))],
      ["Knowledge", knowledge.map(({ id, text }) => link(text.split("\n")[0] ?? "", Lightbulb, paths.knowledgeEntry(id)))],
      ["Workspaces", workspaces.map(({ id, name }) => link(name, Layers, paths.workspace(id)))],
    ],
    query,
  );
  if (!query) return { groups: commands, settled: true };
  const opening = (path: string): Entry => link(line ? `${path}:${line}` : path, File, paths.file({ path, line: Number(line) }));
  const files = found.data?.files.map(opening) ?? [];
  const groups: [string, Entry[]][] = [
    ...commands,
    ["Files", [...files, link(`Search for “${query}”`, Search, paths.search({ q: query }))]],
    ["Chats", [link(`Chats that say “${query}”`, MessagesSquare, paths.chats(query))]],
  ];
  return { groups, settled: !found.isPending && !found.isPlaceholderData };
}

const valueOf = (group: string, index: number, entry?: Entry): string => `${group} ${index} ${entry?.label}`.trim();

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const [query, setQuery] = useState("");
  const { groups, settled } = useEntries(query.trim());
  const [entered, setEntered] = useState(false);
  const first = groups[0]?.[1][0];
  useEffect(() => {
    if (!entered || !settled) return;
    onClose();
    first?.run();
  }, [entered, settled, first, onClose]);

  function awaitAnswer(event: KeyboardEvent): void {
    if (event.key !== "Enter" || settled) return;
    event.preventDefault();
    setEntered(true);
  }

  const [selected, setSelected] = useState("");
  // Files arrive after the keystroke, and may take the top.
  const top = groups[0] ? valueOf(groups[0][0], 0, groups[0][1][0]) : "";
  useEffect(() => setSelected(top), [top]);
  return (
    <Modal
      className="dialog palette"
      aria-label="Command palette"
      onClose={onClose}
      onClick={(event) => event.target === event.currentTarget && onClose()}
    >
      <Command
        label="Command or file"
        value={selected}
        onValueChange={setSelected}
        onKeyDown={awaitAnswer}
        shouldFilter={false}
        vimBindings={false}
        loop
      >
        <Command.Input value={query} onValueChange={setQuery} placeholder="Type a command, a session or a file" />
        <Command.List>
          {groups.map(([title, entries]) => (
            <Command.Group key={title} heading={title}>
              {entries.map((entry, index) => (
                <Command.Item
                  key={`${index} ${entry.label}`}
                  value={valueOf(title, index, entry)}
                  className="menu-item"
                  onSelect={() => {
                    onClose();
                    entry.run();
                  }}
                >
                  {entry.icon && <entry.icon />}
                  <span className="grow clip">{entry.label}</span>
                  {entry.hint && <kbd>{entry.hint}</kbd>}
                </Command.Item>
              ))}
            </Command.Group>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
