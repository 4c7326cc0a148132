#pragma once

#include "forge/address.h"
#include "forge/web_call.h"

namespace banyan {

struct ForgeLogin {
  std::string authorization;  // the header's value
  std::string source;         // "gh", "glab" or "git's credential helper"
};

/// Those that the user has for this site, the forge's own program's first. Nobody is asked for anything.
/// `remote_url` may name the user, or hold the password. Throws if there is none.
std::vector<ForgeLogin> find_logins(const ForgeUser& user, const ForgeRepository& repository,
                                    const std::string& remote_url);

/// How to get a new one.
std::string login_hint(const ForgeRepository& repository);

}  // namespace banyan
