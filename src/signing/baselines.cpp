#include "signing/baselines.h"

namespace banyan {
namespace {

template <class Value, class Make>
std::shared_ptr<const Value> held_or_made(std::map<fs::path, std::weak_ptr<const Value>>& all, const fs::path& path,
                                          const Make& make) {
  std::erase_if(all, [](const auto& entry) { return entry.second.expired(); });
  auto value = all[path].lock();
  if (!value) all[path] = value = std::make_shared<const Value>(make());
  return value;
}

/// A direction's `.git` file counts only if it leads into its mainline's repository.
std::optional<Repository> repository_of_root(const Root& root) {
  auto repository = enclosing_repository(root.path);
  if (!repository || root.mainline_path.empty()) return repository;
  const auto mainline = enclosing_repository(root.mainline_path);
  const bool belongs = mainline && repository->common_dir == mainline->common_dir &&
                       repository->git_dir.parent_path() == mainline->common_dir / "worktrees";
  return belongs ? repository : std::nullopt;
}

}  // namespace

std::shared_ptr<const RootBaseline> Baselines::of(const Root& root) {
  const std::lock_guard lock(mutex_);
  return held_or_made(roots_, root.path, [&] {
    RootBaseline baseline{repository_of_root(root)};
    if (!baseline.repository) return baseline;
    for (const fs::path& file :
         {baseline.repository->common_dir / "config", baseline.repository->git_dir / "config.worktree"}) {
      baseline.configs[file] = held_or_made(configs_, file, [&] { return parse_git_config(read_git_file(file)); });
    }
    return baseline;
  });
}

}  // namespace banyan
