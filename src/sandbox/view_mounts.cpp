#include "sandbox/view_mounts.h"

#include <algorithm>

#include "git/view/exchange.h"
#include "git/view/views.h"
#include "sandbox/git_views.h"

namespace banyan {
namespace {

std::vector<fs::path> users_git_configs(const Caller& caller) {
  const fs::path xdg = variable(caller.env, "XDG_CONFIG_HOME");
  std::vector<fs::path> files{caller.home() / ".gitconfig",
                              (xdg.is_absolute() ? xdg : caller.home() / ".config") / "git/config", "/etc/gitconfig",
                              variable(caller.env, "GIT_CONFIG_GLOBAL"), variable(caller.env, "GIT_CONFIG_SYSTEM")};
  std::erase_if(files, [](const fs::path& file) { return !file.is_absolute(); });
  return files;
}

void guard_file(MountTable& table, const SandboxPolicy& policy, const fs::path& named) {
  std::error_code unreadable;
  const fs::path file = fs::weakly_canonical(named, unreadable);
  // A direction's settings are the mainline's, with what they include from there.
  const auto is_mainlines = [&](const GitView& view) { return is_within(file, view.mainline); };
  if (file == named && entry_type(file) == fs::file_type::regular &&
      std::ranges::any_of(policy.direction.views, is_mainlines)) {
    table.add({MountKind::read, file, file});
  }
  table.protect(file);
}

}  // namespace

std::set<fs::path> mount_view(MountTable& table, const SandboxPolicy& policy, SandboxPlan& plan,
                              const ViewLayout& layout, bool writable, const std::vector<fs::path>& inner) {
  const ViewMounts mounts =
      policy.git.views->open(layout, carrying_git(policy), users_git_configs(policy.caller), policy.caller.home());
  table.add({writable ? MountKind::write : MountKind::read, layout.real, layout.inside(), true});
  const fs::path lock = "/run/banyan/views" / layout.state.parent_path().filename();
  table.add({MountKind::read, lock, view_lock_file(layout)});
  plan.held_files.insert(lock);
  plan.views.insert(layout.state);

  DigestCache unused;
  const Side view(layout.inside(), unused, {.is_private = true});
  // No sandbox would start with a link that a session has left in the place of a mount point.
  const auto make_mount_point = [&](const fs::path& path) {
    if (path != layout.real && is_within(path, layout.real)) view.make_folder(path.lexically_relative(layout.real));
  };
  std::ranges::for_each(inner, make_mount_point);
  std::set<fs::path> git_dirs;
  for (const auto& [path, source] : mounts.read_only) {
    if (source.filename() == "objects") git_dirs.insert(source.parent_path());
    make_mount_point(path);
    table.add({.kind = MountKind::read, .path = path, .source = source, .may_vanish = true});
  }
  for (const auto& [folder, copy] : mounts.hook_folders) {
    if (table.allows_writing(folder)) table.add({MountKind::write, folder, copy, true});
  }
  for (const fs::path& file : mounts.guarded) guard_file(table, policy, file);
  return git_dirs;
}

}  // namespace banyan
