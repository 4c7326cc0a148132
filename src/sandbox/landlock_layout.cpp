#include "sandbox/landlock_layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/ids.h"
#include "base/text.h"

namespace banyan {
namespace {

bool is_stand_in(const Mount& mount) {
  return (mount.kind == MountKind::read || mount.kind == MountKind::write) && !mount.shows_host();
}

bool lies_in_git_directory(const fs::path& path) {
  return std::ranges::any_of(path, [](const fs::path& part) { return part.native().ends_with(".git"); });
}

/// Among the sessions' files, which a starting daemon deletes.
fs::path scratch_directories(const SandboxPolicy& policy) {
  return fs::weakly_canonical(policy.directories.runtime / "sessions/scratch");
}

class LandlockTranslator {
 public:
  LandlockTranslator(const SandboxPlan& plan, const fs::path& scratch, const std::vector<fs::path>& secrets)
      : plan_(plan), scratch_(scratch), secrets_(secrets) {}

  LandlockLayout translate() && {
    layout_.rules.push_back({scratch_, PathAccess::write});
    for (const Mount& mount : plan_.mounts) add_rules(mount);
    for (const Mount& mount : plan_.mounts) add_link(mount);
    add_variables();
    name_unprotected();
    return std::move(layout_);
  }

 private:
  void add_rules(const Mount& mount) {
    if (mount.kind == MountKind::processes) layout_.rules.push_back({mount.path, PathAccess::read});
    if (mount.kind == MountKind::devices) {
      for (const char* name : {"null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts", "shm"}) {
        layout_.rules.push_back({mount.path / name, PathAccess::write});
      }
    }
    if (mount.kind != MountKind::read && mount.kind != MountKind::write) return;
    const PathAccess access = mount.kind == MountKind::write ? PathAccess::write : PathAccess::read;
    if (is_stand_in(mount)) return layout_.rules.push_back({fs::weakly_canonical(mount.source), access});
    std::vector<fs::path> holes;
    for (const Mount& inner : plan_.mounts) {
      const bool hides = &inner != &mount && !inner.shows_host() && is_within(inner.path, mount.path);
      if (hides && (access == PathAccess::read || is_secret(inner.path))) holes.push_back(inner.path);
    }
    if (access == PathAccess::write && !holes.empty()) {
      layout_.warnings.push_back(fmt::format(
          "{} holds Banyan's own files, so nothing can be created, replaced or deleted directly in it or in "
          "the folders that lead to them",
          mount.path.string()));
    }
    grant_around(holes, mount.path, access);
  }

  void grant_around(const std::vector<fs::path>& holes, const fs::path& path, PathAccess access) {
    if (std::ranges::count(holes, path) > 0) return;
    if (std::ranges::none_of(holes, [&](const fs::path& hole) { return is_within(hole, path); })) {
      return layout_.rules.push_back({path, access});
    }
    layout_.rules.push_back({path, PathAccess::list});
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, unreadable)) {
      grant_around(holes, entry.path(), access);
    }
  }

  bool is_secret(const fs::path& path) const { return std::ranges::count(secrets_, path) > 0; }

  /// Where a process finds what the plan shows at `path`.
  fs::path true_place(const fs::path& path) const {
    const Mount* mount = covering_mount(plan_.mounts, path);
    if (mount == nullptr) return path;
    // What the plan shows elsewhere, such as Banyan's binary, is in reach where it really is.
    const auto is_its_source = [&](const Mount& other) { return is_stand_in(other) && other.source == path; };
    if (mount->kind == MountKind::scratch)
      return mount->path != path && std::ranges::any_of(plan_.mounts, is_its_source) ? path
                                                                                     : scratch_ / path.relative_path();
    if (is_stand_in(*mount)) return normal_path(mount->source / path.lexically_relative(mount->path));
    if (mount->kind != MountKind::link) return path;
    std::error_code unresolved;
    const fs::path real = fs::weakly_canonical(path, unresolved);
    if (unresolved || real == path) return path;
    const fs::path place = true_place(real);
    return place == real ? path : place;
  }

