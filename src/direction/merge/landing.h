#pragma once

#include <list>

#include "direction/merge/checkout.h"
#include "direction/merge/index_hold.h"
#include "direction/merge/merge_journal.h"

namespace banyan {

/// "a rebase", "a merge", ...; empty if git is in the middle of nothing there.
std::string unfinished_git_operation(const fs::path& git_dir);

/// Throws unless the mainline is where the step found it, and can take `tree` without the loss of anything.
void require_mainline_ready(const MergeHost& host, const MergeStep& step, const std::string& tree);

/// Those that a merge had on either side when the daemon was killed.
void release_left_locks(const std::vector<MergeStep>& steps);

/// The mainlines' side of a merge: only fast-forwards. It has the index lock of each mainline that moves.
/// Files move before the branch does, so a branch at the new commit has its files.
class Landing {
 public:
  Landing(const MergeHost& host, const std::vector<MergeStep>& steps);

  /// Throws what would stop `advance`, and changes nothing.
  void require_ready() const;
  void advance() const;

  // After `advance` was cut off or has failed. Each can be repeated.

  /// Goes back to where `finish` can make the whole merge in one stretch. Throws if a mainline has moved elsewhere.
  void rewind() const;
  void finish() const;
  void reverse() const;

 private:
  struct Held {
    Held(const MergeHost& host, const MergeStep& held_step);

    const MergeStep& step;
    Git git;
    fs::path git_dir;
    IndexHold index;
  };

  void for_each_mainline(const std::function<void(const Held&)>& work) const;
  void move_back(const Held& held, const std::string& tip) const;
  Checkout checkout_of(const Held& held, const Git& git) const;
  void move_branch(const Held& held, const std::string& from, const std::string& to) const;
  void force_files(const Held& held, bool forward) const;

  const MergeHost& host_;
  std::list<Held> mainlines_;
};

}  // namespace banyan
