#pragma once

#include <stop_token>

#include "direction/merge/merge_host.h"

namespace banyan {

/// Moves the mainlines forward to the host's `sources`, all or none, as one turn. One that is on another branch, or has
/// commits of its own, is left with a notice. Returns the names of those that moved. The caller has the
/// `DirectionLock`.
std::vector<std::string> update_mainlines(const MergeHost& host, const std::stop_token& stop);

}  // namespace banyan
