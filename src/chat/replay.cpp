#include "chat/replay.h"

#include <fmt/format.h>

#include "base/text.h"

namespace banyan {
namespace {

std::string replayed_tool_call(const ToolCall& call) {
  std::string line = fmt::format("\n[Tool call, {}: {}", call.finished() ? call.status : "unfinished", call.title);
  for (const auto& diff : call.diffs) line += "; edit of " + diff.path;
  return line + "]\n";
}

std::string replayed_prompt(const std::string& text) { return fmt::format("\n\nUser: {}\n\nAgent: ", text); }

std::string replayed_turn(const FoldedTurn& turn) {
  std::string text = turn.prompt ? replayed_prompt(*turn.prompt) : "";
  for (const auto& [words, call, by_user] : turn.parts) {
    text += call ? replayed_tool_call(*call) : by_user ? replayed_prompt(words) : words;
  }
  if (turn.end && turn.end->outcome != EventOutcome::completed) text += fmt::format("\n[{}]", turn.end->text);
  return text;
}

}  // namespace

std::string replay_of(const Transcript& transcript, std::size_t limit) {
  std::string text;
  std::size_t left_out = 0;
  const std::int64_t last_prompt = transcript.prompt_seq();
  const AbandonedParts abandoned = transcript.abandoned();
  for (FoldedTurn turn = transcript.turn_after(0); turn.last_seq > 0 && turn.last_seq < last_prompt;
       turn = transcript.turn_after(turn.last_seq)) {
    if (abandoned.holds(turn.first_seq)) continue;
    text += replayed_turn(turn);
    // Turn by turn, so that a long conversation takes no more memory than a short one.
    const std::size_t excess = utf8_prefix(text, text.size() - std::min(text.size(), limit)).size();
    text.erase(0, excess);
    left_out += excess;
  }
  if (left_out == 0) return std::string(trim(text));
  return fmt::format("[The first {} are left out.]\n{}", human_size(left_out), text);
}

}  // namespace banyan
