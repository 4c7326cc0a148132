#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "api/services.h"
#include "base/json_of.h"
#include "base/time.h"
#include "os/caller.h"
#include "os/priority.h"
#include "os/root_locks.h"

namespace banyan {

struct Direction;
struct Workspace;

BOOST_DEFINE_ENUM_CLASS(SpareState, none, off, making, ready);

struct SpareStanding {
  SpareState state = SpareState::none;
  Omittable<std::uint64_t> bytes;
  Omittable<fs::path> directory;
  Omittable<std::string> problem;  // why there is none
};
BOOST_DESCRIBE_STRUCT(SpareStanding, (), (state, bytes, directory, problem));

/// Whose environment a spare is made in. It is never stored, so a new daemon makes none before it is called.
struct SpareUser {
  std::string workspace_id;
  Caller caller;
  bool sandboxed = true;
};

/// Sees to it that each workspace which uses directions has a spare, and that the daemon has that one's file tables,
/// text index and first checkpoint. The daemon has one.
class SpareKeeper {
 public:
  enum class Use : std::uint8_t { looked, changed_workspace, opened };

  explicit SpareKeeper(Services& services) : services_(services) {}

  /// What is to be done follows some seconds later, when the command and what comes right after it are over.
  void note_use(const Workspace& workspace, SpareUser user, Use use);

  /// Begins what is due, in the background. The daemon calls it every second.
  void tend();

  /// Returns when the workspace has a spare. Throws if it cannot have one.
  void make_now(const SpareUser& user, const std::stop_token& stop);

  SpareStanding standing(const Workspace& workspace) const;

  /// Deletes the spares that are switched off, that nobody uses any more, or whose space is needed.
  void drop_unwanted();

 private:
  struct Wish {
    SpareUser user;
    Timestamp due_at = 0;  // 0 once it has been seen to
    Timestamp seen_at = 0;
    bool opened = false;
    std::string problem;

    void mark_seen();
  };

  void work(const std::stop_token& stop);
  void see_to(const SpareUser& user, bool opened, Priority priority, const std::stop_token& stop);
  void warm_up(const Workspace& workspace, const Direction& spare, const SpareUser& user, const std::stop_token& stop);
  bool is_switched_on(const Workspace& workspace) const;

  Services& services_;
  RootLocks workspaces_;  // on their ids, while a spare is seen to
  mutable std::mutex mutex_;
  std::condition_variable_any due_;
  std::map<std::string, Wish> wishes_;  // by workspace
  std::set<std::string> making_;
  Timestamp swept_at_ = 0;
  std::jthread worker_;
};

}  // namespace banyan
