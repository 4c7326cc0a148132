#pragma once

#include <memory>

#include "chat/transcript.h"
#include "turn/turn.h"

namespace banyan {

/// The turns of a run whose agent tells, through its hooks, where each prompt begins and ends. Not safe for several
/// threads.
///
/// Anything in the sandbox can say so too, and the agent's background commands write on after a prompt. So some turn is
/// open at every moment: outside the prompts it is of the kind `between`, which undo names but takes back only by
/// its number, since it holds the user's typing. A false call can move a change to such a turn, and never out of them
/// all.
class PromptTurns {
 public:
  /// Takes over from the turn that the run began with, and finishes it. Throws as `begin` does.
  PromptTurns(Session& session, Turn& run, const std::string& prompt);

  /// Ends a prompt that is still open. Throws `CheckpointFailure`, or if the direction takes no work now.
  void begin(const std::string& prompt);
  /// A tool is about to run. After its prompt has ended, as when another hook refused the stop, this takes that up
  /// again.
  void before_tool();
  void end(EventOutcome outcome, const std::string& answer = {});
  /// Files have changed and come to rest.
  void settle();

  /// The turn of the prompt that is open; 0 if none is.
  std::int64_t open_prompt() const { return prompt_ ? prompt_->id() : 0; }
  /// What has come up for the user since the last call. The summary repeats it, since the caller may not be the agent.
  std::vector<std::string> take_notices();

  /// What all prompts changed.
  ChangeSummary finish();

 private:
  void open(bool goes_on);
  void close_prompt(EventOutcome outcome, const std::string& answer);
  void close_between();
  void note(const std::vector<std::string>& notices);
  void note_changes_outside();

  Session& session_;
  const std::int64_t run_;  // the turns between prompts are of its series
  const std::string run_title_;
  std::optional<Transcript> transcript_;
  std::unique_ptr<Turn> prompt_;
  std::unique_ptr<Turn> between_;
  std::string text_;
  std::int64_t last_prompt_ = 0;
  bool ran_tool_ = false;
  std::vector<std::string> notices_;
  std::size_t notices_taken_ = 0;
};

}  // namespace banyan
