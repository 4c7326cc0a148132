#include "sandbox/repositories.h"

#include <fmt/format.h>

#include <algorithm>

#include "git/linked_parts.h"
#include "git/repository.h"
#include "git/view/exchange.h"
#include "git/work_tree.h"
#include "sandbox/git_views.h"
#include "sandbox/grant_command.h"
#include "sandbox/lenders.h"
#include "sandbox/nested_repositories.h"
#include "sandbox/tools/git_secrets.h"
#include "sandbox/view_mounts.h"

namespace banyan {
namespace {

class Repositories {
 public:
  Repositories(MountTable& table, const SandboxPolicy& policy, SandboxPlan& plan, bool mounts)
      : table_(table),
        policy_(policy),
        direction_(policy.direction),
        plan_(plan),
        has_views_(mounts && policy.git.views != nullptr && !policy.git.writes_repositories) {}

  void add_all() {
    const std::vector<ViewRoot> roots = view_roots(policy_.scope);
    for (const ViewRoot& root : roots) {
      // It says which git directory the user's own git uses.
      if (entry_type(root.path / ".git") == fs::file_type::regular) table_.protect(root.path / ".git");
      add(root.path, root.access == ViewAccess::write);
      inner_.push_back(root.path);
    }
    for (const ViewRoot& root : roots) {
      if (table_.allows_writing(root.path)) add_nested(root.path);
    }
    for (const auto& [common_dir, writable] : git_dirs_) inner_.push_back(common_dir);
    for (const GitView& view : direction_.views) inner_.push_back(view.common_dir);
    for (const auto& [common_dir, writable] : git_dirs_) show(common_dir, writable);
    for (const GitView& view : direction_.views) show(view);
    add_lenders();
    if (git_dirs_.empty() && direction_.views.empty()) return;
    // It would go on in the background, be killed with the sandbox, and leave its locks. The user's git does it.
    std::string& options = plan_.env["GIT_CONFIG_PARAMETERS"];
    options += fmt::format("{}'maintenance.auto=false' 'gc.auto=0'", options.empty() ? "" : " ");
  }

 private:
  /// Whatever a `.git` file says, it opens no way from a direction to a git directory of the mainline.
  bool is_kept_from_direction(const Repository& repository) const {
    if (table_.allows_writing(repository.common_dir)) return false;
    return is_within(repository.work_tree, direction_.directory) ||
           std::ranges::any_of(direction_.views,
                               [&](const GitView& view) { return is_within(repository.common_dir, view.common_dir); });
  }

  bool is_of_direction(const Repository& repository) const {
    return std::ranges::any_of(direction_.views, [&](const GitView& view) {
      return is_within(repository.work_tree, view.work_tree) && is_within(repository.git_dir, view.git_dir);
    });
  }

  void add(const fs::path& work_tree, bool writable) {
    const auto has_view = [&](const GitView& view) {
      return work_tree == view.work_tree || work_tree == view.mainline;
    };
    if (std::ranges::any_of(direction_.views, has_view)) return;
    // Whatever state it is in: one command could break a repository, and the next repair it.
    if (const fs::path entry = work_tree / ".git"; entry_type(entry) == fs::file_type::directory &&
                                                   entry_exists(entry / "config") && table_.allows_writing(entry)) {
      git_dirs_[entry] = true;
    }
    const auto repository = repository_at(work_tree);
    if (!repository || is_of_direction(*repository)) return;
    const fs::path& common = repository->common_dir;
    if (is_kept_from_direction(*repository)) {
      plan_.warnings.push_back(fmt::format("git will not work in {}: its git directory, {}, belongs to the mainline",
                                           work_tree.string(), common.string()));
    } else if (!points_back(*repository)) {
      if (table_.allows_writing(common)) git_dirs_[common] = true;
      if (table_.shows(common)) return;
      const bool is_link = entry_type(work_tree / ".git") == fs::file_type::symlink;
      plan_.warnings.push_back(
          fmt::format("git will not work in {}: its git directory, {}, does not name it as a work tree. If that is "
                      "its repository, {}. Or, though undo then leaves its commits alone, run {}",
                      work_tree.string(), common.string(),
                      is_link ? "move it to where the link .git is" : "run `git worktree repair` there",
                      grant_command("write", common.native(), policy_.settings)));
    } else if (const Root* owner = policy_.scope.owner(common);
               writable && owner != nullptr && !owner->writable && owner->kind != RootKind::repository) {
      plan_.warnings.push_back(fmt::format("git cannot commit in {}: its git directory lies in {}, which is read-only",
                                           work_tree.string(), owner->name));
    } else {
      git_dirs_[common] |= writable;
    }
  }

  void add_nested(const fs::path& top) {
    const NestedRepositories found =
        find_nested_repositories(top, [&](const fs::path& folder) { return table_.allows_writing(folder); });
    for (const fs::path& work_tree : found.work_trees) add(work_tree, true);
    for (const fs::path& git_dir : found.bare) git_dirs_[git_dir] = true;
    if (found.is_complete) return;
    plan_.warnings.push_back(
        fmt::format("{} has too many folders or repositories to search: git's hooks and config may be writable in some "
                    "repositories beneath it",
                    top.string()));
  }

