#pragma once

#include <map>

#include "team/ledgers.h"
#include "team/team_store.h"

namespace banyan {

/// What to call each member, by the name that a step gives it.
using MemberLabels = std::map<std::string, std::string>;

/// A step with its progress, on a line.
std::string step_text(const Ledgers& ledgers, const LedgerStep& step, const MemberLabels& members);

/// Both ledgers without the goal; empty if that is all they hold.
std::string ledgers_text(const Ledgers& ledgers, const MemberLabels& members = {});

/// The same for a prompt, where it is bounded: what is left out is stated, and is what matters least to open work.
std::string ledgers_brief(Ledgers ledgers, const MemberLabels& members = {});

/// The member that a step names: by its session, or as the orchestrator's latest in a role. Null if none has started.
const Member* member_of_step(const LedgerStep& step, const std::vector<Member>& members);

/// Each step's member with its present state.
MemberLabels member_labels(const Ledgers& ledgers, const std::vector<Member>& members);

}  // namespace banyan
