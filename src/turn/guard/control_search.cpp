#include "turn/guard/control_search.h"

#include <algorithm>

#include "base/text.h"
#include "checkpoint/rebuildable.h"
#include "git/config.h"
#include "git/work_tree.h"
#include "index/file_table.h"
#include "index/ignore_settings.h"
#include "session/session_scope.h"
#include "turn/guard/project_controls.h"

namespace banyan {
namespace {

constexpr int deepest_control_folder = 16;
constexpr int most_control_links = 40;
constexpr int deepest_config_include = 10;  // git's own
constexpr std::string_view hook_names =
    "applypatch-msg commit-msg fsmonitor-watchman p4- post- pre- prepare-commit-msg proc-receive push-to-checkout "
    "reference-transaction sendemail-validate update";

/// Git takes any folder with these for a repository, when it is run there.
bool is_git_directory(const std::function<bool(const char*)>& has) {
  return has("HEAD") && (has("commondir") || (has("objects") && has("refs")));
}

bool leads_to_controls(const std::string& path, const Node& node) {
  if (node.listing && (node.listing->has_git || is_git_directory([&](const char* name) { return !!node.find(name); })))
    return true;
  return project_control_named(std::string_view(path).substr(path.rfind('/') + 1)) != nullptr;
}

class ControlSearch {
 public:
  ControlSearch(const SessionScope& session, Timestamp changed_since)
      : session_(session), boundary_(session.boundary()), changed_since_(changed_since) {}

  Controls run() && {
    for (const fs::path& file : IgnoreSettings::read(boundary_.caller(), std::nullopt).files) {
      add_config(file, {ControlRole::config, {}, {}, true}, users_hooks_);
    }
    const std::vector<std::string> rebuildable = session_.settings().list("checkpoints.rebuildable");
    for (const Root& root : boundary_.scope().roots) {
      if (!root.writable) continue;
      if (const auto outer = enclosing_repository(root.path)) add_work_tree(outer->work_tree);
      add_root(root, RebuildableFolders(root.path, rebuildable));
    }
    return std::move(found_);
  }

 private:
  void add_root(const Root& root, const RebuildableFolders& rebuildable) {
    const auto enters = [&](const fs::path& folder) {
      return !boundary_.is_reserved(folder) && !rebuildable.includes(folder);
    };
    FoundPaths paths;
    try {
      paths = session_.host().tables.finder().find(boundary_, root,
                                                   {"controls", leads_to_controls, is_unlisted_in_ignored, enters});
    } catch (const Error&) {
      // It is too large for a table, which only a session without checkpoints can work in.
      paths.paths = paths_in(root.path);
      paths.paths.push_back(root.path);
      paths.too_large = entries_of_type(root.path, fs::file_type::directory);
    }
    for (const fs::path& path : paths.paths) {
      add_repository(path);
      if (const ProjectControl* control = project_control_named(path.filename().native())) add_project(path, *control);
    }
    for (const fs::path& folder : paths.passed) add_changed_repositories(folder, 0);
    for (const auto* folders : {&paths.passed, &paths.unreadable, &paths.too_large}) {
      found_.unsearched.insert(found_.unsearched.end(), folders->begin(), folders->end());
    }
  }

  void add_changed_repositories(const fs::path& folder, int depth) {
    if (changed_since_ == 0 || depth == deepest_control_folder || boundary_.is_reserved(folder) ||
        !has_changed_since(folder, changed_since_)) {
      return;
    }
    add_repository(folder);
    for (const fs::path& inner : entries_of_type(folder, fs::file_type::directory)) {
      if (inner.filename() != ".git") add_changed_repositories(inner, depth + 1);
    }
  }

  void add_project(const fs::path& path, const ProjectControl& control) {
    const Control kind{control.role};
    if (control.inner.empty()) add_file(path, kind);
    for (const std::string_view inner : split(control.inner, ' ')) {
      if (inner.ends_with('/')) add_folder(path / inner, kind, 0);
      if (!inner.ends_with('/')) add_file(path / inner, kind);
    }
  }

