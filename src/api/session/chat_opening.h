#pragma once

#include "agent/profile.h"
#include "api/request.h"

namespace banyan {

struct AgentOptionArguments {
  BANYAN_OPTION(std::string, model, "The agent's model; like the next three, it is kept with the session");
  BANYAN_OPTION(std::string, mode, "The agent's mode");
  BANYAN_OPTION(std::string, effort, "How hard the model reasons");
  BANYAN_OPTION(Strings, option, "Any other of the agent's options, as ID=VALUE");
};
BOOST_DESCRIBE_STRUCT(AgentOptionArguments, (), (model, mode, effort, option));

struct ChatOpening {
  std::optional<Approval> approve;
  bool to_orchestrate = false;
  bool scope_shown = false;
};

struct OpenedChat {
  std::string session;
  std::string agent;
  Approval approve = Approval::ask;
  std::string orchestrates;  // a direction
  bool running = false;
  Strings warnings;
  std::int64_t last_seq = 0;
  std::int64_t recent_seq = 0;  // after which the turns begin that a terminal recalls
};
BOOST_DESCRIBE_STRUCT(OpenedChat, (), (session, agent, approve, orchestrates, running, warnings, last_seq, recent_seq));

/// Stores the session and gives it an agent. Acts on the arguments `agent`, `task`, `no_checkpoints` and the
/// `AgentOptionArguments`.
OpenedChat open_chat_in(Request& request, const std::shared_ptr<Session>& session, const ChatOpening& given);

}  // namespace banyan
