#include "run/prompt_turns.h"

#include <fmt/format.h>

#include <algorithm>

#include "session/session.h"
#include "turn/captured_scope.h"
#include "turn/settle_watch.h"
#include "turn/turn_stretches.h"

namespace banyan {

PromptTurns::PromptTurns(Session& session, Turn& run, const std::string& prompt)
    : session_(session),
      run_(session.host().turns.find(run.id()).value().series),
      run_title_(session.host().turns.find(run.id()).value().title) {
  // A chat's transcript is the chat's to write.
  if (session.record().kind == SessionKind::run) transcript_.emplace(session.host().database, session.id());
  begin(prompt);
  run.mark_unsure();
  note(run.finish().notices);
}

void PromptTurns::begin(const std::string& prompt) {
  if (prompt_) end(EventOutcome::cancelled);
  text_ = prompt;
  ran_tool_ = false;
  open(false);
}

void PromptTurns::before_tool() {
  if (!prompt_) open(true);
  ran_tool_ = true;
}

void PromptTurns::open(bool goes_on) {
  const auto work = session_.begin_work();
  prompt_ = std::make_unique<Turn>(session_, TurnStart{TurnKind::prompt, text_, last_prompt_, goes_on});
  note(prompt_->notices());
  close_between();
  if (prompt_->id() == 0 || std::exchange(last_prompt_, prompt_->id()) == prompt_->id()) return;
  if (transcript_) transcript_->append({.type = EventType::prompt, .text = text_});
}

void PromptTurns::end(EventOutcome outcome, const std::string& answer) {
  if (prompt_) {
    // First, so that no moment lies outside all turns.
    between_ = std::make_unique<Turn>(session_, TurnStart{TurnKind::between, run_title_, run_});
    note(between_->notices());
    close_prompt(outcome, answer);
  } else if (outcome == EventOutcome::completed) {
    // The agent was still at work when its prompt was said to have ended.
    between_->split();
    note_changes_outside();
  }
}

void PromptTurns::close_prompt(EventOutcome outcome, const std::string& answer) {
  const auto turn = std::move(prompt_);
  // Claude leaves no trace of a prompt that is taken back at once, and what follows is the user's typing.
  if (!ran_tool_ && outcome != EventOutcome::completed) turn->mark_unsure();
  const ChangeSummary summary = turn->finish();
  note(summary.notices);
  if (!transcript_) return;
  if (!answer.empty()) transcript_->append({.type = EventType::text, .text = answer});
  transcript_->end_turn({.outcome = outcome, .changes = json_view(summary)});
}

void PromptTurns::close_between() {
  if (const auto turn = std::move(between_)) note(turn->finish().notices);
}

void PromptTurns::settle() {
  if (between_) return between_->split();
  save_settled_files(session_, turn_title(text_));
}

void PromptTurns::note(const std::vector<std::string>& notices) {
  for (const std::string& notice : notices) {
    if (std::ranges::count(notices_, notice) == 0) notices_.push_back(notice);
  }
}

void PromptTurns::note_changes_outside() {
  const Checkpoints& checkpoints = session_.host().checkpoints;
  auto turns = session_.host().turns.of_series(run_);
  std::erase_if(turns, [](const TurnRecord& turn) { return turn.undo.undone || !turn.has_changes(); });
  if (turns.empty()) return;
  const auto files = changes_in(checkpoints, stretches_of(checkpoints, turns));
  note(
      {fmt::format("Changed outside the prompts, by you or by something that the agent left running: {}. "
                   "`banyan undo --turn {} --whole` takes that back.",
                   files.empty() ? "git's state" : name_files(files, 10), turns.front().id)});
}

std::vector<std::string> PromptTurns::take_notices() {
  const auto first = static_cast<std::ptrdiff_t>(std::exchange(notices_taken_, notices_.size()));
  return {notices_.begin() + first, notices_.end()};
}

ChangeSummary PromptTurns::finish() {
  ChangeSummary summary;
  try {
    if (prompt_) close_prompt(EventOutcome::cancelled, {});
    close_between();
    note_changes_outside();
    const TurnLog& log = session_.host().turns;
    if (const auto last = log.find(last_prompt_); last && !last->after.empty()) {
      summary = summarize_turns(session_, CapturedScope(session_), log.of_series(last->series));
    }
  } catch (const std::exception& cause) {
    note({fmt::format("warning: the run's changes could not be summed up: {}", cause.what())});
  }
  note(summary.notices);
  summary.notices = notices_;
  return summary;
}

}  // namespace banyan
