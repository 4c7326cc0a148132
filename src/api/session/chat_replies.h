#pragma once

#include "api/proposal/proposal_view.h"
#include "api/session/chat_opening.h"
#include "chat/chat_details.h"
#include "chat/event.h"
#include "chat/follow_ups.h"
#include "prompt/completion.h"

// The replies that a chat in a terminal reads.
namespace banyan {

struct ChatQueue {
  std::vector<FollowUp> queue;
  bool queue_held = false;  // it waits for the user, and not for the end of a turn
};
BOOST_DESCRIBE_STRUCT(ChatQueue, (), (queue, queue_held));
ChatQueue queue_of(Session& session);

struct EventPage : ChatQueue {
  std::string session;
  std::vector<Event> events;
  bool running = false;
  bool more = false;
};
BOOST_DESCRIBE_STRUCT(EventPage, (ChatQueue), (session, events, running, more));

BOOST_DESCRIBE_STRUCT(Choice, (), (id, description, name));
BOOST_DESCRIBE_STRUCT(Selector, (), (current, choices));
BOOST_DESCRIBE_STRUCT(AgentOption, (Selector), (id, name, description, category));
BOOST_DESCRIBE_STRUCT(AgentControls, (), (commands, mode, model, options));
BOOST_DESCRIBE_STRUCT(Completion, (), (start, candidates, left_out));

struct RunningControls : AgentControls {
  Approval approve = Approval::ask;
};
BOOST_DESCRIBE_STRUCT(RunningControls, (AgentControls), (approve));

struct ChatState : ChatQueue {
  std::string agent;
  std::string title;
  Approval approve = Approval::ask;  // of a prompt that names none
  std::optional<Approval> last_approve;
  ChosenOptions chosen;
  std::optional<RunningControls> controls;  // of the agent's process, if it runs
  ChatUsage usage;
  bool can_steer = false;
  bool member = false;
  bool direction_removed = false;
  bool checkpoints = false;
};
BOOST_DESCRIBE_STRUCT(ChatState, (ChatQueue),
                      (agent, title, approve, last_approve, chosen, controls, usage, can_steer, member,
                       direction_removed, checkpoints));

struct PromptList {
  std::vector<Event> prompts;
};
BOOST_DESCRIBE_STRUCT(PromptList, (), (prompts));

struct Rewound {
  bool rewound = false;
  std::string text;  // of the prompt, to edit and send again
  std::vector<PromptImage> images;
  std::vector<ShownChange> files;
  Strings git;
  std::vector<ShownChange> conflicts;
  Strings notices;

  std::string report;
  int exit_code = 0;
};
BOOST_DESCRIBE_STRUCT(Rewound, (), (rewound, text, images, files, git, conflicts, notices));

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
