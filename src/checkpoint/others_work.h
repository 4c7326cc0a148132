#pragma once

#include "checkpoint/checkpoints.h"

namespace banyan {

/// Whether a git of the session's may have been running at that time.
using OwnTime = std::function<bool(Timestamp)>;

/// Finds the commits, new refs and stashes of a stretch that has just ended which were written at other times. Only
/// those are looked at, since only those would an undo take away. What has been packed since counts as the session's.
void find_others_work(const ObjectStore& objects, const CaptureSource& source, const Transition& stretch,
                      const OwnTime& is_own_time, OthersWork& found);

}  // namespace banyan
