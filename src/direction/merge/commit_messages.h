#pragma once

#include "direction/merge/merge_plan.h"

// What Banyan's commits say when the user has given no message.
namespace banyan {

/// As in "Add src/user.ts" or "Update 5 files in src".
std::string subject_for_changes(const std::vector<TreeChange>& changes);

/// The first line of a goal that reads as a subject, as a task's title does. Empty for one that reads as a prompt.
std::string subject_in_goal(std::string_view goal);

/// The goal's subject if these changes are all that the direction has ever done, and else one that names the files.
std::string subject_of_work(const Direction& direction, const MergeStep& step, const std::vector<TreeChange>& changes);

/// The message of the only commit that is squashed, or the subject of the first above a list of them all.
std::string squash_message(const Git& git, const Direction& direction, const RepositoryMerge& merge);

/// Git's own words, which hooks that demand a convention let pass.
std::string merge_message(const MergeStep& step, MergeKind kind);

/// Paragraphs to append on what a mediator did; empty if none did anything.
std::string mediation_paragraphs(const RepositoryMerge& merge);

}  // namespace banyan
