#pragma once

#include "direction/merge/merge.h"

// The user's hooks for the commits of a merge. Banyan runs them one by one, since `git commit` would move the branch
// before all repositories have agreed.
namespace banyan {

/// Those that see one commit before it is made. They run in the direction, whichever side will receive it.
class CommitHooks {
 public:
  /// The direction's files show the draft's tree.
  CommitHooks(const MergeHost& host, const MergeRequest& request, MergeStep step, DraftCommit draft);

  bool any() const;

  /// Returns the draft with what they staged and made of its message, or throws `HookRefusal`. That is all that lasts:
  /// HEAD is the step's again, the index has the old tree, and the files are those of `files`.
  DraftCommit run(MergeEntry& entry, const Checkpoint& files) const;

 private:
  std::string first_event() const { return draft_.is_clean_merge ? "pre-merge-commit" : "pre-commit"; }
  DraftCommit run_as_git_would() const;
  std::string edited_message() const;
  std::string staged_tree() const;

  const MergeHost& host_;
  const MergeRequest& request_;
  MergeStep step_;
  DraftCommit draft_;
  Git git_;
  UserHooks hooks_;
};

// Those that hear of commits afterwards. A failure is a warning.

/// `before_any` is called before each repository's, if it has some.
void tell_mainline_hooks(const MergeHost& host, const MergeRequest& request, const MergePlan& plan,
                         const std::function<void()>& before_any);
void tell_direction_hooks(const MergeHost& host, const MergeRequest& request, const MergePlan& plan);

}  // namespace banyan
