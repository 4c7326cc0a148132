#pragma once

#include "team/ledger_text.h"
#include "team/team_store.h"

namespace banyan {

/// The member that a step names: by its session, or as the orchestrator's latest in a role. Null if none has started.
const Member* member_of_step(const LedgerStep& step, const std::vector<Member>& members);

/// Each step's member with its present state.
MemberLabels member_labels(const Ledgers& ledgers, const std::vector<Member>& members);

}  // namespace banyan
