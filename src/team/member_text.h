#pragma once

#include <string>

#include "chat/transcript.h"
#include "team/team_store.h"

namespace banyan {

/// What a member's agent is told of its place, beside its task.
std::string member_briefing(const Member& member);

/// A member's state and result, for its parent.
std::string member_report(const Member& member);

/// The results of two turns in a row, as one. Either may be empty.
std::string joined_results(const std::string& earlier, const std::string& later);

struct TurnResult {
  MemberState state = MemberState::failed;
  std::string text;
};

/// How the last turn ended, with what the agent said after its last tool call.
TurnResult last_turn_result(const Transcript& transcript);

}  // namespace banyan