  void add_link(const Mount& mount) {
    const Mount* outer = covering_mount(plan_.mounts, mount.path.parent_path());
    if (mount.kind == MountKind::scratch) return layout_.links.push_back({scratch_, mount.path.relative_path()});
    // Only TMPDIR leads to the private /tmp.
    if (outer == nullptr || outer->path == "/tmp") return;
    if (outer->kind == MountKind::scratch) {
      layout_.links.push_back({scratch_, mount.path.relative_path(), true_place(mount.path)});
    } else if (outer->kind == MountKind::write && is_stand_in(*outer)) {
      layout_.links.push_back(
          {fs::weakly_canonical(outer->source), mount.path.lexically_relative(outer->path), true_place(mount.path)});
    }
  }

  void add_variables() {
    layout_.env = plan_.env;
    layout_.env.emplace("TMPDIR", "/tmp");
    for (auto& [name, value] : layout_.env) {
      if (!value.starts_with('/')) continue;
      const std::string list = value + ':';
      std::vector<std::string> parts;
      for (const std::string_view part : split(list, ':')) {
        const fs::path path = part.starts_with('/') ? normal_path(part) : fs::path();
        const fs::path place = path.empty() ? path : true_place(path);
        parts.emplace_back(place == path ? part : place.native());
      }
      value = join(parts, ":");
    }
    add_java_variables();
  }

  /// Java takes its home from the user's account, and heeds no TMPDIR.
  void add_java_variables() {
    Environment& env = layout_.env;
    const fs::path home = variable(plan_.env, "HOME");
    env.emplace("GRADLE_USER_HOME", true_place(normal_path(home / ".gradle")));
    const std::string options = fmt::format("-Duser.home={} -Djava.io.tmpdir={}", variable(env, "HOME"), env["TMPDIR"]);
    // Their launchers split these at spaces.
    if (std::ranges::count(options, ' ') > 1) return;
    for (const char* name : {"MAVEN_OPTS", "GRADLE_OPTS"}) env[name] = trim(variable(env, name) + ' ' + options);
  }

  bool inherits_writing(const Mount& mount) const {
    return std::ranges::any_of(layout_.rules, [&](const PathRule& rule) {
      return rule.access == PathAccess::write && is_within(mount.path, rule.path);
    });
  }

  void name_unprotected() {
    std::vector<std::string> paths;
    for (const Mount& mount : plan_.mounts) {
      const bool narrows = mount.kind != MountKind::link && (mount.kind != MountKind::write || is_stand_in(mount));
      if (narrows && inherits_writing(mount) && !lies_in_git_directory(mount.path)) paths.push_back(mount.path);
    }
    if (paths.empty()) return;
    layout_.warnings.push_back(fmt::format(
        "Landlock cannot protect what lies inside a writable folder, so commands can change {}", join(paths, ", ")));
  }

  const SandboxPlan& plan_;
  const fs::path& scratch_;
  const std::vector<fs::path>& secrets_;
  LandlockLayout layout_;
};

}  // namespace

LandlockLayout lay_out_for_landlock(const SandboxPlan& plan, const fs::path& scratch,
                                    const std::vector<fs::path>& secrets) {
  return LandlockTranslator(plan, scratch, secrets).translate();
}

fs::path new_scratch_directory(const SandboxPolicy& policy) { return scratch_directories(policy) / new_id('x'); }

fs::path path_before_landlock(const fs::path& path, const SandboxPolicy& policy) {
  const fs::path all = scratch_directories(policy);
  if (!is_within(path, all)) return path;
  const fs::path relative = path.lexically_relative(all);
  return normal_path("/" / relative.lexically_relative(*relative.begin()));
}

std::string landlock_shortcomings() {
  std::string text =
      "changes to git's hooks and config are taken back only as a turn ends, and it cannot protect the mainline's "
      "branches from a direction, your other terminals, or the modes and times of your files";
  const int version = landlock_version();
  if (version < landlock_since::named_sockets) {
    text +=
        ". On this kernel a command can also reach your sockets, such as D-Bus's and Docker's, which lead out of the "
        "sandbox and past its network's gate";
  }
  if (version < landlock_since::signals_and_abstract_sockets) text += ", and signal your other processes";
  return text;
}

}  // namespace banyan
