#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "checkpoint/checkpoint.h"
#include "checkpoint/reason.h"
#include "os/root_locks.h"
#include "session/record.h"

namespace banyan {

class Database;
class OpenTurn;
struct SqlValue;

/// Two checkpoints within a turn, between which the changes were someone else's.
struct TurnGap {
  std::string from;
  std::string to;
};

struct UndoState {
  bool undone = false;
  std::vector<std::string> remainder;  // of a turn that is partly undone: the `root:path`s that are not

  bool operator==(const UndoState&) const = default;
};

/// What an undo did to the record of one turn, so that undoing the undo can put that back too.
struct UndoEffect {
  std::int64_t turn = 0;
  UndoState before;
  UndoState after;
};

/// What happened to a session's files between two checkpoints, apart from its gaps.
struct TurnRecord {
  std::int64_t id = 0;
  std::int64_t series = 0;  // the first turn of the same long run or MCP connection, else its own id
  TurnKind kind{};
  std::string title;
  SessionRecord session;  // enough to reach its files, since a turn outlives its session
  std::string direction;  // the id, which stays when the direction is removed; empty on the mainline
  std::string before;
  std::string after;          // empty while it is open
  std::vector<TurnGap> gaps;  // the earliest first
  Timestamp started_at = 0;
  Timestamp ended_at = 0;
  bool cut_off = false;  // `after` was taken some time after it ended
  bool unsure = false;   // of a run that stayed in the background: its changes may be the user's own typing
  UndoState undo;
  std::int64_t undone_by = 0;  // the latest undo that brought it to that state; is only read from the store
  std::map<fs::path, std::int64_t> changed;  // how many files, by root; only roots with some
  std::set<fs::path> changed_git;            // the roots in which git's state changed

  bool has_changes() const { return !changed.empty() || !changed_git.empty(); }
  bool shares_files_with(const Scope& scope) const { return session.scope.shares_files_with(scope); }
};

/// What lineage needs to know from the layers below, which own the tables of teams and transcripts.
struct SessionFacts {
  /// The session that started this one as a member; else empty.
  std::function<std::string(const std::string& session)> parent = [](const std::string&) { return std::string(); };
  /// The sequence number of its first prompt from this time on; else 0.
  std::function<std::int64_t(const std::string& session, Timestamp since)> prompt_since = [](const std::string&,
                                                                                             Timestamp) { return 0; };
};

/// The stored turns of all sessions. One that is open but not running was cut off, and is still owed its last
/// checkpoint.
class TurnLog {
 public:
  explicit TurnLog(Database& database, SessionFacts facts = {}) : database_(database), facts_(std::move(facts)) {}

  const SessionFacts& facts() const { return facts_; }

  /// Stores it, with a new id if it has none.
  void save(TurnRecord& turn);
  /// `save`, and counts it as running until `release`.
  void save_running(TurnRecord& turn);
  void release(std::int64_t id);
  void remove(std::int64_t id);
  /// Removes the turns that need one of these checkpoints, and returns the checkpoints of their gaps.
  std::vector<std::string> remove_using(const std::vector<std::string>& checkpoints);
  /// Makes the turns of a root those of its new place.
  void relocate(const fs::path& from, const fs::path& to);

  std::optional<TurnRecord> find(std::int64_t id) const;
  std::optional<TurnRecord> ending_at(const std::string& checkpoint) const;
  std::vector<TurnRecord> running() const { return open(true); }
  std::vector<TurnRecord> abandoned() const { return open(false); }
  // These three give finished turns, the latest first.
  std::vector<TurnRecord> of_series(std::int64_t series) const;
  std::vector<std::int64_t> ids_of_session(const std::string& session) const;
  /// Those of any direction that could write a directory that the scope can.
  std::vector<std::int64_t> ids_in(const Scope& scope, Timestamp ended_since = 0) const;

  /// Gives turns their new states, and remembers that as the work of the turn `undo`, unless that is 0.
  void record_undo(std::int64_t undo, const std::vector<UndoEffect>& effects);
  /// For an undo that came to nothing after all.
  void take_back_effects(std::int64_t undo);
  std::vector<UndoEffect> effects_of(std::int64_t undo) const;

  /// Adds a turn to those that are at work, and calls `meet` with each of the others before any can leave.
  void enter(const std::shared_ptr<OpenTurn>& turn, const std::function<void(const std::shared_ptr<OpenTurn>&)>& meet);
  void leave(const OpenTurn& turn);
  /// The oldest first.
  std::vector<std::shared_ptr<OpenTurn>> at_work() const;

  /// Shared by whoever begins or ends a turn in these roots, and held alone by whoever drops their checkpoints or
  /// closes a cut-off turn.
  RootLocks& gate() { return gate_; }
  [[nodiscard]] ScopeExit pass_gate(const Scope& scope) {
    return gate_.lock(scope.writable_paths(), RootLocks::Use::shared);
  }
  /// Held from an undo's last look at its turn until that is marked.
  RootLocks& undoing() { return undoing_; }

  bool checkpoints_enabled(const std::string& session) const;
  void enable_checkpoints(const std::string& session, bool enabled);

  /// What a session's agent has yet to be told about its files, the oldest first.
  void add_note(const std::string& session, const std::string& text);
  std::vector<std::string> notes(const std::string& session) const;
  void drop_notes(const std::string& session, std::size_t count);

 private:
  std::vector<TurnRecord> open(bool running) const;
  std::vector<TurnRecord> select(const std::string& condition, const std::vector<SqlValue>& parameters) const;
  void complete(TurnRecord& turn) const;

  Database& database_;
  SessionFacts facts_;
  RootLocks gate_;
  RootLocks undoing_;
  mutable std::mutex mutex_;
  std::set<std::int64_t> running_;
  std::vector<std::shared_ptr<OpenTurn>> at_work_;
  std::set<std::string> disabled_;  // those that could not be stored
};

}  // namespace banyan
