// `confined_runner`, which runs Banyan's own commands.
#include <algorithm>
#include <mutex>

#include "base/error.h"
#include "git/repository.h"
#include "git/view/views.h"
#include "sandbox/backend.h"
#include "sandbox/confining.h"
#include "sandbox/git_views.h"
#include "sandbox/own_commands.h"
#include "sandbox/residents.h"
#include "sandbox/start.h"

namespace banyan {
namespace {

/// Well within the time for which a view stays open after it was planned.
constexpr Timestamp plan_shared_ms = 1000;

/// Takes out those that differ from one git call to the next, and that no plan looks at.
Environment take_variables_of_call(Environment& env) {
  Environment taken;
  for (const char* name : {"GIT_INDEX_FILE", "GIT_LFS_SKIP_DOWNLOAD_ERRORS", "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL",
                           "GIT_AUTHOR_DATE", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "GIT_COMMITTER_DATE"}) {
    if (auto entry = env.extract(name)) taken.insert(std::move(entry));
  }
  return taken;
}

class ConfinedRunner {
 public:
  explicit ConfinedRunner(SandboxPolicy policy) : policy_(std::move(policy)) {}

  ProcessResult run(Command command, const RunOptions& options) {
    // Banyan reads and writes such an index in the repository, and must not be left with a stale one.
    const bool has_own_index = command.env.contains("GIT_INDEX_FILE");
    const auto gate = policy_.runs_hooks || may_use_network(command) ? gate_ticket(policy_) : std::nullopt;
    auto result = gate ? std::nullopt : run_in_resident(command, options, has_own_index);
    if (result) return std::move(*result);
    command.argv.at(0) = program_of(command);
    if (has_own_index) exchange_git(policy_, true);
    start_confined([&] { return confine_behind(gate, command, policy_); },
                   [&](const Command& confined) { return result.emplace(run_process(confined, options)).status; });
    exchange_git(policy_, has_own_index);
    return std::move(result).value();
  }

 private:
  struct Planned {
    Command command;  // as far as a plan follows from it
    Timestamp at = 0;
    fs::path program;
    SandboxPlan plan;
    std::string mounts;
  };

  fs::path program_of(const Command& command) const {
    const std::string& name = command.argv.at(0);
    if (name.find('/') != std::string::npos) return name;
    if (auto program = find_trusted_program(name, command.env, policy_)) return std::move(*program);
    throw Error(ErrorKind::not_found, "cannot run " + name + ": it is not on PATH, outside the projects",
                "Install it, or add its directory to PATH.");
  }

  /// Nothing if the command needs a sandbox of its own.
  std::optional<ProcessResult> run_in_resident(Command command, const RunOptions& options, bool throws) {
    if (policy_.residents == nullptr || !command.extra_fds.empty()) return std::nullopt;
    Environment own = take_variables_of_call(command.env);
    const bool is_in_root = std::ranges::count(policy_.scope.roots, command.cwd, &Root::path) > 0;
    const auto planned = plan_for({{command.argv.at(0)}, is_in_root ? "" : command.cwd, std::move(command.env)});
    if (!planned) return std::nullopt;
    command.argv.at(0) = planned->program;
    command.env = planned->plan.env;
    command.env.merge(own);
    const auto repository = policy_.git.views == nullptr ? std::nullopt : enclosing_repository(command.cwd);
    const auto exchange = [&](const std::set<fs::path>& needed) {
      repository ? policy_.git.views->exchange_of(*repository, needed, throws) : exchange_git(policy_, throws);
    };
    exchange(planned->plan.views);
    auto result = policy_.residents->run(planned->plan, planned->mounts, command, options);
    exchange({});
    return result;
  }

  std::shared_ptr<const Planned> plan_for(Command command) {
    const std::lock_guard lock(mutex_);
    std::erase_if(recent_, [](const auto& planned) { return now() - planned->at > plan_shared_ms; });
    const auto alike = std::ranges::find_if(recent_, [&](const auto& planned) {
      const Command& earlier = planned->command;
      return earlier.argv == command.argv && earlier.cwd == command.cwd && earlier.env == command.env;
    });
    if (alike != recent_.end()) {
      if (description_of_mounts((*alike)->plan) == (*alike)->mounts) return *alike;
      recent_.erase(alike);
    }
    if (!can_mount(policy_)) return nullptr;
    const auto planned = std::make_shared<Planned>();
    *planned = {command, now(), program_of(command)};
    prepare_for_sandbox(command, policy_);
    SandboxPolicy resident = policy_;
    resident.is_resident = true;
    planned->plan = plan_sandbox(resident, command.env, false, command.cwd);
    planned->mounts = description_of_mounts(planned->plan);
    if (policy_.shares_plans) recent_.push_back(planned);
    return planned;
  }

  const SandboxPolicy policy_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<const Planned>> recent_;
};

}  // namespace

ProcessRunner confined_runner(SandboxPolicy policy) {
  return [runner = std::make_shared<ConfinedRunner>(std::move(policy))](Command command, const RunOptions& options) {
    return runner->run(std::move(command), options);
  };
}

}  // namespace banyan
