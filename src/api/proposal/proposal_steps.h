#pragma once

#include "api/request.h"
#include "governance/proposals.h"
#include "session/record.h"

// What other operations need of proposals.

#include "agent/profile.h"

namespace banyan {

struct PreparedApply {
  SessionRecord record;  // of a session in which only the owner is writable
  Proposal proposal;
  std::string prompt;
};

/// Takes `PROJECT/ID`. Throws unless the proposal may be applied now.
PreparedApply prepare_apply(Request& request, const std::string& label, bool force = false);

/// Ties the session, once it is stored, to its proposal.
void note_apply(Request& request, const PreparedApply& apply);

/// Begins a turn on the person's behalf, as `chat.prompt` does. The chat keeps its level unless one is given.
void prompt_for_person(Request& request, const std::string& session, std::string_view text,
                       std::optional<Approval> approve = {});

/// Finishes or takes back each archive that a crash has left.
void recover_archives(Request& request);

}  // namespace banyan
