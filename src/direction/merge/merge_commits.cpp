#include "direction/merge/merge_commits.h"

#include <fmt/format.h>

#include "base/text.h"
#include "direction/merge/commit_messages.h"

namespace banyan {
namespace {

bool signs_commits(const Git& git) { return git.try_run({"config", "--type=bool", "commit.gpgSign"}).out == "true\n"; }

class MergeCommits {
 public:
  MergeCommits(const MergeHost& host, const CommitOrder& order, RepositoryMerge& merge)
      : host_(host), order_(order), merge_(merge), step_(merge.step), git_(host.inside.git(step_.worktree.path)) {}

  void merge() {
    const std::string& mainline = step_.mainline_from;
    if (step_.merged_tree == tree_of(git_, mainline) && merge_.trial.clean) {
      const bool only_behind = merge_.work.files.empty() && is_ancestor(git_, step_.head, mainline);
      if (only_behind && step_.worktree.own_branch) step_.result = mainline;
      return;
    }
    if (order_.choice.squash) return squash();
    const std::string work = commit_work();
    const bool only_ahead = step_.merged_tree == merge_.work.tree && is_ancestor(git_, mainline, work);
    step_.result = step_.mainline_to = only_ahead ? work : commit_merge(mainline, work);
  }

  void sync() {
    if (!merge_.needed && merge_.mediator_changes.empty()) return;
    const std::string work = commit_work();
    const bool only_behind = merge_.mediator_changes.empty() && is_ancestor(git_, work, step_.mainline_from);
    step_.result = only_behind ? step_.mainline_from : commit_merge(work, step_.mainline_from);
  }

 private:
  void squash() {
    const std::string message = message_or(squash_message(git_, host_.direction, merge_));
    step_.mainline_to = commit(order_.pass_hooks({step_.merged_tree, {step_.mainline_from}, message}));
    merge_.concluded_by_commit = true;
    // So that the direction can go on, and its next merge brings only what is new. The hooks have seen these files.
    const std::string work = commit_work();
    step_.result = commit({step_.merged_tree, {work, step_.mainline_to}, merge_message(step_, MergeKind::sync)});
  }

  std::string commit_work() {
    if (merge_.work.files.empty()) return step_.head;
    DraftCommit draft = draft_of_work(host_, order_.choice, merge_);
    if (!merge_.work_message.empty()) draft.message = merge_.work_message;
    return commit(draft);
  }

  std::string commit_merge(const std::string& receiver, const std::string& other) {
    merge_.concluded_by_commit = !merge_.trial.clean || !merge_.mediator_changes.empty();
    const std::string message = message_or(merge_message(step_, order_.kind));
    return commit(order_.pass_hooks({step_.merged_tree, {receiver, other}, message, !merge_.concluded_by_commit}));
  }

  std::string message_or(const std::string& own) const {
    return std::string(trim(order_.choice.message.empty() ? own : order_.choice.message)) +
           mediation_paragraphs(merge_);
  }

  std::string commit(const DraftCommit& draft) {
    if (!std::exchange(prepared_, true)) prepare();
    try {
      if (!signing_git_) return make_commit(git_, draft.tree, draft.parents, draft.message);
    } catch (const Error&) {
      if (!stand_in_for_missing_name()) throw;
      return make_commit(git_, draft.tree, draft.parents, draft.message);
    }
    std::vector<std::string> arguments{"commit-tree", "--gpg-sign", draft.tree};
    for (const std::string& parent : draft.parents) arguments.insert(arguments.end(), {"-p", parent});
    const ProcessResult result =
        signing_git_->try_run(arguments, {.input = std::string(trim(draft.message)) + '\n', .stop = order_.stop});
    if (result.status == 0) return std::string(trim(result.out));
    throw Error(ErrorKind::failed,
                fmt::format("the commit in {} could not be signed:\n{}", step_.worktree.name, trim(result.err)));
  }

  /// False if none is missing.
  bool stand_in_for_missing_name() {
    if (git_.try_run({"var", "GIT_COMMITTER_IDENT"}).status == 0) return false;
    host_.notice(
        fmt::format("Git has no user.name or user.email in {}, so the commits are by Banyan.", step_.worktree.name));
    git_ = git_.with(banyan_identity());
    return true;
  }

  void prepare() {
    const Worktree& worktree = step_.worktree;
    // An agent can switch it off in the direction.
    if ((merge_.customs.may_sign && signs_commits(git_)) ||
        (merge_.mainline_customs.may_sign && signs_commits(host_.mainline.git(worktree.mainline)))) {
      signing_git_ = host_.inside.users_git(worktree.path);
    }
  }

  const MergeHost& host_;
  const CommitOrder& order_;
  RepositoryMerge& merge_;
  MergeStep& step_;
  Git git_;
  bool prepared_ = false;
  std::optional<Git> signing_git_;
};

}  // namespace

DraftCommit draft_of_work(const MergeHost& host, const CommitChoice& choice, const RepositoryMerge& merge) {
  const WorkSnapshot& work = merge.work;
  std::string message(trim(choice.message));
  if (message.empty()) {
    const Git git = host.inside.git(merge.step.worktree.path);
    message = subject_of_work(host.direction, merge.step, tree_changes(git, work.head, work.tree));
  }
  return {work.tree, {work.head}, std::move(message)};
}

void make_merge_commits(const MergeHost& host, const CommitOrder& order, RepositoryMerge& merge) {
  MergeCommits commits(host, order, merge);
  if (order.kind == MergeKind::merge) {
    commits.merge();
  } else {
    commits.sync();
  }
}

}  // namespace banyan
