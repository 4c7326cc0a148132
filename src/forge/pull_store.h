#pragma once

#include "base/time.h"
#include "forge/forge.h"

namespace banyan {

class Database;

/// A pull request's checks, reviews and mergeability as one. That of a set is the first that any of them has.
BOOST_DEFINE_ENUM_CLASS(PullStanding, unknown, closed, conflicts, failing, changes_requested, unpushed, running, draft,
                        in_review, ready, merged);
std::string_view name_of(PullStanding standing);

PullStanding standing_of(const PullRequest& pull, const std::vector<ForgeCheck>& checks, const PullReviews& reviews,
                         bool lacks_commits);

/// The pull request of one of a direction's worktrees, as last seen.
struct StoredPull {
  std::string name;  // the worktree's
  fs::path worktree;
  ForgeRepository repository;
  std::int64_t number = 0;
  std::string url;
  PullStanding standing = PullStanding::in_review;
  Timestamp seen_at = 0;
};

class PullStore {
 public:
  PullStore(Database& database, std::string direction_id) : database_(database), direction_(std::move(direction_id)) {}

  std::vector<StoredPull> all() const;
  std::optional<StoredPull> of(const fs::path& worktree) const;
  void save(const StoredPull& pull);

 private:
  Database& database_;
  std::string direction_;
};

}  // namespace banyan
