#pragma once

#include "base/json_of.h"
#include "team/ledger_text.h"

namespace banyan {

BOOST_DESCRIBE_STRUCT(LedgerEntry, (), (id, text));

struct StepMember {
  std::string role;
  std::optional<std::string> session;
  std::string_view state;
};
BOOST_DESCRIBE_STRUCT(StepMember, (), (role, session, state));

struct ShownStep : LedgerStep {
  std::vector<std::string> awaits;
  std::optional<StepMember> member;
};
BOOST_DESCRIBE_STRUCT(ShownStep, (), (id, title, after, awaits, state, member, blockers, result));

struct ShownLedgers : Ledgers {
  std::vector<Member> members;

  std::vector<LedgerEntry> facts() const { return section(LedgerSection::fact); }
  std::vector<LedgerEntry> assumptions() const { return section(LedgerSection::assumption); }
  std::vector<LedgerEntry> criteria() const { return section(LedgerSection::criterion); }
  std::vector<LedgerEntry> section(LedgerSection kind) const;
  std::vector<ShownStep> steps() const;
};
BOOST_DESCRIBE_STRUCT(ShownLedgers, (), (goal, facts, assumptions, criteria, steps));

}  // namespace banyan
