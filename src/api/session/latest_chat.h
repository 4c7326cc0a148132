#pragma once

#include "api/session/chat_choices.h"
#include "chat/follow_ups.h"

namespace banyan {

/// `prompt_latest_chat` acts on them.
struct ChatChoices : ChatApproval {
  BANYAN_OPTION(std::string, agent, "The agent, if a new chat is needed");
};
BOOST_DESCRIBE_STRUCT(ChatChoices, (ChatApproval), (agent));

struct PromptedChat {
  std::string session;
  bool queued = false;  // behind its running turn
};
BOOST_DESCRIBE_STRUCT(PromptedChat, (), (session, queued));

/// Sends a prompt of the user's to the chat that `-s` names, else to the latest of that workspace and direction, else
/// to a new one. Its requests wait in the inbox.
PromptedChat prompt_latest_chat(Request& request, const SessionScope& place, const std::string& text);

using SendPrompt = std::function<SentPrompt(FollowUps&, const FollowUps::Begin&)>;
/// With `attended`, permission requests wait for an answer.
SentPrompt send_user_prompt(Request& request, const std::shared_ptr<Session>& session, std::optional<Approval> asked,
                            bool attended, const SendPrompt& send);

}  // namespace banyan
