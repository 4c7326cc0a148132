#include "sandbox/variables.h"

#include <algorithm>
#include <array>

#include "sandbox/credentials.h"
#include "sandbox/plan.h"

namespace banyan {
namespace {

constexpr auto service_variables = std::to_array<std::string_view>(
    {"SSH_AUTH_SOCK", "SSH_ASKPASS", "GIT_ASKPASS", "DOCKER_HOST", "DBUS_SESSION_BUS_ADDRESS", "TMUX", "XAUTHORITY"});

/// The path in `/a`, `unix:///a`, `unix:path=/a,guid=1` or tmux's `/a,1,0`; empty if there is none.
fs::path path_in(std::string_view value) {
  for (const std::string_view scheme : {"unix://", "unix:path="}) {
    if (value.starts_with(scheme)) value.remove_prefix(scheme.size());
  }
  if (!value.starts_with('/')) return {};
  return entry_exists(value) ? value : value.substr(0, value.find(','));
}

fs::path real_path(const fs::path& path) {
  std::error_code missing;
  return fs::canonical(path, missing);
}

}  // namespace

std::vector<fs::path> apply_granted_variables(const Settings& settings, Environment& env) {
  std::vector<fs::path> paths;
  for (const std::string& grant : settings.list("sandbox.variables")) {
    if (const auto equals = grant.find('='); equals != std::string::npos) {
      env[grant.substr(0, equals)] = grant.substr(equals + 1);
    } else if (fs::path path = path_in(variable(env, grant)); !path.empty() && !is_credential(grant, path.native())) {
      paths.push_back(std::move(path));
    }
  }
  return paths;
}

void adapt_variables(const MountTable& table, const Settings& settings, Environment& env) {
  const auto granted = settings.list("sandbox.variables");
  const auto is_granted = [&](std::string_view name) {
    return std::ranges::any_of(granted,
                               [&](std::string_view grant) { return grant.substr(0, grant.find('=')) == name; });
  };
  for (const std::string_view name : service_variables) {
    const fs::path path = path_in(variable(env, name));
    if (!path.empty() && !is_granted(name) && !table.shows(real_path(path))) env.erase(std::string(name));
  }
  for (const char* name : {"TMPDIR", "TMP", "TEMP", "XDG_RUNTIME_DIR"}) {
    if (!env.contains(name) || is_granted(name)) continue;
    if (!table.allows_writing(real_path(env[name]))) env[name] = "/tmp";
  }
  const std::string search_path = env.contains("PATH") ? env["PATH"] : system_search_path;
  env["PATH"] = std::string(confined_bin_directory) + ':' + search_path;
}

}  // namespace banyan
