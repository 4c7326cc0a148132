#include "sandbox/bubblewrap.h"

#include <fmt/format.h>

#include <mutex>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "os/memory_file.h"

namespace banyan {
namespace {

constexpr const char* way_out = "Or pass --no-sandbox, which lets commands reach everything that you can.";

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
        return add({"--bind", mount.source.native(), path});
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

bool kernel_setting_is(const char* name, std::string_view value) {
  const fs::path file = fs::path("/proc/sys") / name;
  try {
    return trim(read_file(file).value_or("")) == value;
  } catch (const Error&) {
    return false;  // some are for root's eyes only
  }
}

Error diagnose(const fs::path& bwrap, std::string_view complaint) {
  std::string cause = "the system does not let it create user namespaces";
  std::string fix = "Allow unprivileged user namespaces.";
  if (kernel_setting_is("kernel/apparmor_restrict_unprivileged_userns", "1")) {
    cause = "AppArmor restricts user namespaces, as it does on Ubuntu 24.04";
    fix = fmt::format(
        "As root, write `profile bwrap {} flags=(unconfined) {{ userns, }}` to /etc/apparmor.d/bwrap, after the line "
        "`abi <abi/4.0>,`, and run `apparmor_parser -r /etc/apparmor.d/bwrap`.",
        bwrap.string());
  } else if (kernel_setting_is("kernel/unprivileged_userns_clone", "0")) {
    fix = "Run `sudo sysctl kernel.unprivileged_userns_clone=1`.";
  } else if (kernel_setting_is("user/max_user_namespaces", "0")) {
    fix = "Run `sudo sysctl user.max_user_namespaces=15000`.";
  } else if (entry_exists("/.dockerenv") || entry_exists("/run/.containerenv")) {
    cause = "this container does not let it create user namespaces or mount in them";
    fix =
        "Start the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
        "--security-opt systempaths=unconfined`.";
  }
  return {ErrorKind::refused, fmt::format("no sandbox can be had: bubblewrap fails because {} ({})", cause, complaint),
          fmt::format("{} {}", fix, way_out)};
}

std::optional<fs::path> find_bubblewrap(const SandboxPolicy& policy) {
  // It runs unconfined, so the system's comes first: an earlier session may have written to a directory on PATH.
  Environment env = policy.caller.env;
  env["PATH"] = "/usr/local/bin:/usr/bin:/bin:" + variable(env, "PATH");
  return find_trusted_program("bwrap", env, policy);
}

}  // namespace

Command bubblewrap_command(const fs::path& bwrap, const SandboxPlan& plan, Command command) {
  BubblewrapOptions options;
  options.add({"--unshare-user", "--unshare-pid", "--unshare-ipc", "--die-with-parent", "--cap-drop", "ALL"});
  if (!plan.network) options.add({"--unshare-net"});
  for (const Mount& mount : plan.mounts) options.add(mount);
  // Last, since mount points are made inside these. A write outside the scope then fails instead of vanishing.
  for (const Mount& mount : plan.mounts) {
    if (mount.kind == MountKind::sealed) options.add({"--remount-ro", mount.path.native()});
  }
  if (covering_mount(plan.mounts, "/") == nullptr) options.add({"--remount-ro", "/"});
  options.add({"--chdir", command.cwd.native(), "--clearenv"});
  for (const auto& [name, value] : plan.env) {
    if (!name.empty()) options.add({"--setenv", name, value});
  }

  const int number = command.extra_fds.empty() ? 3 : command.extra_fds.rbegin()->first + 1;
  command.extra_fds[number] = std::make_shared<const Fd>(memory_file(options.bytes()));
  command.argv.insert(command.argv.begin(), {bwrap.string(), "--args", std::to_string(number), "--"});
  command.cwd = "/";
  // Bubblewrap starts outside the sandbox, where a variable such as LD_PRELOAD must not reach it.
  command.env.clear();
  return command;
}

fs::path require_bubblewrap(const SandboxPolicy& policy) {
  const auto bwrap = find_bubblewrap(policy);
  if (!bwrap) {
    throw Error(ErrorKind::refused, "no sandbox can be had: bubblewrap (bwrap) is not installed",
                fmt::format("Install it, as with `sudo apt install bubblewrap`. {}", way_out));
  }

  // Only success is remembered, so that a fix takes effect at once.
  static std::mutex mutex;
  static std::set<fs::path> working;
  const std::lock_guard lock(mutex);
  if (working.contains(*bwrap)) return *bwrap;
  const SandboxPlan trial{
      .mounts = {{MountKind::read, "/", "/"}, {MountKind::devices, "/dev"}, {MountKind::processes, "/proc"}}};
  const ProcessResult result = run_process(bubblewrap_command(*bwrap, trial, {.argv = {"/bin/sh", "-c", ":"}}),
                                           {.timeout = std::chrono::seconds(30)});
  if (result.status != 0) throw diagnose(*bwrap, trim(result.err));
  return *working.insert(*bwrap).first;
}

}  // namespace banyan
