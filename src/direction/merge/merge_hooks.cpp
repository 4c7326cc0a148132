#include "direction/merge/merge_hooks.h"

#include <fmt/format.h>

#include "base/text.h"
#include "direction/ignored_files.h"
#include "direction/merge/merge_watch.h"
#include "direction/merge/staging.h"
#include "direction/merge/take_back.h"
#include "direction/note_files.h"
#include "direction/refs/plain_refs.h"

namespace banyan {
namespace {

UserHooks hooks_in(const MergeRequest& request, const MergeSide& side, const fs::path& directory,
                   const std::string& name, const Environment& more = {}) {
  // Git says so to hooks when no editor will open.
  return {side.users_git(directory).with({{"GIT_EDITOR", ":"}}).with(more), directory, name, request.hooks};
}

void announce_hooks(const MergeRequest& request, const MergeStep& step) {
  request.progress("hooks", fmt::format("Running the hooks of {}.", step.worktree.name));
}

/// What has happened in one work tree.
struct HookNews {
  bool merged = false;
  bool committed = false;
};

/// That is how hooks find what has changed, and how people take a merge back.
void set_orig_head(const MergeHost& host, const MergeSide& side, const fs::path& directory,
                   const std::string& commit) try {
  if (!try_set_orig_head(repository_at(directory).value(), commit))
    side.git(directory).run({"update-ref", "--no-deref", "ORIG_HEAD", commit});
} catch (const std::exception& failure) {
  host.notice(fmt::format("warning: ORIG_HEAD could not be set in {}: {}", directory.string(), failure.what()));
}

void tell_hooks(const MergeHost& host, const MergeRequest& request, const MergeSide& side, const fs::path& directory,
                const MergeStep& step, const HookNews& news, const std::function<void()>& before_any) try {
  if (!news.merged && !news.committed) return;
  const UserHooks hooks = hooks_in(request, side, directory, step.worktree.name);
  const bool of_merge = news.merged && hooks.has("post-merge");
  const bool of_commit = news.committed && hooks.has("post-commit");
  if (!of_merge && !of_commit) return;
  before_any();
  announce_hooks(request, step);
  if (of_merge) hooks.tell("post-merge", {request.commits.squash ? "1" : "0"});
  if (of_commit) hooks.tell("post-commit", {});
} catch (const std::exception& failure) {
  host.notice(fmt::format("warning: the hooks of {} did not run to their end: {}", step.worktree.name, failure.what()));
}

}  // namespace

CommitHooks::CommitHooks(const MergeHost& host, const MergeRequest& request, MergeStep step, DraftCommit draft)
    : host_(host),
      request_(request),
      step_(std::move(step)),
      draft_(std::move(draft)),
      git_(host.inside.git(step_.worktree.path)),
      hooks_(hooks_in(request, host.inside, step_.worktree.path, step_.worktree.name,
                      {{"GIT_INDEX_FILE", step_.worktree.git_dir / "index"}})) {
  step_.merged_tree = draft_.tree;
}

bool CommitHooks::any() const {
  return hooks_.has("prepare-commit-msg") ||
         (!request_.commits.no_verify && (hooks_.has(first_event()) || hooks_.has("commit-msg")));
}

DraftCommit CommitHooks::run(MergeEntry& entry, const Checkpoint& files) const {
  announce_hooks(request_, step_);
  MergeJournal journal(host_.database);
  restage_git_state(host_, step_);
  journal.record(entry, MergePhase::verifying);
  DraftCommit result;
  {
    const MergeWatch watch(host_, entry);
    result = run_as_git_would();
    restage_git_state(host_, step_);
  }
  journal.record(entry, MergePhase::staging);
  std::vector<fs::path> committed;
  for (const TreeChange& change : tree_changes(git_, draft_.tree, result.tree)) {
    committed.push_back(step_.worktree.path / change.path);
  }
  discard_writes(host_, entry, files, committed);
  return result;
}

DraftCommit CommitHooks::run_as_git_would() const {
  // Hooks find what is new by comparing the index with HEAD.
  const std::string& parent = draft_.parents.front();
  if (parent != step_.head) git_.run({"update-ref", "--no-deref", "-m", "banyan: for hooks", "HEAD", parent});
  if (draft_.parents.size() > 1) {
    hooks_.write_file("MERGE_HEAD", draft_.parents.back() + '\n');
    hooks_.write_file("MERGE_MSG", draft_.message + '\n');
  }
  DraftCommit result = draft_;
  if (!request_.commits.no_verify) {
    hooks_.require(
        first_event(), {},
        fmt::format("Put that right in {}, or go past the hooks with --no-verify.", step_.worktree.path.string()));
    result.tree = staged_tree();
  }
  if (hooks_.has("prepare-commit-msg") || hooks_.has("commit-msg")) result.message = edited_message();
  return result;
}

std::string CommitHooks::edited_message() const {
  const std::string file =
      hooks_.write_file(draft_.is_clean_merge ? "MERGE_MSG" : "COMMIT_EDITMSG", draft_.message + '\n');
  const std::vector<std::string> with_source{file, draft_.parents.size() > 1 ? "merge" : "message"};
  const std::string hint =
      fmt::format("The message was \"{}\". Give another with -m, or go past the hooks with --no-verify.",
                  draft_.message.substr(0, draft_.message.find('\n')));
  if (request_.commits.no_verify) {
    hooks_.tell("prepare-commit-msg", with_source);
  } else {
    hooks_.require("prepare-commit-msg", with_source, hint);
    hooks_.require("commit-msg", {file}, hint);
  }
  std::string message = hooks_.read_message(file);
  if (!message.empty()) return message;
  if (request_.commits.no_verify) return draft_.message;
  throw HookRefusal(fmt::format("the hooks of {} left the message empty", step_.worktree.name), hint, false);
}

/// A hook that stages a whole file stages the managed note with it.
std::string CommitHooks::staged_tree() const {
  const ScratchIndex index(git_, step_.worktree.git_dir);
  std::string tree = index.write_tree();
  const std::set<std::string> carried = carried_files(step_.worktree);
  std::map<std::string, GitEntry> entries;
  for (const auto& [path, before, after] : tree_changes(git_, draft_.tree, tree)) {
    if (!before.exists() && carried.contains(path)) {
      entries[path] = {};
    } else if (after.is_file() && may_hold_note(path)) {
      const FileContent own = renoted(content_of(git_, after), note_in(content_of(git_, before)));
      entries[path] = own ? GitEntry{after.mode, git_line(git_, {"hash-object", "-w", "--stdin"}, *own)} : GitEntry{};
    }
  }
  if (entries.empty()) return tree;
  set_index_entries(index.git(), entries);
  return index.write_tree();
}

void tell_mainline_hooks(const MergeHost& host, const MergeRequest& request, const MergePlan& plan,
                         const std::function<void()>& before_any) {
  for (const RepositoryMerge& merge : plan.repositories) {
    const MergeStep& step = merge.step;
    if (!step.moves_mainline()) continue;
    set_orig_head(host, host.mainline, step.worktree.mainline, step.mainline_from);
    if (!merge.mainline_customs.may_have_hooks) continue;
    tell_hooks(host, request, host.mainline, step.worktree.mainline, step, {true, merge.concluded_by_commit},
               before_any);
  }
}

void tell_direction_hooks(const MergeHost& host, const MergeRequest& request, const MergePlan& plan) {
  for (const RepositoryMerge& merge : plan.repositories) {
    const MergeStep& step = merge.step;
    if (step.result.empty()) continue;
    HookNews news{.committed = !merge.work.files.empty() && !request.commits.squash};
    if (plan.kind == MergeKind::sync) {
      set_orig_head(host, host.inside, step.worktree.path, step.head);
      news = {true, news.committed || merge.concluded_by_commit};
    }
    if (merge.customs.may_have_hooks) tell_hooks(host, request, host.inside, step.worktree.path, step, news, [] {});
  }
}

}  // namespace banyan
