#pragma once

#include <optional>

#include "team/ledgers.h"

// What can be done to ledgers, inside `LedgerStore::change`. Each refusal says what would be accepted.
namespace banyan {

/// What is absent stays as it is.
struct StepChange {
  std::string id;
  std::optional<std::string> title;
  std::optional<std::vector<std::string>> after;
  std::optional<StepState> state;
  std::optional<std::string> member;
  std::optional<std::vector<std::string>> blockers;
  std::optional<std::string> result;
};

/// Trimmed, and with plain line ends. Throws if it is blank, too long or not text.
std::string checked_goal(std::string_view goal);

/// Returns the entry's id, which is an earlier one's if that says the same.
std::string add_entry(Ledgers& ledgers, LedgerSection kind, std::string_view text);

/// An entry or a step.
void remove_from_ledgers(Ledgers& ledgers, const std::string& id);

/// Adds the step if it is new. Blockers make it blocked, and any other state clears them.
void change_step(Ledgers& ledgers, const StepChange& change);

/// Throws unless all dependencies exist, form no cycle and are done before what depends on them starts.
void require_sound(const Ledgers& ledgers);

/// The ids of the step's dependencies that are not done.
std::vector<std::string> awaited_steps(const Ledgers& ledgers, const LedgerStep& step);

}  // namespace banyan
