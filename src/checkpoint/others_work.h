#pragma once

#include "checkpoint/checkpoints.h"

namespace banyan {

/// Whether a git of the session's may have been running at some moment from the one time to the other.
using OwnTime = std::function<bool(Timestamp from, Timestamp to)>;

/// Finds the commits, new refs and stashes of a stretch that has just ended which were written at other times. Only
/// those are looked at, since only those would an undo take away.
/// What has no file of its own, as after a repack, goes by the second that it or its log states.
void find_others_work(const ObjectStore& objects, const CaptureSource& source, const Transition& stretch,
                      const OwnTime& is_own_time, OthersWork& found);

}  // namespace banyan
