#pragma once

#include <string>

#include "governance/openspec_config.h"
#include "governance/submissions.h"

// What agents are told about plans and proposals.
namespace banyan {

/// Begins a note that tells the user's answer, unlike those about files.
inline constexpr std::string_view answer_note_start = "The user has answered ";

/// Sent for the user who has just agreed, so that the agent reads the answer.
inline constexpr std::string_view go_on_prompt = "I agree. Go on.";

/// The names of the writable projects that have `openspec/`, which a person's first proposal creates.
std::vector<std::string> projects_with_proposals(const Boundary& boundary);

/// How to split a goal. Empty if no project takes proposals.
std::string splitting_instruction(const Boundary& boundary);

/// The answer, and what follows from it.
std::string answer_note(const Submission& answered);

/// How to fill in a proposal that was just created.
std::string drafting_instruction(const std::string& directory, const OpenSpecSchema& schema);

/// The first prompt of an Apply session.
std::string apply_prompt(const Proposal& proposal);

}  // namespace banyan
