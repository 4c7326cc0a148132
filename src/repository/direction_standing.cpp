#include "repository/direction_standing.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "direction/branches.h"
#include "direction/refs/ref_exchange.h"
#include "git/repository.h"
#include "git/state_fingerprint.h"
#include "repository/own_gits.h"
#include "repository/repositories.h"
#include "session/session.h"
#include "workspace/workspace.h"

namespace banyan {

/// The last answer for each subject, with what it followed from.
template <class Answer>
class LastAnswers {
 public:
  std::optional<Answer> find(const std::string& subject, const std::string& premises) {
    const std::lock_guard lock(mutex_);
    const auto found = answers_.find(subject);
    if (found == answers_.end() || found->second.first != premises) return std::nullopt;
    return found->second.second;
  }

  Answer keep(const std::string& subject, const std::string& premises, Answer answer) {
    constexpr std::size_t most_subjects = 4096;
    const std::lock_guard lock(mutex_);
    if (answers_.size() == most_subjects) answers_.clear();
    answers_[subject] = {premises, answer};
    return answer;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::pair<std::string, Answer>> answers_;
};

namespace {

WorkSnapshot current_work(LastAnswers<WorkSnapshot>& snapshots, OwnGits& inside, const Worktree& tree,
                          const std::stop_token& stop) {
  const Timestamp asked_at = now();
  const RepositoryStatus status = inside.status(tree.path, stop);
  if (status.entries.empty() && !status.head.empty()) return {.head = status.head, .commit = status.head};
  const auto premises = [&] {
    StateFingerprint files;
    for (const StatusEntry& entry : status.entries) files.add(tree.path / entry.path);
    // Nothing names a temporary commit, so `git gc` may delete it.
    files.add(tree.common_dir / "objects/pack");
    files.add(tree.git_dir / "index");
    return files;
  }();
  std::string key = status.head + premises.text();
  for (const StatusEntry& entry : status.entries) key += entry.code + entry.path + '\0';
  if (auto known = snapshots.find(tree.path, key)) return *known;
  WorkSnapshot work = snapshot_work(inside.in(tree.path), tree, status);
  const bool only_files = std::ranges::all_of(status.entries, [&](const StatusEntry& entry) {
    std::error_code error;
    const fs::file_status file = fs::symlink_status(tree.path / entry.path, error);
    return fs::is_regular_file(file) || !fs::exists(file);
  });
  return only_files && premises.held_since(asked_at) ? snapshots.keep(tree.path, key, std::move(work)) : work;
}

/// Where else the work may have been merged: on the forge, or in a base branch that the mainline has since left.
std::vector<std::string> other_targets(OwnGits& mainline, const Worktree& tree, const RepositoryStatus& status) {
  std::vector<std::string> refs;
  if (!status.upstream.empty() && !status.upstream_gone && status.behind > 0) refs.emplace_back("@{upstream}");
  if (!tree.base_branch.empty() && tree.base_branch != status.branch) refs.push_back("refs/heads/" + tree.base_branch);
  std::vector<std::string> commits;
  for (const std::string& ref : refs) {
    if (auto commit = commit_at(mainline.in(tree.mainline), ref); !commit.empty()) commits.push_back(commit);
  }
  return commits;
}

WorktreeStanding compared(WorktreeStanding standing, const Git& git, const std::string& target,
                          const std::vector<std::string>& others) {
  const WorkSnapshot& work = standing.work;
  standing.target = target;
  if (work.head != target) {
    const std::string counts = git_line(git, {"rev-list", "--left-right", "--count", work.head + "..." + target});
    standing.ahead = std::stoll(counts);
    standing.behind = std::stoll(counts.substr(counts.find('\t') + 1));
  }
  if (standing.ahead == 0 && work.files.empty()) return standing;
  const auto is_in = [&](const std::string& commit) { return is_merged_into(git, standing.tree, work.commit, commit); };
  // After `merge --squash` the branch has the mainline's commit and files, and its own commits as well.
  const bool in_target =
      standing.behind > 0 ? is_in(target) : work.files.empty() && tree_of(git, work.head) == tree_of(git, target);
  standing.merged = in_target || std::ranges::any_of(others, is_in);
  if (standing.merged || standing.behind == 0) return standing;
  const TrialMerge trial = try_merge(git, standing.tree, work.commit, target);
  standing.conflicts = !trial.clean;
  standing.conflicted_paths = trial.conflicted_paths();
  return standing;
}

/// The paths at which a change can meet another. Git takes a folder that has lost a file for one that may have moved.
using Footprint = std::set<std::string, std::less<>>;

Footprint footprint_of(const std::vector<TreeChange>& changes) {
  Footprint paths;
  for (const TreeChange& change : changes) {
    const std::string folder = fs::path(change.path).parent_path();
    paths.insert(change.after.exists() || folder.empty() ? change.path : folder);
  }
  return paths;
}

bool footprints_meet(const Footprint& one, const Footprint& other) {
  const auto has_one_within = [](const Footprint& inner, const Footprint& outer) {
    return std::ranges::any_of(inner, [&](std::string_view path) {
      for (; !outer.contains(path); path = path.substr(0, path.rfind('/'))) {
        if (path.find('/') == std::string_view::npos) return false;
      }
      return true;
    });
  };
  return has_one_within(one, other) || has_one_within(other, one);
}

}  // namespace

/// What a direction's work and the mainline have each changed since they parted.
struct Divergence {
  std::string base;  // empty unless there is exactly one
  Footprint work;
  Footprint mainline;

