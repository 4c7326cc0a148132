#include "sandbox/toolchains.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace banyan {
namespace {

bool holds_any(const fs::path& directory, std::initializer_list<const char*> names) {
  return std::ranges::any_of(names, [&](const char* name) { return entry_exists(directory / name); });
}

/// The outermost `node_modules` in a path; empty if there is none.
fs::path node_modules_of(const fs::path& path) {
  constexpr std::string_view name = "/node_modules/";
  const auto at = path.native().find(name);
  return at == std::string::npos ? fs::path() : fs::path(path.native().substr(0, at + name.size() - 1));
}

class Toolchains {
 public:
  Toolchains(MountTable& table, const fs::path& home) : table_(table), home_(table.resolve(home).value_or(home)) {}

  void add_path_entry(const fs::path& entry) {
    const auto directory = table_.resolve(entry);
    if (!directory || !seen_.insert(*directory).second || entry_type(*directory) != fs::file_type::directory) return;
    if (table_.session_can_write(*directory) || !node_modules_of(*directory).empty()) return;
    // The distribution's own directories are large, and their links stay within the system.
    if (table_.shows(*directory) && *directory != "/usr/local/bin" && !is_within(*directory, home_)) return;
    if (add_installation(directory->parent_path())) return;
    table_.reveal(*directory);
    if (lies_in_checkout(*directory, home_)) return;
    add_prefix_of(*directory);
    for (const fs::path& link : entries_of_type(*directory, fs::file_type::symlink)) add_link_target(link);
  }

  /// Shows the whole of a directory that is known to hold a toolchain and nothing else.
  bool add_installation(const fs::path& top) {
    if (is_within(home_, top) || top == home_ / ".local") return false;
    if (installations_.contains(top)) return true;
    const bool version_manager = entry_exists(top / "shims") && holds_any(top, {"versions", "installs"});
    const bool packaged = holds_any(top, {"conda-meta", "Cellar", "pkg/tool", "lib/jvm.cfg", "lib/rustlib"});
    const bool environment = entry_exists(top / "pyvenv.cfg") && !lies_in_checkout(top, home_);
    if (!version_manager && !packaged && !environment) return false;
    installations_.insert(top);
    table_.reveal(top);
    for (const char* secret : {".condarc", "condarc", "pip.conf", ".npmrc", "etc/npmrc"}) {
      const Mount* mount = table_.covering(top / secret);
      const bool granted = mount != nullptr && mount->path == top / secret;
      if (!granted) table_.conceal(top / secret);
    }
    if (environment) add_link_target(top / "bin/python");
    return true;
  }

 private:
  /// Shows the code beside a `bin`, and never the rest, where credentials and sources lie.
  void add_prefix_of(const fs::path& bin) {
    const fs::path prefix = bin.parent_path();
    if ((bin.filename() != "bin" && bin.filename() != "sbin") || is_within(home_, prefix)) return;
    if (holds_any(prefix, {"package.json", "Cargo.toml", "go.mod", "pyproject.toml", "Gemfile"})) return;
    for (const char* part : {"bin", "lib", "lib64", "libexec", "include"}) table_.reveal(prefix / part);
    // ~/.local/share is where programs keep the user's data.
    if (prefix != home_ / ".local") table_.reveal(prefix / "share");
    if (prefix.filename() == ".volta") table_.reveal(prefix / "tools");
  }

  void add_link_target(const fs::path& link) {
    const auto target = table_.resolve(link);
    if (!target || table_.shows(*target) || entry_type(*target) != fs::file_type::regular) return;
    std::error_code gone;
    if ((fs::status(*target, gone).permissions() & fs::perms::owner_exec) == fs::perms::none) return;
    const fs::path directory = target->parent_path();
    if (add_installation(directory.parent_path())) return;
    const fs::path modules = node_modules_of(*target);
    // Global packages lie in a `lib`; any other `node_modules` is a project's.
    if (modules.parent_path().filename() == "lib" || modules.parent_path().filename() == "global") {
      table_.reveal(modules);
    } else if (modules.empty() && !lies_in_checkout(directory, home_)) {
      add_prefix_of(directory);
    }
    table_.reveal(*target);
  }

  MountTable& table_;
  fs::path home_;
  std::set<fs::path> seen_;
  std::set<fs::path> installations_;
};

}  // namespace

bool lies_in_checkout(const fs::path& path, const fs::path& home) {
  for (fs::path directory = path; !is_within(home, directory); directory = directory.parent_path()) {
    // nvm is installed by cloning it.
    if (entry_exists(directory / ".git")) return !entry_exists(directory / "nvm.sh");
  }
  return false;
}

void add_toolchains(MountTable& table, const fs::path& home, const Environment& env) {
  Toolchains toolchains(table, home);
  const std::string search_path = variable(env, "PATH");
  for (const auto entry : split(search_path, ':')) toolchains.add_path_entry(entry);
  for (const char* name : {"JAVA_HOME", "GOROOT", "CONDA_PREFIX"}) {
    const auto top = table.resolve(variable(env, name));
    if (top && !table.session_can_write(*top)) toolchains.add_installation(*top);
  }

  // What a launcher on PATH, or a project's virtual environment, starts from elsewhere.
  const fs::path rustup = variable(env, "RUSTUP_HOME");
  table.reveal(rustup.is_absolute() ? rustup : home / ".rustup");
  for (const char* path : {".local/share/uv/python", ".tool-versions"}) table.reveal(home / path);

  for (const char* name : {"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE",
                           "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "PIP_CERT", "CARGO_HTTP_CAINFO"}) {
    table.reveal(variable(env, name));
  }
}

}  // namespace banyan
