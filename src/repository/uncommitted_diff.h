#pragma once

#include "repository/repositories.h"

namespace banyan {

/// A patch from `base` to the files as they are, untracked ones too, with paths as `root:path`. Leaves the index alone.
/// Lines in square brackets state what was left out.
///
/// `status` is the repository's. `base` is the id of a commit, by default HEAD. `path` narrows it, and is relative to
/// the repository's `directory`.
std::string uncommitted_diff(const SessionScope& session, const ScopedRepository& repository,
                             const RepositoryStatus& status, const std::stop_token& stop = {},
                             const std::string& base = {}, const std::string& path = ".");

/// What git prints for these arguments, with names unquoted. Past 32 MB it is cut, and says so.
std::string git_text(const Git& git, const std::vector<std::string>& arguments, const std::stop_token& stop);

}  // namespace banyan
