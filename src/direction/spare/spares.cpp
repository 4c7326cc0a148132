#include "direction/spare/spares.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/mapped.h"
#include "base/text.h"
#include "direction/directions.h"
#include "direction/opening_plan.h"
#include "direction/spare/spare_files.h"
#include "direction/trash.h"
#include "os/disk_use.h"

namespace banyan {
namespace {

void require_room_for_spare(const fs::path& folder, std::uint64_t needed) {
  if (fs::space(folder).available >= needed + ample_space) return;
  throw Error(ErrorKind::refused, fmt::format("a spare would leave less than {} free", human_size(ample_space)));
}

}  // namespace

Spares::Spares(const Directories& directories, const Directions& directions, Trash& trash) : trash_(trash) {
  for (const fs::path& directory : entries_of_type(directions_folder(directories), fs::file_type::directory)) {
    std::error_code unreadable;
    const bool may_be_spare = entry_exists(directory / spare_folder) || fs::is_empty(directory, unreadable);
    if (!may_be_spare || directory.filename().native().starts_with('.') || directions.holding(directory)) continue;
    const auto spare = read_spare(directory);
    if (!spare || !by_workspace_.emplace(spare->workspace_id, *spare).second) trash_.put(directory);
  }
}

std::vector<Spare> Spares::all() const {
  const std::lock_guard lock(mutex_);
  return mapped(by_workspace_, [](const auto& entry) { return entry.second; });
}

std::optional<Spare> Spares::of(const std::string& workspace_id) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_workspace_.find(workspace_id);
  return found != by_workspace_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<Spare> Spares::fitting(const Direction& planned, const Caller& caller) {
  auto spare = of(planned.workspace_id);
  if (!spare ||
      (read_spare(spare->directory) && premises_of_spare(placed_in(planned, *spare), caller) == spare->premises))
    return spare;
  drop(*spare);
  return std::nullopt;
}

std::optional<Spare> Spares::take(const Direction& planned, const Caller& caller) {
  auto spare = fitting(planned, caller);
  if (!spare || !release(*spare)) return std::nullopt;
  mark_taken(*spare);
  return spare;
}

Spare Spares::make(const Direction& planned, const SandboxPolicy& policy, const std::stop_token& stop) {
  const fs::path folder = planned.directory.parent_path();
  require_room_for_spare(folder, checkout_size(planned, policy));
  Spare spare{planned.id, planned.workspace_id, planned.directory, premises_of_spare(planned, policy.caller)};
  try {
    private_directory(private_directory(spare.directory) / spare_folder);
    for (const Worktree& tree : planned.worktrees) fill_spare_worktree(planned, tree, policy, stop);
    require_room_for_spare(folder, 0);
    if (premises_of_spare(planned, policy.caller) != spare.premises)
      throw Error(ErrorKind::failed, "git's settings changed while the spare was made");
    spare.bytes = DiskUse(stop).add(spare.directory);
    spare.made_at = now();
    mark_finished(spare);
  } catch (const std::exception&) {
    trash_.put(spare.directory);
    throw;
  }
  const std::lock_guard lock(mutex_);
  return by_workspace_[spare.workspace_id] = spare;
}

void Spares::drop(const Spare& spare) {
  if (release(spare)) trash_.put(spare.directory);
}

bool Spares::release(const Spare& spare) {
  const std::lock_guard lock(mutex_);
  return std::erase_if(by_workspace_, [&](const auto& entry) { return entry.second.id == spare.id; }) > 0;
}

}  // namespace banyan
