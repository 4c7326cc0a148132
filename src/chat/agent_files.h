#pragma once

#include <string>
#include <vector>

#include "session/session.h"

// ACP's `fs/*` requests. They run in the daemon, outside the sandbox, so the boundary is all that holds them.
namespace banyan {

/// From line `first`, counted from 1; all that follows if there is no `count`.
std::string read_for_agent(const SessionScope& session, const std::string& path, std::size_t first,
                           std::optional<std::uint64_t> count);

/// Returns what the user should know of the write; mostly nothing.
std::vector<std::string> write_for_agent(const SessionScope& session, const std::string& path,
                                         const std::string& content);

}  // namespace banyan
