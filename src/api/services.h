#pragma once

#include "os/directories.h"

namespace banyan {

class ArchiveJournal;
class ChangeSignal;
class Database;
class DirectionLocks;
class FileTables;
class FileWriter;
class LeftRefLocks;
class ManagedNotes;
class MergeRuns;
class Sessions;
class SpareKeeper;
class Spares;
class Standings;
class SymbolIndex;
class Teams;
class Terminals;
class TextIndex;
class Trash;
class WorkspaceEditor;
class Workspaces;

/// What the daemon owns and operations work on.
struct Services {
  const Directories& directories;
  Database& database;
  Workspaces& workspaces;
  Sessions& sessions;
  FileTables& tables;
  SymbolIndex& symbols;
  TextIndex& text_index;
  Teams& teams;
  ChangeSignal& changes;
  FileWriter& writer;
  DirectionLocks& direction_locks;
  ManagedNotes& notes;
  WorkspaceEditor& editor;
  ArchiveJournal& archives;
  MergeRuns& merges;
  LeftRefLocks& left_locks;
  Standings& standings;
  Trash& trash;
  Spares& spares;
  SpareKeeper& spare_keeper;
  Terminals& terminals;
};

}  // namespace banyan
