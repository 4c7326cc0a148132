#pragma once

#include "os/caller.h"
#include "sandbox/direction_layout.h"
#include "scope/scope.h"

namespace banyan {

/// Makes an environment that the user has activated in a mainline the direction's copy of it, where there is one.
void activate_copied_environments(const Scope& scope, Environment& env);

/// In a worktree's git directory: settings of the repository that would mean something else in that worktree, put
/// right. Git's own file for that would change the repository's format.
inline constexpr const char* worktree_settings_file = "banyan-settings.v1";

/// Makes git read that file in the worktrees that have one.
void include_worktree_settings(const DirectionLayout& layout, Environment& env);

}  // namespace banyan
