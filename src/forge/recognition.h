#pragma once

#include "forge/address.h"
#include "forge/web_call.h"
#include "settings/settings.h"

namespace banyan {

/// The forge of a remote: one that the settings name, a well-known one, or else what its host says that it is, which is
/// asked without a login. Throws with the setting that names one if there is none.
ForgeRepository recognise_forge(const ForgeUser& user, const Settings& settings, const std::string& remote_url);

}  // namespace banyan
