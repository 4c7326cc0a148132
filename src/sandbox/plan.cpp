#include "sandbox/plan.h"
#include "sandbox/git_parameters.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "gate/proxy.h"
#include "os/handles.h"
#include "os/user.h"
#include "sandbox/caches.h"
#include "sandbox/credentials.h"
#include "sandbox/grant_command.h"
#include "sandbox/installers.h"
#include "sandbox/repositories.h"
#include "sandbox/toolchains.h"
#include "sandbox/tools/downloads.h"
#include "sandbox/tools/git_settings.h"
#include "sandbox/tools/tool_settings.h"
#include "sandbox/variables.h"
#include "sandbox/withheld_variables.h"

namespace banyan {
namespace {

bool widens_sandbox(const Scope& scope) { return scope.boundary.has_relative_path(); }

fs::path canonical_so_far(const fs::path& path) {
  if (is_canonical_directory(path)) return path;
  std::error_code error;
  fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

fs::path granted_path(const std::string& typed, const std::string& key, const SandboxPolicy& policy) {
  if (!typed.starts_with('/') && typed != "~" && !typed.starts_with("~/")) {
    throw Error(ErrorKind::refused, fmt::format("{} holds \"{}\", which is not an absolute path", key, typed),
                fmt::format("Start it with / or ~/ in {}.", policy.directories.settings_file().string()));
  }
  return policy.caller.absolute(typed);
}

std::vector<fs::path> writable_paths(const SandboxPolicy& policy) {
  std::vector<fs::path> paths;
  if (widens_sandbox(policy.scope)) paths.push_back(policy.scope.boundary);
  for (const Root& root : policy.scope.roots) {
    if (root.writable) paths.push_back(root.path);
  }
  for (const auto& typed : policy.settings.list("sandbox.write")) {
    paths.push_back(canonical_so_far(granted_path(typed, "sandbox.write", policy)));
  }
  for (const Grant& grant : policy.grants) {
    if (grant.kind != Grant::Kind::write) continue;
    paths.push_back(canonical_so_far(grant.source.empty() ? grant.path : grant.source));
  }
  return paths;
}

class Planner {
 public:
  Planner(const SandboxPolicy& policy, const Environment& env, bool for_landlock)
      : policy_(policy),
        for_landlock_(for_landlock),
        table_(writable_paths(policy), policy.untrusted),
        own_(own_directories(policy)) {
    plan_.env = env;
    plan_.network = network_access(policy.settings);
    if (plan_.network == NetworkAccess::off) disarm_proxy_variables(plan_.env);
    if (plan_.network == NetworkAccess::guarded) plan_.warnings = disarm_proxy_variables(plan_.env);
  }

  SandboxPlan plan(const fs::path& cwd) && {
    withhold_credentials(plan_.env, policy_);
    add_system();
    add_user_grants();
    add_scope();
    add_private_caches(table_, policy_, plan_.env);
    add_toolchains(table_, policy_.caller.home(), plan_.env);
    add_tool_files(cwd);
    add_direction(table_, policy_.direction, canonical_so_far(policy_.caller.home()));
    add_repositories(table_, policy_, plan_, !for_landlock_);
    for (const Grant& grant : policy_.grants) add_grant(grant);
    hide_own_directories();
    add_banyan();
    adapt_variables(table_, policy_.settings, plan_.env);
    add_hiding();
    plan_.mounts = table_.finish();
    for (Mount& mount : plan_.mounts) mount.may_vanish |= mount.shows_host() && !is_root_or_boundary(mount.path);
    remove_old_mount_points(plan_.mounts, policy_);
    if (!for_landlock_) clear_mount_points(plan_.mounts, policy_.directories);
    return std::move(plan_);
  }

 private:
  bool is_root_or_boundary(const fs::path& path) const {
    return path == policy_.scope.boundary || std::ranges::count(policy_.scope.roots, path, &Root::path) > 0;
  }

  void add_system() {
    for (const char* path :
         {"/usr", "/etc", "/opt", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/snap", "/nix/store"}) {
      table_.reveal(path);
    }
    if (!is_for_plumbing(policy_)) {
      for (const char* path : {"/sys", "/var/lib/dpkg"}) table_.reveal(path);
    }
    for (const fs::path& path : {fs::path("/tmp"), fs::path("/var/tmp"), fs::path("/run"), policy_.caller.home()}) {
      const fs::path real = table_.resolve(path).value_or(path);
      if (real.has_relative_path()) table_.add({MountKind::scratch, real});
    }
    if (!policy_.temporary_directory.empty()) {
      // It lies in the cache, which the user may empty at any time.
      table_.add({MountKind::write, "/tmp", private_directory(policy_.temporary_directory)});
    }
    table_.add({MountKind::devices, "/dev"});
    table_.add({MountKind::processes, "/proc"});
    table_.resolve("/var/run");
    // Often a link into /run.
    table_.reveal("/etc/resolv.conf");
    // Root owns these, and so reads them without any capability.
    for (const char* secret :
         {"/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssl/private",
          "/etc/ssh/ssh_host_rsa_key", "/etc/ssh/ssh_host_ecdsa_key", "/etc/ssh/ssh_host_ed25519_key"}) {
      if (runs_as_root()) table_.conceal(secret);
    }
  }

  void add_tool_files(const fs::path& cwd) {
    const ToolFiles files(table_, policy_, plan_, for_landlock_, granted_);
    if (runs_project_code(policy_)) add_downloads(files);
    add_tool_settings(files);
    add_git_settings(files, cwd);
  }

  void add_user_grants() {
    for (const std::string key : {"sandbox.write", "sandbox.read", "sandbox.sockets"}) {
      for (const auto& typed : policy_.settings.list(key)) {
        add_user_grant(granted_path(typed, key, policy_), key == "sandbox.write" ? MountKind::write : MountKind::read);
      }
    }
    for (const fs::path& path : apply_granted_variables(policy_.settings, plan_.env)) {
      add_user_grant(path, MountKind::read);
    }
  }

  void add_user_grant(const fs::path& path, MountKind kind) {
    const auto real = resolve_grant(path);
    if (!real) return;
    if (std::ranges::any_of(own_, [&](const fs::path& own) { return is_within(*real, own); })) {
      plan_.warnings.push_back(fmt::format("{} is not granted: it is one of Banyan's own files", path.string()));
    } else if (!entry_exists(*real)) {
      plan_.warnings.push_back(fmt::format("{} is not granted: it does not exist", path.string()));
    } else if (kind == MountKind::write || !table_.session_can_write(*real)) {
      table_.add({kind, *real, *real});
      granted_.push_back(*real);
    }
  }

  std::optional<fs::path> resolve_grant(const fs::path& path) {
    auto real = table_.resolve(path);
    if (real || table_.shows(canonical_so_far(path))) return real;
    const fs::path target = canonical_so_far(path);
    std::string warning = path.string() + " is not in the sandbox: it leads through a link that a session can change";
    if (!is_place_of_credentials(target, policy_.caller)) {
      warning += ". If you made that link, run " + grant_command("read", target.native(), policy_.settings);
    }
    plan_.warnings.push_back(std::move(warning));
    return real;
  }

  void add_scope() {
    const Scope& scope = policy_.scope;
    if (widens_sandbox(scope)) add_directory(scope.boundary, true);
    // Where two roots are one directory, the one that owns its files decides.
    for (const Root& root : scope.roots) {
      add_directory(root.path, scope.owner(root.path)->writable);
      table_.resolve(root.spelling);
    }
  }

  void add_directory(const fs::path& path, bool writable) {
    if (canonical_so_far(path) != path || entry_type(path) != fs::file_type::directory) {
      throw Error(ErrorKind::refused, path.string() + " has gone or has become a link", "Put the directory back.");
    }
    table_.add({writable ? MountKind::write : MountKind::read, path, path, !writable});
  }

  void hide_own_directories() {
    for (const fs::path& directory : own_) {
      if (!table_.shows(directory)) continue;
      // One that is missing could be created from inside, with settings that grant anything.
      if (table_.allows_writing(directory)) private_directory(directory);
      table_.conceal(directory);
    }
  }

  void add_grant(const Grant& grant) {
    const fs::path& shown = grant.source.empty() ? grant.path : grant.source;
    if (!entry_exists(shown)) return;
    const auto path = grant.source.empty() ? resolve_grant(grant.path) : place_of(grant.path);
    if (!path) return;
    if (grant.kind == Grant::Kind::hide) return table_.conceal(*path, MountKind::scratch);
    const auto source = grant.source.empty() ? path : resolve_grant(grant.source);
    if (!source || !entry_exists(*source)) return;
    const bool writable = grant.kind == Grant::Kind::write;
    table_.add({writable ? MountKind::write : MountKind::read, *path, *source, !writable});
  }

  /// In a directory that stands in for the host's, the entry is not the host's link.
  std::optional<fs::path> place_of(const fs::path& path) {
    const auto parent = table_.resolve(path.parent_path());
    const Mount* outer = parent ? table_.covering(*parent) : nullptr;
    const bool stands_in = outer != nullptr && outer->kind == MountKind::write && !outer->shows_host();
    return stands_in ? *parent / path.filename() : resolve_grant(path);
  }

  void add_banyan() {
    table_.protect(own_executable());
    table_.add({MountKind::scratch, "/run"});
    table_.add({MountKind::read, fs::path(confined_bin_directory) / "banyan", own_executable()});
    add_installer_stand_ins();
    add_git_trace();
    if (policy_.session_socket.empty()) return;
    table_.add({MountKind::read, confined_socket_directory, policy_.session_socket.parent_path()});
    plan_.env[session_socket_variable] = confined_socket_directory / policy_.session_socket.filename();
  }

  void add_installer_stand_ins() {
    const auto has_links = [](const Root& root) {
      return root.writable && entry_exists(root.path / links_folder_name);
    };
    if (std::ranges::none_of(policy_.scope.roots, has_links)) return;
    for (const std::string_view name : node_installers) {
      if (!find_program(std::string(name), plan_.env)) continue;
      table_.add({MountKind::read, fs::path(confined_bin_directory) / name, own_executable()});
    }
  }

  void add_hiding() {
    const Hiding& hiding = policy_.hiding;
    plan_.warnings.insert(plan_.warnings.end(), hiding.warnings.begin(), hiding.warnings.end());
    for (const Grant& cover : hiding.covers) table_.cover(cover.path, cover.source);
    if (hiding.git_settings.empty()) return;
    table_.add({MountKind::read, confined_hiding_directory, hiding.git_settings});
    add_git_default(plan_.env, "include.path", (fs::path(confined_hiding_directory) / "config").native());
  }

  void add_git_trace() {
    const fs::path trace = git_trace_beside(policy_.temporary_directory);
    if (policy_.temporary_directory.empty() || !entry_exists(trace)) return;
    constexpr const char* shown = "/run/banyan-git-trace";
    table_.add({MountKind::write, shown, trace});
    plan_.env["GIT_TRACE2_EVENT"] = shown;
    plan_.env["GIT_TRACE2_EVENT_NESTING"] = "1";
  }

  const SandboxPolicy& policy_;
  bool for_landlock_;
  MountTable table_;
  std::vector<fs::path> own_;
  std::vector<fs::path> granted_;  // by the user
  SandboxPlan plan_;
};

}  // namespace

NetworkAccess network_access(const Settings& settings) {
  const auto open = settings.flag("sandbox.network");
  if (!open) return NetworkAccess::guarded;
  return *open ? NetworkAccess::open : NetworkAccess::off;
}

std::vector<fs::path> own_directories(const SandboxPolicy& policy) {
  const Directories& own = policy.directories;
  return {canonical_so_far(own.config), canonical_so_far(own.data), canonical_so_far(own.cache),
          canonical_so_far(own.runtime)};
}

std::vector<fs::path> untrusted_paths(const SandboxPolicy& policy) {
  std::vector<fs::path> paths = writable_paths(policy);
  paths.insert(paths.end(), policy.untrusted.begin(), policy.untrusted.end());
  return paths;
}

SandboxPlan plan_sandbox(const SandboxPolicy& policy, const Environment& env, bool for_landlock, const fs::path& cwd) {
  return Planner(policy, env, for_landlock).plan(cwd);
}

}  // namespace banyan
