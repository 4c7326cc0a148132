#pragma once

#include "direction/direction.h"
#include "sandbox/sandbox.h"
#include "workspace/workspace.h"

#include <stop_token>

namespace banyan {

struct OpeningRequest {
  std::string name;
  std::string goal;
  std::string branch;  // to work on, and to make where it is missing; empty for one that is named after the direction
  std::vector<std::string> only;  // names of roots; none stands for all that are writable
  bool with_dependencies = true;
  std::string from;  // empty for what the mainline has checked out
  std::stop_token stop;
};

struct OpeningPlan {
  Direction direction;  // without its port and its worktrees' git directories. Outer worktrees come before nested ones
  std::vector<std::string> notices;
  bool with_dependencies = true;
  bool is_whole = true;  // it has all that a spare has
};

/// Sizing a large tree takes a good part of the time of checking it out, so with this much free it is not done.
inline constexpr std::uint64_t ample_space = 4'000'000'000;

/// What a file of this size takes, and what all worktrees' files do.
std::uint64_t bytes_on_disk(std::uint64_t size);
std::uint64_t checkout_size(const Direction& planned, const SandboxPolicy& policy);

/// Refuses whatever can be known to fail. It changes nothing, but for fetching a remote's branch and making the local
/// one that follows it. `policy` is that of a mainline session.
OpeningPlan plan_opening(const Workspace& workspace, const OpeningRequest& request, const SandboxPolicy& policy);

/// The direction that would be opened with no option. Its directory is named after the workspace, and it has no
/// branches.
Direction plan_spare(const Workspace& workspace, const SandboxPolicy& policy);

}  // namespace banyan
