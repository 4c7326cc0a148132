#include "direction/opening_plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/ids.h"
#include "base/shell.h"
#include "base/text.h"
#include "direction/branch_choice.h"
#include "direction/branches.h"
#include "direction/trash.h"
#include "direction/worktree_git.h"
#include "git/config.h"
#include "git/repository.h"
#include "git/view/exchange.h"
#include "git/work_tree.h"
#include "sandbox/backend.h"
#include "workspace/names.h"

namespace banyan {
namespace {

constexpr const char* leave_out_hint = "or leave it out by naming the others with --only.";

void check_direction_name(const std::string& name) {
  check_name(name, "direction");
  if (name == mainline_name) {
    throw Error(ErrorKind::refused, "mainline stands for the projects' own directories", "Choose another name.");
  }
}

std::vector<const SavedRoot*> roots_to_write(const Workspace& workspace, const std::vector<std::string>& only) {
  for (const std::string& name : only) {
    if (!workspace.root_named(name).writable) {
      throw Error(ErrorKind::refused, fmt::format("{} is read-only in {}", name, workspace.name),
                  "Name only projects that can be written.");
    }
  }
  std::vector<const SavedRoot*> roots = workspace.roots();
  std::erase_if(roots, [&](const SavedRoot* root) {
    return !root->writable || (!only.empty() && std::ranges::count(only, root->name) == 0);
  });
  return roots;
}

std::string start_of(const Worktree& tree) { return tree.own_branch ? tree.base_commit : branch_ref(tree); }

class OpeningPlanner {
 public:
  OpeningPlanner(const Workspace& workspace, const OpeningRequest& request, const SandboxPolicy& policy)
      : workspace_(workspace), request_(request), policy_(policy), home_(fs::weakly_canonical(policy.caller.home())) {
    direction_ = {.id = new_id('d'),
                  .workspace_id = workspace.id,
                  .name = is_spare() ? workspace.name : request.name,
                  .goal = request.goal};
    direction_.created_at = now();
    direction_.directory = private_directory(directions_folder(policy.directories)) / direction_.label();
    // Higher than today's roots need, so that one which is added later has its place too.
    const bool all_at_home = std::ranges::all_of(
        workspace.roots(), [&](const SavedRoot* root) { return root->path != home_ && is_within(root->path, home_); });
    anchor_ = all_at_home ? home_ : "/";
  }

  OpeningPlan plan() && {
    for (const SavedRoot* root : roots_to_write(workspace_, request_.only)) place(*root);
    if (direction_.worktrees.empty()) {
      throw Error(ErrorKind::refused, "none of these projects is a writable git repository, so nothing can be isolated",
                  "A direction is made of git worktrees. On the mainline, checkpoints cover plain folders too.");
    }
    branches_.require_start_found();
    check_nesting();
    check_space();
    const bool is_whole =
        request_.with_dependencies && direction_.placements.size() == roots_to_write(workspace_, {}).size();
    return {std::move(direction_), std::move(notices_), request_.with_dependencies, is_whole};
  }

 private:
  bool is_spare() const { return request_.name.empty(); }

  fs::path in_direction(const fs::path& path) const { return direction_.directory / path.lexically_relative(anchor_); }

  /// Without a view, a direction's git could only read.
  void require_plain_git_directory(const std::string& name, const Repository& repository) const {
    if (can_have_view(repository.common_dir) || !can_mount(policy_)) return;
    throw Error(
        ErrorKind::refused,
        fmt::format("git could not commit in a direction of {}: {} has a link for its config, objects, refs or logs",
                    name, repository.common_dir.string()),
        fmt::format("Move the link's target to where the link is, {}", leave_out_hint));
  }

  void place(const SavedRoot& root) {
    if (!directory_stands(root.path)) {
      throw Error(ErrorKind::not_found, fmt::format("{} is missing at {}", root.name, root.path.string()),
                  fmt::format("Run `banyan project relocate {} DIR`, {}", shell_word(root.name), leave_out_hint));
    }
    const fs::path original = checkout_for(root);
    const auto repository = enclosing_repository(original);
    if (!repository || is_within(home_, repository->work_tree) || is_bare(*repository)) return share(root);
    require_plain_git_directory(root.name, *repository);
    Worktree tree{root.name, repository->work_tree, in_direction(repository->work_tree), repository->common_dir};
    const Git git = inspecting_git(policy_, tree);
    const std::string inner = original == tree.mainline ? "" : original.lexically_relative(tree.mainline).string();
    if (!inner.empty() && git.try_run({"--no-literal-pathspecs", "check-ignore", "-q", "./" + inner}).status == 0) {
      return share(root);
    }
    auto& trees = direction_.worktrees;
    auto held = std::ranges::find(trees, tree.mainline, &Worktree::mainline);
    if (held == trees.end()) {
      choose_branch(git, tree);
      held = trees.insert(
          std::ranges::find_if(trees, [&](const Worktree& other) { return is_within(other.mainline, tree.mainline); }),
          tree);
    }
    if (!inner.empty() && git.try_run({"cat-file", "-e", start_of(*held) + ':' + inner}).status != 0) {
      throw Error(ErrorKind::refused, fmt::format("{} has no committed file, so its copy would be missing", root.name),
                  fmt::format("Commit it, {}", leave_out_hint));
    }
    direction_.placements.push_back({root.id, original, in_direction(original)});
  }

