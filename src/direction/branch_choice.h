#pragma once

#include "direction/opening_plan.h"
#include "git/git.h"

namespace banyan {

/// Chooses, for each repository of a new direction, where it starts and which branch it gets.
class BranchChoice {
 public:
  BranchChoice(const Direction& direction, const OpeningRequest& request, const SandboxPolicy& policy,
               std::vector<std::string>& notices)
      : direction_(direction), request_(request), policy_(policy), notices_(notices) {}

  /// `git` is the mainline's.
  void choose_base(const Git& git, Worktree& tree);
  void choose_branch(const Git& git, Worktree& tree);
  /// After all repositories: throws if none had what `--from` names.
  void require_start_found() const;

 private:
  bool start_elsewhere(Worktree& tree);
  bool take_users_branch(const Git& git, Worktree& tree);
  std::string new_branch_name(const Git& git) const;
  void require_free(const Git& git, const Worktree& tree) const;

  const Direction& direction_;
  const OpeningRequest& request_;
  const SandboxPolicy& policy_;
  std::vector<std::string>& notices_;
  bool start_found_ = false;
};

}  // namespace banyan
