#include "agent/state.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "agent/login_link.h"
#include "sandbox/directory_key.h"

namespace banyan {
namespace {

// Layout: agent-state/v1/AGENT/PROJECT/DIRECTORY/{shown,baseline}. Only `shown` is ever in a sandbox.
// A shared login has `logins` for its PROJECT.
constexpr std::string_view state_store = "agent-state/v1";
constexpr std::string_view shared_login_folder = "banyan-login";

/// The names of the entries of `directory` that match one of the patterns.
std::vector<std::string> matching_entries(const fs::path& directory, const std::vector<std::string>& patterns) {
  std::vector<std::string> names;
  if (!fs::is_directory(directory)) return names;
  for (const auto& entry : fs::directory_iterator(directory)) {
    const std::string name = entry.path().filename();
    const auto matches = [&](const std::string& pattern) { return fnmatch(pattern.c_str(), name.c_str(), 0) == 0; };
    if (std::ranges::any_of(patterns, matches)) names.push_back(name);
  }
  return names;
}

/// The agent may have left anything there, and a mount would follow a link.
void prepare_mount_point(const fs::path& path, fs::file_type type) {
  if (fs::symlink_status(path).type() == type) return;
  fs::remove_all(path);
  if (type == fs::file_type::directory) {
    private_directory(path);
  } else {
    replace_file(path, "");
  }
}

/// The root, of dotfiles for instance, that has `directory` among its own files. A stand-in would take its edits.
const Root* root_about(const fs::path& directory, const SandboxPolicy& policy) {
  const Root* root = fs::exists(directory) ? policy.scope.owner(fs::canonical(directory)) : nullptr;
  if (root == nullptr) return nullptr;
  // A root that is all of HOME is not about the agent. But the sandbox follows no link that a session can change.
  const bool holds_home = is_within(fs::weakly_canonical(policy.caller.home()), root->path);
  return !holds_home || fs::is_symlink(directory) ? root : nullptr;
}

/// One of the agent's directories, and the private one that stands in for it.
class StandIn {
 public:
  StandIn(const StateDirectory& directory, const fs::path& store, const Scope& scope, AgentLaunch& launch)
      : directory_(directory),
        shown_(private_directory(store / "shown")),
        baseline_(private_directory(store / "baseline")),
        scope_(scope),
        launch_(launch) {
    launch_.grants.push_back({Grant::Kind::write, directory_.path, shown_});
  }

  void show_settings() const {
    // Those that the user has deleted, or that the agent made up. Directories hold what it downloads for itself.
    for (const std::string& name : matching_entries(shown_, directory_.settings)) {
      if (!fs::exists(directory_.path / name) && !fs::is_directory(fs::symlink_status(shown_ / name))) {
        fs::remove(shown_ / name);
      }
    }
    for (const std::string& name : matching_entries(directory_.path, directory_.settings)) {
      const fs::path original = directory_.path / name;
      const fs::file_type type = fs::status(original).type();
      if (type != fs::file_type::regular && type != fs::file_type::directory) continue;
      if (std::ranges::count(scope_.roots, original, &Root::path) > 0) continue;
      prepare_mount_point(shown_ / name, type);
      launch_.grants.push_back({Grant::Kind::read, original, original});
    }
  }

  void show_history() const {
    if (directory_.history.empty()) return;
    fs::path mount_point = shown_;
    for (const auto& part : directory_.history) prepare_mount_point(mount_point /= part, fs::file_type::directory);
    const fs::path original = private_directory(directory_.path / directory_.history);
    launch_.grants.push_back({Grant::Kind::write, original, original});
  }

  /// The copy is renewed only when the original changes, so that answers given in the sandbox last.
  void seed(const SeededFile& file) const {
    const fs::path original = file.original.empty() ? directory_.path / file.name : file.original;
    auto text = read_file(original, 256 << 20);
    if (!text) return;
    if (file.filter) text = file.filter(*text);
    const bool has_copy = fs::is_regular_file(fs::symlink_status(shown_ / file.name));
    if (!has_copy) fs::remove_all(shown_ / file.name);
    if (!has_copy || text != read_file(baseline_ / file.name)) {
      replace_file(shown_ / file.name, *text);
      replace_file(baseline_ / file.name, *text);
    }
    const bool in_scope = scope_.owner(original) != nullptr ||
                          (scope_.boundary.has_relative_path() && is_within(original, scope_.boundary));
    if (in_scope && !is_within(original, directory_.path)) launch_.grants.push_back({Grant::Kind::hide, original});
  }

  LoginFile login(const std::string& name) const { return {directory_.path / name, shown_ / name, baseline_ / name}; }

  LoginFile share_login(const fs::path& store) const {
    const auto& [variable, original] = directory_.shared_login;
    const fs::path shared = private_directory(store / "shown");
    prepare_mount_point(shown_ / shared_login_folder, fs::file_type::directory);
    launch_.grants.push_back({Grant::Kind::write, directory_.path / shared_login_folder, shared});
    launch_.command.env[variable] = directory_.path / shared_login_folder;
    return {original, shared / original.filename(), private_directory(store / "baseline") / original.filename()};
  }

 private:
  const StateDirectory& directory_;
  fs::path shown_;
  fs::path baseline_;
  const Scope& scope_;
  AgentLaunch& launch_;
};

}  // namespace

void grant_state(AgentStates& states, const std::string& agent, const StateLayout& layout, const SandboxPolicy& policy,
                 AgentLaunch& launch) {
  const fs::path agents_store = policy.directories.data / state_store / agent;
  const auto lock = states.directories.lock({agents_store});  // its sessions share the private directories
  const fs::path store = agents_store / private_key(policy.scope.active(), policy);
  std::vector<LoginFile> logins;
  for (const StateDirectory& directory : layout.directories) {
    if (const Root* root = root_about(directory.path, policy)) {
      launch.grants.push_back({root->writable ? Grant::Kind::write : Grant::Kind::read, directory.path});
      launch.warnings.push_back(
          fmt::format("{} lies in the root {}, so {}'s settings and history there are not protected",
                      directory.path.string(), root->name, agent));
      continue;
    }
    const StandIn stand_in(directory, store / directory_key(directory.path), policy.scope, launch);
    stand_in.show_settings();
    // The history holds the conversations of wider sessions, which they read again.
    if (!policy.narrowed) stand_in.show_history();
    for (const SeededFile& file : directory.seeded) stand_in.seed(file);
    for (const std::string& name : directory.logins) logins.push_back(stand_in.login(name));
    if (const SharedLogin& shared = directory.shared_login; !shared.variable.empty()) {
      logins.push_back(stand_in.share_login(agents_store / "logins" / directory_key(shared.original.parent_path())));
    }
  }
  for (const auto& [name, value] : layout.env) launch.command.env[name] = value;
  launch.login = std::make_shared<LoginLink>(states, std::move(logins));
}

}  // namespace banyan
