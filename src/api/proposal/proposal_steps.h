#pragma once

#include "api/request.h"
#include "governance/proposals.h"
#include "session/record.h"

// What other operations need of proposals.
namespace banyan {

struct PreparedApply {
  SessionRecord record;  // of a session in which only the owner is writable
  Proposal proposal;
  std::string prompt;
};

/// Acts on the arguments `proposal` and `force`. Throws unless the proposal may be applied now.
PreparedApply prepare_apply(Request& request);

/// Ties the session, once it is stored, to its proposal.
void note_apply(Request& request, const PreparedApply& apply);

/// The proposal that the named session applies, as it is now. Empty for any other session.
Reply apply_progress(Request& request);

/// Finishes or takes back each archive that a crash has left.
void recover_archives(Request& request);

}  // namespace banyan
