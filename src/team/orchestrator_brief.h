#pragma once

#include <string>

#include "chat/prompt_framing.h"
#include "session/session.h"

namespace banyan {

struct OrchestratorInstructions {
  std::string text;
  fs::path file;            // where the user's own go
  bool overridden = false;  // that file exists and is not blank
};

OrchestratorInstructions orchestrator_instructions(const Directories& directories);

/// What a newly started agent is told if its session is an orchestrator; else empty.
std::string orchestrator_brief(const SessionScope& session, bool with_instructions);

/// For any prompt of a session that may be in a team.
PromptFraming team_framing();

}  // namespace banyan
