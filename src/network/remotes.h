#pragma once

#include "git/config.h"
#include "network/registries.h"

namespace banyan {

/// The servers that git would reach for the remotes and submodules in a repository's settings, after the user's
/// `insteadOf` rules and ssh aliases. The settings must be the user's own.
KnownHosts hosts_of_remotes(const std::vector<GitConfigEntry>& repository_settings, const UsersFiles& user);

}  // namespace banyan
