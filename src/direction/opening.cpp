#include "direction/opening.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "base/error.h"
#include "base/parallel.h"
#include "direction/direction_lock.h"
#include "direction/discard.h"
#include "direction/filling.h"
#include "direction/stand_ins.h"
#include "git/repository.h"
#include "os/file_times.h"
#include "store/database.h"
#include "workspace/workspace.h"

namespace banyan {
namespace {

// Above the ports of common development servers, and below those that the kernel hands out.
constexpr int first_port = 21000;
constexpr int direction_limit = 1000;

void reserve(Database& database, const Workspace& workspace, Direction& direction) {
  database.transaction([&] {
    Directions directions(database);
    const std::vector<Direction> all = directions.all();
    require_free_name(directions, workspace, direction.name);
    if (all.size() >= direction_limit) {
      throw Error(ErrorKind::refused, fmt::format("there can be at most {} directions", direction_limit),
                  "Remove some with `banyan direction remove`.");
    }
    direction.port = first_port;
    while (std::ranges::count(all, direction.port, &Direction::port) > 0) direction.port += ports_per_direction;
    directions.save(direction);
  });
}

struct FillJob {
  const Worktree* tree;
  std::uint64_t weight;
  std::size_t cores = 1;
  Filled filled;
};

/// The largest first, each with its share of the cores. Git's workers cost a fifth more processor time, so they only
/// pay where cores would be idle.
std::vector<FillJob> fill_jobs(const Direction& direction) {
  std::vector<FillJob> jobs;
  std::uint64_t total = 0;
  for (const Worktree& tree : direction.worktrees) {
    const auto repository = repository_at(tree.mainline);
    const auto index = repository ? try_followed_status(repository->git_dir / "index") : std::nullopt;
    total += jobs.emplace_back(FillJob{&tree, 1 + (index ? index->size : 0)}).weight;
  }
  for (FillJob& job : jobs) job.cores = ((job.weight * parallel_limit()) + total - 1) / total;
  std::ranges::stable_sort(jobs, std::greater(), &FillJob::weight);
  return jobs;
}

/// Side by side. The first failure stops the others, and is the one that is thrown.
Filled fill_all(const Direction& direction, const SandboxPolicy& policy, bool with_dependencies, const Notify& progress,
                const std::stop_token& stop) {
  std::stop_source stopping;
  const std::stop_callback relay(stop, [&] { stopping.request_stop(); });
  std::mutex mutex;
  std::exception_ptr failure;
  std::size_t done = 0;
  const auto report = [&] { progress(fmt::format("checked out {} of {}", done, direction.worktrees.size())); };
  report();
  std::vector<FillJob> jobs = fill_jobs(direction);
  in_parallel(jobs.size(), [&](const NextJob& next) {
    try {
      while (const auto number = next()) {
        FillJob& job = jobs[*number];
        job.filled = fill_worktree(direction, *job.tree, policy, {job.cores, with_dependencies, stopping.get_token()});
        const std::lock_guard lock(mutex);
        ++done;
        report();
      }
    } catch (const std::exception&) {
      const std::lock_guard lock(mutex);
      if (!failure) failure = std::current_exception();
      stopping.request_stop();
    }
  });
  if (failure) std::rethrow_exception(failure);
  std::ranges::sort(jobs, {}, &FillJob::tree);
  Filled all;
  for (FillJob& job : jobs) {
    std::ranges::move(job.filled.gaps, std::back_inserter(all.gaps));
    std::ranges::move(job.filled.dependencies, std::back_inserter(all.dependencies));
  }
  return all;
}

void try_to_discard(Database& database, const Direction& direction, const SandboxPolicy& policy, const Notify& notify) {
  try {
    Directions directions(database);
    std::ranges::for_each(discard_direction(directions, direction, policy, BranchWork::unknown), notify);
  } catch (const std::exception& cause) {
    notify(fmt::format("What is left of {} could not be deleted: {}. The next `banyan direction` command tries again.",
                       direction.name, cause.what()));
  }
}

}  // namespace

void require_free_name(const Directions& directions, const Workspace& workspace, const std::string& name) {
  if (std::ranges::count(directions.of_workspace(workspace.id), name, &Direction::name) == 0) return;
  throw Error(ErrorKind::refused, fmt::format("{} already has a direction named {}", workspace.name, name),
              "Choose another name.");
}

Direction open_direction(Database& database, DirectionLocks& locks, const Workspace& workspace, OpeningPlan plan,
                         const SandboxPolicy& policy, const Notify& notify, const std::stop_token& stop,
                         const PrepareDirection& prepare) {
  Direction& direction = plan.direction;
  const DirectionLock lock(locks, direction, "opened");
  Directions directions(database);
  const Notify progress = [&](const std::string& text) {
    direction.progress = text;
    database.unsynced_transaction([&] { directions.save(direction); });
  };
  direction.progress = "adding worktrees";
  // Recorded first, so that whatever a crash leaves is found.
  reserve(database, workspace, direction);
  try {
    private_directory(direction.directory);
    for (Worktree& tree : direction.worktrees) add_worktree(direction, tree, policy);
    const Filled filled = fill_all(direction, policy, plan.with_dependencies, progress, stop);
    std::ranges::for_each(filled.gaps, notify);
    std::ranges::for_each(link_uncopied_roots(direction, workspace, policy), notify);
    prepare(direction, filled.dependencies, progress);
    throw_if_stopped(stop);
    direction.state = DirectionState::ready;
    direction.progress.clear();
    directions.save(direction);
  } catch (const std::exception&) {
    try_to_discard(database, direction, policy, notify);
    throw;
  }
  return direction;
}

void clear_interrupted_directions(Database& database, DirectionLocks& locks, const Workspace& workspace,
                                  const std::function<SandboxPolicy()>& policy, const Notify& notify) {
  const Directions directions(database);
  for (const Direction& seen : directions.of_workspace(workspace.id)) {
    if (seen.state == DirectionState::ready) continue;
    const auto clearing = locks.recovering().lock({seen.directory});
    if (!locks.activity_of(seen).empty()) continue;
    // Its holder may have finished since it was read.
    const auto direction = directions.with_id(seen.id);
    if (!direction || direction->state == DirectionState::ready) continue;
    const DirectionLock lock(locks, *direction, "removed");
    notify(fmt::format("{} {} was interrupted, so what is left of it is deleted.",
                       direction->state == DirectionState::isolating ? "Opening" : "Removing", direction->name));
    try_to_discard(database, *direction, policy(), notify);
  }
}

}  // namespace banyan
