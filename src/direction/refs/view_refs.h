#pragma once

#include <functional>
#include <set>

#include "direction/refs/ref_exchange.h"
#include "direction/refs/ref_files.h"
#include "git/git.h"

namespace banyan {

/// The full name of the branch that HEAD is on; empty if it is detached.
std::string checked_out_ref(const Fd& git_dir);

/// Whether the latest move of the worktree's branch came from its sandbox. `outside` is the repository's own git.
bool was_last_moved_inside(const Git& outside, const Worktree& tree);

/// The refs of a repository, of its private git directory, and of their last exchange, which tells who moved what.
class ViewRefs {
 public:
  using Tell = std::function<void(const std::string&)>;

  ViewRefs(const Direction& direction, const Worktree& tree, const fs::path& view);

  /// Each step can be repeated, so a crash in between is made good by the next exchange.
  void exchange(const SandboxPolicy& policy, const Tell& tell);

  std::vector<PrivateRef> private_refs() const;

  /// Leaves the repository with a ref for each of these objects, and none for those that were held before.
  void hold(std::set<std::string> objects, const SandboxPolicy& policy) const;

 private:
  void carry_branch(const SandboxPolicy& policy, const Tell& tell);
  std::string reconcile(const std::string& inside, const std::string& outside, const SandboxPolicy& policy,
                        const Tell& tell);
  void rescue_base_branch(const SandboxPolicy& policy, const Tell& tell);
  void show_real_refs();
  bool stays_private(const std::string& name) const;
  bool is_carried(const std::string& name) const;
  bool move_loose_ref(const std::string& name, const std::string& to);

  const Direction& direction_;
  const Worktree& tree_;
  fs::path shown_file_;
  Fd repository_;
  Fd private_dir_;
  std::string head_;  // the worktree's
  Refs real_;         // without its stash and the holding refs
  Refs held_;
  Refs inside_;
  Refs shown_;
};

}  // namespace banyan
