#pragma once

#include <string>

namespace banyan {

/// What a prompt comes with.
struct PromptFraming {
  bool literal = false;  // no person typed it, so it holds no mentions and is no command of the agent
  std::string news;      // from the team, for the agent to read first
};

}  // namespace banyan
