#pragma once

#include <functional>
#include <string>

#include "chat/images.h"
#include "prompt/attachments.h"

namespace banyan {

class SessionScope;

/// What a prompt comes with.
struct PromptFraming {
  bool literal = false;  // no person typed it, so it holds no mentions and is no command of the agent
  std::string news;      // from the team, for the agent to read first
  std::vector<PromptImage> images;
  Attachments mentions;            // resolved as the turn begins
  bool mentions_narrowed = false;  // in the primary project alone
  /// Called as the agent is sent all this. Not if it fails to start, or if the prompt is one of its commands.
  std::function<void()> on_sent;
  /// For an agent that has just started: its place in a team, and an orchestrator's brief. Empty if it has none.
  std::function<std::string(const SessionScope&)> role;
  std::function<std::string(const SessionScope&, bool with_instructions)> brief;
  bool resumed = false;  // nothing is sent: the agent has gone on by itself
};

}  // namespace banyan
