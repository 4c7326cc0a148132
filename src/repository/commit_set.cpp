#include "repository/commit_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/ids.h"
#include "base/mapped.h"
#include "base/parallel.h"
#include "base/text.h"
#include "base/thread.h"
#include "direction/branches.h"
#include "direction/direction_lock.h"
#include "direction/ignored_files.h"
#include "direction/merge/landing.h"
#include "direction/note_files.h"
#include "direction/remote_branches.h"
#include "git/hooks.h"
#include "git/repository.h"
#include "git/trees.h"
#include "repository/commit_customs.h"
#include "session/git_runs.h"
#include "session/sessions.h"
#include "store/database.h"

namespace banyan {
namespace {

/// A repository as it was before.
struct CommitStep {
  std::string name;
  fs::path directory;
  std::string head;  // empty before the first commit
  std::string index_tree;
};

Columns commit_step_columns(CommitStep& step) {
  return {{"name", step.name}, {"work_tree", step.directory}, {"head", step.head}, {"index_tree", step.index_tree}};
}

bool differs_only_in_note(const Git& git, const ScopedRepository& repository, const RepositoryStatus& status,
                          const std::string& path) {
  const FileContent noted = may_hold_note(path) ? read_noted_file(repository.work_tree, path) : std::nullopt;
  if (!noted) return false;
  const FileContent committed =
      status.head.empty() ? std::nullopt : content_of(git, tree_entry(git, status.head, path));
  return renoted(noted, note_in(committed)) == committed;
}

std::optional<PlannedCommit> plan_commit(const SessionScope& session, const ScopedRepository& repository,
                                         const CommitSelection& selection, const std::stop_token& stop) {
  const RepositoryStatus status = status_of(session, repository, stop);
  if (status.entries.empty()) return std::nullopt;
  const fs::path git_dir = repository_at(repository.work_tree).value().git_dir;
  const std::set<std::string> carried = carried_files({.git_dir = git_dir});
  const Git git = session.git(repository.directory);
  PlannedCommit planned{repository};
  bool takes_all = true;
  for (const StatusEntry& entry : status.entries) {
    const fs::path file = normal_path(repository.work_tree / entry.path);
    const Root* root = session.scope().owner(file);
    const bool is_new = entry.unstaged == FileState::untracked;
    const bool is_work = root != nullptr && root->writable && !entry.path.ends_with('/') &&
                         !(is_new && carried.contains(entry.path)) &&
                         !differs_only_in_note(git, repository, status, entry.path);
    const bool is_chosen =
        selection.staged_only
            ? entry.staged != FileState::unchanged
            : selection.paths.empty() || std::ranges::any_of(selection.paths, std::bind_front(is_within, file));
    takes_all &= is_work && is_chosen;
    if (!is_work || !is_chosen) continue;
    planned.paths.push_back(file.lexically_relative(repository.directory));
    if (!entry.original_path.empty())
      planned.paths.push_back((repository.work_tree / entry.original_path).lexically_relative(repository.directory));
  }
  if (planned.paths.empty()) return std::nullopt;
  const bool has_conflicts = std::ranges::count(status.entries, FileState::conflicted, &StatusEntry::unstaged) > 0;
  if (const std::string operation = unfinished_git_operation(git_dir); !operation.empty() || has_conflicts) {
    throw Error(ErrorKind::refused,
                fmt::format("{} {}", repository.name(),
                            has_conflicts ? "has unresolved conflicts" : "is in the middle of " + operation),
                "Nothing was committed. Finish that with git first.");
  }
  if (takes_all) planned.paths = {"."};
  if (selection.staged_only) planned.paths.clear();
  return planned;
}

/// False if a commit records another's, as of a submodule, or shares its refs.
std::string reflog_action_of(const std::string& journal) { return fmt::format("commit (banyan {})", journal); }

/// Only a commit of this set that is still the newest goes. False if the repository has moved on since.
bool take_commit_back(const SessionScope& session, const std::string& journal, const CommitStep& step) {
  const Git git = without_hooks(session.git(step.directory));
  const std::string head = commit_at(git, "HEAD");
  if (head == step.head) return true;
  if (!answer_of(git, {"log", "--walk-reflogs", "-1", "--format=%gs", "HEAD", "--"})
           .starts_with(reflog_action_of(journal)))
    return false;
  const Timestamp started = now();
  // The index first, since a repetition would pass over a branch that is back.
  git.run({"read-tree", "--reset", step.index_tree});
  if (step.head.empty()) {
    git.run({"update-ref", "-d", "HEAD", head});
  } else {
    git.run({"update-ref", "-m", "banyan: take back a commit", "HEAD", step.head, head});
  }
  note_git_run(session, started);
  return true;
}

std::string take_set_back(const SessionScope& session, const std::string& journal,
                          const std::vector<CommitStep>& steps) {
  std::vector<std::string> moved_on;
  for (const CommitStep& step : std::views::reverse(steps)) {
    if (!take_commit_back(session, journal, step)) moved_on.push_back(step.name);
  }
  session.exchange_git();
  return moved_on.empty() ? "Nothing is committed, in any repository."
                          : fmt::format("{} has moved on since, and is left as it is.", join(moved_on, ", "));
}

/// A name that no repository has, so that a set under way is not taken for one that a crash has left.
fs::path journal_lock(const std::string& journal) { return "/commit " + journal; }

}  // namespace

std::vector<PlannedCommit> plan_commits(const SessionScope& session, const CommitSelection& selection,
                                        const std::stop_token& stop) {
  std::vector<ScopedRepository> repositories = repositories_in(session.host().tables, session.boundary());
  std::erase_if(repositories, [&](const ScopedRepository& repository) {
    return repository.is_plain() || !session.scope().root(repository.root).writable;
  });
  std::vector<std::optional<PlannedCommit>> found(repositories.size());
  side_by_side(found.size(),
               [&](std::size_t at) { found[at] = plan_commit(session, repositories[at], selection, stop); });
  std::vector<PlannedCommit> plan;
  for (std::optional<PlannedCommit>& planned : found) {
    if (!planned) continue;
    const ScopedRepository repository = planned->repository;
    const auto twin =
        std::ranges::find(plan, repository.work_tree, [](const auto& each) { return each.repository.work_tree; });
    if (twin == plan.end()) {
      const auto holds_it = [&](const PlannedCommit& each) {
        return is_within(repository.work_tree, each.repository.work_tree);
      };
      plan.insert(std::ranges::find_if(plan, holds_it), std::move(*planned));
      continue;
    }
    // Projects that share a repository share a commit.
    for (const std::string& path : planned->paths)
      twin->paths.push_back((repository.directory / path).lexically_relative(twin->repository.directory));
  }
  return plan;
}

std::vector<Committed> commit_in_all(Sessions& sessions, const SessionScope& session,
                                     const std::vector<PlannedCommit>& plan, const std::string& message, bool no_verify,
                                     const std::function<void(const std::string&)>& progress) {
  SessionHost& host = session.host();
  std::vector<CommitStep> steps(plan.size());
  std::vector<CommitManner> manners(plan.size());
  side_by_side(plan.size(), [&](std::size_t at) {
    const ScopedRepository& repository = plan[at].repository;
    require_unlocked_for_commit(repository);
    const Git git = without_hooks(manners[at].git.emplace(session.git(repository.directory)));
    steps[at] = {repository.name(), repository.directory, commit_at(git, "HEAD"),
                 git_line(git, {"write-tree", "--missing-ok"})};
    manners[at].customs = commit_customs(session, git, repository.work_tree);
  });
  // A hook may look at another repository, and a key may ask for its passphrase.
  const bool at_once =
      std::ranges::all_of(manners, [](const CommitManner& each) { return each.customs.value().ask_nothing(); }) &&
      are_apart(
          mapped(plan, [](const PlannedCommit& each) { return repository_at(each.repository.work_tree).value(); }));
  // The journal hangs on a stored copy of the scope, which is all that a recovery needs.
  SessionRecord record = session.record();
  record.id = new_id('s');
  record.kind = SessionKind::tool;
  const auto journal = sessions.draft(std::move(record), session.caller());
  const auto lock = host.direction_locks.recovering().lock({journal_lock(journal->id())});
  sessions.save(journal);
  host.database.transaction(
      [&] { host.database.set_list("commit_steps", {"session", journal->id()}, commit_step_columns, steps); });

  std::vector<Committed> made(plan.size());
  const auto commit = [&](std::size_t at) {
    if (!at_once) progress("committing in " + steps[at].name);
    // An earlier hook may have changed what was found.
    CommitManner manner = at_once || at == 0 ? manners[at] : CommitManner();
    manner.no_verify = no_verify;
    manner.reflog_action = reflog_action_of(journal->id());
    try {
      made[at] = commit_changes(session, plan[at].repository, message, plan[at].paths, manner);
      require_unlocked_for_commit(plan[at].repository);
    } catch (const Error& cause) {
      // The hint of a failure says what became of one commit, where the set's outcome is told.
      throw Error(cause.kind(), fmt::format("in {}, {}", steps[at].name, cause.what()),
                  cause.kind() == ErrorKind::refused ? cause.hint() : "");
    }
  };
  try {
    if (at_once) progress("committing in " + join(mapped(steps, &CommitStep::name), ", "));
    side_by_side(plan.size(), commit, at_once ? repositories_at_once() : 1);
    session.exchange_git();
  } catch (const Error& cause) {
    const std::string outcome = take_set_back(session, journal->id(), steps);
    sessions.remove(*journal);
    if (!cause.hint().empty()) throw Error(cause.kind(), cause.what(), outcome + ' ' + cause.hint());
    throw Error(cause.kind(), cause.what(),
                outcome + (no_verify ? "" : " If a hook refused, put that right, or go past it with --no-verify."));
  }
  sessions.remove(*journal);
  return made;
}

std::vector<std::string> recover_commit_sets(Sessions& sessions, const Caller& caller) {
  SessionHost& host = sessions.host();
  std::vector<std::string> told;
  for (const std::string& id : host.database.values("SELECT DISTINCT session FROM commit_steps")) {
    std::stop_source unless_held;
    try {
      const auto lock = host.direction_locks.recovering().lock(
          {journal_lock(id)}, RootLocks::Use::alone, unless_held.get_token(), [&] { unless_held.request_stop(); });
      const auto steps = host.database.list("commit_steps", {"session", id}, commit_step_columns);
      if (steps.empty()) continue;
      const auto journal = sessions.open(id, caller);
      const ScopeExit forget([&] { run_and_log_failure([&] { sessions.remove(*journal); }); });
      told.push_back("A commit across repositories was interrupted. " + take_set_back(*journal, id, steps));
    } catch (const Error& cause) {
      if (unless_held.stop_requested()) continue;
      told.push_back(
          fmt::format("warning: a commit across repositories was interrupted, and some may have it: {}", cause.what()));
    }
  }
  return told;
}

}  // namespace banyan
