#pragma once

#include <stop_token>

#include "os/caller.h"

// Debian 12 has Node.js 18, and the agents ask for 22.
namespace banyan {

inline constexpr int wanted_node_version = 22;
inline constexpr int oldest_working_node_version = 20;

/// The major version on the PATH; 0 if that lacks Node.js or npm.
int node_version(const Environment& env);

/// Unpacks the newest release of the wanted version into `folder`, from nodejs.org or $NODEJS_ORG_MIRROR, if it has the
/// checksum that is published beside it.
void download_node(const fs::path& folder, const Environment& env, const std::stop_token& stop);

}  // namespace banyan
