#pragma once

#include "direction/merge/merge_commits.h"
#include "direction/merge/merge_plan.h"
#include "git/user_hooks.h"

namespace banyan {

/// Of a verify command that Banyan had to kill.
class CommandCutOff : public Error {
 public:
  using Error::Error;
};

struct MergeRequest {
  MergeKind kind = MergeKind::merge;
  CommitChoice commits;
  HookOptions hooks;
  /// Throws if there is no mediator to be had. Called before anything changes.
  std::function<void()> require_mediator;
  /// The direction's, for the mediator to read.
  std::function<std::string()> ledgers;
  /// Runs a session of an agent in the direction. It returns or throws only once that has no process left.
  std::function<void(const std::string& brief)> mediate;
  /// Asked once the direction shows the merged files; empty if there are none. They throw unless the files pass.
  std::function<std::function<void()>()> verify_commands;
  std::function<void(std::string_view step, const std::string& text)> progress;
  std::stop_token stop;
};

/// A half-moved mainline must not become the start of another merge.
void require_repositories_settled(const MergeHost& host);

/// Moves every mainline to its merged commit, or none of them; for a sync, every branch of the direction.
/// If it throws, both sides are as they were. The caller has the `DirectionLock`.
MergePlan merge_direction(const MergeHost& host, const MergeRequest& request);

}  // namespace banyan
