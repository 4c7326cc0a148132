#include "repository/direction_removal.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

#include "base/error.h"
#include "base/mapped.h"
#include "base/parallel.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/directions.h"
#include "direction/discard.h"
#include "direction/ignored_files.h"
#include "direction/merge/landing.h"
#include "direction/refs/left_locks.h"
#include "direction/refs/plain_refs.h"
#include "direction/refs/private_git.h"
#include "direction/refs/ref_exchange.h"
#include "direction/refs/stray_commits.h"
#include "direction/submodules.h"
#include "direction/worktree_git.h"
#include "git/repository.h"
#include "os/handles.h"
#include "session/session.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

/// Those of the commits and tags that the mainline's HEAD does not lead to, or of which git cannot tell.
std::set<std::string> off_mainline(const Git& git, std::set<std::string> objects) {
  if (objects.empty()) return {};
  std::string questions;
  for (const std::string& object : objects) questions += object + "^{commit}\n";
  const std::string answers = git.run({"cat-file", "--batch-check=%(objectname)"}, {.input = questions});
  const std::vector<std::string_view> commits = split(answers, '\n');
  std::string revisions = "^HEAD\n";
  for (const std::string_view commit : commits) {
    if (is_object_id(commit)) revisions.append(commit).push_back('\n');
  }
  const ProcessResult listing = git.try_run({"rev-list", "--stdin"}, {.input = revisions});
  if (listing.status != 0 || listing.truncated || commits.size() != objects.size()) return objects;
  const std::vector<std::string_view> lines = split(listing.out, '\n');
  const std::set<std::string_view> unreached(lines.begin(), lines.end());
  auto object = objects.begin();
  for (const std::string_view commit : commits)
    object = is_object_id(commit) && !unreached.contains(commit) ? objects.erase(object) : std::next(object);
  return objects;
}

class RemovalPlanner {
 public:
  RemovalPlanner(const Direction& direction, const Worktree& tree, const SandboxPolicy& policy)
      : direction_(direction), tree_(tree), policy_(policy), plan_{tree} {}

  WorktreeRemoval plan(const WorktreeStanding& standing, const std::optional<SessionScope>& inside,
                       const std::stop_token& stop) && {
    if (!tree_.own_branch) plan_.obstacles.push_back("is on your own branch " + tree_.branch);
    if (standing.problem.empty()) {
      const Git git = inside->git(tree_.path);
      const RepositoryStatus status = work_tree_status(*inside, tree_.path, stop);
      add_work(standing, git, status);
      const auto files =
          WorkTreeFiles::read(inside->host().tables, policy_, {tree_.path, tree_.git_dir, tree_.common_dir});
      if (files && !files->has_inner_repositories() && standing.departure.empty()) {
        const fs::path view = view_directory(direction_, tree_, policy_.directories) / "git";
        overlooked_ = overlooked_entries(git, tree_, *files, status, view, policy_.caller);
      } else {
        look_through(*inside, "", stop);
      }
      std::ranges::copy(carried_files(tree_), std::back_inserter(overlooked_));
      add_unlisted_submodules(inside);
      if (!plan_.keeps_whole) add_leftovers();
    } else if (directory_stands(tree_.path)) {
      keep_whole("cannot be checked for work: " + standing.problem);
    } else {
      add_unlisted_submodules(std::nullopt);
    }
    if (const std::string operation = unfinished_git_operation(tree_.git_dir); !operation.empty()) {
      plan_.obstacles.push_back("is in the middle of " + operation);
    }
    if (repository_at(tree_.mainline)) {
      add_other_refs(standing);
      add_stray_commits(standing);
    }
    return std::move(plan_);
  }

 private:
  void keep(const std::string& name, const std::string& commit) {
    plan_.recovery_refs[recovery_prefix(direction_) + name] = commit;
  }

  void keep_to_go_on(const std::string& name, const std::string& commit, const std::string& head) {
    keep(name, commit);
    if (!plan_.work_ref.empty()) return;
    plan_.work_ref = recovery_prefix(direction_) + name;
    plan_.work_head = head;
  }

  void keep_whole(std::string obstacle) {
    if (std::ranges::count(plan_.obstacles, obstacle) == 0) plan_.obstacles.push_back(std::move(obstacle));
    plan_.keeps_whole = true;
  }

