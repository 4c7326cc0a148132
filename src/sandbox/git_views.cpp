#include "sandbox/git_views.h"

#include <algorithm>

#include "git/hooks.h"
#include "git/repository.h"
#include "git/view/side.h"
#include "git/view/views.h"
#include "sandbox/backend.h"
#include "sandbox/directory_key.h"
#include "sandbox/plan.h"

namespace banyan {
namespace {

ViewLayout layout_without_state(const SandboxPolicy& policy, const fs::path& common_dir) {
  const fs::path data = fs::weakly_canonical(policy.directories.data);
  ViewLayout layout{common_dir, data / "views", data / "borrowed" / directory_key(common_dir),
                    policy.git.roots.empty() ? view_roots(policy.scope) : policy.git.roots, policy.untrusted};
  // The directions lie there.
  layout.roots.push_back({data, ViewAccess::none});
  return layout;
}

std::vector<fs::path> places_of_repositories(const SandboxPolicy& policy) {
  std::vector<fs::path> places;
  for (const ViewRoot& root : view_roots(policy.scope)) {
    places.push_back(root.path);
    if (const auto repository = enclosing_repository(root.path)) places.push_back(repository->common_dir);
  }
  return places;
}

}  // namespace

std::vector<ViewRoot> view_roots(const Scope& scope) {
  std::vector<ViewRoot> roots;
  for (const Root& root : scope.roots) {
    const auto is_writable_part = [&](const Root& inner) {
      const auto repository = inner.writable ? enclosing_repository(inner.path) : std::nullopt;
      return repository && repository->work_tree == root.path;
    };
    const bool commits =
        root.writable || (root.kind == RootKind::repository && std::ranges::any_of(scope.roots, is_writable_part));
    roots.push_back({root.path, commits ? ViewAccess::write : ViewAccess::read});
  }
  if (scope.boundary.has_relative_path() && scope.owner(scope.boundary) == nullptr)
    roots.push_back({scope.boundary, ViewAccess::write});
  std::ranges::stable_sort(roots, {}, &ViewRoot::path);
  return roots;
}

ViewLayout view_layout(const SandboxPolicy& policy, const fs::path& common_dir) {
  ViewLayout layout = layout_without_state(policy, common_dir);
  layout.untrusted = untrusted_paths(policy);
  // A view holds hooks and settings, which must not run where more can be written than where they were made.
  std::string scope = policy.narrowed ? "narrowed" : "";
  for (const ViewRoot& root : layout.roots)
    scope += fmt::format("\n{}{}", static_cast<int>(root.access), root.path.native());
  layout.state /= fmt::format("mainline-{:.20}/{}", digest_of({scope}), directory_key(common_dir));
  return layout;
}

ViewLayout view_layout(const SandboxPolicy& policy, const GitView& view) {
  ViewLayout layout = layout_without_state(policy, view.common_dir);
  layout.state = view.private_dir.parent_path();
  std::erase_if(layout.roots, [](const ViewRoot& root) { return root.access != ViewAccess::none; });
  layout.roots.push_back({view.work_tree, ViewAccess::write});
  // So that a submodule can be cloned from another project's copy.
  for (const GitView& other : policy.direction.views) layout.roots.push_back({other.common_dir, ViewAccess::read});
  layout.direction = ViewedDirection{policy.direction.id, view.name, view.git_dir, view.branch, view.base_branch};
  return layout;
}

Git carrying_git(const SandboxPolicy& policy, const fs::path& git_dir, std::vector<Grant> grants) {
  grants.push_back({Grant::Kind::write, git_dir});
  std::vector<fs::path> untrusted = untrusted_paths(policy);
  SandboxPolicy narrow{.scope = Scope{.roots = {{RootKind::repository, "git", git_dir, git_dir, false}}},
                       .caller = policy.caller,
                       .directories = policy.directories,
                       .enabled = policy.enabled,
                       .grants = std::move(grants),
                       .untrusted = std::move(untrusted)};
  narrow.residents = policy.residents;
  narrow.shares_plans = true;
  return without_hooks(
      {git_dir, policy.caller, [run = confined_runner(std::move(narrow))](Command command, const RunOptions& options) {
         command.argv.insert(command.argv.begin() + 1, {"--git-dir=.", "--work-tree=."});
         command.env["GIT_ALLOW_PROTOCOL"] = "none";
         return run(std::move(command), options);
       }});
}

CarryingGit carrying_git(const SandboxPolicy& policy) {
  return [kept = std::make_shared<const SandboxPolicy>(policy)](const fs::path& git_dir) {
    return carrying_git(*kept, git_dir);
  };
}

void carry_out_git(const SandboxPolicy& policy, bool throws) {
  if (policy.git.views == nullptr) return;
  policy.git.views->exchange_within([&] { return places_of_repositories(policy); }, carrying_git(policy), throws);
}

void exchange_git(const SandboxPolicy& policy, bool throws) {
  carry_out_git(policy, throws);
  if (policy.git.views == nullptr || policy.direction.views.empty()) return;
  const CarryingGit git = carrying_git(policy);
  // A checkpoint holds a direction's view, which must therefore be there before the first command.
  for (const GitView& view : policy.direction.views) {
    if (entry_exists(view.git_dir) && (entry_exists(view.private_dir) || can_mount(policy)))
      policy.git.views->exchange(view_layout(policy, view), git, throws);
  }
}

fs::path renew_view(const SandboxPolicy& policy, const fs::path& directory) {
  const auto repository = enclosing_repository(directory);
  if (!repository || policy.git.views == nullptr) return {};
  const std::vector<GitView>& views = policy.direction.views;
  const auto own = std::ranges::find(views, repository->work_tree, &GitView::work_tree);
  const ViewLayout layout =
      own != views.end() ? view_layout(policy, *own) : view_layout(policy, repository->common_dir);
  if (!entry_exists(layout.inside())) return {};
  policy.git.views->renew(layout);
  return layout.inside();
}

std::vector<std::string> take_view_notices(const SandboxPolicy& policy) {
  std::vector<std::string> notices = policy.git.views->take_notices(places_of_repositories(policy));
  for (const GitView& view : policy.direction.views) {
    std::ranges::move(policy.git.views->take_notices(view_layout(policy, view)), std::back_inserter(notices));
  }
  return notices;
}

}  // namespace banyan
