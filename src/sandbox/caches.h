#pragma once

#include "sandbox/mount_table.h"
#include "sandbox/sandbox.h"

namespace banyan {

/// Holds the directories that sandboxes see in place of the real ones.
fs::path private_files(const Directories& directories);

/// The part of `private_files` that this sandbox shares with those of the same primary project.
fs::path private_store(const SandboxPolicy& policy);

/// False for the git and ctags that Banyan runs by the dozen, which should not pay for each tool's settings and
/// downloads.
inline bool runs_project_code(const SandboxPolicy& policy) {
  return policy.runs_hooks || !policy.temporary_directory.empty();
}

/// A sandbox that stays up for many of those calls, and whose start each mount slows.
inline bool is_for_plumbing(const SandboxPolicy& policy) { return policy.is_resident && !runs_project_code(policy); }

/// Puts a directory of Banyan's in place of each package manager's cache. Sessions with the same primary project
/// share them; the user's own caches stay out of reach, since programs outside the sandbox run what is in those.
void add_private_caches(MountTable& table, const SandboxPolicy& policy, const Environment& env);

/// Removes links that lie in `private_files` on the way to a mount point, which would send that mount elsewhere.
void clear_mount_points(const std::vector<Mount>& mounts, const Directories& directories);

/// A mount inside a private directory leaves an empty file or directory there, or under Landlock a link. This removes
/// those whose originals the user has deleted, which a tool would take for broken settings or a broken download.
void remove_old_mount_points(const std::vector<Mount>& mounts, const SandboxPolicy& policy);

/// The file in which each git notes when it runs, in a sandbox that has this directory as its /tmp.
inline fs::path git_trace_beside(const fs::path& temporary_directory) {
  return temporary_directory.native() + ".git-trace";
}

}  // namespace banyan
