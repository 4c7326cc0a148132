#pragma once

#include <functional>
#include <set>
#include <stop_token>
#include <string>

#include "scope/location.h"

namespace banyan {

class SessionScope;

/// The files of the scope that differ from their repository's HEAD or are untracked, as `root:path`. It serves
/// ranking only, so a repository that git cannot read is passed over with a notice.
std::set<std::string, std::less<>> changed_files(const SessionScope& session, const Boundary& boundary,
                                                 const std::function<void(const std::string&)>& notice,
                                                 const std::stop_token& stop);

}  // namespace banyan
