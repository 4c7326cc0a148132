#pragma once

#include <string>
#include <string_view>

#include "git/config.h"

// What a session may leave in a repository, because it cannot make the user's own git run a program.
namespace banyan {

/// Only known keys pass, since git and the tools around it keep adding ones that name programs.
bool is_harmless(const GitConfigEntry& entry);

/// Whose name the user's commits bear, and whether they are signed. A session sets that only in repositories of its
/// making.
bool decides_authorship(std::string_view key);

/// One of a git directory's files on a stopped rebase, cherry-pick or revert, such as `rebase-merge/git-rebase-todo`,
/// without the `exec` commands and merge strategies that `earlier`, the user's own version, lacked. Any other file's
/// text comes back as it is. If nothing is left of a text, its file should go.
std::string without_pending_programs(std::string_view file, std::string_view text, std::string_view earlier);

}  // namespace banyan
