#include "api/team/ledger_view.h"

#include "base/mapped.h"
#include "team/ledger_edits.h"

namespace banyan {
namespace {

std::optional<StepMember> shown_step_member(const LedgerStep& step, const std::vector<Member>& members) {
  if (step.member.empty()) return std::nullopt;
  const Member* member = member_of_step(step, members);
  if (member == nullptr) return StepMember{step.member, std::nullopt, "not started"};
  return StepMember{member->role, member->session, word_of(member->state)};
}

}  // namespace

std::vector<LedgerEntry> ShownLedgers::section(LedgerSection kind) const {
  auto shown = entries;
  std::erase_if(shown, [&](const LedgerEntry& entry) { return entry.kind != kind; });
  return shown;
}

std::vector<ShownStep> ShownLedgers::steps() const {
  return mapped(Ledgers::steps, [&](const LedgerStep& step) {
    return ShownStep{step, awaited_steps(*this, step), shown_step_member(step, members)};
  });
}

}  // namespace banyan
