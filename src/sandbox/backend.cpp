#include "sandbox/backend.h"

#include <fmt/format.h>
#include <sys/mount.h>

#include <mutex>

#include "base/error.h"
#include "base/text.h"
#include "base/time.h"
#include "os/landlock.h"
#include "sandbox/namespace_command.h"

namespace banyan {
namespace {

constexpr const char* way_out = "Or pass --no-sandbox, which lets commands reach everything that you can.";
constexpr Timestamp failure_remembered_ms = 10'000;

bool kernel_setting_is(const char* name, std::string_view value) {
  const fs::path file = fs::path("/proc/sys") / name;
  try {
    return trim(read_file(file).value_or("")) == value;
  } catch (const Error&) {
    return false;  // some are for root's eyes only
  }
}

/// A process gets its profile as it starts, so the daemon must start anew.
std::string apparmor_remedy() {
  if (own_executable() == "/usr/bin/banyan" && entry_exists("/usr/share/banyan/apparmor/banyan")) {
    return "Load Banyan's profile with `sudo dpkg-reconfigure banyan`, then run `banyan daemon stop`.";
  }
  return fmt::format(
      "Install Banyan's package, which brings a profile. Or, as root, write `abi <abi/4.0>, profile banyan \"{}\" "
      "flags=(unconfined) {{ userns, }}` to /etc/apparmor.d/banyan and run `apparmor_parser -r "
      "/etc/apparmor.d/banyan`. Then run `banyan daemon stop`.",
      own_executable().string());
}

SandboxBackend diagnose(std::string_view complaint) {
  constexpr std::string_view own_prefix = "banyan: ";
  std::string cause = "the system does not let Banyan create user namespaces";
  std::string fix = "Allow unprivileged user namespaces.";
  if (mount_setattr(-1, "", 0, nullptr, 0) != 0 && errno == ENOSYS) {
    cause = "the system lacks the calls for mounts that came with Linux 5.12";
    fix = "Use a newer kernel or container engine.";
  } else if (kernel_setting_is("kernel/apparmor_restrict_unprivileged_userns", "1")) {
    cause = "AppArmor restricts user namespaces, as it does on Ubuntu 24.04";
    fix = apparmor_remedy();
  } else if (kernel_setting_is("kernel/unprivileged_userns_clone", "0")) {
    fix = "Run `sudo sysctl kernel.unprivileged_userns_clone=1`.";
  } else if (kernel_setting_is("user/max_user_namespaces", "0")) {
    fix = "Run `sudo sysctl user.max_user_namespaces=15000`.";
  } else if (entry_exists("/.dockerenv") || entry_exists("/run/.containerenv")) {
    cause = "this container does not let Banyan create user namespaces or mount in them";
    fix =
        "Start the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
        "--security-opt systempaths=unconfined`.";
  }
  if (complaint.starts_with(own_prefix)) complaint.remove_prefix(own_prefix.size());
  return {.obstacle = fmt::format("{} ({})", cause, complaint), .remedy = fix};
}

/// A failure is soon forgotten, so that a fix takes effect.
SandboxBackend try_namespaces() {
  static std::mutex mutex;
  static SandboxBackend found;
  static Timestamp valid_until = 0;
  const std::lock_guard lock(mutex);
  if (now() < valid_until) return found;
  const SandboxPlan trial{
      .mounts = {{MountKind::read, "/", "/"}, {MountKind::devices, "/dev"}, {MountKind::processes, "/proc"}}};
  const ProcessResult result =
      run_process(namespace_command(trial, {.argv = {"/bin/sh", "-c", ":"}}), {.timeout = std::chrono::seconds(30)});
  // Trouble that passes must not leave a weaker sandbox behind.
  if (result.timed_out || result.status > 128) throw Error(ErrorKind::failed, "the sandbox did not finish a trial run");
  found = result.status == 0 ? SandboxBackend() : diagnose(trim(result.err));
  valid_until = found.is_landlock() ? now() + failure_remembered_ms : INT64_MAX;
  return found;
}

}  // namespace

SandboxBackend sandbox_backend(const SandboxPolicy& policy) {
  SandboxBackend backend = try_namespaces();
  const bool allowed = policy.settings.flag("sandbox.landlock").value_or(true);
  if (!backend.is_landlock() || (allowed && landlock_version() >= landlock_since::truncating)) return backend;
  throw Error(ErrorKind::refused,
              fmt::format("no sandbox can be had: {}, and {}", backend.obstacle,
                          allowed ? "Landlock needs Linux 6.2 with it switched on" : "sandbox.landlock is false"),
              fmt::format("{} {}", backend.remedy, way_out));
}

bool can_mount(const SandboxPolicy& policy) try {
  return policy.enabled && !sandbox_backend(policy).is_landlock();
} catch (const Error&) {
  return false;  // undo must work where no sandbox does
}

}  // namespace banyan
