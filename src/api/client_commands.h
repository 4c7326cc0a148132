#pragma once

#include "api/session/chat_opening.h"
#include "api/shared_arguments.h"
#include "api/tools/tool_session.h"

// The arguments of the commands that `cli/` runs itself, because they need the terminal or stdio.
namespace banyan {

struct AcpArguments {
  BANYAN_OPTION(std::string, agent, "Which agent; see `banyan agent list`");
  BANYAN_OPTION(std::optional<Approval>, approve, "What the agent may do without asking: nothing, edits, or all");
  AgentOptionArguments options;
  ScopeArguments scope;
  NoCheckpointsArgument checkpoints;
};
BOOST_DESCRIBE_STRUCT(AcpArguments, (), (agent, approve, options, scope, checkpoints));

struct ChatArguments {
  BANYAN_OPTION(std::optional<std::string>, prompt, "Run one turn and exit; - reads the prompt from stdin",
                .letter = 'p');
  BANYAN_OPTION(std::string, agent, "Which agent; see `banyan agent list`");
  BANYAN_OPTION(bool, continue_, "Resume the workspace's latest chat");
  BANYAN_OPTION(std::optional<Approval>, approve, "What the agent may do without asking: nothing, edits, or all");
  BANYAN_OPTION(bool, inbox, "With no terminal, let permission requests wait in `banyan inbox`");
  BANYAN_OPTION(Strings, image, "Attach this image file to the first prompt");
  AgentOptionArguments options;
  TaskArgument task;
  ScopeArguments scope;
  NoCheckpointsArgument checkpoints;
};
BOOST_DESCRIBE_STRUCT(ChatArguments, (),
                      (prompt, agent, continue_, approve, inbox, image, options, task, scope, checkpoints));

struct DirectionChatArguments {
  BANYAN_POSITIONAL(std::optional<std::string>, name, "The direction, or mainline", .names = "direction");
  ChatArguments chat;
  BANYAN_OPTION(bool, fork, "Go on in a fork under today's workspace, without asking");
};
BOOST_DESCRIBE_STRUCT(DirectionChatArguments, (), (name, chat, fork));

struct ApplyChatArguments {
  BANYAN_POSITIONAL(std::string, proposal, "PROJECT/ID");
  ChatArguments chat;
  BANYAN_OPTION(bool, force, "Start although a prerequisite is not applied");
  BANYAN_OPTION(bool, detach, "Print the session's id and return; `banyan session attach` follows it");
};
BOOST_DESCRIBE_STRUCT(ApplyChatArguments, (), (proposal, chat, force, detach));

struct AttachArguments {
  BANYAN_OPTIONAL_POSITIONAL(std::string, id, "The session, unless -s names it");
};
BOOST_DESCRIBE_STRUCT(AttachArguments, (), (id));

struct ReferenceArguments {
  BANYAN_OPTION(bool, man, "As a manual page instead");
};
BOOST_DESCRIBE_STRUCT(ReferenceArguments, (), (man));

struct RunArguments {
  BANYAN_POSITIONAL(Strings, command, "The program and its arguments");
  ScopeArguments scope;
  NoCheckpointsArgument checkpoints;
};
BOOST_DESCRIBE_STRUCT(RunArguments, (), (command, scope, checkpoints));

struct ToolCallArguments {
  BANYAN_OPTIONAL_POSITIONAL(std::string, name, "The tool");
  BANYAN_OPTIONAL_POSITIONAL(std::string, json, "Its arguments as a JSON object; - reads them from stdin");
  ToolSessionArguments session;
};
BOOST_DESCRIBE_STRUCT(ToolCallArguments, (), (name, json, session));

struct UiArguments {
  BANYAN_OPTION(std::int64_t, port, "Listen at this port of 127.0.0.1");
  BANYAN_OPTION(bool, no_open, "Only print the address");
};
BOOST_DESCRIBE_STRUCT(UiArguments, (), (port, no_open));

struct DaemonStopArguments {
  BANYAN_OPTION(bool, lock_pages, "Open pages then need a new `banyan ui`");
};
BOOST_DESCRIBE_STRUCT(DaemonStopArguments, (), (lock_pages));

/// They have no handlers. They are declared here so that the daemon can read a hint that names one.
const Operations& client_commands();

}  // namespace banyan
