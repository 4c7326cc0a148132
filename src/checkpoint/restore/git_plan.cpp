#include "checkpoint/restore/git_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <ranges>

#include "base/text.h"
#include "checkpoint/git_difference.h"
#include "checkpoint/restore/git_outcome.h"
#include "checkpoint/shared_commits.h"
#include "git/repository.h"
#include "scope/location.h"

namespace banyan {
namespace {

bool clashes_with_a_ref(const Refs& refs, const std::string& name) {
  const auto inner = refs.lower_bound(name + '/');
  if (inner != refs.end() && inner->first.starts_with(name + '/')) return true;
  return std::ranges::any_of(folders_above(name), [&](const std::string& folder) { return refs.contains(folder); });
}

bool same_position(const GitState& one, const GitState& other) {
  return value_of(one.refs, "HEAD") == value_of(other.refs, "HEAD") && one.head_commit() == other.head_commit();
}

/// Works out one repository's state after the plan.
class RepositoryPlanner {
 public:
  RepositoryPlanner(TreeReader& trees, const PlanRequest& request, const ComparedRepository& repository)
      : request_(request),
        repository_(repository),
        present_(StoredGit(trees, request.present), repository),
        wanted_(present_) {
    for (const auto& [from, to] : request.transitions) {
      GitState start(StoredGit(trees, from), repository);
      GitState target(StoredGit(trees, to), repository);
      if (!target.exists) {
        note_making(start, target);
      } else if (present_.exists || !start.exists) {
        GitDifference found(repository, target, start);
        stretches_.push_back({std::move(start), std::move(target), std::move(found)});
      }
    }
  }

  /// Why its branches must stay where they are; empty if they need not.
  const std::string& obstacle() const { return obstacle_; }

  /// Without `may_move`, only what has gone comes back.
  void decide(bool may_move) {
    wanted_ = present_;
    index_.reset();
    notices_.clear();
    for (const GitStretch& stretch : stretches_) {
      const bool stands = !stretch.from.exists ? !wanted_.exists : same_position(wanted_, stretch.from);
      if (request_.reverting && !stands) note_moved_head(stretch);
      if (stands && stretch.found.others_moved_head) notices_.push_back(moved_head_notice(stretch.to));
      const bool is_free = may_move || !wanted_.exists;
      take_back_refs(stretch, is_free);
      take_back_stash(stretch, is_free);
      wanted_.exists = true;
      if (!request_.reverting && !same_position(wanted_, stretch.to)) {
        notices_.push_back(moved_head_notice(stretch.to));
      } else if (is_free && stands && !stretch.found.others_moved_head) {
        take_back_work_in_progress(stretch);
      }
    }
    if (may_move && present_.exists && obstacle_.empty()) look_for_shared_commits();
  }

  /// For one that was kept from moving: where the user can find what the turn left behind. Empty if it did nothing
  /// here.
  std::string describe_moves() const {
    std::vector<std::string> places;
    for (const GitStretch& stretch : std::views::reverse(stretches_)) {
      for (const RefChange& ref : stretch.found.refs) {
        const bool has_stayed = value_of(wanted_.refs, ref.name) != ref.before && is_object_id(ref.before);
        if (has_stayed && places.size() < 5)
          places.push_back(fmt::format("{} was at {:.10}", short_ref_name(ref.name), ref.before));
      }
      if (!places.empty()) return "before the turn, " + join(places, " and ");
    }
    const bool has_any = std::ranges::any_of(stretches_, [&](const GitStretch& stretch) {
      return !describe_difference(repository_, stretch.to, stretch.from).empty();
    });
    return has_any ? "its refs and its index stay as they are" : "";
  }

  const fs::path& place() const { return repository_.place; }

  void write(GitEdits& edits, RestorePlan& plan) {
    GitChange change{repository_.name, repository_.place};
    if (removable_) {
      edits.remove(repository_.git_dir);
      change.deleted = true;
    } else if (!stretches_.empty()) {
      write_git_outcome({repository_, present_, wanted_, index_, stretches_, request_.reverting}, edits, change);
    }
    if (!change.empty()) plan.git.push_back(std::move(change));
    if (left_standing_)
      notices_.push_back(repository_.name + " stays a repository, since it has changed since it was made.");
    std::ranges::copy(notices_, std::back_inserter(plan.notices));
  }

