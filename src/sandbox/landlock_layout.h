#pragma once

#include "os/landlock.h"
#include "sandbox/plan.h"

namespace banyan {

/// A link that takes the place of a mount inside a private directory.
struct StandInLink {
  fs::path directory;  // canonical; the session may have left anything beneath it
  fs::path relative;
  fs::path target;  // empty for a plain directory
};

/// A plan's mounts as near as Landlock comes. It shows nothing in another's place, so variables and links lead to the
/// private directories. And it only adds rights, so it cannot narrow what lies inside a writable directory.
struct LandlockLayout {
  std::vector<PathRule> rules;
  std::vector<StandInLink> links;
  Environment env;
  std::vector<std::string> warnings;  // what it leaves unprotected
};

/// `scratch` is the canonical directory that will hold what ends with the process. `secrets` stay out of reach even
/// inside a writable directory.
LandlockLayout lay_out_for_landlock(const SandboxPlan& plan, const fs::path& scratch,
                                    const std::vector<fs::path>& secrets);

/// A new name for a command's `scratch`.
fs::path new_scratch_directory(const SandboxPolicy& policy);

/// The path that one in a command's `scratch` stands for. Any other is returned as it is.
fs::path path_before_landlock(const fs::path& path, const SandboxPolicy& policy);

/// What Landlock leaves open on this kernel, whatever the scope.
std::string landlock_shortcomings();

}  // namespace banyan
