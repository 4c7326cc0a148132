#pragma once

#include "agent/login_link.h"
#include "api/change_signal.h"
#include "api/direction/merge_progress.h"
#include "api/direction/spare_keeper.h"
#include "api/services.h"
#include "checkpoint/checkpoints.h"
#include "direction/direction_lock.h"
#include "direction/directions.h"
#include "direction/refs/left_locks.h"
#include "direction/spare/spares.h"
#include "direction/trash.h"
#include "files/writer.h"
#include "git/view/views.h"
#include "governance/archive_journal.h"
#include "index/status_cache.h"
#include "index/text/text_index.h"
#include "network/networks.h"
#include "repository/direction_standing.h"
#include "roots/workspace_editor.h"
#include "run/terminals.h"
#include "sandbox/tools/git_secrets.h"
#include "session/sessions.h"
#include "signing/baselines.h"
#include "store/database.h"
#include "symbols/symbol_index.h"
#include "team/team.h"
#include "turn/turn_log.h"
#include "workspace/workspaces.h"

namespace banyan {

/// All that operations work on, for one store. The daemon has one, and so has a test that needs no daemon.
class OwnedServices {
 public:
  explicit OwnedServices(Directories directories, ResidentSandboxes* residents = nullptr);

  Services& services() { return services_; }
  SessionHost& host() { return host_; }

 private:
  SessionFacts session_facts();
  void forget_files_in(const fs::path& directory);
  std::shared_ptr<SessionPart> serve_tools(const std::weak_ptr<Session>& session, const fs::path& socket);

  const Directories directories_;
  Database database_;
  Workspaces workspaces_{database_};
  FileTables tables_;
  StatusCache statuses_;
  SymbolIndex symbols_{directories_, tables_};
  TextIndex text_index_{directories_};
  Checkpoints checkpoints_{directories_, database_, tables_};
  TurnLog turns_{database_, session_facts()};
  FileWriter writer_{directories_};
  DirectionLocks direction_locks_{database_};
  Baselines baselines_;
  AgentStates agents_;
  GitViews git_views_{directories_.data / "views", without_git_secret};
  ChangeSignal changes_;
  Networks networks_{database_, directories_, [this] { changes_.raise(); }};
  SessionHost host_;
  Sessions sessions_{host_};
  Teams teams_;
  ManagedNotes notes_{database_, directories_, writer_};
  WorkspaceEditor editor_{database_, notes_};
  ArchiveJournal archives_{database_, directories_, writer_};
  MergeRuns merges_{changes_};
  LeftRefLocks left_locks_;
  Standings standings_;
  Terminals terminals_;
  Trash trash_{directories_, std::bind_front(&OwnedServices::forget_files_in, this)};
  Spares spares_{directories_, Directions(database_), trash_};
  Services services_{directories_, database_,   workspaces_, sessions_,        tables_, symbols_,      text_index_,
                     teams_,       changes_,    writer_,     direction_locks_, notes_,  editor_,       archives_,
                     merges_,      left_locks_, standings_,  trash_,           spares_, spare_keeper_, terminals_};
  SpareKeeper spare_keeper_{services_};
};

}  // namespace banyan
