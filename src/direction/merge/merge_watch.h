#pragma once

#include <thread>

#include "direction/merge/merge_host.h"
#include "direction/merge/merge_journal.h"
#include "os/fd.h"

namespace banyan {

/// Held while a mediator, a hook or a verify command runs, so that recovery can tell what they wrote from what the user
/// has edited since the crash, which may be days later.
///
/// About once a second it saves the direction's files as the entry's `own` checkpoint. For the rest of that second it
/// keeps redating a file: whatever was changed by that file's time is the merge's too. Times alone would not do, since
/// a deleted file has none, and one that both have changed has only the later.
class MergeWatch {
 public:
  /// `entry` is the watch's until it ends.
  MergeWatch(const MergeHost& host, MergeEntry& entry);
  MergeWatch(const MergeWatch&) = delete;
  MergeWatch& operator=(const MergeWatch&) = delete;
  ~MergeWatch();

 private:
  void watch(const std::stop_token& stop);
  void give_sign_of_life() const;

  const MergeHost& host_;
  MergeEntry& entry_;
  Fd sign_;
  std::jthread thread_;
};

/// Makes these files the entry's `own` checkpoint.
void mark_as_own(const MergeHost& host, MergeEntry& entry, const Checkpoint& files);

/// For when the direction's files are again those of the entry's `before`.
void forget_own(const MergeHost& host, MergeEntry& entry);

/// When a watch over this direction's merge last ran, by the clock that dates files; 0 if none has.
std::int64_t last_sign_of_life(const MergeHost& host);

}  // namespace banyan
