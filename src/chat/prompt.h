#pragma once

#include <string>
#include <vector>

#include "agent/acp_types.h"
#include "chat/prompt_framing.h"
#include "prompt/rule_text.h"
#include "session/session.h"

namespace banyan {

inline constexpr std::size_t prompt_limit = 4'000'000;

/// Throws if the text is blank, over the limit or not UTF-8.
void require_valid_prompt(std::string_view text);

/// What an agent's session does not know yet.
struct Introduction {
  bool roots = false;
  bool ledgers = false;
  std::string history;             // as `replay_of` tells it, where the agent could not bring it back itself
  std::vector<fs::path> touched;   // files whose rules it may lack
  std::vector<fs::path> read;      // those of them that its own tool read
  std::vector<std::string> notes;  // what was undone or restored since its last turn
  PromptFraming framing;
  std::vector<ContentBlock> earlier_images;  // of the prompts in `history`
};

struct AssembledPrompt {
  std::vector<ContentBlock> blocks;
  std::vector<std::string> notices;  // for the user
  GivenRules rules;                  // that the blocks bring
};

/// Everything that an agent is sent for one prompt, with the user's own text last. `session` is what the agent sees.
AssembledPrompt assemble_prompt(const SessionScope& session, const Introduction& introduction, const std::string& text,
                                const std::stop_token& stop);

}  // namespace banyan
