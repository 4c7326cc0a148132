#pragma once

#include "sandbox/mount_table.h"
#include "sandbox/sandbox.h"

namespace banyan {

/// Holds the directories that sandboxes see in place of the real ones.
fs::path private_files(const Directories& directories);

/// Puts a directory of Banyan's in place of each package manager's cache. Sessions with the same primary project
/// share them; the user's own caches stay out of reach, since programs outside the sandbox run what is in those.
void add_private_caches(MountTable& table, const SandboxPolicy& policy, const Environment& env);

/// Removes links that lie in `private_files` on the way to a mount point, which would send that mount elsewhere.
void clear_mount_points(const std::vector<Mount>& mounts, const Directories& directories);

/// The file in which each git notes when it runs, in a sandbox that has this directory as its /tmp.
inline fs::path git_trace_beside(const fs::path& temporary_directory) {
  return temporary_directory.native() + ".git-trace";
}

}  // namespace banyan
