#pragma once

#include <functional>

#include "api/call.h"
#include "rpc/peer.h"

namespace banyan {

/// One of Banyan's commands, as typed after a slash.
struct TypedCommand {
  json::value arguments;
  bool yes = false;
};

/// What the command line has chosen for all of the editor's sessions.
struct EditorSetup {
  Caller caller;
  GlobalOptions options;
  json::object chat_arguments;  // for `chat.open`
  std::function<TypedCommand(std::string_view operation, std::vector<std::string> words)> parse_command;
};

/// The other end of `banyan acp`.
struct Editor {
  Peer& peer;
  const EditorSetup& setup;
  bool shows_forms = false;
};

}  // namespace banyan
