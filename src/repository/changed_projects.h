#pragma once

#include <set>
#include <stop_token>
#include <string>

namespace banyan {

class SessionScope;

/// The names of the writable roots with uncommitted work, or with commits that their upstream lacks; in a direction,
/// that the mainline lacks. One whose changes git cannot tell, such as a plain folder, counts as changed.
std::set<std::string> changed_projects(const SessionScope& session, const std::stop_token& stop);

}  // namespace banyan
