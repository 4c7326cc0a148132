#include "sandbox/repositories.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/text.h"
#include "git/config.h"
#include "git/packs.h"
#include "git/repository.h"
#include "git/work_tree.h"
#include "sandbox/grant_command.h"

namespace banyan {
namespace {

// The search for nested repositories runs before every command, so it is shallow.
constexpr int plain_folder_depth = 3;
constexpr std::size_t searched_directory_limit = 2000;
constexpr std::size_t nested_repository_limit = 128;  // bubblewrap's time grows with the square of its mounts
constexpr std::size_t protected_pack_limit = 32;
constexpr int submodule_depth_limit = 16;

void add_git_option(Environment& env, const std::string& key, const std::string& value) {
  const auto index = static_cast<unsigned>(leading_number(variable(env, "GIT_CONFIG_COUNT")));
  env[fmt::format("GIT_CONFIG_KEY_{}", index)] = key;
  env[fmt::format("GIT_CONFIG_VALUE_{}", index)] = value;
  env["GIT_CONFIG_COUNT"] = std::to_string(index + 1);
}

class Repositories {
 public:
  Repositories(MountTable& table, const SandboxPolicy& policy, SandboxPlan& plan)
      : table_(table), scope_(policy.scope), direction_(policy.direction), settings_(policy.settings), plan_(plan) {}

  void add_all() {
    for (const Root& root : scope_.roots) add(root.path, root.writable || holds_writable_project(root), true);
    for (const Root& root : scope_.roots) {
      if (root.writable) add_nested(root.path);
    }
    if (scope_.boundary.has_relative_path() && scope_.owner(scope_.boundary) == nullptr) {
      add(scope_.boundary, true, true);
      add_nested(scope_.boundary);
    }
    for (const fs::path& git_dir : git_dirs_) protect_git_dir(git_dir, 0);
    for (const GitView& view : direction_.views) protect_view(view);
    protect_packs();
    if (has_frozen_worktrees_) {
      // Otherwise `git gc` fails on the logs of the worktrees that it cannot write.
      add_git_option(plan_.env, "gc.reflogExpire", "never");
      add_git_option(plan_.env, "gc.reflogExpireUnreachable", "never");
    }
  }

 private:
  bool holds_writable_project(const Root& root) const {
    return root.kind == RootKind::repository && std::ranges::any_of(scope_.roots, [&](const Root& inner) {
             const auto repository = inner.writable ? enclosing_repository(inner.path) : std::nullopt;
             return repository && repository->work_tree == root.path;
           });
  }

  /// Whatever a `.git` file says, it opens no way from a direction to a git directory of the mainline.
  bool is_kept_from_direction(const Repository& repository) const {
    if (table_.allows_writing(repository.common_dir)) return false;
    return is_within(repository.work_tree, direction_.directory) ||
           std::ranges::any_of(direction_.views,
                               [&](const GitView& view) { return is_within(repository.common_dir, view.common_dir); });
  }

  void protect_view(const GitView& view) {
    if (view.private_dir.empty()) {
      plan_.warnings.push_back(
          fmt::format("git cannot commit in {}: its repository keeps refs in a reftable, which a direction's sandbox "
                      "cannot share. `git refs migrate --ref-format=files` converts it",
                      view.work_tree.string()));
    }
    for (const char* name : {"objects", "lfs", "hooks", "info"}) {
      if (entry_type(view.common_dir / name) != fs::file_type::symlink) continue;
      plan_.warnings.push_back(
          fmt::format("{} is a link, so git finds it empty in this direction", (view.common_dir / name).string()));
    }
    std::ranges::move(linkable_packs(view.common_dir), std::back_inserter(packs_));
    protect_submodules(view.git_dir / "modules", 0);
  }

  void add(const fs::path& work_tree, bool writable, bool anchored) {
    const fs::path entry = work_tree / ".git";
    // Whatever state they are in: one command could break a repository, and the next repair it.
    if (entry_type(entry) == fs::file_type::regular) table_.protect(entry, anchored);
    if (entry_exists(entry / "config") && entry_type(entry) == fs::file_type::directory) {
      git_dirs_.insert(entry);
    }
    const auto has_view = [&](const GitView& view) {
      return work_tree == view.work_tree || work_tree == view.mainline;
    };
    if (std::ranges::any_of(direction_.views, has_view)) return;
    const auto repository = repository_at(work_tree);
    if (!repository) return;
    if (is_kept_from_direction(*repository)) {
      plan_.warnings.push_back(fmt::format("git will not work in {}: its git directory, {}, belongs to the mainline",
                                           work_tree.string(), repository->common_dir.string()));
      return;
    }
    if (!points_back(*repository)) {
      if (table_.allows_writing(repository->git_dir)) git_dirs_.insert(repository->git_dir);
      if (table_.allows_writing(repository->common_dir)) git_dirs_.insert(repository->common_dir);
      if (table_.shows(repository->common_dir)) return;
      plan_.warnings.push_back(
          fmt::format("git will not work in {}: its git directory, {}, does not name it as a work tree. If that is "
                      "its repository, run `git worktree repair` there or {}",
                      work_tree.string(), repository->common_dir.string(),
                      grant_command("write", repository->common_dir.native(), settings_)));
      return;
    }
    const fs::path& common = repository->common_dir;
    const Root* owner = scope_.owner(common);
    if (!writable) {
      table_.reveal(common);
    } else if (owner != nullptr && !owner->writable && owner->kind != RootKind::repository) {
      plan_.warnings.push_back(fmt::format("git cannot commit in {}: its git directory lies in {}, which is read-only",
                                           work_tree.string(), owner->name));
    } else {
      table_.add({MountKind::write, common, common, true});
      git_dirs_.insert(common);
      committing_.insert(repository->git_dir);
    }
  }

