#pragma once

#include <mutex>
#include <set>

#include "git/config.h"
#include "session/session_scope.h"

namespace banyan {

/// Tells the user's remotes from those of a session that can write a real config: any under Landlock, or that of a
/// repository which it makes in a root. An address that appears there while the session has processes is not the
/// user's. That is kept in the store, where no session can unsay it and a crash does not lose it.
class RemoteOrigins {
 public:
  /// Ends what an earlier daemon left open.
  explicit RemoteOrigins(Database& database);

  /// Before a session's first process starts, and after its last has ended.
  void open(const SessionScope& session, bool under_landlock);
  void close(const std::string& session);

  /// Of each of the scope's repositories, the settings that lead to a host and are the user's own.
  std::vector<std::vector<GitConfigEntry>> users_settings(const Scope& scope);

 private:
  void note_new_addresses(const std::string& session);

  Database& database_;
  std::mutex mutex_;
  std::set<std::string> open_;
};

}  // namespace banyan
