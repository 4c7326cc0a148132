#include "chat/rewind.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "turn/turn.h"
#include "turn/undo.h"

namespace banyan {
namespace {

/// Older transcripts name it only at the end.
std::int64_t turn_of_prompt(const Transcript& transcript, const Event& prompt) {
  if (prompt.turn != 0) return prompt.turn;
  const auto end = transcript.turn_after(prompt.seq - 1).end;
  return end && end->changes ? end->changes->turn : 0;
}

}  // namespace

std::vector<Event> standing_prompts(const Transcript& transcript) {
  const AbandonedParts abandoned = transcript.abandoned();
  auto prompts = transcript.all_of(EventType::prompt);
  std::erase_if(prompts, [&](const Event& prompt) { return prompt.resumed || abandoned.holds(prompt.seq); });
  return prompts;
}

UndoChoice turns_to_rewind(const SessionScope& session, const Transcript& transcript, std::int64_t seq) {
  if (const auto failures = close_abandoned_turns(session); !failures.empty())
    throw Error(ErrorKind::failed, failures.front(), "Remove the cause and try again.");
  const AbandonedParts abandoned = transcript.abandoned();
  UndoChoice choice;
  // Abandoned turns too, since the rewind that left them may have kept their files.
  for (const Event& prompt : transcript.all_of(EventType::prompt, seq - 1)) {
    auto turn = session.host().turns.find(turn_of_prompt(transcript, prompt));
    if (!turn) {
      const auto end = transcript.turn_after(prompt.seq - 1).end;
      const bool changed_nothing = end && end->changes && end->changes->count == 0 && end->changes->git.empty();
      if (changed_nothing || abandoned.holds(prompt.seq)) continue;
      throw Error(ErrorKind::refused,
                  fmt::format("no checkpoint holds the files from before \"{}\"", turn_title(prompt.text)),
                  "Nothing was changed. The conversation alone can go back, if the files are kept as they are.");
    }
    if (turn->undo.undone || !turn->has_changes()) continue;
    // A fork has the prompts of its original, which may have worked elsewhere.
    if (turn->direction != session.record().direction_id || !turn->shares_files_with(session.scope())) {
      choice.notices.push_back(fmt::format("The files of {} stay, since it ran in other roots.", describe(*turn)));
    } else {
      choice.bursts.push_back(std::move(*turn));
    }
  }
  std::ranges::reverse(choice.bursts);
  return choice;
}

}  // namespace banyan