  bool may_conflict_with(const Divergence& other) const {
    if (base.empty() || other.base.empty() || footprints_meet(work, other.work)) return true;
    return base != other.base && std::ranges::any_of(std::array{&work, &other.work}, [&](const Footprint* changed) {
             return footprints_meet(*changed, mainline) || footprints_meet(*changed, other.mainline);
           });
  }
};

namespace {

Divergence divergence_of(const Git& git, const WorktreeStanding& standing) {
  const std::string base(standing.behind == 0
                             ? standing.target
                             : trim(git.try_run({"merge-base", "--all", standing.work.head, standing.target}).out));
  if (!is_object_id(base)) return {};
  return {base, footprint_of(tree_changes(git, base, standing.work.commit)),
          footprint_of(tree_changes(git, base, standing.target))};
}

}  // namespace

RepositoryStatus work_tree_status(const SessionScope& session, const fs::path& work_tree, const std::stop_token& stop) {
  return status_of(session, repository_holding(session.scope(), work_tree), stop);
}

struct Standings::Known {
  LastAnswers<WorkSnapshot> snapshots;
  LastAnswers<WorktreeStanding> standings;
  LastAnswers<std::shared_ptr<const Divergence>> divergences;
  LastAnswers<TrialMerge> trials;
};

Standings::Standings() : known_(std::make_shared<Known>()) {}

WorktreeStanding Standings::of(const SessionScope& mainline, const SessionScope& inside, const Worktree& tree,
                               const std::stop_token& stop) {
  OwnGits on_mainline(mainline);
  OwnGits in_direction(inside);
  return of(on_mainline, in_direction, tree, stop);
}

WorktreeStanding Standings::of(OwnGits& mainline, OwnGits& inside, const Worktree& tree, const std::stop_token& stop) {
  if (!directory_stands(tree.path)) return {tree, "its worktree is missing at " + tree.path.string()};
  if (!directory_stands(tree.mainline)) return {tree, "its mainline is missing at " + tree.mainline.string()};
  try {
    const WorkSnapshot work = current_work(known_->snapshots, inside, tree, stop);
    const RepositoryStatus target = mainline.status(tree.mainline, stop);
    if (target.head.empty()) return {tree, "its mainline is on a branch without commits"};
    const auto others = other_targets(mainline, tree, target);
    const std::string premises = fmt::format("{} {} {} {}", work.head, work.commit, target.head, join(others, " "));
    auto standing = known_->standings.find(tree.path, premises);
    if (!standing) {
      standing = known_->standings.keep(
          tree.path, premises, compared({.tree = tree, .work = work}, inside.in(tree.path), target.head, others));
    }
    standing->tree = tree;
    standing->work = work;
    standing->departure = departure_from_branch(tree);
    standing->merged = standing->merged && work.left_out.empty();
    return *standing;
  } catch (const Error& cause) {
    if (cause.kind() == ErrorKind::cancelled) throw;
    return {tree, cause.what()};
  }
}

std::optional<std::vector<std::string>> Standings::conflicts_between(OwnGits& inside_first,
                                                                     const WorktreeStanding& first,
                                                                     const WorktreeStanding& second) {
  if (first.tree.common_dir != second.tree.common_dir || first.merged || second.merged) return std::nullopt;
  const auto divergence = [&](const WorktreeStanding& standing) {
    const std::string ends = standing.work.commit + standing.target;
    if (auto known = known_->divergences.find(standing.tree.path, ends)) return *known;
    return known_->divergences.keep(
        standing.tree.path, ends,
        std::make_shared<Divergence>(divergence_of(inside_first.in(first.tree.path), standing)));
  };
  if (first.target == second.target && !divergence(first)->may_conflict_with(*divergence(second))) return std::nullopt;
  const std::string subject = first.tree.path.string() + '\0' + second.tree.path.string();
  const std::string premises = first.work.commit + second.work.commit;
  auto trial = known_->trials.find(subject, premises);
  if (!trial) {
    trial = known_->trials.keep(
        subject, premises,
        try_merge(inside_first.in(first.tree.path), first.tree, first.work.commit, second.work.commit));
  }
  return trial->clean ? std::nullopt : std::optional(trial->conflicted_paths());
}

}  // namespace banyan
