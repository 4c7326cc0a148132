#pragma once

#include "cli/chat_follower.h"

namespace banyan {

/// The place, the agent and its options, the context and the cost. A narrow terminal loses the least telling first.
StyledLine status_line(const ListedChat& chat, const ChatState& state, Approval approval, std::size_t columns);

/// The follow-ups, and the keys for them.
StyledLines queue_lines(const ChatQueue& queue, bool can_steer, std::size_t columns);

/// For the turn, the chat and its direction.
std::string usage_report(const ListedChat& chat, const ChatUsage& usage);

}  // namespace banyan
