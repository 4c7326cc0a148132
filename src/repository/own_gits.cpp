#include "repository/own_gits.h"

#include "git/hooks.h"
#include "index/file_table.h"
#include "repository/repositories.h"
#include "sandbox/own_commands.h"
#include "sandbox/sandbox.h"

namespace banyan {

ProcessRunner OwnGits::new_runner() const {
  SandboxPolicy policy = session_.sandbox_policy();
  policy.shares_plans = true;
  ProcessRunner in_view = confined_runner(policy);
  if (moves_ == RefMoves::in_view) return in_view;
  policy.git.writes_repositories = true;
  return [in_view = std::move(in_view), direct = confined_runner(std::move(policy))](Command command,
                                                                                     const RunOptions& options) {
    const ProcessRunner& run = git_command_of(command) == "update-ref" ? direct : in_view;
    return run(std::move(command), options);
  };
}

Git OwnGits::in(const fs::path& directory) {
  session_.tree_for_git(directory);
  const std::lock_guard lock(mutex_);
  if (const auto known = gits_.find(directory); known != gits_.end()) return known->second;
  if (!runner_) runner_ = new_runner();
  return gits_.emplace(directory, without_hooks(session_.git(directory, runner_)).remembering()).first->second;
}

RepositoryStatus OwnGits::status(const fs::path& work_tree, const std::stop_token& stop) {
  return status_of(session_, repository_holding(session_.scope(), work_tree), stop,
                   std::bind_front(&OwnGits::in, this));
}

}  // namespace banyan