  void add_nested(const fs::path& top) {
    std::deque<std::pair<fs::path, int>> pending{{top, entry_exists(top / ".git") ? 1 : plain_folder_depth}};
    for (std::size_t searched = 0; !pending.empty(); pending.pop_front()) {
      const auto& [directory, depth] = pending.front();
      for (const fs::path& child : entries_of_type(directory, fs::file_type::directory)) {
        const std::string name = child.filename();
        if (name.starts_with('.') || name == "node_modules" || !table_.allows_writing(child)) continue;
        if (++searched > searched_directory_limit || nested_count_ >= nested_repository_limit) {
          plan_.warnings.push_back(fmt::format(
              "{} has too many folders or repositories to search: git's hooks and config may be writable in some "
              "repositories beneath it",
              top.string()));
          return;
        }
        if (entry_exists(child / ".git")) {
          ++nested_count_;
          add(child, true, false);
        } else if (depth > 1) {
          pending.emplace_back(child, depth - 1);
        }
      }
    }
  }

  void protect_git_dir(const fs::path& git_dir, int depth) {
    if (!table_.allows_writing(git_dir)) return;
    std::error_code unwritable;
    fs::create_directory(git_dir / "hooks", unwritable);
    for (const char* name : {"hooks", "config", "config.worktree", "commondir"}) {
      table_.protect(git_dir / name);
      if (entry_type(git_dir / name) == fs::file_type::symlink) {
        plan_.warnings.push_back(
            fmt::format("{} is a link, so the sandbox cannot keep it from being changed", (git_dir / name).string()));
      }
    }
    std::ranges::move(linkable_packs(git_dir), std::back_inserter(packs_));
    protect_submodules(git_dir / "modules", depth);
    if (entry_type(git_dir / "worktrees") != fs::file_type::directory) return;
    for (const fs::path& linked : entries_of_type(git_dir / "worktrees", fs::file_type::directory)) {
      protect_worktree(linked, depth);
    }
  }

  /// Checkpoints hold these by hard links. Their directory stays writable, since fetching makes new packs.
  void protect_packs() {
    std::ranges::stable_sort(packs_, std::greater(),
                             [](const PackFile& pack) { return std::pair(pack.linked, pack.size); });
    std::set<fs::path> done;
    for (const PackFile& pack : packs_) {
      if (done.size() == protected_pack_limit && !done.contains(pack.path)) {
        if (pack.linked) {
          plan_.warnings.push_back(fmt::format(
              "the roots have over {} packs: smaller ones, such as {}, stay writable, and checkpoints may rely on them",
              protected_pack_limit, pack.path.string()));
        }
        return;
      }
      done.insert(pack.path);
      // Git would otherwise delete the index of a pack that it fails to delete, and never see that pack again.
      for (const fs::path& file : {pack.path, pack.index_path()}) table_.protect(file);
    }
  }

  void protect_worktree(const fs::path& git_dir, int depth) {
    const fs::path work_tree = work_tree_of(git_dir);
    if (committing_.contains(git_dir) || table_.allows_writing(work_tree)) {
      for (const char* name : {"commondir", "gitdir", "config.worktree"}) table_.protect(git_dir / name);
      protect_submodules(git_dir / "modules", depth);
    } else if (!work_tree.empty()) {
      // From inside, its files seem to be gone, and `git worktree prune` would delete its index and HEAD.
      table_.protect(git_dir);
      has_frozen_worktrees_ = true;
    }
  }

  /// A submodule's name may hold slashes, so its git directory lies at any depth.
  void protect_submodules(const fs::path& directory, int depth) {
    if (depth > submodule_depth_limit || entry_type(directory) != fs::file_type::directory) return;
    for (const fs::path& child : entries_of_type(directory, fs::file_type::directory)) {
      if (entry_type(child / "config") != fs::file_type::regular) {
        protect_submodules(child, depth + 1);
        continue;
      }
      protect_git_dir(child, depth + 1);
      // Not anchored: `git mv` could then move nothing into the folders above a submodule.
      const fs::path entry = work_tree_of(child) / ".git";
      if (entry.is_absolute() && entry_type(entry) == fs::file_type::regular) table_.protect(entry, false);
    }
  }

  MountTable& table_;
  const Scope& scope_;
  const DirectionLayout& direction_;
  const Settings& settings_;
  SandboxPlan& plan_;
  std::set<fs::path> git_dirs_;    // writable, with hooks and config to protect
  std::set<fs::path> committing_;  // the git directories of the work trees that may commit
  std::vector<PackFile> packs_;
  std::size_t nested_count_ = 0;
  bool has_frozen_worktrees_ = false;
};

}  // namespace

void add_repositories(MountTable& table, const SandboxPolicy& policy, SandboxPlan& plan) {
  Repositories(table, policy, plan).add_all();
}

}  // namespace banyan
