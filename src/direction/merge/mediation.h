#pragma once

#include "direction/merge/merge_plan.h"

namespace banyan {

/// The whole of the mediator's prompt.
std::string mediator_brief(const MergeHost& host, const MergePlan& plan, const std::string& ledgers);

/// Throws for conflicts that editing files cannot resolve.
void require_mediable(const MergePlan& plan);

/// Judges the files that the mediator left, whatever it said of them. Throws unless every conflict is resolved;
/// otherwise sets `merged_tree` and `mediator_changes`.
void accept_mediation(const MergeHost& host, RepositoryMerge& merge);

}  // namespace banyan
