#include "sandbox/caches.h"

#include <fmt/format.h>

#include <array>
#include <set>

#include "base/text.h"
#include "os/handles.h"
#include "sandbox/directory_key.h"

namespace banyan {
namespace {

struct CacheLocation {
  const char* name;
  const char* variable;
  const char* in_home;  // none if it lies in another cache by default
};

constexpr auto cache_locations = std::to_array<CacheLocation>({
    {"xdg", "XDG_CACHE_HOME", ".cache"},
    {"npm", "npm_config_cache", ".npm"},
    {"cargo", "CARGO_HOME", ".cargo"},
    {"go", "GOPATH", "go"},
    {"maven", "", ".m2"},
    {"gradle", "GRADLE_USER_HOME", ".gradle"},
    {"npm", "NPM_CONFIG_CACHE", nullptr},
    {"go-modules", "GOMODCACHE", nullptr},
    {"go-build", "GOCACHE", nullptr},
    {"pip", "PIP_CACHE_DIR", nullptr},
    {"uv", "UV_CACHE_DIR", nullptr},
    {"ccache", "CCACHE_DIR", nullptr},
});

/// Follows no link, and deletes nothing that has content.
void remove_mount_point(const fs::path& stand_in, const fs::path& relative) {
  Fd parent = try_open_canonical(fs::weakly_canonical(stand_in));
  if (relative.has_parent_path()) parent = try_open_beneath(parent, relative.parent_path(), OpenAs::directory);
  const auto status = try_status(parent, relative.filename());
  if (status && (status->type != FileType::file || status->size == 0))
    try_remove(parent, relative.filename(), status->type);
}

}  // namespace

fs::path private_files(const Directories& directories) { return directories.cache / "sandbox-v1"; }

fs::path private_store(const SandboxPolicy& policy) {
  return private_files(policy.directories) / private_key(policy.scope.primary(), policy);
}

void add_private_caches(MountTable& table, const SandboxPolicy& policy, const Environment& env) {
  const fs::path home = policy.caller.home();
  const fs::path store = private_store(policy);
  for (const CacheLocation& cache : cache_locations) {
    const std::string value = variable(env, cache.variable);
    fs::path place = value.substr(0, value.find(':'));
    if (!place.is_absolute() && cache.in_home == nullptr) continue;
    if (!place.is_absolute()) place = home / cache.in_home;
    const auto real = table.resolve(place);
    if (!real || !real->has_relative_path() || table.allows_writing(*real)) continue;
    if (is_for_plumbing(policy) && !table.shows(*real) && is_within(*real, home)) continue;
    const Mount* outer = table.covering(*real);
    if (policy.scope.owner(*real) != nullptr || (outer != nullptr && outer->path == *real)) continue;
    table.add({MountKind::write, *real, private_directory(store / cache.name)});
  }
}

void clear_mount_points(const std::vector<Mount>& mounts, const Directories& directories) {
  const fs::path store = private_files(directories);
  for (const Mount& cache : mounts) {
    if (cache.kind != MountKind::write || !is_within(cache.source, store)) continue;
    for (const Mount& inner : mounts) {
      if (&inner == &cache || !is_within(inner.path, cache.path)) continue;
      fs::path place = cache.source;
      for (const auto& part : inner.path.lexically_relative(cache.path)) {
        place /= part;
        if (entry_type(place) == fs::file_type::symlink) fs::remove(place);
      }
      if (inner.kind == MountKind::link) remove_mount_point(cache.source, inner.path.lexically_relative(cache.path));
    }
  }
}

void remove_old_mount_points(const std::vector<Mount>& mounts, const SandboxPolicy& policy) {
  // Each line has a private directory, the path that it stands in for, and a mount's path in that, between tabs.
  const fs::path store = private_store(policy);
  const fs::path record = store / "mount-points-v1";
  const std::string recorded = read_file(record).value_or("");
  std::set<std::string> lines;
  for (const auto line : split(recorded, '\n')) {
    const auto fields = split(line, '\t');
    if (fields.size() != 3) continue;
    if (entry_exists(fs::path(fields[1]) / fields[2])) {
      lines.emplace(line);
    } else {
      remove_mount_point(fields[0], fields[2]);
    }
  }
  for (const Mount& cache : mounts) {
    if (cache.kind != MountKind::write || !is_within(cache.source, store)) continue;
    for (const Mount& inner : mounts) {
      if (inner.kind != MountKind::read || !is_within(inner.path, cache.path) || !entry_exists(inner.path)) continue;
      if (covering_mount(mounts, inner.path.parent_path()) != &cache) continue;
      lines.insert(fmt::format("{}\t{}\t{}", cache.source.native(), cache.path.native(),
                               inner.path.lexically_relative(cache.path).native()));
    }
  }
  const std::string text = fmt::format("{}", fmt::join(lines, "\n"));
  if (text != recorded) replace_file(record, text);
}

}  // namespace banyan
