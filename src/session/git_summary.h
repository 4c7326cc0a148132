#pragma once

#include "base/json.h"
#include "checkpoint/git_change.h"

namespace banyan {

/// Under the names of their repositories, in the layout of `list_by_root`. For a turn and for a plan alike.
std::string list_git_changes(const std::vector<GitChange>& changes);

/// Each has `lines`, with a `status` and a `text` as they are printed, beside the facts.
json::array git_changes_json(const std::vector<GitChange>& changes);

}  // namespace banyan