  void add_work(const WorktreeStanding& standing, const Git& git, const RepositoryStatus& status) {
    const WorkSnapshot& work = standing.work;
    if (!standing.merged && (standing.ahead > 0 || !work.files.empty())) {
      if (standing.ahead > 0) plan_.obstacles.push_back("has " + counted(standing.ahead, "unmerged commit"));
      if (!work.files.empty()) plan_.obstacles.push_back("has " + counted(work.files.size(), "uncommitted file"));
      // Anew, since the one that is remembered may have been pruned.
      const WorkSnapshot fresh = snapshot_work(git, tree_, status);
      keep_to_go_on("work", fresh.commit, fresh.head);
    } else if (standing.ahead > 0 && tree_.own_branch) {
      // Only their sum is in the mainline: what one commit added, a later one may have taken out.
      keep("commits", work.head);
    }
    for (const std::string& path : work.left_out) keep_whole("has work in the repository " + path);
    const auto staged_only = [](const StatusEntry& entry) {
      return entry.staged != FileState::unchanged && entry.unstaged != FileState::unchanged;
    };
    if (std::ranges::none_of(status.entries, staged_only)) return;
    plan_.obstacles.emplace_back("has staged changes that its files lack");
    // In a copy, so that no lock is taken. Conflicts fit in no tree, and their sides are in commits.
    const ScratchIndex index(git, tree_.git_dir);
    std::map<std::string, GitEntry> conflicts;
    for (const StatusEntry& entry : status.entries) {
      if (entry.unstaged == FileState::conflicted) conflicts[entry.path] = {};
    }
    set_index_entries(index.git(), conflicts);
    keep("index", temporary_commit(git, index.write_tree(), {work.head}));
  }

  void add_leftovers() {
    Leftovers found = find_leftovers(overlooked_, direction_, tree_, policy_.settings.list("checkpoints.rebuildable"));
    if (found.unreadable.empty()) {
      plan_.leftovers = std::move(found);
    } else {
      keep_whole("has ignored files that cannot be read: " + some_paths(found.unreadable));
    }
  }

  /// Goes through one work tree and the repositories in it, whatever their settings hide from `git status`.
  void look_through(const SessionScope& inside, const fs::path& outer, const std::stop_token& stop) {
    const fs::path directory = normal_path(tree_.path / outer);
    const Git git = inside.git(directory);
    for (const std::string& entry : overlooked_entries(git, directory, stop)) overlooked_.push_back(outer / entry);
    for (const std::string& gitlink : gitlinks_of(git)) {
      const fs::path path = outer / gitlink;
      if (!directory_stands(tree_.path / path) ||
          std::ranges::count(direction_.worktrees, tree_.path / path, &Worktree::path) > 0) {
        continue;
      }
      if (const auto repository = repository_at(tree_.path / path)) {
        seen_git_dirs_.insert(repository->git_dir);
        add_submodule(inside.git(tree_.path / path), path);
        look_through(inside, path, stop);
      } else {
        overlooked_.push_back(path / "");  // Git does not look into a submodule that was never filled.
      }
    }
  }

  // A submodule's objects lie in the worktree or in its git directory, and go with it.
  void add_submodule(const Git& git, const fs::path& path) {
    if (!read_status(git).entries.empty()) keep_whole("has work in the repository " + (path / "").string());
    const std::string commits = git.run({"rev-list", "--all", "--reflog", "--not", "--remotes"});
    if (commits.empty()) return;
    if (repository_at(tree_.mainline / path)) {
      const ProcessResult known =
          filling_git(policy_, tree_, tree_.mainline / path).try_run({"cat-file", "--batch-check"}, {.input = commits});
      if (known.status == 0 && known.out.find(" missing") == std::string::npos) return;
    }
    keep_whole(fmt::format("has commits in the submodule {} that the mainline's copy lacks", path.string()));
  }

  /// Those that were removed or emptied, whose git directories stay. Without a session they cannot be looked into.
  void add_unlisted_submodules(const std::optional<SessionScope>& inside) {
    for (const fs::path& git_dir : submodule_git_dirs(tree_)) {
      if (seen_git_dirs_.contains(git_dir)) continue;
      if (inside) {
        const ProcessResult own = inside->git(tree_.path)
                                      .try_run({"--git-dir", git_dir, "--work-tree", tree_.path, "rev-list", "-1",
                                                "--all", "--reflog", "--not", "--remotes"});
        if (own.status == 0 && own.out.empty()) continue;
      }
      keep_whole("may have commits in its former submodule " +
                 git_dir.lexically_relative(tree_.git_dir / "modules").string());
    }
  }

  void add_stray_commits(const WorktreeStanding& standing) {
    const Git git = repository_git(policy_, tree_);
    if (const std::string stash = autostash_of(tree_); !stash.empty() && !commit_at(git, stash).empty())
      keep("autostash", stash);
    std::vector<std::string> kept;
    kept.reserve(plan_.recovery_refs.size());
    for (const auto& [ref, commit] : plan_.recovery_refs) kept.push_back(commit);
    if (standing.problem.empty() && standing.ahead == 0) kept.push_back(standing.work.head);
    const std::string strays = gather_stray_commits(git, direction_, tree_, policy_.directories, kept);
    if (!strays.empty()) keep("reflog", strays);
  }

