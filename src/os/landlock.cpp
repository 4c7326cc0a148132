#include "os/landlock.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <linux/openat2.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "os/handles.h"

namespace banyan {
namespace {

// Debian 12's headers end at version 2.
constexpr std::uint64_t right_to_truncate = 1U << 14;
constexpr std::uint64_t right_to_connect = 1U << 16;
constexpr std::uint64_t right_to_connect_tcp = 1U << 1;
constexpr std::uint64_t scope_of_abstract_sockets = 1U << 0;
constexpr std::uint64_t scope_of_signals = 1U << 1;

constexpr std::uint64_t rights_up_to_truncating = (right_to_truncate << 1) - 1;
constexpr std::uint64_t rights_to_read =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR | right_to_connect;
constexpr std::uint64_t rights_on_files = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE |
                                          LANDLOCK_ACCESS_FS_WRITE_FILE | right_to_truncate | right_to_connect;

struct RulesetAttributes {
  std::uint64_t files = 0;
  std::uint64_t network = 0;
  std::uint64_t scopes = 0;
};

int create_ruleset(const RulesetAttributes& handled) {
  return static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0));
}

bool enforce_ruleset(int ruleset) {
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
}

void add_path_rule(const Fd& ruleset, const PathRule& rule, std::uint64_t rights) {
  const open_how how{.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
  const Fd handle(static_cast<int>(syscall(SYS_openat2, AT_FDCWD, rule.path.c_str(), &how, sizeof how)));
  if (!handle) return;
  if (rule.access == PathAccess::list) rights &= LANDLOCK_ACCESS_FS_READ_DIR;
  if (rule.access == PathAccess::read) rights &= rights_to_read;
  if (status_of(handle).type != FileType::directory) rights &= rights_on_files;
  const landlock_path_beneath_attr beneath{rights, handle.get()};
  if (rights != 0 && syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &beneath, 0) != 0) {
    throw system_error("grant " + rule.path.string());
  }
}

}  // namespace

int landlock_version() noexcept {
  return std::max(0, static_cast<int>(syscall(SYS_landlock_create_ruleset, 0, 0, LANDLOCK_CREATE_RULESET_VERSION)));
}

void restrict_to_paths(const std::vector<PathRule>& rules) {
  const int version = landlock_version();
  RulesetAttributes handled{rights_up_to_truncating};
  if (version >= landlock_since::named_sockets) handled.files |= right_to_connect;
  if (version >= landlock_since::signals_and_abstract_sockets) {
    handled.scopes = scope_of_abstract_sockets | scope_of_signals;
  }
  const Fd ruleset(create_ruleset(handled));
  if (!ruleset) throw system_error("use Landlock");
  for (const PathRule& rule : rules) add_path_rule(ruleset, rule, handled.files);
  if (!enforce_ruleset(ruleset.get())) throw system_error("enter the sandbox");
}

void forbid_own_tcp_connections() {
  if (landlock_version() < landlock_since::tcp) return;
  const Fd ruleset(create_ruleset({.network = right_to_connect_tcp}));
  if (!ruleset || !enforce_ruleset(ruleset.get())) throw system_error("guard the network");
}

bool leave_abstract_sockets() noexcept {
  if (landlock_version() < landlock_since::signals_and_abstract_sockets) return true;
  // Left for `exec` to close: ThreadSanitizer would take a child's `close` for one of the parent's.
  const int ruleset = create_ruleset({.scopes = scope_of_abstract_sockets});
  return ruleset >= 0 && enforce_ruleset(ruleset);
}

}  // namespace banyan
