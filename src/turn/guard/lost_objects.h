#pragma once

#include "checkpoint/checkpoints.h"

namespace banyan {

/// Puts back the objects that were deleted or overwritten between two checkpoints, in the repositories that this has
/// damaged. What git itself prunes stays gone, and so does a repository that was deleted whole, which undo brings back.
/// Returns the names of those that were mended.
std::vector<std::string> bring_back_objects(Checkpoints& checkpoints, const CaptureSource& source,
                                            const Transition& turn, const CheckpointOrigin& origin);

}  // namespace banyan