  void add_repository(const fs::path& place) {
    if (entry_type(place) != fs::file_type::directory) return;
    if (entry_exists(place / ".git")) add_work_tree(place);
    if (is_git_directory([&](const char* name) { return entry_exists(place / name); })) add_git_dir(place, place, 0);
  }

  void add_work_tree(const fs::path& work_tree) {
    if (!work_trees_.insert(work_tree).second) return;
    const fs::path entry = work_tree / ".git";
    const ControlVersion version = read_control(entry);
    if (may_be_written(entry)) found_.files[entry] = {ControlRole::pointer, version};
    // Not through `commondir`, which may be what has changed.
    if (version.kind == EntryKind::directory) return add_git_dir(entry, work_tree, 0);
    const auto repository = repository_at(work_tree);
    if (!repository) return;
    const bool is_own = points_back(*repository);
    for (const fs::path& git_dir : {repository->common_dir, repository->git_dir}) {
      if (is_own || may_be_written(git_dir)) add_git_dir(git_dir, work_tree, 0);
    }
  }

  void add_git_dir(const fs::path& git_dir, const fs::path& work_tree, int depth) {
    const bool is_new = found_.git_dirs.insert(git_dir).second;
    std::vector<fs::path> hook_paths = users_hooks_;
    for (const char* name : {"config", "config.worktree"}) {
      add_config(git_dir / name, {ControlRole::config, {}, git_dir}, hook_paths);
    }
    for (const fs::path& path : hook_paths) {
      if (!work_tree.empty() || path.is_absolute()) add_named_hooks(normal_path(work_tree / path), work_tree);
    }
    if (!is_new) return;
    add_folder(git_dir / "hooks", {ControlRole::hook, {}, git_dir}, 0);
    add_file(git_dir / "commondir", {ControlRole::pointer, {}, git_dir});
    for (const char* name : {"rebase-merge/git-rebase-todo", "rebase-merge/strategy", "sequencer/opts"}) {
      add_file(git_dir / name, {ControlRole::pending, {}, git_dir});
    }
    for (const char* name : {"worktrees", "modules"}) add_inner_git_dirs(git_dir / name, depth + 1);
  }

  /// A submodule's name may hold slashes, so a folder without a HEAD holds further ones.
  void add_inner_git_dirs(const fs::path& holder, int depth) {
    if (depth >= deepest_control_folder || entry_type(holder) != fs::file_type::directory) return;
    for (const fs::path& inner : entries_of_type(holder, fs::file_type::directory)) {
      if (entry_exists(inner / "HEAD") || holder.filename() == "worktrees") {
        add_git_dir(inner, {}, depth);
      } else {
        add_inner_git_dirs(inner, depth + 1);
      }
    }
  }

  /// With what it includes, on whatever condition.
  void add_config(const fs::path& file, Control kind, std::vector<fs::path>& hook_paths, int depth = 0) {
    const fs::path real = add_file(file, kind);
    if (depth == 0) included_.clear();
    if (real.empty() || depth == deepest_config_include || !included_.insert(real).second) return;
    kind.is_named = true;
    for (const auto& [key, value, subsection] : parse_git_config(read_git_file(real))) {
      const fs::path path = value.starts_with("~/") ? boundary_.caller().home() / value.substr(2) : fs::path(value);
      if (key == "core.hookspath") hook_paths.push_back(path);
      if (key == "init.templatedir" && kind.git_dir.empty()) found_.templates.push_back(path);
      if (key == "include.path" || key == "includeif.path") {
        add_config(file.parent_path() / path, kind, hook_paths, depth + 1);
      }
    }
  }

  void add_named_hooks(const fs::path& folder, const fs::path& work_tree) {
    const Control kind{ControlRole::hook, {}, {}, true};
    const bool holds_project = !work_tree.empty() && is_within(work_tree, folder);
    if (!holds_project) add_folder(folder, kind, 0);
    // Husky's own hooks run those of the same names one folder up.
    if (!holds_project && folder.filename() != "_") return;
    for (const fs::path& path : paths_in(holds_project ? folder : folder.parent_path())) {
      if (is_hook_name(path.filename().native())) add_file(path, kind);
    }
  }

