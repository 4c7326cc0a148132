#include "turn/git_controls.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "git/config.h"
#include "git/repository.h"
#include "index/file_table.h"
#include "session/session.h"
#include "turn/change_summary.h"

namespace banyan {
namespace {

constexpr int deepest_git_directory = 16;

std::vector<std::string> nested_work_trees(FileTables& tables, const Boundary& boundary, const Root& root) try {
  return tables.current(boundary, root).git_directories;
} catch (const Error&) {
  return {};  // the checkpoint reports a root that cannot be read
}

}  // namespace

GitControls::GitControls(const SessionScope& session, bool with_nested) {
  const Boundary boundary = session.boundary();
  for (const Root& root : session.scope().roots) {
    if (!root.writable) continue;
    add_work_tree(root.path);
    if (const auto outer = enclosing_repository(root.path)) add_work_tree(outer->work_tree);
    if (!with_nested) continue;
    for (const std::string& prefix : nested_work_trees(session.host().tables, boundary, root)) {
      add_work_tree(normal_path(root.path / prefix));
    }
  }
}

void GitControls::add_work_tree(const fs::path& work_tree) {
  const fs::path entry = work_tree / ".git";
  if (fingerprints_.contains(entry)) return;
  add_file(entry);
  // Not through `commondir`, which may be what has changed.
  if (entry_type(entry) == fs::file_type::directory) return add_git_directory(entry, 0);
  if (const auto repository = repository_at(work_tree)) add_git_directory(repository->common_dir, 0);
}

void GitControls::add_git_directory(const fs::path& directory, int depth) {
  for (const char* name : {"config", "config.worktree"}) add_file(directory / name);
  // A linked worktree's is new whenever a direction is opened.
  if (depth == 0 || trim(read_git_file(directory / "commondir")) != "../..") add_file(directory / "commondir");
  if (entry_type(directory / "hooks") == fs::file_type::symlink) add_file(directory / "hooks");
  std::error_code none;
  for (const fs::directory_entry& hook : fs::directory_iterator(directory / "hooks", none)) {
    if (hook.path().extension() != ".sample") add_file(hook.path());
  }
  if (depth == deepest_git_directory) return;
  // A submodule's name may hold slashes, so a folder without a HEAD holds further ones.
  const std::vector<fs::path> holders = entry_exists(directory / "HEAD") || depth == 0
                                            ? std::vector{directory / "worktrees", directory / "modules"}
                                            : std::vector{directory};
  for (const fs::path& holder : holders) {
    for (const fs::path& inner : entries_of_type(holder, fs::file_type::directory)) add_git_directory(inner, depth + 1);
  }
}

void GitControls::add_file(const fs::path& file) {
  if (!entry_exists(file)) return;
  std::error_code absent;
  const auto mode = static_cast<unsigned>(fs::status(file, absent).permissions());
  const std::string target = fs::read_symlink(file, absent);
  fingerprints_[file] = std::hash<std::string>()(fmt::format("{} {}\n{}", mode, target, read_git_file(file)));
}

bool GitControls::comes_with_a_worktree(const fs::path& file, std::size_t fingerprint) const {
  const fs::path holder = file.parent_path().parent_path();
  if (holder.filename() != "worktrees" || file.filename() != "config.worktree" ||
      entry_type(file) != fs::file_type::regular) {
    return false;
  }
  std::error_code unreadable;
  if (fs::is_empty(file, unreadable)) return true;
  const auto original = fingerprints_.find(holder.parent_path() / "config.worktree");
  // A relative include would name another file in the copy.
  return original != fingerprints_.end() && original->second == fingerprint &&
         std::ranges::none_of(parse_git_config(read_git_file(file)),
                              [](const GitConfigEntry& entry) { return entry.key.starts_with("include"); });
}

std::vector<std::string> GitControls::warnings_about(const GitControls& later) const {
  std::vector<std::string> changed;
  for (const auto& [file, fingerprint] : later.fingerprints_) {
    const auto before = fingerprints_.find(file);
    if (before == fingerprints_.end() && comes_with_a_worktree(file, fingerprint)) continue;
    const bool in_named_directory = !changed.empty() && is_within(file, changed.back());
    if ((before == fingerprints_.end() || before->second != fingerprint) && !in_named_directory)
      changed.push_back(file);
  }
  for (const auto& [file, fingerprint] : fingerprints_) {
    const bool deleted_alone = !entry_exists(file) && file.filename() != ".git" && entry_exists(file.parent_path());
    if (deleted_alone) changed.push_back(file);
  }
  if (changed.empty()) return {};
  return {
      fmt::format("warning: git settings or hooks are new or changed: {}. They can make your own git run programs "
                  "outside the sandbox. Unless you did this, read them before you "
                  "run git there.",
                  name_some(changed))};
}

}  // namespace banyan
