#pragma once

#include "cli/chat_follower.h"
#include "tty/menu.h"

// What a chat asks its user. The transcript goes on meanwhile.
namespace banyan {

struct MenuOutcome {
  enum class Kind { chosen, declined, put_off };
  Kind kind = Kind::put_off;
  std::vector<std::size_t> entries;
  std::string text;  // for the entry that takes text; unless one was chosen, whatever had been typed
};

/// It is put off by Ctrl-C, which is left for the caller to read, and once it is no longer `wanted`.
/// A menu without entries asks for text.
MenuOutcome run_menu(ChatFollower& chat, Menu menu, const std::function<bool()>& wanted = {});

/// Nothing if the user leaves it.
std::optional<std::size_t> pick(ChatFollower& chat, Menu menu);

/// Asks about the request or question that waits, and sends the answer. Nothing if that was done. If it still waits, or
/// was settled elsewhere, what the user had typed.
std::optional<std::string> answer_waiting(ChatFollower& chat, bool yields_to_tab);

/// Between turns: shows an Apply session's progress, and the plans and sets of proposals that wait for the user.
/// If it `can_ask`, it asks about each of those. Returns whether the user agreed to some and rejected none, so that
/// the agent can go on.
bool settle_standing(ChatFollower& chat, bool can_ask);

}  // namespace banyan
