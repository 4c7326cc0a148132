#include "team/ledger_edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/mapped.h"
#include "base/text.h"
#include "files/encoding.h"

namespace banyan {
namespace {

constexpr std::size_t goal_bytes = 16'000;
constexpr std::size_t ledger_line_bytes = 500;
constexpr std::size_t step_id_bytes = 32;
constexpr std::size_t most_entries = 100;
constexpr std::size_t most_steps = 100;
constexpr std::size_t most_blockers = 5;

Error ledger_refusal(const std::string& cause, const std::string& way_out) {
  return {ErrorKind::refused, cause, "Nothing was changed. " + way_out};
}

std::string checked_ledger_text(std::string_view what, std::string_view given, std::size_t limit) {
  std::string text(trim(without_bom(given)));
  std::erase(text, '\r');
  if (text.empty()) throw ledger_refusal(fmt::format("{} is empty", what), "Say it in a sentence.");
  if (text.size() > limit) {
    throw ledger_refusal(fmt::format("{} has {} bytes, and the limit is {}", what, text.size(), limit),
                         "Shorten it, or put the details in a file and name the file.");
  }
  if (!is_utf8(text) || text.find('\0') != std::string::npos) {
    throw ledger_refusal(fmt::format("{} is not UTF-8 text", what), "Convert it first.");
  }
  return text;
}

/// One line, so that no text can pass for another entry.
std::string ledger_line(std::string_view what, std::string_view given) {
  std::string text = checked_ledger_text(what, given, ledger_line_bytes);
  std::ranges::replace(text, '\n', ' ');
  return text;
}

std::string shown_step_id(std::string_view id) { return printable(utf8_prefix(id, 2 * step_id_bytes)); }

std::string known_steps(const Ledgers& ledgers) {
  std::vector<std::string> ids = mapped(ledgers.steps, &LedgerStep::id);
  return ids.empty() ? "There are no steps yet." : fmt::format("The steps are: {}.", join(ids, ", "));
}

LedgerStep& step_to_change(Ledgers& ledgers, const StepChange& change) {
  const auto found = std::ranges::find(ledgers.steps, change.id, &LedgerStep::id);
  if (found != ledgers.steps.end()) return *found;
  if (!change.title) {
    throw ledger_refusal("there is no step " + shown_step_id(change.id),
                         known_steps(ledgers) + " A new one needs a title.");
  }
  // Lower case keeps them apart from the ids of entries.
  if (change.id.empty() || change.id.size() > step_id_bytes ||
      change.id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != std::string::npos) {
    throw ledger_refusal(fmt::format("\"{}\" cannot be a step's id", shown_step_id(change.id)),
                         fmt::format("Use up to {} of a-z, 0-9, dash, underscore and dot.", step_id_bytes));
  }
  if (ledgers.steps.size() == most_steps) {
    throw ledger_refusal(fmt::format("a ledger holds at most {} steps", most_steps), "Remove some that are done.");
  }
  return ledgers.steps.emplace_back(LedgerStep{change.id});
}

void change_step_state(LedgerStep& step, const StepChange& change) {
  const auto given = change.blockers.value_or(std::vector<std::string>());
  if (given.size() > most_blockers) {
    throw ledger_refusal(fmt::format("a step has at most {} blockers", most_blockers), "Name the main ones.");
  }
  if (change.blockers) step.blockers.clear();
  for (const std::string& blocker : given) step.blockers.push_back(ledger_line("a blocker", blocker));
  step.state = change.state.value_or(given.empty() ? step.state : StepState::blocked);
  if (step.state == StepState::blocked && step.blockers.empty()) {
    throw ledger_refusal(fmt::format("step {} would be blocked without a blocker", step.id),
                         "Give blockers, or another state.");
  }
  if (step.state == StepState::blocked) return;
  if (!given.empty()) {
    throw ledger_refusal(fmt::format("step {} cannot be {} and have blockers", step.id, word_of(step.state)),
                         "Leave out the state or the blockers.");
  }
  step.blockers.clear();
}

void require_no_cycle(const Ledgers& ledgers, const LedgerStep& step, std::vector<std::string>& trail,
                      std::set<std::string>& cleared) {
  if (cleared.contains(step.id)) return;
  if (const auto again = std::ranges::find(trail, step.id); again != trail.end()) {
    throw ledger_refusal(
        fmt::format("the steps would form a cycle: {} after {}", join({again, trail.end()}, " after "), step.id),
        "Drop one of these dependencies.");
  }
  trail.push_back(step.id);
  for (const std::string& id : step.after) {
    const LedgerStep* dependency = ledgers.step(id);
    if (dependency == nullptr) {
      throw ledger_refusal(
          fmt::format("step {} depends on {}, which would not exist", step.id, shown_step_id(id)),
          known_steps(ledgers) + " Add a step before those that depend on it, and remove it after them.");
    }
    require_no_cycle(ledgers, *dependency, trail, cleared);
  }
  trail.pop_back();
  cleared.insert(step.id);
}

}  // namespace

std::string checked_goal(std::string_view goal) { return checked_ledger_text("the goal", goal, goal_bytes); }

std::string add_entry(Ledgers& ledgers, LedgerSection kind, std::string_view text) {
  std::string line = ledger_line(fmt::format("one of the {}", name_of(kind)), text);
  for (const LedgerEntry& entry : ledgers.entries) {
    if (entry.kind == kind && entry.text == line) return entry.id;
  }
  if (ledgers.entries.size() == most_entries) {
    throw ledger_refusal(fmt::format("a ledger holds at most {} facts, assumptions and criteria", most_entries),
                         "Remove some that no longer matter.");
  }
  constexpr std::string_view initials = "FAC";
  std::string id = fmt::format("{}{}", initials.at(static_cast<std::size_t>(kind)), ++ledgers.last_entry);
  ledgers.entries.push_back({kind, id, std::move(line)});
  return id;
}

void remove_from_ledgers(Ledgers& ledgers, const std::string& id) {
  const auto has_id = [&](const auto& item) { return item.id == id; };
  if (std::erase_if(ledgers.entries, has_id) + std::erase_if(ledgers.steps, has_id) == 0) {
    throw ledger_refusal("there is no entry or step " + shown_step_id(id), "Read the ledgers for their ids.");
  }
}

void change_step(Ledgers& ledgers, const StepChange& change) {
  LedgerStep& step = step_to_change(ledgers, change);
  if (change.title) step.title = ledger_line("the title", *change.title);
  if (change.after) {
    if (change.after->size() > most_steps) {
      throw ledger_refusal(fmt::format("a step has at most {} dependencies", most_steps), known_steps(ledgers));
    }
    step.after.clear();
    for (const std::string& id : *change.after) {
      if (std::ranges::find(step.after, id) == step.after.end()) step.after.push_back(id);
    }
  }
  if (change.member) step.member = trim(*change.member).empty() ? "" : ledger_line("the member", *change.member);
  if (change.result) step.result = trim(*change.result).empty() ? "" : ledger_line("the result", *change.result);
  change_step_state(step, change);
}

void require_sound(const Ledgers& ledgers) {
  std::vector<std::string> trail;
  std::set<std::string> cleared;
  for (const LedgerStep& step : ledgers.steps) require_no_cycle(ledgers, step, trail, cleared);
  for (const LedgerStep& step : ledgers.steps) {
    const auto awaited = awaited_steps(ledgers, step);
    if (awaited.empty() || (step.state != StepState::started && step.state != StepState::done)) continue;
    throw ledger_refusal(
        fmt::format("step {} cannot be {} before {} is done", step.id, word_of(step.state), awaited.front()),
        fmt::format("Finish {} first, or make {} pending, or drop the dependency.", join(awaited, ", "), step.id));
  }
}

std::vector<std::string> awaited_steps(const Ledgers& ledgers, const LedgerStep& step) {
  std::vector<std::string> awaited = step.after;
  std::erase_if(awaited, [&](const std::string& id) {
    const LedgerStep* dependency = ledgers.step(id);
    return dependency != nullptr && dependency->state == StepState::done;
  });
  return awaited;
}

}  // namespace banyan
