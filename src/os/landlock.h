#pragma once

#include <vector>

#include "os/files.h"

namespace banyan {

/// The versions of Landlock's interface that first restrict each of these.
namespace landlock_since {
inline constexpr int truncating = 3;
inline constexpr int tcp = 4;
inline constexpr int signals_and_abstract_sockets = 6;
inline constexpr int named_sockets = 9;
}  // namespace landlock_since

/// 0 if the kernel has no Landlock, or has it switched off.
int landlock_version() noexcept;

enum class PathAccess { list, read, write };

/// Holds for all that lies beneath the path. No rule takes away what another gives.
struct PathRule {
  fs::path path;  // skipped if it is missing or leads through a link
  PathAccess access = PathAccess::read;
};

/// Leaves this thread, and all that it starts, only these paths, and no way to processes outside if the kernel can.
void restrict_to_paths(const std::vector<PathRule>& rules);

/// Leaves this thread, and all that it starts, no way to make a TCP connection by itself, if the kernel can.
void forbid_own_tcp_connections();

/// Cuts a child off from the abstract sockets of others, if the kernel can, just before `exec`. It allocates nothing.
bool leave_abstract_sockets() noexcept;

}  // namespace banyan
