#include "os/directories.h"

namespace banyan {

Directories Directories::of(const Caller& caller) {
  if (const std::string moved = variable(caller.env, "BANYAN_HOME"); !moved.empty()) {
    const fs::path base = caller.absolute(moved);
    return {base / "config", base / "data", base / "cache", base / "run"};
  }
  const auto xdg = [&](std::string_view name, std::string_view in_home) {
    const fs::path chosen = variable(caller.env, name);
    return normal_path((chosen.is_absolute() ? chosen : caller.home() / in_home) / "banyan");
  };
  // The sockets lie beside the store, not in XDG_RUNTIME_DIR: cron jobs and editors' MCP servers lack that
  // variable, and every client of one store must find the same daemon.
  const fs::path data = xdg("XDG_DATA_HOME", ".local/share");
  return {xdg("XDG_CONFIG_HOME", ".config"), data, xdg("XDG_CACHE_HOME", ".cache"), data / "run"};
}

fs::path own_executable() {
  // Read once: after an upgrade replaces the file, the link names a deleted one.
  static const fs::path path = fs::read_symlink("/proc/self/exe");
  return path;
}

}  // namespace banyan
