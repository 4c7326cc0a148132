#include "team/member_text.h"

#include <fmt/format.h>

#include "base/text.h"

namespace banyan {
namespace {

constexpr std::size_t member_result_limit = 16'000;

MemberState state_after(std::optional<EventOutcome> ending) {
  if (ending == EventOutcome::completed) return MemberState::done;
  if (ending == EventOutcome::cancelled) return MemberState::cancelled;
  return ending == EventOutcome::cut_off ? MemberState::interrupted : MemberState::failed;
}

}  // namespace

std::string member_briefing(const Member& member) {
  return fmt::format(
      "You are a member of a team, in the role \"{}\". You can write {}. Others may be changing the other roots "
      "meanwhile. Do the task, then end your turn with a short report: your last message is the result that goes to "
      "the agent who started you.",
      member.role, member.writes.empty() ? "nothing" : member.writes);
}

std::string member_report(const Member& member) {
  const std::string head = fmt::format("Member {} ({}): {}.", member.role, member.session, word_of(member.state));
  return member.result.empty() ? head : fmt::format("{}\n<result>\n{}\n</result>", head, member.result);
}

std::string joined_results(const std::string& earlier, const std::string& later) {
  if (earlier.empty() || later.empty()) return earlier + later;
  const std::string_view kept = utf8_prefix(earlier, member_result_limit);
  return fmt::format("{}\n[{}Then, after your message:]\n{}", kept, kept.size() < earlier.size() ? "Cut short. " : "",
                     later);
}

TurnResult last_turn_result(const Transcript& transcript) {
  const FoldedTurn turn = transcript.turn_after(transcript.prompt_seq() - 1);
  const Event end = turn.end.value_or(Event());
  std::string words = turn.answer;
  if (words.size() > member_result_limit) {
    const std::size_t left_out = utf8_prefix(words, words.size() - member_result_limit).size();
    words = fmt::format("[The first {} are left out.]\n{}", human_size(left_out), words.substr(left_out));
  }
  std::erase(words, '\0');
  const std::string text = fmt::format("{}\n{}", trim(words), trim(fmt::format("{}\n{}", end.text, end.hint)));
  return {state_after(end.outcome), valid_utf8(trim(text))};
}

}  // namespace banyan