  void add_folder(const fs::path& folder, Control kind, int depth) {
    const fs::path real = follow(folder, kind);
    if (real.empty() || !may_be_written(real) || entry_type(real) != fs::file_type::directory) return;
    // A link may lead back up, or to all of a project.
    if (depth == deepest_control_folder || entry_exists(real / ".git") || !folders_.insert(real).second) return;
    if (kind.role == ControlRole::hook && depth == 0) found_.hook_folders.insert(real);
    for (const fs::path& path : paths_in(real)) {
      if (path.extension() == ".sample" || path.filename() == "node_modules" || path.filename() == "__pycache__")
        continue;
      add_file(path, kind);
      add_folder(path, kind, depth + 1);
    }
  }

  /// Returns its canonical path.
  fs::path add_file(const fs::path& path, Control kind) {
    fs::path real = follow(path, kind);
    if (!real.empty()) note(real, kind);
    return real;
  }

  void note(const fs::path& real, Control kind) {
    if (!may_be_written(real)) return;
    const auto known = found_.files.find(real);
    if (known != found_.files.end() && (kind.is_named || !known->second.is_named)) return;
    kind.version = read_control(real);
    if (!is_within(real, kind.git_dir)) kind.git_dir.clear();
    if (kind.version.exists() && kind.version.kind != EntryKind::directory) found_.files[real] = std::move(kind);
  }

  /// The canonical path, or none if there is nothing. Each link on the way is a control too.
  fs::path follow(const fs::path& path, Control& kind, int links = 0) {
    const bool is_in_git_dir = !kind.git_dir.empty() && is_within(path, kind.git_dir);
    fs::path real = is_in_git_dir ? kind.git_dir : "/";
    for (auto part = std::next(path.begin(), std::distance(real.begin(), real.end())); part != path.end(); ++part) {
      if (part->empty() || *part == ".") continue;
      real = *part == ".." ? real.parent_path() : real / *part;
      const fs::file_type type = entry_type(real);
      if (type == fs::file_type::not_found || links == most_control_links) return {};
      if (type != fs::file_type::symlink) continue;
      note(real, kind);
      kind.is_named = true;
      std::error_code gone;
      fs::path target = real.parent_path() / fs::read_symlink(real, gone);
      while (++part != path.end()) target /= *part;
      return follow(target, kind, links + 1);
    }
    return real;
  }

  bool may_be_written(const fs::path& path) const {
    const Root* root = boundary_.scope().owner(path);
    if (root != nullptr && root->writable) return !boundary_.is_reserved(path);
    fs::path above = path;
    while (above.has_relative_path() && !found_.git_dirs.contains(above)) above = above.parent_path();
    return above.has_relative_path();
  }

  const SessionScope& session_;
  Boundary boundary_;
  Timestamp changed_since_;
  Controls found_;
  std::vector<fs::path> users_hooks_;  // the values of core.hooksPath outside any repository
  std::set<fs::path> work_trees_;
  std::set<fs::path> folders_;
  std::set<fs::path> included_;  // by the config that is being read
};

}  // namespace

Controls find_controls(const SessionScope& session, Timestamp changed_since) {
  return ControlSearch(session, changed_since).run();
}

bool has_changed_since(const fs::path& path, Timestamp time) {
  // A file's time is that of the kernel's last tick.
  constexpr Timestamp tick_ms = 12;
  const Fd folder = try_open_canonical(path.parent_path());
  const auto status = folder ? try_status(folder, path.filename()) : std::nullopt;
  return status && status->changed_ns / 1'000'000 >= time - tick_ms;
}

bool is_hook_name(std::string_view name) {
  return std::ranges::any_of(split(hook_names, ' '), [&](std::string_view start) { return name.starts_with(start); });
}

}  // namespace banyan
