#include "team/ledger_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "team/ledger_edits.h"

namespace banyan {
namespace {

constexpr std::size_t ledger_brief_bytes = 12'000;

/// Finished steps go first, then the oldest facts and assumptions, then the last steps, then the last criteria.
void drop_least_needed(Ledgers& ledgers) {
  const auto done = std::ranges::find(ledgers.steps, StepState::done, &LedgerStep::state);
  const auto background = std::ranges::find_if(
      ledgers.entries, [](const LedgerEntry& entry) { return entry.kind != LedgerSection::criterion; });
  if (done != ledgers.steps.end()) {
    for (LedgerStep& step : ledgers.steps) std::erase(step.after, done->id);
    ledgers.steps.erase(done);
  } else if (background != ledgers.entries.end()) {
    ledgers.entries.erase(background);
  } else if (!ledgers.steps.empty()) {
    ledgers.steps.pop_back();
  } else {
    ledgers.entries.pop_back();
  }
}

}  // namespace

std::string step_text(const Ledgers& ledgers, const LedgerStep& step, const MemberLabels& members) {
  std::string text = fmt::format("{} [{}] {}", step.id, word_of(step.state), step.title);
  const auto awaited = awaited_steps(ledgers, step);
  if (!step.after.empty()) text += "; after " + join(step.after, ", ");
  if (!step.after.empty() && step.state == StepState::pending && awaited.empty()) text += " (done: it can start)";
  if (!step.member.empty()) {
    const auto label = members.find(step.member);
    text += "; member " + (label != members.end() ? label->second : step.member);
  }
  for (const std::string& blocker : step.blockers) text += "; blocked by: " + blocker;
  if (!step.result.empty()) text += "; result: " + step.result;
  return text;
}

std::string ledgers_text(const Ledgers& ledgers, const MemberLabels& members) {
  constexpr std::array headings{"Facts", "Assumptions", "Acceptance criteria"};
  std::string text;
  for (const LedgerSection kind : ledger_sections) {
    std::string lines;
    for (const LedgerEntry& entry : ledgers.entries) {
      if (entry.kind == kind) lines += fmt::format("  {} {}\n", entry.id, entry.text);
    }
    if (!lines.empty()) text += fmt::format("{}\n{}", headings.at(static_cast<std::size_t>(kind)), lines);
  }
  if (ledgers.steps.empty()) return text;
  text += fmt::format("Steps, {} of {} done\n", std::ranges::count(ledgers.steps, StepState::done, &LedgerStep::state),
                      ledgers.steps.size());
  for (const LedgerStep& step : ledgers.steps) text += fmt::format("  {}\n", step_text(ledgers, step, members));
  return text;
}

std::string ledgers_brief(Ledgers ledgers, const MemberLabels& members) {
  std::size_t left_out = 0;
  for (; ledgers_text(ledgers, members).size() > ledger_brief_bytes; ++left_out) drop_least_needed(ledgers);
  const std::string text = ledgers_text(ledgers, members);
  return left_out == 0 ? text
                       : fmt::format("{}({} left out, finished steps first. ledger_read has them all.)\n", text,
                                     counted(left_out, "line"));
}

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