  static bool holds_logins(const fs::path& common_dir) {
    return std::ranges::any_of(parse_git_config(read_git_file(common_dir / "config")),
                               [](const GitConfigEntry& entry) { return without_git_secret(entry) != entry; });
  }

  void show(const fs::path& common_dir, bool writable) {
    // A submodule's lies in its parent's, which comes first.
    const Mount* outer = table_.covering(common_dir);
    if (outer != nullptr && viewed_.contains(outer->path) && (outer->kind == MountKind::write || !writable)) return;
    const bool is_root = std::ranges::count(policy_.scope.roots, common_dir, &Root::path) > 0;
    if (has_views_ && (is_root || !can_have_view(common_dir))) {
      if (writable) {
        plan_.warnings.push_back(
            fmt::format("{} {}, so the sandbox cannot keep its hooks, settings and objects from being changed",
                        common_dir.string(), is_root ? "is a root itself" : "has links for some of its parts"));
      }
    } else if (has_views_ && (!entry_exists(common_dir / "HEAD") || !may_write(common_dir))) {
      return table_.add({MountKind::read, common_dir, common_dir, true});
    } else if (has_views_ && (writable || holds_logins(common_dir))) {
      return show_view(view_layout(policy_, common_dir), writable);
    }
    writable ? table_.add({MountKind::write, common_dir, common_dir, true}) : table_.reveal(common_dir);
  }

  void show(const GitView& view) {
    std::error_code gone;
    if (fs::canonical(view.git_dir, gone) != view.git_dir || gone) return;
    table_.protect(view.work_tree / ".git");
    if (has_views_ && can_have_view(view.common_dir)) return show_view(view_layout(policy_, view), view.writable);
    if (has_views_) {
      plan_.warnings.push_back(fmt::format("git cannot commit in {}: {} has links for some of its parts",
                                           view.work_tree.string(), view.common_dir.string()));
    }
    const bool writable = view.writable && !has_views_;
    table_.add({writable ? MountKind::write : MountKind::read, view.common_dir, view.common_dir, true});
  }

  void show_view(const ViewLayout& layout, bool writable) {
    viewed_.insert(layout.real);
    borrowers_.merge(mount_view(table_, policy_, plan_, layout, writable, inner_));
  }

  void add_lenders() {
    if (policy_.git.views == nullptr) return;
    std::vector<fs::path> roots;
    for (const ViewRoot& root : policy_.git.roots.empty() ? view_roots(policy_.scope) : policy_.git.roots) {
      if (!is_within(root.path, direction_.directory)) roots.push_back(root.path);
    }
    for (const GitView& view : direction_.views) {
      roots.push_back(view.mainline);
      borrowers_.insert(view.common_dir);
    }
    for (const auto& [common_dir, writable] : git_dirs_) borrowers_.insert(common_dir);
    const KnownLenders known(policy_.directories, roots);
    for (const fs::path& borrower : borrowers_) {
      for (const fs::path& lender : lenders_of(borrower)) {
        if (!entry_exists(lender) || lend(known, lender)) continue;
        plan_.warnings.push_back(fmt::format("git lacks the objects that {} borrows. If you set that up, run {}",
                                             borrower.string(),
                                             grant_command("read", lender.native(), policy_.settings)));
      }
      for (const LinkedPart& part : linked_parts(borrower)) {
        if (std::ranges::none_of(roots, [&](const fs::path& root) { return is_within(part.target, root); }))
          add_link_target(known, borrower, part);
      }
    }
  }

  /// Whether the sandbox has it now.
  bool lend(const KnownLenders& known, const fs::path& lender) {
    const Mount* outer = table_.covering(lender);
    if (outer != nullptr && outer->kind != MountKind::scratch && outer->kind != MountKind::sealed) return true;
    std::error_code gone;
    if (!known.has(lender)) return table_.shows(fs::canonical(lender, gone));
    table_.reveal(lender);
    return true;
  }

  void add_link_target(const KnownLenders& known, const fs::path& common_dir, const LinkedPart& part) {
    const bool is_shown = lend(known, part.target);
    const bool is_written = part.holds_history() && table_.allows_writing(common_dir);
    std::error_code gone;
    if (is_written ? table_.allows_writing(fs::canonical(part.target, gone)) : is_shown) return;
    const char* access = is_written ? "write" : "read";
    plan_.warnings.push_back(
        fmt::format("git cannot {} {}, a link that leads out of the sandbox. If you set that up, run {}", access,
                    (common_dir / part.name).string(), grant_command(access, part.target.native(), policy_.settings)));
  }

  MountTable& table_;
  const SandboxPolicy& policy_;
  const DirectionLayout& direction_;
  SandboxPlan& plan_;
  bool has_views_;
  std::map<fs::path, bool> git_dirs_;  // the common ones, and whether git may write there
  std::vector<fs::path> inner_;        // all that is mounted, and may lie in one of them
  std::set<fs::path> viewed_;
  std::set<fs::path> borrowers_;  // the git directories whose objects are shown
};

}  // namespace

void add_repositories(MountTable& table, const SandboxPolicy& policy, SandboxPlan& plan, bool mounts) {
  Repositories(table, policy, plan, mounts).add_all();
}

}  // namespace banyan
