#pragma once

#include <string>
#include <string_view>

#include "settings/settings.h"

namespace banyan {

/// `-w NAME` for the workspace of these settings, or `--global` if they are of none.
std::string grant_reach_option(const Settings& settings);

/// The whole `banyan grant KIND VALUE` for a session with these settings, in backquotes, ready to be pasted.
std::string grant_command(std::string_view kind, std::string_view value, const Settings& settings);

/// The same for several variables.
std::string variables_grant_command(const std::vector<std::string>& names, const Settings& settings);

}  // namespace banyan
