#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "session/session.h"

namespace banyan {

/// Nothing unless a stored session has exactly this id.
std::optional<SessionRecord> stored_session(Database& database, const std::string& id);

/// What is absent matches all.
struct SessionFilter {
  std::optional<std::string> workspace_id;    // empty for those without a saved workspace
  std::optional<std::string> direction_name;  // empty for the mainline
  std::optional<std::string> direction_id;    // since a name can be used again
  std::optional<std::vector<std::string>> ids;
};

/// The stored sessions, and those of them that are in memory. Each that it hands out is a lease.
class Sessions {
 public:
  explicit Sessions(SessionHost& host) : host_(host) {}

  SessionHost& host() const { return host_; }

  /// A session that nobody else knows of, until it is saved.
  std::shared_ptr<Session> draft(SessionRecord record, const Caller& caller);

  /// Stores it, if it is not stored yet.
  void save(const std::shared_ptr<Session>& session);

  /// Takes an id or an unambiguous start of one. Does not check that the session is fresh.
  std::shared_ptr<Session> open(const std::string& id, const Caller& caller);

  /// Nothing unless a stored session has exactly this id. Empty for one without a saved workspace.
  std::optional<std::string> workspace_of(const std::string& id) const;

  /// The newest first. A negative limit is none.
  std::vector<std::string> ids(const SessionFilter& filter, std::int64_t limit = -1, std::int64_t offset = 0) const;
  std::size_t count(const SessionFilter& filter) const;
  std::vector<std::shared_ptr<Session>> in_memory() const;

  /// The ids of those in which something runs: everywhere, or in one direction.
  enum class Counting {
    editing,  // not a terminal that waits for the user, nor dev servers
    busy,
    connected_too,  // a client that could set it to work; not dev servers
  };
  std::vector<std::string> at_work(const std::optional<std::string>& direction_id = {},
                                   Counting counting = Counting::busy) const;

  /// Stops it and deletes all that is stored of it.
  void remove(Session& session);

  /// Deletes some of this kind that were last used before a time, unless they are in memory, have a fork or are
  /// `needed`. Those count as used now. False if none was left to look at.
  bool expire_some(SessionKind kind, Timestamp used_before, const std::function<bool(const std::string& id)>& needed);

  /// Stops and forgets those that are neither leased nor busy.
  void release_idle();
  void stop_in(const std::string& direction_id) const;
  void stop_all();

 private:
  void note_use(const std::string& id) const;

  SessionHost& host_;
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Session>> live_;
};

}  // namespace banyan
