#include "sandbox/caches.h"

#include <array>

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

}  // namespace

fs::path private_files(const Directories& directories) { return directories.cache / "sandbox-v1"; }

void add_private_caches(MountTable& table, const SandboxPolicy& policy, const Environment& env) {
  const fs::path home = policy.caller.home();
  const fs::path store = private_files(policy.directories) / private_key(policy.scope.primary(), policy);
  for (const CacheLocation& cache : cache_locations) {
    const std::string value = variable(env, cache.variable);
    fs::path place = value.substr(0, value.find(':'));
    if (!place.is_absolute() && cache.in_home == nullptr) continue;
    if (!place.is_absolute()) place = home / cache.in_home;
    const auto real = table.resolve(place);
    if (!real || !real->has_relative_path() || table.allows_writing(*real)) continue;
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
    }
  }
}

}  // namespace banyan
