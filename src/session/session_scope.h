#pragma once

#include <functional>
#include <memory>
#include <set>

#include "base/scope_exit.h"
#include "git/git.h"
#include "sandbox/sandbox.h"
#include "scope/location.h"
#include "session/record.h"

namespace banyan {

class Baselines;
class Checkpoints;
class Database;
class DirectionLocks;
class FileTables;
class FileWriter;
class GitViews;
class Networks;
class Session;
class SessionPart;
class SessionScope;
class StatusCache;
class TurnLog;
struct AgentStates;
struct FileTree;

/// What sessions need from the daemon around them.
struct SessionHost {
  Database& database;
  Directories directories;
  FileTables& tables;
  StatusCache& statuses;
  Checkpoints& checkpoints;
  TurnLog& turns;
  FileWriter& writer;
  DirectionLocks& direction_locks;
  Baselines& baselines;
  AgentStates& agents;
  GitViews& git_views;
  Networks& networks;
  std::function<GateTicket(const SessionScope&, bool under_landlock)> gate_ticket;
  /// Starts serving the agent's tools at a socket, until the part stops.
  std::function<std::shared_ptr<SessionPart>(std::weak_ptr<Session>, const fs::path& socket)> serve_tools;
  ResidentSandboxes* residents = nullptr;  // only where this program is Banyan's binary, which they run
};

/// A scope and whoever acts in it: all that files, git, checkpoints and turns need. It is a value, cheap to copy, and
/// nothing runs for it. One is made for a command's own git calls, or from the record that a past turn has kept.
class SessionScope {
 public:
  SessionScope(SessionHost& host, SessionRecord record, Caller caller);

  const SessionRecord& record() const { return *record_; }
  const std::string& id() const { return record_->id; }
  const Scope& scope() const { return record_->scope; }
  SessionHost& host() const { return *host_; }

  /// The same session, seeing other roots.
  SessionScope within(Scope scope) const;

  /// The same session as an agent has it: its boundary and its sandbox lack the files that are hidden by now.
  SessionScope for_agent() const;

  /// The latest person's client to use the session, or any copy of it. An agent's calls run as that one.
  Caller caller() const;
  void set_caller(Caller caller) const;

  /// True only the first time for a notice, so that it is not repeated at every turn.
  bool first_mention(const std::string& notice) const;

  /// Those of the paths that every earlier call had too. An agent's sandbox is planned once, and lasts for many turns.
  std::set<fs::path> known_all_along(std::set<fs::path> paths) const;

  /// Whatever lets a session change files holds this first. A merge, a sync or a removal of its direction refuses it.
  [[nodiscard]] ScopeExit begin_work() const;

  /// Throws, with the cause and the remedy, if a root has gone stale.
  void require_fresh() const;

  /// What Banyan's own tools may touch for it.
  Boundary boundary() const { return {scope(), host_->directories, caller(), hidden_}; }

  /// Read anew on each call.
  Settings settings() const;
  SandboxPolicy sandbox_policy() const;
  /// Before an answer that is read from a repository without asking git.
  void exchange_git() const;
  /// Sandboxed git in a directory of the scope. Throws as `tree_for_git` does.
  Git git(const fs::path& directory) const;
  /// The same with a runner that several share.
  Git git(const fs::path& directory, ProcessRunner runner) const;
  /// The files of the root that holds the directory, if they can be listed. Throws if git would hang there.
  std::optional<FileTree> tree_for_git(const fs::path& directory) const;

 private:
  struct User;

  SessionHost* host_;
  std::shared_ptr<const SessionRecord> record_;
  std::shared_ptr<User> user_;
  std::shared_ptr<const HiddenFiles> hidden_;
};

}  // namespace banyan
