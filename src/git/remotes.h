#pragma once

#include <string>
#include <vector>

#include "git/config.h"

// Who chose a repository's remotes. The addresses that sessions have added are listed in its git directory, so that the
// list moves with it.
namespace banyan {

inline constexpr const char* sessions_addresses_file = "banyan-remotes";

/// The address of a remote or of a submodule.
bool is_remote_address(const GitConfigEntry& entry);

/// Those in the repository's own config that the user set up, and no session has added or changed.
std::vector<GitConfigEntry> users_remotes(const fs::path& common_dir);

/// The addresses that sessions have given the remote of this name.
std::vector<std::string> sessions_addresses_of(const fs::path& common_dir, std::string_view remote);

/// Call it before the config changes from one text to the other on a session's behalf.
void note_sessions_remotes(const fs::path& common_dir, std::string_view before, std::string_view after);

}  // namespace banyan
