#pragma once

#include "api/direction/merge_service.h"

// What a sync takes from the remotes.
namespace banyan {

/// What `--from` names in each repository, fetched if it is a remote's.
MergeSources sources_named(const DirectionTarget& target, const std::string& from,
                           const std::function<void(const std::string&)>& notice, const std::stop_token& stop);

/// What others have pushed, if anything, since that is merged first. Else what the sync takes after it.
MergeReport preview_sync(const DirectionTarget& target, const MergeSources& sources,
                         const std::function<void(const std::string&)>& notice, const std::stop_token& stop);

/// Brings in what others have pushed to the direction's branch, in all repositories or in none, and then carries out
/// the order. A remote that cannot be reached gives a warning.
MergeReport carry_out_sync(Sessions& sessions, const DirectionTarget& target, const DirectionLock& lock,
                           const MergeOrder& order, MergeProgress& progress);

}  // namespace banyan