 private:
  void note_making(const GitState& start, const GitState& target) {
    if (!request_.reverting || !present_.exists || !start.exists || !target.files.shows_nothing_at(repository_.git_dir))
      return;
    const GitState* later = &present_;
    removable_ = true;
    for (const GitStretch& stretch : stretches_) {
      removable_ = removable_ && describe_difference(repository_, stretch.from, *later).empty();
      later = &stretch.to;
    }
    removable_ = removable_ && describe_difference(repository_, start, *later).empty();
    left_standing_ = !removable_;
  }

  std::string moved_head_notice(const GitState& earlier) const {
    const auto shown = [](const GitState& state) {
      const std::string commit = state.head_commit();
      const std::string head = value_of(state.refs, "HEAD");
      return (commit.empty() ? "no commit" : commit.substr(0, 10)) +
             (head.starts_with("ref: ") ? " on " + short_ref_name(head.substr(5)) : "");
    };
    return fmt::format("HEAD has moved in {}, from {} to {}. Only files are restored there: commits stay.",
                       repository_.name, shown(earlier), shown(present_));
  }

  void note_moved_head(const GitStretch& stretch) {
    if (same_position(stretch.from, stretch.to)) {
      notices_.push_back(moved_head_notice(stretch.from));
    } else if (!same_position(wanted_, stretch.to)) {
      obstacle_ = fmt::format("HEAD has moved in {} since", repository_.name);
    }
  }

  void take_back_refs(const GitStretch& stretch, bool may_move) {
    std::vector<RefChange> returning;
    for (const RefChange& ref : stretch.found.refs) {
      const std::string present = value_of(wanted_.refs, ref.name);
      if (present == ref.before) continue;
      const bool is_branch = ref.name.starts_with("refs/heads/") || ref.name == "HEAD";
      if (stretch.from.files.others().partly.contains(repository_.home_of(ref.name) / ref.name)) {
        obstacle_ = fmt::format("someone else committed in {} during the turn", repository_.name);
      } else if (present != ref.after ||
                 (!present.empty() && present_.elsewhere.contains(ref.name) && ref.name != repository_.branch)) {
        const std::string cause =
            fmt::format("{} has {} in {} since", short_ref_name(ref.name),
                        present != ref.after ? "moved" : "been checked out elsewhere", repository_.name);
        // Nothing is left to do about a ref that was made and has been deleted.
        if (is_branch && !present.empty() && !ref.after.empty()) {
          obstacle_ = cause;
        } else if (!is_remote_ref(ref.name) && !ref.before.empty()) {
          notices_.push_back(fmt::format("{}, and stays. Before, it was at {}.", cause, ref.before.substr(0, 10)));
        }
      } else if (present.empty()) {
        if (request_.reverting || stretch.found.replaced || !is_remote_ref(ref.name)) returning.push_back(ref);
      } else if (may_move && (request_.reverting || drops_nothing(ref, stretch.to))) {
        set_ref(wanted_.refs, ref.name, ref.before);
      }
    }
    for (const RefChange& ref : returning) {
      if (!clashes_with_a_ref(wanted_.refs, ref.name)) {
        wanted_.refs[ref.name] = ref.before;
      } else {
        notices_.push_back(
            fmt::format("{} cannot come back in {}, since another ref has a part of its name. It was at {}.",
                        short_ref_name(ref.name), repository_.name, ref.before.substr(0, 10)));
      }
    }
  }

  /// A restore cannot tell whose commits came since the checkpoint.
  bool drops_nothing(const RefChange& ref, const GitState& target) const {
    return ref.name.starts_with("refs/heads/") && !ref.before.empty() &&
           only_moves_forward(request_.source, repository_, ref, present_, target);
  }

  void take_back_stash(const GitStretch& stretch, bool may_move) {
    std::vector<StashEntry>& stash = wanted_.stash;
    if (may_move && request_.reverting) {
      for (const StashEntry& entry : stretch.found.stashes_added) std::erase(stash, entry);
    }
    auto place = stash.begin();
    for (const StashEntry& entry : stretch.to.stash) {
      if (const auto found = std::ranges::find(stash, entry); found != stash.end()) {
        place = found + 1;
      } else if (std::ranges::count(stretch.found.stashes_dropped, entry) > 0) {
        place = stash.insert(place, entry) + 1;
      }
    }
  }

