#include "forge/pull_store.h"

#include <algorithm>

#include "store/database.h"

namespace banyan {
namespace {

Columns stored_pull_columns(StoredPull& pull) {
  return {{"name", pull.name},
          {"worktree", pull.worktree},
          {"forge", pull.repository.kind},
          {"site", pull.repository.site},
          {"repository", pull.repository.path},
          {"number", pull.number},
          {"url", pull.url},
          {"standing", pull.standing},
          {"seen_at", pull.seen_at}};
}

}  // namespace

std::string_view name_of(PullStanding standing) {
  if (standing == PullStanding::changes_requested) return "changes requested";
  return standing == PullStanding::in_review ? "in review" : boost::describe::enum_to_string(standing, "");
}

PullStanding standing_of(const PullRequest& pull, const std::vector<ForgeCheck>& checks, const PullReviews& reviews,
                         bool lacks_commits) {
  const auto has = [&](CheckOutcome outcome) { return std::ranges::count(checks, outcome, &ForgeCheck::outcome) > 0; };
  if (pull.state == PullState::closed) return PullStanding::closed;
  if (lacks_commits) return PullStanding::unpushed;
  if (pull.state == PullState::merged) return PullStanding::merged;
  if (pull.conflicts) return PullStanding::conflicts;
  if (has(CheckOutcome::failed)) return PullStanding::failing;
  if (!reviews.changes_requested_by.empty()) return PullStanding::changes_requested;
  if (has(CheckOutcome::pending)) return PullStanding::running;
  if (pull.is_draft) return PullStanding::draft;
  const bool is_ready = !pull.is_blocked && !reviews.approved_by.empty() && reviews.threads.empty();
  return is_ready ? PullStanding::ready : PullStanding::in_review;
}

std::vector<StoredPull> PullStore::all() const {
  return database_.select(stored_pull_columns, "pull_requests WHERE direction = ? ORDER BY rowid", {direction_});
}

std::optional<StoredPull> PullStore::of(const fs::path& worktree) const {
  return first_of(database_.select(stored_pull_columns, "pull_requests WHERE direction = ? AND worktree = ?",
                                   {direction_, worktree}));
}

void PullStore::save(const StoredPull& pull) {
  database_.write("REPLACE INTO pull_requests", stored_pull_columns, pull, {{"direction", direction_}});
}

}  // namespace banyan
