#pragma once

#include "api/proposal/proposal_view.h"
#include "api/session/chat_opening.h"
#include "chat/event.h"
#include "prompt/completion.h"

// The replies that a chat in a terminal reads.
namespace banyan {

struct EventPage {
  std::string session;
  std::vector<Event> events;
  bool running = false;
  bool more = false;
};
BOOST_DESCRIBE_STRUCT(EventPage, (), (session, events, running, more));

BOOST_DESCRIBE_STRUCT(Choice, (), (id, description));
BOOST_DESCRIBE_STRUCT(Selector, (), (current, choices));
BOOST_DESCRIBE_STRUCT(AgentControls, (), (commands, mode, model));
BOOST_DESCRIBE_STRUCT(Completion, (), (start, candidates, left_out));

struct ApplyChat : OpenedChat {
  std::string proposal;
  Omittable<std::string> first_prompt;  // unless it has been sent
};
BOOST_DESCRIBE_STRUCT(ApplyChat, (OpenedChat), (proposal, first_prompt));

struct ChatStanding {
  std::vector<ShownSubmission> waiting;
  std::string progress;
  std::optional<LiveProposal> proposal;  // the one that the session applies
};
BOOST_DESCRIBE_STRUCT(ChatStanding, (), (waiting, progress, proposal));

struct AnsweredSubmission {
  bool answered = false;
  std::string prompt;
};
BOOST_DESCRIBE_STRUCT(AnsweredSubmission, (), (answered, prompt));

}  // namespace banyan
