#pragma once

#include "direction/merge/merge_plan.h"

// What Banyan's commits say when the user has given no message. A direction's goal is no part of it: that is a prompt.
namespace banyan {

/// As in "Add src/user.ts" or "Update 5 files in src".
std::string subject_for_changes(const std::vector<TreeChange>& changes);

/// The message of the only commit that is squashed, or the subject of the first above a list of them all.
std::string squash_message(const Git& git, const RepositoryMerge& merge);

/// Git's own words, which hooks that demand a convention let pass.
std::string merge_message(const MergeStep& step, MergeKind kind);

/// Paragraphs to append on what a mediator did; empty if none did anything.
std::string mediation_paragraphs(const RepositoryMerge& merge);

}  // namespace banyan
