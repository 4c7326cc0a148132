#pragma once

#include <vector>

#include "os/caller.h"
#include "sandbox/mount_table.h"
#include "settings/settings.h"

namespace banyan {

/// Sets each `NAME=value` of `sandbox.variables`, and returns the paths that each bare `NAME` there holds.
std::vector<fs::path> apply_granted_variables(const Settings& settings, Environment& env);

/// Drops the variables that lead to a socket or a helper that the sandbox lacks, and puts Banyan on PATH.
/// Other paths stay even if absent: unset, `$DIR/*` would mean `/*`.
void adapt_variables(const MountTable& table, const Settings& settings, Environment& env);

}  // namespace banyan
