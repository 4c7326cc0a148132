#include "sandbox/bubblewrap.h"

#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "gate/filter.h"
#include "gate/gate.h"

namespace banyan {
namespace {

/// Bubblewrap reads a byte from this descriptor, and closes it, between its last mount and the command's start.
constexpr const char* start_mark_option = "--block-fd";

/// Options as bubblewrap reads them from a descriptor, which keeps the environment out of process listings.
class BubblewrapOptions {
 public:
  void add(std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) {
      if (word.find('\0') != std::string::npos) throw Error(ErrorKind::usage, "a command cannot contain a NUL byte");
      bytes_.append(word).push_back('\0');
    }
  }

  void add(const Mount& mount) {
    const std::string& path = mount.path.native();
    switch (mount.kind) {
      case MountKind::read:
        return add({mount.may_vanish ? "--ro-bind-try" : "--ro-bind", mount.source.native(), path});
      case MountKind::write:
        return add({mount.may_vanish ? "--bind-try" : "--bind", mount.source.native(), path});
      case MountKind::scratch:
      case MountKind::sealed:
        return add({"--tmpfs", path});
      case MountKind::null_file:
        return add({"--dev-bind", "/dev/null", path});
      case MountKind::link:
        return add({"--symlink", mount.source.native(), path});
      case MountKind::devices:
        return add({"--dev", path});
      case MountKind::processes:
        return add({"--proc", path});
    }
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace

Command bubblewrap_command(const fs::path& bwrap, const SandboxPlan& plan, Command command,
                           const std::optional<GateTicket>& gate) {
  BubblewrapOptions options;
  options.add({"--unshare-user", "--unshare-pid", "--unshare-ipc", "--die-with-parent", "--cap-drop", "ALL"});
  if (plan.network == NetworkAccess::off) options.add({"--unshare-net"});
  // A filter costs far less than a network namespace.
  if (plan.network == NetworkAccess::guarded && !gate) {
    options.add({"--seccomp", std::to_string(pass_file(command, offline_filter()))});
  }
  // Bubblewrap reads the whole table of mounts for each one that it adds, and /sys brings many along.
  for (const bool is_in_sys : {false, true}) {
    for (const Mount& mount : plan.mounts) {
      if (is_within(mount.path, "/sys") == is_in_sys) options.add(mount);
    }
  }
  // Last, since mount points are made inside these. A write outside the scope then fails instead of vanishing.
  for (const Mount& mount : plan.mounts) {
    if (mount.kind == MountKind::sealed) options.add({"--remount-ro", mount.path.native()});
  }
  if (covering_mount(plan.mounts, "/") == nullptr) options.add({"--remount-ro", "/"});
  for (const fs::path& file : plan.held_files) options.add({"--lock-file", file.native()});
  options.add({"--chdir", command.cwd.native(), "--clearenv"});
  for (const auto& [name, value] : plan.env) {
    if (!name.empty()) options.add({"--setenv", name, value});
  }

  const int number = pass_file(command, options.bytes());
  const int mark = pass_file(command, "x");
  command.argv.insert(command.argv.begin(), {bwrap.string(), start_mark_option, std::to_string(mark), "--args",
                                             std::to_string(number), "--"});
  command.cwd = "/";
  command.without_abstract_sockets = true;
  // Bubblewrap starts outside the sandbox, where a variable such as LD_PRELOAD must not reach it.
  command.env.clear();
  return gate ? behind_gate(std::move(command), *gate) : command;
}

bool mounts_are_unfinished(const Command& command) {
  const auto& argv = command.argv;
  const std::size_t option = argv.size() > 1 && argv[1] == gate_argument ? 4 : 1;
  if (argv.size() < option + 2 || argv[option] != start_mark_option) return false;
  const auto mark = command.extra_fds.find(static_cast<int>(leading_number(argv[option + 1])));
  return mark != command.extra_fds.end() && lseek(mark->second->get(), 0, SEEK_CUR) == 0;
}

}  // namespace banyan
