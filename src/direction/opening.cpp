#include "direction/opening.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "base/error.h"
#include "base/mapped.h"
#include "base/parallel.h"
#include "base/text.h"
#include "direction/direction_lock.h"
#include "direction/discard.h"
#include "direction/filling.h"
#include "direction/registration.h"
#include "direction/spare/spares.h"
#include "direction/stand_ins.h"
#include "direction/trash.h"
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
Filled fill_all(const Direction& direction, const SandboxPolicy& policy, const FillingOrder& order,
                const Notify& progress) {
  std::stop_source stopping;
  const std::stop_callback relay(order.stop, [&] { stopping.request_stop(); });
  std::mutex mutex;
  std::exception_ptr failure;
  std::vector<std::string> left = mapped(direction.worktrees, &Worktree::name);
  const auto report = [&] {
    const std::size_t count = direction.worktrees.size();
    if (!left.empty())
      progress(fmt::format("checking out {} ({} of {} done)", join_some(left, 3), count - left.size(), count));
  };
  report();
  std::vector<FillJob> jobs = fill_jobs(direction);
  in_parallel(
      jobs.size(),
      [&](const NextJob& next) {
        try {
          while (const auto number = next()) {
            FillJob& job = jobs[*number];
            job.filled =
                fill_worktree(direction, *job.tree, policy,
                              {order.tables, job.cores, order.with_dependencies, order.is_spare, stopping.get_token()});
            const std::lock_guard lock(mutex);
            std::erase(left, job.tree->name);
            report();
          }
        } catch (const std::exception&) {
          const std::lock_guard lock(mutex);
          if (!failure) failure = std::current_exception();
          stopping.request_stop();
        }
      },
      repositories_at_once());
  if (failure) std::rethrow_exception(failure);
  std::ranges::sort(jobs, {}, &FillJob::tree);
  Filled all{.was_spare = order.is_spare};
  for (FillJob& job : jobs) {
    std::ranges::move(job.filled.gaps, std::back_inserter(all.gaps));
    std::ranges::move(job.filled.dependencies, std::back_inserter(all.dependencies));
  }
  return all;
}

void try_to_discard(const DirectionHost& host, const Direction& direction, const SandboxPolicy& policy,
                    const Notify& notify) {
  try {
    std::ranges::for_each(discard_direction(host, direction, policy, BranchWork::unknown), notify);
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

Direction open_direction(const DirectionHost& host, const Workspace& workspace, OpeningPlan plan,
                         const SandboxPolicy& policy, const OpeningWatcher& watcher, const PrepareDirection& prepare) {
  const auto spare = plan.is_whole ? host.spares.take(plan.direction, policy.caller) : std::nullopt;
  Direction direction = spare ? placed_in(std::move(plan.direction), *spare) : std::move(plan.direction);
  const DirectionLock lock(host.locks, direction, "opened");
  Directions directions(host.database);
  const Notify progress = [&](const std::string& text) {
    direction.progress = text;
    host.database.unsynced_transaction([&] { directions.save(direction); });
    watcher.progress(text);
  };
  direction.progress = "adding worktrees";
  try {
    // Recorded first, so that whatever a crash leaves is found.
    reserve(host.database, workspace, direction);
  } catch (const std::exception&) {
    if (spare) host.trash.put(spare->directory);
    throw;
  }
  try {
    private_directory(direction.directory);
    for (Worktree& tree : direction.worktrees) add_worktree(direction, tree, policy);
    const Filled filled = fill_all(direction, policy,
                                   {host.tables, 1, plan.with_dependencies, spare.has_value(), watcher.stop}, progress);
    if (spare) fs::remove_all(direction.directory / spare_folder);
    std::ranges::for_each(filled.gaps, watcher.notify);
    std::ranges::for_each(link_uncopied_roots(direction, workspace, policy), watcher.notify);
    prepare(direction, filled, progress);
    throw_if_stopped(watcher.stop);
    direction.state = DirectionState::ready;
    direction.progress.clear();
    directions.save(direction);
  } catch (const std::exception&) {
    try_to_discard(host, direction, policy, watcher.notify);
    throw;
  }
  return direction;
}

void clear_interrupted_directions(const DirectionHost& host, const Workspace& workspace,
                                  const std::function<SandboxPolicy()>& policy, const Notify& notify) {
  const Directions directions(host.database);
  DirectionLocks& locks = host.locks;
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
    try_to_discard(host, *direction, policy(), notify);
  }
}

}  // namespace banyan