  /// The index and a stopped merge or rebase, which mean nothing at another commit.
  void take_back_work_in_progress(const GitStretch& stretch) {
    if (wanted_.operation != stretch.from.operation && wanted_.operation != stretch.to.operation) {
      const bool matters = stretch.found.operation_changed || !same_position(stretch.from, stretch.to);
      if (matters)
        obstacle_ = fmt::format("a merge, a rebase or the like has begun or gone on in {} since", repository_.name);
      return;
    }
    wanted_.operation = stretch.found.operation_changed ? stretch.to.operation : wanted_.operation;
    const auto target = stretch.found.index_rewritten ? stretch.to.index(repository_) : std::nullopt;
    if (!target) return;
    if (!index_) index_ = present_.staged(repository_);
    if (auto changed = with_changes(*index_, stretch.from.staged(repository_), *target)) {
      index_ = std::move(changed);
    } else {
      notices_.push_back(
          fmt::format("The index of {} stays as it is, since what was staged later needs it.", repository_.name));
    }
  }

  void look_for_shared_commits() {
    if (!request_.reverting || stretches_.empty()) return;
    Refs fetched = stretches_.front().from.refs;
    std::erase_if(fetched, [&](const auto& ref) {
      return !came_by_fetch(ref.first, repository_, stretches_.back().to, stretches_.front().from);
    });
    for (const auto& [name, value] : present_.refs) {
      const RefChange move{name, value_of(wanted_.refs, name), value};
      const bool is_own = name == "HEAD" || (repository_.leads && name.starts_with("refs/heads/"));
      if (!is_own || move.before == move.after) continue;
      if (passes_pushed_commit(request_.source, repository_, move, present_, stretches_.back().to, fetched)) {
        obstacle_ = fmt::format("a commit on {} in {} is on a remote", short_ref_name(name), repository_.name);
      }
    }
  }

  const PlanRequest& request_;
  const ComparedRepository& repository_;
  const GitState present_;
  GitState wanted_;
  std::optional<IndexEntries> index_;  // once it may differ from the present one
  std::vector<GitStretch> stretches_;
  bool removable_ = false;
  bool left_standing_ = false;
  std::string obstacle_;
  std::vector<std::string> notices_;
};

}  // namespace

void plan_git_changes(TreeReader& trees, const PlanRequest& request, RestorePlan& plan) {
  std::vector<const Checkpoint*> checkpoints;
  std::vector<StoredGit> targets;
  for (const auto& [from, to] : request.transitions) {
    checkpoints.insert(checkpoints.end(), {&from, &to});
    targets.emplace_back(trees, to);
  }
  const StoredGit present(trees, request.present);
  const auto repositories = repositories_of(checkpoints);
  std::list<RepositoryPlanner> planners;
  std::vector<std::string> obstacles;
  for (const ComparedRepository& repository : repositories) {
    const auto is_unwritten = [&](const Checkpoint* other) {
      return same_git_files(repository, present, {trees, *other});
    };
    if (!request.selects(repository) || std::ranges::all_of(checkpoints, is_unwritten)) continue;
    RepositoryPlanner& planner = planners.emplace_back(trees, request, repository);
    planner.decide(true);
    const std::string& obstacle = planner.obstacle();
    if (!obstacle.empty() && std::ranges::count(obstacles, obstacle) == 0) obstacles.push_back(obstacle);
  }
  GitEdits edits(present, plan);
  for (RepositoryPlanner& planner : planners) {
    if (request.reverting ? !obstacles.empty() : !planner.obstacle().empty()) planner.decide(false);
    planner.write(edits, plan);
    std::string left = request.reverting && !obstacles.empty() ? planner.describe_moves() : "";
    if (!left.empty())
      plan.skipped.push_back(
          {request.source.boundary.scope().label(planner.place() / ".git"), SkipCause::obstructed, std::move(left)});
  }
  if (!obstacles.empty()) {
    plan.notices.push_back(fmt::format("Only files are restored, since {}. Commits, branches and the index stay{}.",
                                       join(obstacles, ", and "),
                                       request.reverting && planners.size() > 1 ? " in all repositories" : ""));
  }
  edits.finish(targets);
}

}  // namespace banyan
