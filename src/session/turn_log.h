#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <shared_mutex>

#include "checkpoint/checkpoint.h"
#include "session/record.h"

namespace banyan {

class Database;
struct SqlValue;

namespace turn_kind {
inline constexpr const char* chat = "chat";
inline constexpr const char* run = "run";
inline constexpr const char* tool = "tool";
inline constexpr const char* restore = "restore";
inline constexpr const char* undo = "undo";  // never undone itself, or repeating it could not walk back
}  // namespace turn_kind

/// What happened to a session's files between two checkpoints.
struct TurnRecord {
  std::int64_t id = 0;
  std::int64_t series = 0;  // the first turn of the same long run or MCP connection, else its own id
  std::string kind;
  std::string title;
  SessionRecord session;  // enough to reach its files, since a turn outlives its session
  std::string before;
  std::string after;  // empty while it is open
  Timestamp started_at = 0;
  Timestamp ended_at = 0;
  bool cut_off = false;  // `after` was taken some time after it ended
  bool undone = false;
  std::map<fs::path, std::int64_t> changed;  // how many files, by root; only roots with some

  /// Whether it could write a directory that this scope can.
  bool shares_files_with(const Scope& scope) const;
};

/// The stored turns of all sessions. One that is open but not running was cut off, and is still owed its last
/// checkpoint.
class TurnLog {
 public:
  explicit TurnLog(Database& database) : database_(database) {}

  /// Stores it, with a new id if it has none.
  void save(TurnRecord& turn);
  /// `save`, and counts it as running until `release`.
  void save_running(TurnRecord& turn);
  void release(std::int64_t id);
  void remove(std::int64_t id);
  /// Removes the turns that need one of these checkpoints.
  void remove_using(const std::vector<std::string>& checkpoints);
  /// Makes the turns of a root those of its new place.
  void relocate(const fs::path& from, const fs::path& to);

  std::optional<TurnRecord> find(std::int64_t id) const;
  /// The latest first.
  std::vector<TurnRecord> finished() const;
  std::vector<TurnRecord> running() const { return open(true); }
  std::vector<TurnRecord> abandoned() const { return open(false); }

  /// Shared by whoever begins or ends a turn, and held alone by whoever restores files or drops checkpoints.
  std::shared_mutex& gate() { return gate_; }

  bool checkpoints_enabled(const std::string& session) const;
  void enable_checkpoints(const std::string& session, bool enabled);

  /// What a session's agent has yet to be told about its files, the oldest first.
  void add_note(const std::string& session, const std::string& text);
  std::vector<std::string> notes(const std::string& session) const;
  void drop_notes(const std::string& session, std::size_t count);

 private:
  std::vector<TurnRecord> open(bool running) const;
  std::vector<TurnRecord> select(const std::string& condition, const std::vector<SqlValue>& parameters) const;

  Database& database_;
  std::shared_mutex gate_;
  mutable std::mutex mutex_;
  std::set<std::int64_t> running_;
  std::set<std::string> disabled_;  // those that could not be stored
};

}  // namespace banyan
