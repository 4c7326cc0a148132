#pragma once

#include "agent/profile.h"
#include "api/direction/direction_target.h"
#include "api/direction/merge_progress.h"
#include "direction/merge/merge_commits.h"
#include "git/user_hooks.h"

// Merging and syncing, with the mediator and the verify commands.
namespace banyan {

class DirectionLock;
class Sessions;

struct MergeOrder {
  MergeKind kind = MergeKind::merge;
  CommitChoice commits;
  bool verifies = false;
  /// Asked at a conflict, before anything changes. Throws if there is to be none.
  std::function<AgentProfile()> choose_mediator;
  /// Calls what begins the mediator's turn, and decides what happens if its checkpoint fails.
  std::function<void(const SessionScope&, const std::function<void()>& begin)> begin_turn;
  MergeSources sources;
};

HookOptions hook_options(const SessionScope& session, std::stop_token stop,
                         std::function<void(const std::string&)> notice);

/// Changes nothing.
MergeReport preview_merge(const DirectionTarget& target, MergeKind kind, std::function<void(const std::string&)> notice,
                          MergeSources sources = {});
/// Throws unless the direction is ready, and neither side is stale or in an unfinished merge.
MergeHost ready_merge_host(const DirectionTarget& target, std::function<void(const std::string&)> notice,
                           MergeSources sources);

/// If it throws, both sides are as they were. Either way the mediator has no process left.
MergeReport carry_out_merge(Sessions& sessions, const DirectionTarget& target, const DirectionLock& lock,
                            const MergeOrder& order, MergeProgress& progress);

}  // namespace banyan