  /// For the folder of a bare repository and its worktrees, one of those: the one that the user is in, else that of
  /// the default branch, else the only one.
  fs::path checkout_for(const SavedRoot& root) {
    const auto bare = repository_at(root.path);
    if (!bare || !is_bare(*bare)) return root.path;
    const Git git = inspecting_git(policy_, {root.name, root.path, in_direction(root.path), bare->common_dir});
    const std::string branch = current_branch(git);
    const fs::path usual = branch.empty() ? "" : holder_of_branch(git, branch);
    std::vector<fs::path> checkouts;
    for (const fs::path& git_dir : entries_of_type(bare->common_dir / "worktrees", fs::file_type::directory)) {
      if (fs::path path = work_tree_of(git_dir); is_within(path, root.path)) checkouts.push_back(std::move(path));
    }
    if (checkouts.empty()) return root.path;
    auto chosen =
        std::ranges::find_if(checkouts, [&](const fs::path& path) { return is_within(policy_.caller.cwd, path); });
    if (chosen == checkouts.end()) chosen = std::ranges::find(checkouts, usual);
    if (checkouts.size() == 1) chosen = checkouts.begin();
    if (chosen == checkouts.end()) {
      throw Error(ErrorKind::refused,
                  fmt::format("{} holds {}, and none is on its default branch", root.name,
                              counted(checkouts.size(), "worktree")),
                  "Run the command in the one to start from.");
    }
    notices_.push_back(fmt::format("{} holds the worktrees of a bare repository, so {} stands for its mainline.",
                                   root.name, chosen->lexically_relative(root.path).string()));
    return *chosen;
  }

  void share(const SavedRoot& root) {
    direction_.placements.push_back({root.id, root.path, root.path});
    notices_.push_back(
        fmt::format("warning: {} has no git, so all directions share it: edits there can collide.", root.name));
  }

  void choose_branch(const Git& git, Worktree& tree) {
    if (const auto twin = std::ranges::find(direction_.worktrees, tree.common_dir, &Worktree::common_dir);
        twin != direction_.worktrees.end()) {
      throw Error(ErrorKind::refused,
                  fmt::format("{} and {} are worktrees of one repository, which can give a branch to only one",
                              twin->name, tree.name),
                  "Leave one out by naming the others with --only.");
    }
    branches_.choose_base(git, tree);
    if (!is_spare()) branches_.choose_branch(git, tree);
  }

  // A nested repository that is neither ignored nor a submodule would be committed to the outer one as work.
  void check_nesting() const {
    for (const Worktree& outer : direction_.worktrees) {
      for (const Worktree& inner : direction_.worktrees) {
        if (&inner == &outer || !is_within(inner.mainline, outer.mainline)) continue;
        const std::string path = inner.mainline.lexically_relative(outer.mainline);
        if (inspecting_git(policy_, outer).run({"ls-files", "--others", "--exclude-standard", "--", path}).empty()) {
          continue;
        }
        throw Error(
            ErrorKind::refused,
            fmt::format("{} lies in {}, which neither ignores it nor has it as a submodule", inner.name, outer.name),
            fmt::format("Add /{}/ to the .gitignore of {}, {}", path, outer.name, leave_out_hint));
      }
    }
  }

  void check_space() const {
    const std::uint64_t available = fs::space(direction_.directory.parent_path()).available;
    if (available >= ample_space) return;
    const std::uint64_t needed = checkout_size(direction_, policy_);
    if (needed <= available) return;
    throw Error(ErrorKind::refused,
                fmt::format("the worktrees need {}, and {} has {} free", human_size(needed),
                            direction_.directory.parent_path().string(), human_size(available)),
                "Free some space, or copy fewer projects with --only.");
  }

  const Workspace& workspace_;
  const OpeningRequest& request_;
  const SandboxPolicy& policy_;
  fs::path home_;
  fs::path anchor_;  // what the direction's directory stands for
  Direction direction_;
  std::vector<std::string> notices_;
  BranchChoice branches_{direction_, request_, policy_, notices_};
};

}  // namespace

std::uint64_t bytes_on_disk(std::uint64_t size) {
  constexpr std::uint64_t block = 4096;
  return (size + block - 1) / block * block;
}

std::uint64_t checkout_size(const Direction& planned, const SandboxPolicy& policy) {
  std::uint64_t total = 0;
  for (const Worktree& tree : planned.worktrees) {
    // A partial clone cannot tell the size of what it lacks.
    const std::string sizes =
        inspecting_git(policy, tree).try_run({"ls-tree", "-r", "--format=%(objectsize)", start_of(tree)}).out;
    for (const auto line : split(sizes, '\n')) total += bytes_on_disk(leading_number(line) + 1);
  }
  return total;
}

OpeningPlan plan_opening(const Workspace& workspace, const OpeningRequest& request, const SandboxPolicy& policy) {
  check_direction_name(request.name);
  return OpeningPlanner(workspace, request, policy).plan();
}

Direction plan_spare(const Workspace& workspace, const SandboxPolicy& policy) {
  return OpeningPlanner(workspace, {}, policy).plan().direction;
}

}  // namespace banyan
