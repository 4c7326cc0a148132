#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/enums.h"

namespace banyan {

class Database;

enum class LedgerSection { fact, assumption, criterion };
BOOST_DEFINE_ENUM_CLASS(StepState, pending, started, blocked, done, failed);

inline constexpr auto ledger_sections = {LedgerSection::fact, LedgerSection::assumption, LedgerSection::criterion};

/// "facts", "assumptions", "criteria".
std::string_view name_of(LedgerSection kind);

struct LedgerEntry {
  LedgerSection kind = LedgerSection::fact;
  std::string id;  // "F1", "A2", "C3"; never given twice
  std::string text;
};

/// A step's line of the task ledger, and then its line of the progress ledger.
struct LedgerStep {
  std::string id;
  std::string title;
  std::vector<std::string> after;  // the steps that it depends on

  StepState state = StepState::pending;
  std::string member;  // its role or its session's id; it need not have started
  std::vector<std::string> blockers;
  std::string result;
};

/// A direction's task ledger and progress ledger. They are one value, so that they cannot disagree about the steps.
struct Ledgers {
  std::string goal;
  std::vector<LedgerEntry> entries;
  std::vector<LedgerStep> steps;
  int last_entry = 0;

  bool empty() const { return goal.empty() && entries.empty() && steps.empty(); }
  const LedgerStep* step(std::string_view id) const;
};

/// The stored ledgers of one direction, which are deleted with it. The mainline has an empty `direction_id`.
class LedgerStore {
 public:
  LedgerStore(Database& database, std::string workspace_id, std::string direction_id);

  Ledgers read() const;

  /// Stores what `edit` makes of them, or nothing if it throws or breaks a rule of `require_sound`.
  Ledgers change(const std::function<void(Ledgers&)>& edit);

 private:
  void write(const Ledgers& ledgers);

  Database& database_;
  std::string workspace_id_;
  std::string direction_id_;
  std::string id_;
};

}  // namespace banyan
