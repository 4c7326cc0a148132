#include "direction/merge/merge_commits.h"

#include <fmt/format.h>

#include "base/text.h"

namespace banyan {
namespace {

class MergeCommits {
 public:
  MergeCommits(const MergeHost& host, const CommitChoice& choice, RepositoryMerge& merge)
      : host_(host), choice_(choice), merge_(merge), step_(merge.step), git_(host.inside.git(step_.worktree.path)) {}

  void merge() {
    const std::string& mainline = step_.mainline_from;
    if (step_.merged_tree == tree_of(git_, mainline) && merge_.trial.clean) {
      const bool only_behind = merge_.work.files.empty() && is_ancestor(git_, step_.head, mainline);
      if (only_behind && step_.worktree.own_branch) step_.result = mainline;
      return;
    }
    prepare_identity();
    const std::string work = commit_work();
    if (choice_.squash) {
      step_.mainline_to =
          make_commit(git_, step_.merged_tree, {mainline}, message_or(described_work() + squashed_subjects()));
      // So that the direction can go on, and its next merge brings only what is new.
      step_.result = make_commit(git_, step_.merged_tree, {work, step_.mainline_to}, sync_message());
    } else if (step_.merged_tree == step_.work_tree && is_ancestor(git_, mainline, work)) {
      step_.result = step_.mainline_to = work;
    } else {
      const std::string goal = host_.direction.goal.empty() ? "" : "\n\n" + host_.direction.goal;
      step_.result = step_.mainline_to =
          make_commit(git_, step_.merged_tree, {mainline, work},
                      message_or(fmt::format("Merge direction {}{}", host_.direction.name, goal)));
    }
  }

  void sync() {
    if (!merge_.needed && merge_.mediator_changes.empty()) return;
    prepare_identity();
    const std::string work = commit_work();
    const bool only_behind = merge_.mediator_changes.empty() && is_ancestor(git_, work, step_.mainline_from);
    step_.result = only_behind ? step_.mainline_from
                               : make_commit(git_, step_.merged_tree, {work, step_.mainline_from}, sync_message());
  }

 private:
  void prepare_identity() {
    if (git_.try_run({"var", "GIT_COMMITTER_IDENT"}).status != 0) {
      host_.notice(
          fmt::format("Git has no user.name or user.email in {}, so the commits are by Banyan.", step_.worktree.name));
      git_ = git_.with(banyan_identity());
    }
    if (git_.try_run({"config", "--type=bool", "commit.gpgSign"}).out == "true\n") {
      host_.notice(fmt::format("warning: the commits that Banyan makes in {} are not signed: the sandbox has no keys.",
                               step_.worktree.name));
    }
  }

  std::string commit_work() const {
    if (merge_.work.files.empty()) return step_.head;
    return make_commit(git_, step_.work_tree, {step_.head},
                       choice_.message.empty() ? described_work() : choice_.message);
  }

  std::string described_work() const {
    return host_.direction.goal.empty() ? "Work in direction " + host_.direction.name : host_.direction.goal;
  }

  std::string squashed_subjects() const {
    return "\n\n" + git_line(git_, {"log", "--no-show-signature", "--no-merges", "--reverse", "--format=* %s",
                                    step_.head, "^" + step_.mainline_from, "--"});
  }

  std::string sync_message() const { return "Bring the mainline into direction " + host_.direction.name + mediated(); }

  std::string message_or(const std::string& own) const {
    return std::string(trim(choice_.message.empty() ? own : choice_.message)) + mediated();
  }

  std::string mediated() const {
    std::string text;
    if (!merge_.trial.clean)
      text += "\n\nConflicts resolved by an agent: " + some_paths(merge_.trial.conflicted_paths());
    if (!merge_.mediator_changes.empty())
      text += "\n\nAlso changed by that agent: " + some_paths(merge_.mediator_changes);
    return text;
  }

  const MergeHost& host_;
  const CommitChoice& choice_;
  const RepositoryMerge& merge_;
  MergeStep& step_;
  Git git_;
};

}  // namespace

void make_merge_commits(const MergeHost& host, MergeKind kind, const CommitChoice& choice, RepositoryMerge& merge) {
  MergeCommits commits(host, choice, merge);
  if (kind == MergeKind::merge) {
    commits.merge();
  } else {
    commits.sync();
  }
}

}  // namespace banyan
