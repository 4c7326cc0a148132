#include "team/step_members.h"

#include <fmt/format.h>

namespace banyan {

const Member* member_of_step(const LedgerStep& step, const std::vector<Member>& members) {
  const Member* latest = nullptr;
  for (const Member& member : members) {
    if (member.session == step.member || (member.depth == 1 && member.role == step.member)) latest = &member;
  }
  return latest;
}

MemberLabels member_labels(const Ledgers& ledgers, const std::vector<Member>& members) {
  MemberLabels labels;
  for (const LedgerStep& step : ledgers.steps) {
    const Member* member = member_of_step(step, members);
    labels[step.member] = member != nullptr
                              ? fmt::format("{} ({}, {})", member->role, member->session, word_of(member->state))
                              : step.member + " (not started)";
  }
  return labels;
}

}  // namespace banyan