  void add_other_refs(const WorktreeStanding& standing) {
    const Git git = repository_git(policy_, tree_);
    const std::string tip = commit_in_repository(git, tree_, branch_ref(tree_));
    const std::vector<PrivateRef> refs = private_refs(direction_, tree_, policy_.directories);
    std::set<std::string> others{tip};
    for (const PrivateRef& ref : refs) others.insert(ref.commit);
    others.erase("");
    others.erase(standing.work.head);
    const std::set<std::string> unmerged = off_mainline(git, others);
    if (unmerged.contains(tip)) {
      plan_.obstacles.push_back("has unmerged commits on " + tree_.branch);
      keep_to_go_on("branch", tip, tip);
    }
    int number = 0;
    for (const PrivateRef& ref : refs) {
      if (!unmerged.contains(ref.commit)) continue;
      const bool stash = ref.name.starts_with("stash");
      plan_.obstacles.push_back(fmt::format("has {}, which only its sandbox knows", ref.name));
      keep(stash ? fmt::format("stash-{}", number++) : ref.name, ref.commit);
    }
  }

  const Direction& direction_;
  const Worktree& tree_;
  const SandboxPolicy& policy_;
  WorktreeRemoval plan_;
  std::vector<std::string> overlooked_;
  std::set<fs::path> seen_git_dirs_;
};

void move_aside(const Worktree& tree, const fs::path& kept) {
  fs::path place = kept;
  while (entry_exists(place) || entry_exists(place.string() + ".modules")) place += "-again";
  private_directory(place.parent_path());
  if (directory_stands(tree.git_dir / "modules")) {
    fs::copy(tree.git_dir / "modules", place.string() + ".modules",
             fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  }
  if (directory_stands(tree.path)) fs::rename(tree.path, place);
}

void save_kept(const Direction& direction, const WorktreeRemoval& plan, const SandboxPolicy& policy) {
  std::string updates;
  for (const auto& [ref, commit] : plan.recovery_refs) {
    if (!try_create_plain_ref(plan.tree.common_dir, ref, commit)) updates += fmt::format("update {} {}\n", ref, commit);
  }
  if (!updates.empty()) {
    const RefUpdate update(policy.directories, plan.tree.common_dir,
                           mapped(plan.recovery_refs, [](const auto& ref) { return ref.first; }));
    repository_git(policy, plan.tree).run({"update-ref", "--stdin"}, {.input = updates});
  }
  if (plan.leftovers.kept.empty()) return;
  const fs::path kept = fs::canonical(private_directory(kept_directory(policy.directories, direction, plan.tree)));
  for (const std::string& path : plan.leftovers.kept) {
    // An interrupted removal may have left an older or a partial copy.
    if (!path.ends_with('/') && fs::weakly_canonical((kept / path).parent_path()) == (kept / path).parent_path())
      fs::remove(kept / path);
    if (const auto cause = keep_entry(plan.tree.path, path, kept)) {
      throw Error(ErrorKind::failed, fmt::format("no copy of {}:{} can be kept: {}", plan.tree.name, path, *cause),
                  "Nothing was removed. Move or delete that file, then try again.");
    }
  }
  if (!try_sync_file_system(try_open_beneath(try_open_canonical(kept), ".", OpenAs::directory))) {
    throw system_error("write " + kept.string());
  }
}

}  // namespace

WorktreeRemoval plan_removal(const Direction& direction, const WorktreeStanding& standing,
                             const std::optional<SessionScope>& inside, const SandboxPolicy& policy,
                             const std::stop_token& stop) {
  return RemovalPlanner(direction, standing.tree, policy).plan(standing, inside, stop);
}

fs::path kept_directory(const Directories& directories, const Direction& direction, const Worktree& tree) {
  return directories.data / "removed" / direction.label() / tree.name;
}

std::vector<std::string> remove_direction(const DirectionHost& host, Direction direction,
                                          const std::vector<WorktreeRemoval>& plans, const SandboxPolicy& policy) {
  side_by_side(plans.size(), [&](std::size_t at) { save_kept(direction, plans[at], policy); });
  for (const WorktreeRemoval& plan : std::views::reverse(plans)) {
    if (plan.keeps_whole) move_aside(plan.tree, kept_directory(policy.directories, direction, plan.tree));
  }
  direction.state = DirectionState::removing;
  Directions(host.database).save(direction);
  return discard_direction(host, direction, policy, BranchWork::is_safe);
}

}  // namespace banyan
